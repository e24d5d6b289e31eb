"""Weighted sums of the encoded attributes: the model of every linear learner."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from mlrun.data.encoding import Encoding
from mlrun.data.table import Table
from mlrun.learners.columns import cell_text
from mlrun.learners.linear.coding import FARTHEST, CodedClass
from mlrun.support.stored import stored
from mlrun.support.text import aligned, counted, one_line, significant
from mlrun.validation.learner import Model
from mlrun.validation.predictions import softmax

MOST_TERMS_PRINTED = 200
MOST_PAIRS_PRINTED = 500
MOST_TERMS_EXPLAINED = 10


@stored("linear-model")
@dataclass(frozen=True, eq=False)
class LinearModel(Model):
    title: str
    encoding: Encoding
    outcome: CodedClass
    slopes: np.ndarray
    """In scaled units: a row for each column of the matrix, a column for each score."""
    intercepts: np.ndarray
    centres: np.ndarray
    """The training mean of each column of the matrix, against which a row is explained."""
    findings: Mapping[str, float | str]

    def predict(self, features: Table) -> np.ndarray:
        scores = self.encoding.matrix(features, limit=FARTHEST) @ self.slopes + self.intercepts
        is_nominal = self.outcome.target.is_nominal
        return self.outcome.decoded(self.probabilities(scores) if is_nominal else scores)

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return softmax(scores)

    def contrast(self, one: int, other: int) -> np.ndarray:
        """The mix of scores that is positive where the model prefers `one` class to the `other`."""
        positions = np.arange(len(self.intercepts))
        return 1.0 * (positions == one) - (positions == other)

    def printed_pairs(self) -> list[tuple[int, int]]:
        last = len(self.outcome.classes) - 1
        return [(one, last) for one in range(last)]

    def class_text(self) -> str:
        return self.class_table("Score of")

    def facts(self) -> dict[str, float | str]:
        return {"size": int(self.slopes.any(axis=1).sum()), **self.findings}

    def describe(self) -> str:
        if len(self.outcome.classes) == 1:
            body = only_class(self.outcome)
        else:
            body = self.class_text() if self.outcome.target.is_nominal else self._equation()
        return "\n\n".join([self.title, body, *findings_text(self.findings)])

    def explain(self, row: Table) -> str:
        if len(self.outcome.classes) == 1:
            return only_class(self.outcome)
        if self.outcome.target.is_nominal:
            one, other = np.argsort(-self.predict(row)[0, self.outcome.classes], kind="stable")[:2]
            labels = self.outcome.labels
            subject = f"The score of '{labels[one]}' over '{labels[other]}'"
            mix = self.contrast(one, other)
        else:
            subject, mix = self.outcome.target.name, np.ones(1)
        return f"{one_line(subject)}, from its largest terms:\n{self._terms(row, mix)}"

    def coefficients(self, mixes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Slopes and intercepts in the original units, for each column of `mixes`."""
        encoding, outcome = self.encoding, self.outcome
        offsets, spreads = encoding.offsets[encoding.sources], encoding.spreads[encoding.sources]
        slopes = self.slopes @ mixes
        with np.errstate(over="ignore", invalid="ignore"):
            intercepts = self.intercepts @ mixes - (offsets / spreads) @ slopes
            return (
                slopes * outcome.spread / spreads[:, None],
                outcome.offset + outcome.spread * intercepts,
            )

    def _printed_columns(self) -> tuple[np.ndarray, str]:
        """The columns in use, or the strongest of very many, and a line about the rest."""
        encoding, sizes = self.encoding, np.abs(self.slopes).max(axis=1)
        # Numbers are standardised already. A label of one row moves few predictions, however far.
        is_label = np.array([each.is_nominal for each in encoding.attributes], bool)[
            encoding.sources
        ]
        shares = self.centres.clip(0, 1)
        strengths = sizes * np.where(is_label, np.sqrt(shares * (1 - shares)), 1)
        used = int(np.count_nonzero(sizes))
        columns = np.lexsort((-sizes, -strengths))[: min(used, MOST_TERMS_PRINTED)]
        if used == len(columns):
            return np.sort(columns), ""
        return columns, f"\n\nStrongest first; {counted(used - len(columns), 'term')} not shown."

    def _equation(self) -> str:
        slopes, intercepts = self.coefficients(np.ones((1, 1)))
        names, (columns, rest) = self.encoding.names, self._printed_columns()
        terms = [f"{significant(slopes[at, 0], 6):>14} * {one_line(names[at])} +" for at in columns]
        heading = f"{one_line(self.outcome.target.name)} =\n"
        return "\n".join([heading, *terms, significant(intercepts[0], 6).rjust(14)]) + rest

    def class_table(self, heading: str, shown: Callable = np.positive) -> str:
        """`shown` turns coefficients into what is printed."""
        every_pair, labels = self.printed_pairs(), self.outcome.labels
        pairs = every_pair[:MOST_PAIRS_PRINTED]
        slopes, intercepts = self.coefficients(np.array([self.contrast(*p) for p in pairs]).T)
        names, (columns, rest) = self.encoding.names, self._printed_columns()
        with np.errstate(over="ignore"):
            slopes, intercepts = shown(slopes), shown(intercepts)
        rows = [
            [heading, *(labels[one] for one, _ in pairs)],
            ["over", *(labels[other] for _, other in pairs)],
            *([names[at], *map(significant, slopes[at])] for at in columns),
            ["(intercept)", *map(significant, intercepts)],
        ]
        if hidden := len(every_pair) - len(pairs):
            rest += f"\n\n{counted(hidden, 'pair')} of classes not shown."
        return aligned(rows) + rest

    def _terms(self, row: Table, mix: np.ndarray) -> str:
        encoding, outcome = self.encoding, self.outcome
        inputs = encoding.matrix(row, limit=FARTHEST)
        inputs = inputs.toarray()[0] if encoding.is_sparse else inputs[0]
        slopes = self.slopes @ mix
        by_column = slopes * (inputs - self.centres)
        terms = np.bincount(encoding.sources, by_column, len(encoding.attributes))
        order = np.argsort(-np.abs(terms), kind="stable")[: np.count_nonzero(terms)]
        largest, others = np.split(order, [MOST_TERMS_EXPLAINED])
        average = float(self.intercepts @ mix + self.centres @ slopes)
        parts = [(_cell_text(row, at), terms[at]) for at in largest]
        if len(others):
            parts.append((counted(len(others), "other attribute"), terms[others].sum()))
        total = outcome.offset + outcome.spread * (average + float(terms.sum()))
        rows = [("average training row", significant(outcome.offset + outcome.spread * average))]
        for name, term in parts:
            rows.append((name, "+" * int(term > 0) + significant(outcome.spread * term)))
        rows.append(("this row", significant(total)))
        return aligned([("", *row) for row in rows], "<<>")


def only_class(outcome: CodedClass) -> str:
    return f"Every training row has the class '{one_line(outcome.labels[0])}'."


def findings_text(findings: Mapping[str, float | str]) -> list[str]:
    """A line for each thing that a fit chose or met."""
    lines = [f"{name.capitalize()}: {one_line(str(value))}" for name, value in findings.items()]
    return ["\n".join(lines)] if lines else []


def _cell_text(row: Table, position: int) -> str:
    attribute, value = row.attributes[position], row.column(position)[0]
    is_number = attribute.type == "numeric" and not np.isnan(value)
    shown = significant(value, 6) if is_number else cell_text(attribute, value)
    return f"{attribute.name} = {shown}"

"""OneR: the best rule that looks at a single attribute (Holte, 1993)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.baselines.zeror import ZeroR
from mlrun.learners.columns import cell_text, check_table
from mlrun.learners.ranked_rows import RankedRows
from mlrun.learners.rules import buckets_kernel
from mlrun.spec.options import option
from mlrun.support.stored import stored
from mlrun.support.text import decimals, one_line
from mlrun.validation.baseline import class_weights
from mlrun.validation.learner import Learner, Model, learners


@stored("oner-model")
@dataclass(frozen=True, eq=False)
class OneRModel(Model):
    target: Attribute
    attributes: tuple[Attribute, ...]
    column: int
    cuts: np.ndarray
    answers: np.ndarray
    """The class of each label or interval, and last that of a missing value."""
    saw_missing: bool
    right: float
    total: float

    def __post_init__(self) -> None:
        if not 0 <= self.column < len(self.attributes):
            raise ValueError("the rule's attribute does not exist")
        attribute = self.attributes[self.column]
        branches = len(self.cuts) + 1 if attribute.is_numeric else len(attribute.labels)
        are_classes = (self.answers >= 0) & (self.answers < len(self.target.labels))
        if self.answers.shape != (branches + 1,) or not are_classes.all():
            raise ValueError("the rule does not give a class for each value")

    def predict(self, features: Table) -> np.ndarray:
        predicted = np.zeros((len(features), len(self.target.labels)))
        predicted[np.arange(len(features)), self.answers[self._branches(features)]] = 1
        return predicted

    def describe(self) -> str:
        shown = range(len(self.answers) - (not self.saw_missing))
        return "\n".join(
            [
                f"{one_line(self.attributes[self.column].name)}:",
                *(f"\t{self._test(branch)}\t-> {self._answer(branch)}" for branch in shown),
                f"({decimals(self.right)}/{decimals(self.total)} instances correct)",
            ]
        )

    def explain(self, row: Table) -> str:
        attribute, (branch,) = self.attributes[self.column], self._branches(row)
        value = row.column(self.column)[0]
        test = f"{one_line(attribute.name)} = {cell_text(attribute, value)}"
        if attribute.is_numeric and len(self.cuts) and not np.isnan(value):
            bounds = [f">= {cell_text(attribute, cut)}" for cut in self.cuts[:branch][-1:]]
            bounds += [f"< {cell_text(attribute, cut)}" for cut in self.cuts[branch:][:1]]
            test += f" ({' and '.join(bounds)})"
        return f"{test} -> {self._answer(branch)}"

    def facts(self) -> dict[str, float | str]:
        size = len(self.answers) - (not self.saw_missing)
        return {"size": size, "attribute": self.attributes[self.column].name}

    def _branches(self, features: Table) -> np.ndarray:
        check_table(features, self.attributes)
        values = features.column(self.column)
        is_numeric = self.attributes[self.column].is_numeric
        branches = np.searchsorted(self.cuts, values, side="right") if is_numeric else values
        return np.where(np.isnan(values), len(self.answers) - 1, branches).astype(np.int64)

    def _test(self, branch: int) -> str:
        attribute = self.attributes[self.column]
        if branch == len(self.answers) - 1:
            return "?"
        if not attribute.is_numeric:
            return cell_text(attribute, branch)
        if branch < len(self.cuts):
            return f"< {cell_text(attribute, self.cuts[branch])}"
        return f">= {cell_text(attribute, self.cuts[-1])}" if branch else "not ?"

    def _answer(self, branch: int) -> str:
        return cell_text(self.target, self.answers[branch])


@learners.register("oner")
@dataclass(frozen=True, kw_only=True)
class OneR(Learner):
    """Predict from the one attribute that gets the most training rows right."""

    min_bucket: int = option(
        6, "How many rows of its class an interval of a numeric attribute needs.", at_least=1
    )
    unseen: Literal["majority", "first"] = option(
        "majority", "The class for a value that no training row has."
    )

    @property
    def weka_takes_weights(self) -> bool:
        return self.unseen != "first"

    def fit(self, train: Task, seed: int) -> Model:
        ranked = RankedRows.of(train).in_memory_order()
        best, best_score = None, 0.0
        for column, bound in enumerate(_score_bounds(train).tolist()):
            if bound > best_score and (score := self._score(train, ranked, column)) > best_score:
                best, best_score = column, score
        return ZeroR().fit(train, seed) if best is None else self._rule(train, ranked, best)

    def _buckets(self, train: Task, ranked: RankedRows, column: int) -> tuple[np.ndarray, ...]:
        (codes, _, starts), rows, classes, weights = ranked
        least = self.min_bucket if train.features.attributes[column].is_numeric else -1
        size = starts[column + 1] - starts[column]
        return buckets_kernel.find_buckets(
            codes[column], size, rows, classes, weights, train.class_count, least
        )

    def _score(self, train: Task, ranked: RankedRows, column: int) -> float:
        buckets, right = self._buckets(train, ranked, column)
        is_empty = train.features.attributes[column].is_numeric and buckets[-1, 0] < 0
        # Equal scores stay equal, whatever the order in which fractional weights were added.
        return 0.0 if is_empty else float(f"{right.sum():.12g}")

    def _rule(self, train: Task, ranked: RankedRows, column: int) -> OneRModel:
        attributes = train.features.attributes
        buckets, right = self._buckets(train, ranked, column)
        unseen = class_weights(train).argmax() if self.unseen == "majority" else 0
        saw_missing = bool(buckets[0, 0] < 0)
        firsts, lasts, classes = buckets[int(saw_missing) :].T
        if attributes[column].is_numeric:
            levels = ranked.ranks.levels[ranked.ranks.starts[column] :]
            changes = np.flatnonzero(np.diff(classes))
            below, above = levels[lasts[changes]], levels[firsts[changes + 1]]
            middles = below / 2 + above / 2
            cuts = np.where(middles > below, middles, above)
            answers = classes[np.append(changes, -1)]
        else:
            cuts, answers = np.empty(0), np.full(len(attributes[column].labels), unseen)
            answers[firsts] = classes
        answers = np.append(answers, buckets[0, 2] if saw_missing else unseen)
        score = float(right.sum()), float(train.weights.sum())
        return OneRModel(train.target, attributes, column, cuts, answers, saw_missing, *score)


def _score_bounds(train: Task) -> np.ndarray:
    """The most weight that a rule on each column can get right. All zeros of a sparse column get
    one class, so most such columns need no closer look."""
    features = train.features
    if not features.is_sparse:
        return np.full(len(features.attributes), np.inf)
    cells = features.cells
    stored = np.bincount(cells.indices, train.weights.repeat(np.diff(cells.indptr)), cells.shape[1])
    return (class_weights(train).max() + stored) * (1 + 1e-9)

"""The results of `explain`: of a model as a whole, and of one row."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from mlrun.analysis.importance import Importance
from mlrun.analysis.rows import DescribedModel
from mlrun.data.matching import MatchedRows
from mlrun.reports.charts.chart import Axis, Bars
from mlrun.reports.charts.terminal import as_text
from mlrun.reports.prediction_table import (
    answer_columns,
    as_typed,
    identified,
    reason_columns,
    scale_note,
    scale_of,
)
from mlrun.reports.report import (
    Report,
    fields,
    figure_table,
    figure_text,
    joined,
    line_each,
    records,
    run_information,
    section,
)
from mlrun.reports.setup import run_fields, setup_content
from mlrun.support.text import aligned, counted, one_line
from mlrun.validation.answers import Answers
from mlrun.validation.evaluation import Evaluation
from mlrun.validation.learner import Learner
from mlrun.validation.predictions import Predictions

if TYPE_CHECKING:
    from mlrun.analysis.contributions.reasons import Reasons

MOST_BARS = 50
_MOST_PROBABILITIES = 10
_SEEN = "The model was trained on these very rows, so this shows what it has memorised too."


class Explanation(Report):
    evaluation: Evaluation
    importance: Importance | None
    mistakes: Predictions | None
    top: int
    saved: bool = False
    """Whether the model was trained earlier."""

    @property
    def warnings(self) -> list[str]:
        setup = self.evaluation.setup
        return setup.warnings + [_SEEN] * (setup.scheme.name == "training")

    def charts(self) -> list[Bars]:
        if self.importance is None or not self.importance.names:
            return []
        columns = _importance_columns(self.importance).values()
        names, losses, spreads = (each[: min(self.top, MOST_BARS)] for each in columns)
        axis = Axis(f"How much worse {self.importance.metric.name} gets")
        return [Bars("Permutation importance", list(names), losses, axis, spreads)]

    def text(self) -> str:
        return joined(
            run_information(run_fields(self.evaluation) | {"Models": self._models}),
            self._importance_text(),
            self._mistakes_text(),
        )

    def content(self) -> dict[str, Any]:
        importance = self.importance
        return {
            **setup_content(self.evaluation.setup),
            "learner": self.evaluation.learner.spec(),
            "models": self._models,
            "importance": importance
            and {
                "metric": importance.metric.name,
                "score": importance.score,
                "rows": importance.rows,
                "shuffles": importance.shuffles,
                "attributes": records(_importance_columns(importance)),
            },
            "mistakes": None if self.mistakes is None else records(self.mistake_columns()),
        }

    def columns(self) -> dict[str, Any]:
        """The importance of every attribute or, if that was not asked for, the mistakes."""
        return _importance_columns(self.importance) if self.importance else self.mistake_columns()

    def mistake_columns(self) -> dict[str, Any]:
        wrong = self.mistakes
        if wrong is None:
            return {}
        ids = {name: cells[wrong.rows] for name, cells in self.evaluation.setup.tested.ids.items()}
        columns = {
            "actual": as_typed(wrong.target, wrong.outcomes),
            "predicted": as_typed(wrong.target, wrong.decisions),
        }
        if wrong.kind == "classification":
            columns["probability"] = wrong.answers.confidence
        else:
            columns["error"] = wrong.predicted - wrong.outcomes
        return identified(wrong.rows, ids, columns)

    @property
    def _models(self) -> str:
        if self.saved:
            return saved_model_remark(self.evaluation.setup.scheme.name == "training")
        return "Each row is predicted by a model that was not trained on it."

    def _importance_text(self) -> str:
        importance = self.importance
        if importance is None:
            return ""
        hidden = len(importance.names[self.top :])
        notes = [
            f"{importance.metric.name} is {figure_text(importance.score)} on "
            f"{counted(importance.rows, 'test prediction')}.\nImportance is how much worse it gets "
            "when an attribute is shuffled, as the mean of "
            f"{counted(importance.shuffles, 'shuffle')}.\n"
            "Attributes that stand in for each other can all look unimportant.",
            f"--format csv or json has {counted(hidden, 'more attribute')}." if hidden else "",
        ]
        top = {name: cells[: self.top] for name, cells in _importance_columns(importance).items()}
        return section("Importance", as_text(self.charts()), figure_table(top, "<>"), *notes)

    def _mistakes_text(self) -> str:
        if self.mistakes is None:
            return ""
        title = "Most confident mistakes" if self.mistakes.target.is_nominal else "Largest errors"
        if not len(self.mistakes):
            return section(title, "There are none.")
        columns = self.mistake_columns()
        sides = ">" + "<" * (len(columns) - 2) + ">" if self.mistakes.target.is_nominal else ">"
        hint = "--row N tells why a row gets its answer."
        return section(title, figure_table(columns, sides), hint)


class RowExplanation(Report):
    learner: Learner
    explained: DescribedModel
    rows: MatchedRows
    position: int
    answers: Answers
    """The model's answer, for a table of this one row."""
    account: str | None
    """The model's own, such as its path through a tree."""
    reasons: "Reasons"
    """All of them."""
    top: int

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.rows.dataset.warnings

    def text(self) -> str:
        rows, position = self.rows, self.position
        answer = {name: figure_text(cells.tolist()[0]) for name, cells in self._answer().items()}
        ids = (f"{name} {cells[position]}" for name, cells in rows.ids.items())
        information = {
            "Scheme": one_line(str(self.learner)),
            "Relation": one_line(rows.dataset.name),
            "Notes": line_each(rows.dataset.notes),
            "Row": one_line(", ".join([str(position + 1), *ids])),
            "Model": self.explained.description,
            "Actual": one_line(answer.get("actual", "")),
            "Predicted": one_line(answer["predicted"]),
            "Probability": self._probabilities(),
        }
        return joined(
            section("Prediction", fields(information)),
            self._contributions_text(),
            section("Why", self.account) if self.account else "",
        )

    def content(self) -> dict[str, Any]:
        (record,) = records(self._row_columns({}))
        return {
            "learner": self.learner.spec(),
            **record,
            "scale": scale_of(self.rows.target),
            "sampled": self.reasons.is_sampled,
            "baseline": float(self.reasons.baseline[0]),
            "contributions": records(self._contributions()),
        }

    def columns(self) -> dict[str, Any]:
        return self._row_columns(reason_columns(self.reasons.largest(self._shown)))

    @property
    def _shown(self) -> int:
        return min(self.top, len(self._contributions()["reason"]))

    def _contributions(self) -> dict[str, np.ndarray]:
        reasons, attributes = self.reasons, self.rows.features.attributes
        is_used = reasons.columns[0] >= 0
        names = [attributes[at].name for at in reasons.columns[0, is_used]]
        return {
            "attribute": np.array(names, object),
            "reason": reasons.names[0, is_used],
            "contribution": reasons.contributions[0, is_used],
        }

    def _contributions_text(self) -> str:
        _, names, values = self._contributions().values()
        baseline, shown = float(self.reasons.baseline[0]), self._shown
        parts = list(zip(map(one_line, names[:shown]), values.tolist(), strict=False))
        if len(names) > shown:
            parts.append((counted(len(names) - shown, "other"), float(values[shown:].sum())))
        lines = [
            ("baseline", figure_text(baseline)),
            *((name, "+" * (value > 0) + figure_text(value)) for name, value in parts),
            ("this row", figure_text(baseline + float(values.sum()))),
        ]
        note = one_line(scale_note(self.rows.target, self.reasons.is_sampled))
        return section("Contributions", aligned(lines, "<>"), note)

    def _row_columns(self, further: Mapping[str, Any]) -> dict[str, Any]:
        at = np.array([self.position])
        ids = {name: cells[at] for name, cells in self.rows.ids.items()}
        why = {"model": [self.explained.description], "explanation": [self.account]}
        return identified(at, ids, self._answer() | why | dict(further))

    def _answer(self) -> dict[str, np.ndarray]:
        target, outcomes = self.rows.target, self.rows.outcomes
        known = replace(target, labels=target.labels[: self.answers.predicted.shape[-1]])
        answer = answer_columns(known, self.answers)
        if outcomes is None:
            return answer
        return {"actual": as_typed(target, outcomes[[self.position]]), **answer}

    def _probabilities(self) -> str:
        if not self.rows.target.is_nominal:
            return ""
        (shares,), labels = self.answers.predicted, self.rows.target.labels
        likeliest = np.argsort(-shares, kind="stable")[:_MOST_PROBABILITIES]
        return aligned([(labels[at], f"{shares[at]:.3f}") for at in likeliest])


def saved_model_remark(seen: bool) -> str:
    if seen:
        return "The saved model, which was trained on this very data."
    return "The saved model. This is not its training data, though rows may be in both."


def _importance_columns(importance: Importance) -> dict[str, Any]:
    names = np.array(importance.names, dtype=object)
    return {"attribute": names, "importance": importance.losses, "std": importance.spreads}

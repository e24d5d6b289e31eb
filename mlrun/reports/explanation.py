"""The result of `explain`: which attributes a model relies on, and where it errs."""

from typing import Any

import numpy as np

from mlrun.analysis.importance import Importance
from mlrun.reports.charts.chart import Axis, Bars
from mlrun.reports.charts.terminal import as_text
from mlrun.reports.prediction_table import (
    decoded_target,
    with_row_ids,
)
from mlrun.reports.report import (
    Report,
    figure_table,
    figure_text,
    joined,
    records,
    run_information,
    section,
)
from mlrun.reports.setup import run_fields, setup_content
from mlrun.support.text import counted
from mlrun.validation.evaluation import Evaluation
from mlrun.validation.predictions import Predictions

MOST_BARS = 50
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
            "actual": decoded_target(wrong.target, wrong.outcomes),
            "predicted": decoded_target(wrong.target, wrong.decisions),
        }
        if wrong.kind == "classification":
            columns["probability"] = wrong.answers.confidence
        else:
            columns["error"] = wrong.predicted - wrong.outcomes
        return with_row_ids(wrong.rows, ids, columns)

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


def saved_model_remark(seen: bool) -> str:
    if seen:
        return "The saved model, which was trained on this very data."
    return "The saved model. This is not its training data, though rows may be in both."


def _importance_columns(importance: Importance) -> dict[str, Any]:
    names = np.array(importance.names, dtype=object)
    return {"attribute": names, "importance": importance.losses, "std": importance.spreads}

"""The result of `evaluate`."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from mlrun.reports.evaluation_text import baselines, evaluation_text, shown, unseen_warning
from mlrun.reports.previous import Previous, named_figures
from mlrun.reports.report import Report, joined, line_each, records, section, whole_where_possible
from mlrun.reports.result import Result
from mlrun.reports.setup import setup_content
from mlrun.reports.undefined import undefined_reasons
from mlrun.spec.component import caveats
from mlrun.support.memory import require_memory
from mlrun.support.text import aligned, one_line
from mlrun.validation.evaluation import Evaluation, figures_of
from mlrun.validation.learner import Model
from mlrun.validation.metrics import METRICS, Metric, class_metric, summary_metrics
from mlrun.validation.unseen_values import UnseenValues

if TYPE_CHECKING:
    import pandas as pd

_COUNTS = ("instances", "correct", "incorrect")


class EvaluationReport(Report):
    """A validated learner's figures, predictions and model."""

    evaluation: Evaluation
    show_model: bool = True
    unseen: UnseenValues | None = None
    previous: Previous | None = None

    @property
    def summary(self) -> dict[str, float]:
        return _with_whole_counts(self.evaluation.summary)

    @property
    def classes(self) -> list[dict[str, Any]]:
        return [{"label": label, **figures} for label, figures in self.evaluation.classes.items()]

    @property
    def confusion(self) -> list[list[float]]:
        classes = self.evaluation.tally.class_count
        require_memory(100 * classes**2, f"a confusion matrix of {classes:,} classes", "")
        return whole_where_possible(self.evaluation.tally.confusion())

    @property
    def model(self) -> Model:
        """The model of all rows, fitted on first use."""
        return self.evaluation.whole_model[0]

    @property
    def predictions(self) -> "pd.DataFrame":
        """A line for each test of a row; `row` counts from 1."""
        from mlrun.reports.prediction_table import as_frame

        return as_frame(self.row_columns(), self.evaluation.predictions.target)

    def row_columns(self) -> dict[str, Any]:
        from mlrun.reports.prediction_table import held_out_columns

        return held_out_columns(self.evaluation)

    @property
    def warnings(self) -> list[str]:
        about_unseen = [unseen_warning(self.evaluation, self.unseen)] if self.unseen else []
        return [*self.evaluation.setup.warnings, *about_unseen, *self._differences]

    @cached_property
    def _differences(self) -> list[str]:
        return self.previous.differences(self._setup_content) if self.previous else []

    @cached_property
    def _setup_content(self) -> dict[str, Any]:
        """With checksums, by which a later run can tell whether it has the same rows."""
        from mlrun.data.row_hashes import checksum

        setup = self.evaluation.setup
        content = setup_content(setup)
        content["data"]["checksum"] = checksum(setup.problem.task)
        content["validation"]["checksum"] = setup.test and checksum(setup.test.task)
        return content

    def beside_previous(self) -> list[tuple[str, ...]]:
        """A table of the figures that both runs have, without those of single classes."""
        before, rows = self.previous.figures if self.previous else {}, []
        for name, now in self.figures().items() if before else ():
            if name in before and name in METRICS and not name.startswith("macro_"):
                figures = now, before[name], now - before[name]
                rows.append((name, *(shown(METRICS[name], each) for each in figures)))
        return [("", "now", "previous", "change"), *rows] if rows else []

    @property
    def _is_classification(self) -> bool:
        return self.evaluation.predictions.kind == "classification"

    @cached_property
    def result(self) -> Result:
        return Result(self.evaluation, self.unseen, self.previous.figures if self.previous else {})

    def text(self) -> str:
        doubts = line_each(f"Warning: {warning}" for warning in self.warnings)
        return joined(self.text_without_warnings(), doubts)

    def text_without_warnings(self) -> str:
        text = evaluation_text(self.evaluation, self.show_model)
        if self.previous:
            title = f"Against the previous run, {one_line(self.previous.file)}"
            remark = "" if self._differences else "The data and the validation are the same."
            text = joined(text, section(title, aligned(self.beside_previous()), remark))
        return joined(text, self.result.text())

    def content(self) -> dict[str, Any]:
        evaluation = self.evaluation
        metrics = summary_metrics(evaluation.predictions)
        last_known = evaluation.of_last_known_value(metrics)
        return {
            **self._setup_content,
            "learner": evaluation.learner.spec(),
            "summary": self.summary,
            "confidence_intervals": self.result.intervals,
            **self._class_content(),
            "confusion": self.confusion if self._is_classification else None,
            "baseline": _with_whole_counts(evaluation.of_baseline(metrics)),
            "last_known_value": last_known and _with_whole_counts(last_known),
            "previous": self._previous_content(),
            "unseen_values": self._unseen_content(metrics),
            "estimate": evaluation.estimate,
            "folds": records(_with_whole_counts(evaluation.per_split(metrics))),
            "fits": evaluation.facts,
            "seconds": self._seconds(),
            "undefined": undefined_reasons(evaluation),
            "notes": caveats(evaluation.learner),
        }

    def columns(self) -> dict[str, Any]:
        """One row, so that the reports of many runs stack."""
        evaluation = self.evaluation
        row = {
            "data": evaluation.setup.problem.dataset.name,
            "learner": str(evaluation.learner),
            "validation": str(evaluation.setup.scheme),
            "seed": evaluation.setup.seed,
            **self.summary,
            **(evaluation.weighted if self._is_classification else {}),
            **{f"{name}_seconds": seconds for name, seconds in self._seconds().items()},
            **{name: value for name, value in self.figures().items() if name.endswith("]")},
        }
        return {name: [value] for name, value in row.items()}

    def figures(self) -> dict[str, float]:
        own = {"summary": self.evaluation.summary, "estimate": self.evaluation.estimate}
        return named_figures(own | self._class_content())

    def references(self, reference: str, name: str) -> Mapping[str, Mapping[str, float]]:
        if reference == "previous" and self.previous:
            before = self.previous.figures
            return {name: {"previous": before[name]} if name in before else {}}
        return super().references(reference, name)

    def baseline_figures(self, name: str) -> dict[str, float]:
        metric = METRICS.get(name) or class_metric(name)
        if metric is None or not metric.better:
            return {}
        return {title: own[name] for title, own in baselines(self.evaluation, [metric]).items()}

    def _class_content(self) -> dict[str, Any]:
        if not self._is_classification:
            return dict.fromkeys(("classes", "weighted", "macro"))
        evaluation = self.evaluation
        return {"classes": self.classes, "weighted": evaluation.weighted, "macro": evaluation.macro}

    def _previous_content(self) -> dict[str, Any] | None:
        if (old := self.previous) is None:
            return None
        return {"file": old.file, "figures": old.figures, "differences": self._differences}

    def _unseen_content(self, metrics: list[Metric]) -> dict[str, Any] | None:
        if (unseen := self.unseen) is None:
            return None
        summary = _with_whole_counts(figures_of(unseen.predictions, metrics))
        return {"column": unseen.column, "values": unseen.value_count, "summary": summary}

    def _seconds(self) -> dict[str, float]:
        evaluation = self.evaluation
        return {"training": evaluation.training_seconds, "testing": evaluation.testing_seconds}


def _with_whole_counts(figures: dict[str, Any]) -> dict[str, Any]:
    return {
        name: whole_where_possible(value) if name in _COUNTS else value
        for name, value in figures.items()
    }

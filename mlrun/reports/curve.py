"""The result of `curve`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mlrun.analysis.class_curves import commonest_classes
from mlrun.analysis.curve import Curve
from mlrun.reports import curve_charts
from mlrun.reports.charts.chart import Drawable
from mlrun.reports.charts.terminal import as_text
from mlrun.reports.report import (
    Report,
    columns_of,
    figure_text,
    joined,
    line_each,
    run_information,
    section,
)
from mlrun.reports.setup import setup_content, setup_fields
from mlrun.support.text import aligned
from mlrun.validation.evaluation import Setup
from mlrun.validation.learner import Learner
from mlrun.validation.metrics import Metric

MOST_CLASSES_DRAWN = 28
MOST_CLASSES_OF_RIVALS = 6
_LISTED_THRESHOLDS = np.arange(1, 10) / 10
_TITLES = {
    "roc": "ROC curves",
    "pr": "Precision-recall curves",
    "threshold": "Figures by threshold",
    "calibration": "Calibration",
    "learning": "Learning curve",
    "validation": "Validation curve",
    "bias-variance": "Bias and variance",
}
_SPREAD = "The spread is one standard deviation (std) over the splits."
_CHOSEN = "The best is chosen on these very predictions, so its figure is optimistic."
_READINGS = {
    "threshold": _CHOSEN,
    "calibration": "Below the diagonal, the class is less common than the model claims.",
    "learning": "A gap that is still closing calls for more data. "
    "Scores that have met, and are poor,\ncall for a richer model or better attributes.",
    "validation": "Both scores poor is underfitting; a wide gap is overfitting.\n" + _CHOSEN,
}
_NOISE = (
    "Noise cannot be told from bias on real data, where the true function is unknown,\n"
    "so the two are given together."
)
_OVERLAP = (
    "The error is that of the held-out rows alone. The training sets share rows,\n"
    "so variance reads lower, and bias higher, than with fresh data."
)


class CurveReport(Report):
    kind: str
    setup: Setup
    learners: Mapping[str, Learner]
    curves: Sequence[Curve]
    metric: Metric | None = None
    option: str = ""
    """The learners' option that varies, if one does."""

    @property
    def warnings(self) -> list[str]:
        return self.setup.warnings

    def charts(self) -> Sequence[Drawable]:
        if self.kind == "bias-variance":
            loss = "0/1 loss" if self.setup.problem.task.class_count else "Squared error"
            return curve_charts.bias_variance_charts(self.curves, loss, self.option)
        if self.metric:
            x_title = self.option or "Training rows"
            return curve_charts.score_charts(self.curves, self.metric, x_title)
        return curve_charts.class_charts(self.kind, self._drawn())

    def text(self) -> str:
        schemes = {"Scheme": line_each(self.learners.values())}
        return joined(
            run_information(schemes | setup_fields(self.setup)),
            section(
                _TITLES[self.kind],
                as_text(self.charts()),
                self._point_table(),
                self._figure_table(),
                "\n".join(self._notes()),
            ),
        )

    def content(self) -> dict[str, Any]:
        return {
            "curve": self.kind,
            **setup_content(self.setup),
            "learners": [{"name": k, "spec": v.spec()} for k, v in self.learners.items()],
            "metric": self.metric and self.metric.name,
            "option": self.option or None,
            "curves": [
                {"learner": c.learner, "class": c.label, **c.figures, "points": c.points}
                for c in self.curves
            ],
        }

    def columns(self) -> dict[str, Any]:
        """A row for each point of each curve."""
        return _stacked(self.curves)

    @property
    def _has_spread(self) -> bool:
        return bool(self.metric) and not np.isnan(self.curves[0].points["in_sample_std"]).all()

    def _drawn(self) -> list[Curve]:
        labels = list(dict.fromkeys(curve.label for curve in self.curves))
        if len(labels) > 1:
            most = MOST_CLASSES_DRAWN if len(self.learners) == 1 else MOST_CLASSES_OF_RIVALS
            task = self.setup.tested.task
            labels = [task.target.labels[code] for code in commonest_classes(task, most)]
        return [curve for curve in self.curves if curve.label in labels]

    def _notes(self) -> list[str]:
        notes = [_SPREAD if self._has_spread else "", _READINGS.get(self.kind, "")]
        if "bias_and_noise" in self.curves[0].points:
            notes.append(_NOISE)
        if self.kind == "bias-variance":
            notes.append(_OVERLAP)
        if self.kind == "threshold" and self.setup.costs is None:
            notes.append("Every mistake costs 1; --costs sets other prices.")
        if any(curve.figures.get("least_cost_threshold") == np.inf for curve in self.curves):
            notes.append("At a threshold of Infinity, the class is never predicted.")
        if self.curves[0].label is not None and len(drawn := self._drawn()) < len(self.curves):
            count = len(drawn) // len(self.learners)
            notes.append(f"Only the {count} commonest classes are drawn; --positive picks another.")
        return list(filter(None, notes))

    def _point_table(self) -> str:
        if self.kind in ("roc", "pr"):
            return ""
        curves = self._drawn() if self.kind == "calibration" else self.curves
        if self.kind == "threshold":
            curves = [_at_round_thresholds(curve) for curve in curves]
        columns = _stacked(curves).items()
        return self._table({k: v for k, v in columns if self._has_spread or not k.endswith("_std")})

    def _figure_table(self) -> str:
        if not self.curves[0].figures:
            return ""
        return self._table(columns_of([_names(curve) | curve.figures for curve in self.curves]))

    def _table(self, columns: Mapping[str, Any]) -> str:
        header = [self._heading(name) for name in columns]
        rows = zip(*(map(figure_text, column) for column in columns.values()), strict=True)
        return aligned([header, *rows], "<" * (1 + ("class" in columns)) + ">")

    def _heading(self, name: str) -> str:
        if name.endswith("_std"):
            return "std"
        return curve_charts.part_title(name).replace("_", " ").replace("value", self.option)


def _names(curve: Curve) -> dict[str, Any]:
    return {"learner": curve.learner} | ({} if curve.label is None else {"class": curve.label})


def _stacked(curves: Sequence[Curve]) -> dict[str, np.ndarray]:
    lengths = [len(next(iter(curve.points.values()))) for curve in curves]
    names = columns_of(list(map(_names, curves)))
    return {
        **{key: np.array(cells, dtype=object).repeat(lengths) for key, cells in names.items()},
        **{name: np.concatenate([c.points[name] for c in curves]) for name in curves[0].points},
    }


def _at_round_thresholds(curve: Curve) -> Curve:
    reached = (-curve.points["threshold"]).searchsorted(-_LISTED_THRESHOLDS, "right") - 1
    points = {name: column[reached] for name, column in curve.points.items()}
    return curve._replace(points=points | {"threshold": _LISTED_THRESHOLDS})

"""The charts of each kind of curve, and of numeric predictions."""

import math
from collections.abc import Sequence

import numpy as np

from mlrun.analysis.curve import Curve
from mlrun.data.table import spread
from mlrun.reports.charts.chart import Axis, Bars, Chart, Drawable, Series
from mlrun.reports.charts.looks import COLOURS
from mlrun.support.text import counted, decimals, significant
from mlrun.validation.metrics import HIGHER, Metric
from mlrun.validation.predictions import Predictions

_UNIT = (0.0, 1.0)
_MOST_TICKS = 12
_LOG_RATIO = 50
_MOST_INTERVALS = 200
_MOST_SET_SIZES = 20
_CLASS_CHART_TITLES = {
    "roc": ("ROC", "False positive rate", "True positive rate"),
    "pr": ("Precision against recall", "Recall", "Precision"),
    "calibration": ("Calibration", "Predicted probability", "Observed share"),
}


def class_charts(kind: str, curves: Sequence[Curve]) -> list[Chart]:
    """Rivals share a chart for each class. One learner's classes share charts, a colour each."""
    if kind == "threshold":
        return [chart for curve in curves for chart in _threshold_charts(curve)]
    if len({curve.learner for curve in curves}) > 1:
        labels = dict.fromkeys(curve.label for curve in curves)
        rivals = ([curve for curve in curves if curve.label == label] for label in labels)
        return [_class_chart(kind, own, are_rivals=True) for own in rivals]
    parts = np.array_split(np.arange(len(curves)), math.ceil(len(curves) / len(COLOURS)))
    return [_class_chart(kind, [curves[at] for at in part], are_rivals=False) for part in parts]


def score_charts(curves: Sequence[Curve], metric: Metric, x_title: str) -> list[Drawable]:
    """In-sample and out-of-sample scores of every learner on one chart."""
    series, highest = [], 1 if metric.is_percentage and metric.better == HIGHER else np.inf
    for curve in curves:
        x, axis = _positions(curve, x_title)
        for name in ("out_of_sample", "in_sample"):
            score, spread = curve.points[name], curve.points[f"{name}_std"]
            label = name.replace("_", " ") + (f": {curve.learner}" if len(curves) > 1 else "")
            band = score - spread, np.minimum(score + spread, highest)
            has_band = not np.isnan(spread).all()
            series.append(Series(label, x, score, "marked", band if has_band else None))
    title = curves[0].learner if len(curves) == 1 else "In and out of sample"
    return [Chart(title, series, axis, Axis(metric.title))]


def bias_variance_charts(curves: Sequence[Curve], loss: str, option: str) -> list[Drawable]:
    if not option:
        bars = [
            (part_title(name) + (f": {curve.learner}" if len(curves) > 1 else ""), values[0])
            for curve in curves
            for name, values in curve.points.items()
        ]
        labels, values = zip(*bars, strict=True)
        title = curves[0].learner if len(curves) == 1 else "Bias and variance"
        return [Bars(title, labels, values, Axis(loss))]
    charts: list[Drawable] = []
    for curve in curves:
        x, axis = _positions(curve, option)
        parts = list(curve.points.items())[1:]
        series = [Series(part_title(name), x, values, "marked") for name, values in parts]
        charts.append(Chart(curve.learner, series, axis, Axis(loss)))
    return charts


def residual_charts(scored: Predictions) -> list[Drawable]:
    actual, predicted, name = scored.outcomes, scored.predicted, scored.target.name
    with np.errstate(over="ignore"):
        residuals = actual - predicted
    ends = [actual.min(), actual.max()]
    level = Series("", [np.fmin.reduce(predicted), np.fmax.reduce(predicted)], [0, 0], "guide")
    return [
        Chart(
            "Predicted against actual",
            [Series("", actual, predicted, "points"), Series("", ends, ends, "guide")],
            Axis(f"Actual {name}"),
            Axis("Predicted"),
        ),
        Chart(
            "Residuals",
            [Series("", predicted, residuals, "points"), level],
            Axis(f"Predicted {name}"),
            Axis("Actual less predicted"),
        ),
    ]


def interval_chart(scored: Predictions, intervals: np.ndarray) -> Drawable:
    """Rows in the order of their predictions, each with its interval; or the sizes of the sets."""
    if scored.target.is_nominal:
        weights = np.bincount(intervals.sum(axis=1), scored.weights)
        sizes = np.flatnonzero(weights)[:_MOST_SET_SIZES]
        labels = [counted(size, "label") for size in sizes]
        return Bars("Sets of labels", labels, weights[sizes] / weights.sum(), Axis("Share of rows"))
    rows = spread(scored.predicted.argsort(kind="stable"), _MOST_INTERVALS)
    places, actual = np.arange(len(rows)) + 1, scored.outcomes[rows]
    lower, upper = intervals[rows].T
    inside = (lower <= actual) & (actual <= upper)
    series = [
        Series("Prediction and interval", places, scored.predicted[rows], band=(lower, upper)),
        Series("Actual, missed", places[~inside], actual[~inside], "points"),
        Series("Actual, covered", places[inside], actual[inside], "points"),
    ]
    shown = "Rows" if len(rows) == len(scored) else f"{len(rows)} of the rows"
    return Chart("Intervals", series, Axis(f"{shown}, by prediction"), Axis(scored.target.name))


def part_title(name: str) -> str:
    return name.replace("bias", "bias²").replace("_and_", " + ")


def _positions(curve: Curve, title: str) -> tuple[np.ndarray, Axis]:
    values = next(iter(curve.points.values()))
    if values.dtype == object:
        return np.arange(len(values)), Axis(title, ticks=dict(enumerate(map(str, values))))
    log = bool(0 < values[0] <= values[-1] / _LOG_RATIO)
    spaced = np.diff(np.log(values) if log else values)
    roomy = len(spaced) < _MOST_TICKS and (spaced >= spaced.sum() / 30).all()
    ticks = {value: significant(value, 6) for value in values.tolist()}
    return values, Axis(title, ticks=ticks if roomy and "value" in curve.points else None, log=log)


def _class_chart(kind: str, curves: Sequence[Curve], are_rivals: bool) -> Chart:
    series = [_class_series(kind, c.learner if are_rivals else str(c.label), c) for c in curves]
    if kind != "pr":
        series.append(Series("chance" if kind == "roc" else "perfect", _UNIT, _UNIT, "guide"))
    elif are_rivals or len(curves) == 1:  # chance differs from class to class
        series.append(Series("chance", _UNIT, [curves[0].figures["share"]] * 2, "guide"))
    title, x, y = _CLASS_CHART_TITLES[kind]
    subject = f"class {curves[0].label}" if are_rivals else curves[0].learner
    return Chart(
        f"{title}: {subject}" if subject else title, series, Axis(x, _UNIT), Axis(y, _UNIT)
    )


def _class_series(kind: str, name: str, curve: Curve) -> Series:
    points = curve.points
    if kind == "calibration":
        return Series(name, points["probability"], points["observed"], "marked")
    area = curve.figures["roc_area" if kind == "roc" else "prc_area"]
    label = f"{name} (area {decimals(area, 3)})"
    if kind == "roc":
        return Series(label, points["fp_rate"], points["tp_rate"])
    # In steps, because straight lines would claim precisions that no threshold gives.
    return Series(label, *_steps(points["recall"], points["precision"]))


def _threshold_charts(curve: Curve) -> list[Chart]:
    """Costs that do not fit the scale of the rates get a chart of their own."""
    rising = {name: column[::-1] for name, column in curve.points.items()}
    thresholds = rising.pop("threshold").clip(max=1)
    titles = ("precision", "recall", "F-measure", "average cost")
    *rates, cost = (
        Series(title, *_steps(thresholds, column))
        for title, column in zip(titles, rising.values(), strict=True)
    )
    title, x = f"{curve.learner}, class {curve.label}", Axis("Threshold", _UNIT)
    if np.min(cost.y) >= -1e-9 and np.max(cost.y) <= 1 + 1e-9:
        return [Chart(title, [*rates, cost], x, Axis(limits=_UNIT))]
    return [Chart(title, rates, x, Axis(limits=_UNIT)), Chart(title, [cost], x)]


def _steps(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each y holds from the x before it, and the first from 0."""
    return np.append(0, x.repeat(2)[:-1]), y.repeat(2)

"""Every metric, once: its name, its formula, its direction and its task."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mlrun.spec.requirements import figure_name
from mlrun.support.errors import MlrunError, did_you_mean
from mlrun.support.text import listed
from mlrun.validation.costs import class_code
from mlrun.validation.learner import BOTH_TASKS, CLASSIFICATION, REGRESSION
from mlrun.validation.losses import Losses
from mlrun.validation.predictions import Predictions
from mlrun.validation.tally import Tally

HIGHER, LOWER, NEITHER = 1, -1, 0
CLASS_TITLES = {
    "tp_rate": "TP Rate",
    "fp_rate": "FP Rate",
    "precision": "Precision",
    "recall": "Recall",
    "f_measure": "F-Measure",
    "mcc": "MCC",
    "roc_area": "ROC Area",
    "prc_area": "PRC Area",
}
"""The columns of Weka's table."""
_ALL_CLASS_TITLES = CLASS_TITLES | {"specificity": "Specificity"}
CLASS_FIGURES = tuple(_ALL_CLASS_TITLES)


class Metric(NamedTuple):
    name: str
    title: str
    better: int
    """HIGHER, LOWER or NEITHER, so that `better * value` is largest for the best."""
    tasks: tuple[str, ...]
    formula: Callable[[Tally], np.ndarray]
    is_percentage: bool = False
    """Whether text reports show the fraction as a percentage."""
    label: str | None = None
    """The one class that it is about, as the user named it."""

    def of(self, predictions: Predictions) -> float:
        """The figure for all predictions pooled; NaN where it is undefined."""
        return float(self.from_tally(Tally(predictions))[0])

    def per_split(self, predictions: Predictions) -> np.ndarray:
        return self.from_tally(Tally(predictions, per_split=True))

    def from_tally(self, tally: Tally) -> np.ndarray:
        """The figure of each part, with NaN for all that is not finite."""
        with np.errstate(all="ignore"):
            figures = self.formula(tally)
        return np.where(np.isfinite(figures), figures, np.nan)


def _correct(tally: Tally) -> np.ndarray:
    return tally.true_positives.sum(axis=1)


def _incorrect(tally: Tally) -> np.ndarray:
    return (tally.actual - tally.true_positives).sum(axis=1)


def _accuracy(tally: Tally) -> np.ndarray:
    return _correct(tally) / tally.actual.sum(axis=1)


def _kappa(tally: Tally) -> np.ndarray:
    chance = (tally.actual * tally.predicted_counts).sum(axis=1) / tally.actual.sum(axis=1) ** 2
    kappa = (_accuracy(tally) - chance) / (1 - chance)
    return np.where(tally.as_weka | (np.count_nonzero(tally.actual, axis=1) > 1), kappa, np.nan)


def _brier(tally: Tally) -> np.ndarray:
    # Two classes have the usual score of one probability; more have the sum over classes.
    return tally.errors[1] * (tally.class_count if tally.class_count > 2 else 1)


def _total_cost(tally: Tally) -> np.ndarray:
    return tally.total(Losses.of(tally.scored).cost())


def _correlation(tally: Tally) -> np.ndarray:
    return tally.correlation(tally.scored.outcomes, tally.ranked.predicted)


def _spearman(tally: Tally) -> np.ndarray:
    return tally.correlation(*map(tally.ranks, (tally.scored.outcomes, tally.ranked.predicted)))


def _rmsle(tally: Tally) -> np.ndarray:
    actual, predicted = tally.scored.outcomes, tally.scored.predicted
    squares = (np.log1p(actual) - np.log1p(predicted)) ** 2
    return tally.mean(np.where(np.minimum(actual, predicted) < 0, np.nan, squares)) ** 0.5


def _r2(tally: Tally) -> np.ndarray:
    return 1 - tally.errors[1] / tally.mean(tally.deviations(tally.scored.outcomes) ** 2)


def _mape(tally: Tally) -> np.ndarray:
    return tally.mean(abs(1 - tally.scored.predicted / tally.scored.outcomes))


def _coverage(tally: Tally) -> np.ndarray:
    intervals, actual = tally.scored.answers.intervals, tally.scored.outcomes
    if intervals is None:
        return np.full(tally.part_count, np.nan)
    if tally.class_count:
        return tally.mean(intervals[np.arange(len(actual)), tally.scored.classes])
    return tally.mean((intervals[:, 0] <= actual) & (actual <= intervals[:, 1]))


def _interval_size(tally: Tally) -> np.ndarray:
    intervals = tally.scored.answers.intervals
    if intervals is None:
        return np.full(tally.part_count, np.nan)
    return tally.mean(intervals.sum(axis=1) if tally.class_count else np.diff(intervals)[:, 0])


def _class_average(figure: str, weighted: bool) -> Metric:
    def formula(tally: Tally) -> np.ndarray:
        figures = tally.class_figure(figure)
        if figure == "f_measure" and not weighted:
            figures[tally.predicted_counts == 0] = 0  # a class that is never predicted scores 0
        return tally.over_classes(figures, weighted)

    name, kind = (figure, "Weighted") if weighted else (f"macro_{figure}", "Macro")
    better = LOWER if figure == "fp_rate" else HIGHER
    return Metric(name, f"{kind} {_ALL_CLASS_TITLES[figure]}", better, CLASSIFICATION, formula)


def _of_class(figure: str, label: str) -> Metric:
    def formula(tally: Tally) -> np.ndarray:
        return tally.class_figure(figure)[:, class_code(tally.scored.target, label)]

    name, title = f"{figure}[{label}]", f"{_ALL_CLASS_TITLES[figure]} of {label}"
    return METRICS[figure]._replace(name=name, title=title, formula=formula, label=label)


WEIGHTED = tuple(_class_average(figure, weighted=True) for figure in CLASS_FIGURES)
MACRO = tuple(_class_average(figure, weighted=False) for figure in CLASS_FIGURES)

# fmt: off
SUMMARY = (
    Metric("instances", "Total Number of Instances", NEITHER, BOTH_TASKS, lambda t: t.weight),
    Metric("correct", "Correctly Classified Instances", HIGHER, CLASSIFICATION, _correct),
    Metric("incorrect", "Incorrectly Classified Instances", LOWER, CLASSIFICATION, _incorrect),
    Metric("accuracy", "Accuracy", HIGHER, CLASSIFICATION, _accuracy, True),
    Metric("error_rate", "Error rate", LOWER, CLASSIFICATION, lambda t: 1 - _accuracy(t), True),
    Metric("kappa", "Kappa statistic", HIGHER, CLASSIFICATION, _kappa),
    Metric("correlation", "Correlation coefficient", HIGHER, REGRESSION, _correlation),
    Metric("mae", "Mean absolute error", LOWER, BOTH_TASKS, lambda t: t.errors[0]),
    Metric("rmse", "Root mean squared error", LOWER, BOTH_TASKS, lambda t: t.errors[1] ** 0.5),
    Metric("rae", "Relative absolute error", LOWER, BOTH_TASKS,
           lambda t: t.errors[0] / t.baseline_errors[0], True),
    Metric("rrse", "Root relative squared error", LOWER, BOTH_TASKS,
           lambda t: (t.errors[1] / t.baseline_errors[1]) ** 0.5, True),
    Metric("balanced_accuracy", "Balanced accuracy", HIGHER, CLASSIFICATION,
           lambda t: t.over_classes(t.class_figure("recall"), weighted=False), True),
    Metric("log_loss", "Log loss", LOWER, CLASSIFICATION,
           lambda t: t.mean(Losses.of(t.scored).log())),
    Metric("brier", "Brier score", LOWER, CLASSIFICATION, _brier),
    Metric("spearman", "Spearman rank correlation", HIGHER, REGRESSION, _spearman),
    Metric("mse", "Mean squared error", LOWER, REGRESSION, lambda t: t.errors[1]),
    Metric("median_absolute_error", "Median absolute error", LOWER, REGRESSION,
           lambda t: t.median(Losses.of(t.scored).absolute())),
    Metric("r2", "R squared", HIGHER, REGRESSION, _r2),
    Metric("rmsle", "RMSLE", LOWER, REGRESSION, _rmsle),
    Metric("mape", "Mean absolute percentage error", LOWER, REGRESSION, _mape, True),
)
INTERVALS = (
    Metric("coverage", "Coverage of the intervals", HIGHER, BOTH_TASKS, _coverage, True),
    Metric("interval_size", "Mean size of an interval", LOWER, BOTH_TASKS, _interval_size),
)
COSTS = (
    Metric("total_cost", "Total Cost", LOWER, CLASSIFICATION, _total_cost),
    Metric("average_cost", "Average Cost", LOWER, CLASSIFICATION,
           lambda t: _total_cost(t) / t.weight),
)
# fmt: on

METRICS = {metric.name: metric for metric in (*SUMMARY, *COSTS, *INTERVALS, *WEIGHTED, *MACRO)}


def class_metric(name: str) -> Metric | None:
    """The metric that a name such as `recall[yes]` stands for."""
    figure, bracket, label = name.strip().removesuffix("]").partition("[")
    is_of_class = bracket and figure_name(figure) in CLASS_FIGURES
    return _of_class(figure_name(figure), label) if is_of_class else None


def find_metric(name: str, task_kind: str | None = None) -> Metric:
    if task_kind != "regression" and (metric := class_metric(name)):
        return metric
    suitable = [key for key, metric in METRICS.items() if task_kind in (None, *metric.tasks)]
    if figure_name(name) not in suitable:
        scope = f" for {task_kind}" if task_kind else ""
        raise MlrunError(
            f"there is no metric '{name}'{scope}.{did_you_mean(name, suitable)}",
            f"Choose from: {listed(suitable, len(suitable))}.",
        )
    return METRICS[figure_name(name)]


def judging_metric(name: str | None, task_kind: str) -> Metric:
    """The metric of that name, or the main one, by which to choose among models."""
    check_judges(name)
    return find_metric(name, task_kind) if name else main_metric(task_kind)


def check_judges(name: str | None) -> None:
    if name and find_metric(name).better == NEITHER:
        raise MlrunError(f"'{name}' does not say which model is better.", "Choose another metric.")


def main_metric(task_kind: str) -> Metric:
    """What learners are judged by unless the user says otherwise."""
    return METRICS["accuracy" if task_kind == "classification" else "rmse"]


def summary_metrics(predictions: Predictions) -> list[Metric]:
    metrics: tuple[Metric, ...] = SUMMARY if predictions.costs is None else SUMMARY + COSTS
    if predictions.answers.intervals is not None:
        metrics = (*metrics, *INTERVALS)
    return [metric for metric in metrics if predictions.kind in metric.tasks]

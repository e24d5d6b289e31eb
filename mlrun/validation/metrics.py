"""Every metric, once: its name, its formula, its direction and its task."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mlrun.spec.requirements import figure_name
from mlrun.support.errors import MlrunError, did_you_mean
from mlrun.support.text import listed
from mlrun.validation.costs import class_code
from mlrun.validation.learner import BOTH_TASKS, CLASSIFICATION, REGRESSION
from mlrun.validation.predictions import Predictions
from mlrun.validation.tally import CLASS_FIGURES, Tally

HIGHER, LOWER, NEITHER = 1, -1, 0
_LEAST_PROBABILITY = 1e-15


class Metric(NamedTuple):
    name: str
    title: str
    better: int
    """HIGHER, LOWER or NEITHER, so that `better * value` is largest for the best."""
    tasks: tuple[str, ...]
    formula: Callable[[Tally], np.ndarray]
    is_percentage: bool = False
    """Whether text reports show the fraction as a percentage."""

    def of(self, predictions: Predictions) -> float:
        """The figure for all predictions pooled; NaN where it is undefined."""
        return float(self.from_tally(Tally(predictions))[0])

    def per_split(self, predictions: Predictions) -> np.ndarray:
        return self.from_tally(Tally(predictions, per_split=True))

    def from_tally(self, tally: Tally) -> np.ndarray:
        with np.errstate(all="ignore"):
            figures = self.formula(tally)
        return np.where(np.isfinite(figures), figures, np.nan)


def _correct(tally: Tally) -> np.ndarray:
    return tally.hits.sum(axis=1)


def _incorrect(tally: Tally) -> np.ndarray:
    return (tally.actual - tally.hits).sum(axis=1)


def _accuracy(tally: Tally) -> np.ndarray:
    return _correct(tally) / tally.actual.sum(axis=1)


def _kappa(tally: Tally) -> np.ndarray:
    chance = (tally.actual * tally.called).sum(axis=1) / tally.actual.sum(axis=1) ** 2
    return np.where(chance == 1, 1, (_accuracy(tally) - chance) / (1 - chance))


def _log_loss(tally: Tally) -> np.ndarray:
    right = tally.scored.predicted[np.arange(len(tally.scored)), tally.classes]
    return tally.mean(-np.log(np.maximum(right, _LEAST_PROBABILITY)))


def _brier(tally: Tally) -> np.ndarray:
    # Two classes have the usual score of one probability; more have the sum over classes.
    return tally.errors[1] * (tally.class_count if tally.class_count > 2 else 1)


def _total_cost(tally: Tally) -> np.ndarray:
    costs = tally.scored.costs
    if costs is None:
        raise MlrunError("a cost needs a cost matrix.", "Give one with the option 'costs'.")
    return tally.total(costs[tally.classes, tally.scored.decisions])


def _correlation(tally: Tally) -> np.ndarray:
    return tally.correlation(tally.scored.outcomes, tally.scored.predicted)


def _spearman(tally: Tally) -> np.ndarray:
    return tally.correlation(*map(tally.ranks, (tally.scored.outcomes, tally.scored.predicted)))


def _median_error(tally: Tally) -> np.ndarray:
    return tally.median(np.abs(tally.scored.outcomes - tally.scored.predicted))


def _r2(tally: Tally) -> np.ndarray:
    return 1 - tally.errors[1] / tally.mean(tally.deviations(tally.scored.outcomes) ** 2)


def _rmsle(tally: Tally) -> np.ndarray:
    actual, predicted = tally.scored.outcomes, tally.scored.predicted
    squares = (np.log1p(actual) - np.log1p(predicted)) ** 2
    return np.sqrt(tally.mean(np.where(np.minimum(actual, predicted) < 0, np.nan, squares)))


def _class_average(figure: str, weighted: bool) -> Metric:
    def formula(tally: Tally) -> np.ndarray:
        figures = tally.class_figure(figure)
        if figure == "f_measure" and not weighted:
            figures = np.nan_to_num(figures)  # a class that is never predicted scores 0
        return tally.over_classes(figures, weighted)

    name, kind = (figure, "Weighted") if weighted else (f"macro_{figure}", "Macro")
    better = LOWER if figure == "fp_rate" else HIGHER
    return Metric(name, f"{kind} {CLASS_TITLES[figure]}", better, CLASSIFICATION, formula)


def _of_class(figure: str, label: str) -> Metric:
    def formula(tally: Tally) -> np.ndarray:
        return tally.class_figure(figure)[:, class_code(tally.scored.target, label)]

    title = f"{CLASS_TITLES[figure]} of {label}"
    return METRICS[figure]._replace(name=f"{figure}[{label}]", title=title, formula=formula)


CLASS_TITLES = dict(
    zip(
        CLASS_FIGURES,
        ("TP Rate", "FP Rate", "Precision", "Recall", "F-Measure", "MCC", "ROC Area", "PRC Area"),
        strict=True,
    )
)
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
    Metric("rmse", "Root mean squared error", LOWER, BOTH_TASKS, lambda t: np.sqrt(t.errors[1])),
    Metric("rae", "Relative absolute error", LOWER, BOTH_TASKS,
           lambda t: t.errors[0] / t.baseline_errors[0], True),
    Metric("rrse", "Root relative squared error", LOWER, BOTH_TASKS,
           lambda t: np.sqrt(t.errors[1] / t.baseline_errors[1]), True),
    Metric("balanced_accuracy", "Balanced accuracy", HIGHER, CLASSIFICATION,
           lambda t: t.over_classes(t.class_figure("recall"), weighted=False), True),
    Metric("log_loss", "Log loss", LOWER, CLASSIFICATION, _log_loss),
    Metric("brier", "Brier score", LOWER, CLASSIFICATION, _brier),
    Metric("spearman", "Spearman rank correlation", HIGHER, REGRESSION, _spearman),
    Metric("mse", "Mean squared error", LOWER, REGRESSION, lambda t: t.errors[1]),
    Metric("median_absolute_error", "Median absolute error", LOWER, REGRESSION, _median_error),
    Metric("r2", "R squared", HIGHER, REGRESSION, _r2),
    Metric("rmsle", "RMSLE", LOWER, REGRESSION, _rmsle),
)
COSTS = (
    Metric("total_cost", "Total Cost", LOWER, CLASSIFICATION, _total_cost),
    Metric("average_cost", "Average Cost", LOWER, CLASSIFICATION,
           lambda t: _total_cost(t) / t.weight),
)
# fmt: on

METRICS = {metric.name: metric for metric in (*SUMMARY, *COSTS, *WEIGHTED, *MACRO)}


def find_metric(name: str, task_kind: str | None = None) -> Metric:
    figure, bracket, label = name.strip().removesuffix("]").partition("[")
    if bracket and figure_name(figure) in CLASS_FIGURES and task_kind != "regression":
        return _of_class(figure_name(figure), label)
    suitable = [key for key, metric in METRICS.items() if task_kind in (None, *metric.tasks)]
    if figure_name(name) not in suitable:
        scope = f" for {task_kind}" if task_kind else ""
        raise MlrunError(
            f"there is no metric '{name}'{scope}.{did_you_mean(name, suitable)}",
            f"Choose from: {listed(suitable, len(suitable))}.",
        )
    return METRICS[figure_name(name)]


def main_metric(task_kind: str) -> Metric:
    """What learners are judged by unless the user says otherwise."""
    return METRICS["accuracy" if task_kind == "classification" else "rmse"]


def summary_metrics(predictions: Predictions) -> list[Metric]:
    metrics = SUMMARY if predictions.costs is None else SUMMARY + COSTS
    return [metric for metric in metrics if predictions.kind in metric.tasks]

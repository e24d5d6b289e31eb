"""Curves of one class's probability. They take scored predictions and the class's code."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from mlrun.analysis.curve import Curve
from mlrun.data.task import Task
from mlrun.validation.baseline import class_weights
from mlrun.validation.curves import ThresholdCounts, class_threshold_counts, threshold_counts
from mlrun.validation.evaluation import Evaluation
from mlrun.validation.predictions import Predictions


def class_curves(
    kind: str, evaluation: Evaluation, codes: Sequence[int], bins: int = 10
) -> list[Curve]:
    """A curve for each of these classes against all others."""
    scored = evaluation.tally.ranked
    makers: dict[str, Callable[[Predictions, int], Curve]] = {
        "roc": roc_curve,
        "pr": pr_curve,
        "threshold": threshold_curve,
        "calibration": partial(calibration_curve, bins=bins),
    }
    return [makers[kind](scored, code)._replace(label=scored.target.labels[code]) for code in codes]


def commonest_classes(task: Task, most: int) -> list[int]:
    """The codes of those that have rows, in their declared order."""
    weights = class_weights(task)
    return sorted(code for code in np.argsort(-weights, kind="stable")[:most] if weights[code])


def rarest_class(task: Task) -> int:
    """Of those that have rows; the later one on a tie."""
    weights = class_weights(task)
    return int(np.flatnonzero(weights == weights[weights > 0].min())[-1])


def roc_curve(scored: Predictions, code: int) -> Curve:
    return roc_of_counts(class_threshold_counts(scored, code))


def roc_of_counts(counts: ThresholdCounts) -> Curve:
    thresholds, true_positives, false_positives = _from_zero_counts(counts)
    points = {
        "threshold": thresholds,
        "fp_rate": _ratio(false_positives, false_positives[-1]),
        "tp_rate": _ratio(true_positives, true_positives[-1]),
    }
    return Curve(points, {"roc_area": counts.roc_area()})


def pr_curve(scored: Predictions, code: int) -> Curve:
    counts = class_threshold_counts(scored, code)
    thresholds, true_positives, false_positives = counts
    points = {
        "threshold": thresholds,
        "recall": _ratio(true_positives, true_positives[-1]),
        "precision": _ratio(true_positives, true_positives + false_positives),
    }
    return Curve(points, {"prc_area": counts.prc_area(), "share": points["precision"][-1]})


def threshold_curve(scored: Predictions, code: int) -> Curve:
    """The class is predicted where its probability reaches the threshold."""
    counts = class_threshold_counts(scored, code)
    thresholds, true_positives, false_positives = _from_zero_counts(counts)
    f_measure = _ratio(2 * true_positives, true_positives + false_positives + true_positives[-1])
    cost = _costs(scored, code)
    points = {
        "threshold": thresholds,
        "precision": _ratio(true_positives, true_positives + false_positives),
        "recall": _ratio(true_positives, true_positives[-1]),
        "f_measure": f_measure,
        "average_cost": cost,
    }
    best, cheapest = np.nan_to_num(f_measure).argmax(), cost.argmin()
    figures = {
        "best_f_measure": f_measure[best],
        "best_f_threshold": thresholds[best],
        "least_cost": cost[cheapest],
        "least_cost_threshold": thresholds[cheapest],
    }
    return Curve(points, figures)


def calibration_curve(scored: Predictions, code: int, bins: int) -> Curve:
    """Bins of equal width, each with its upper edge; empty ones are left out."""
    probabilities, actual = scored.predicted[:, code], scored.outcomes == code
    cells = np.linspace(0, 1, bins + 1)[1:-1].searchsorted(probabilities)
    sums = np.array(
        [np.bincount(cells, scored.weights * each) for each in (1, probabilities, actual)]
    )
    weight, expected, observed = sums[:, sums[0] > 0]
    points = {"probability": expected / weight, "observed": observed / weight, "instances": weight}
    figures = {
        "calibration_error": np.abs(expected - observed).sum() / weight.sum(),
        "brier": np.average((probabilities - actual) ** 2, weights=scored.weights),
    }
    return Curve(points, figures)


def _costs(scored: Predictions, code: int) -> np.ndarray:
    """A row below the threshold gets the most probable of the other classes."""
    actual, others = scored.outcomes.astype(np.intp), scored.predicted.copy()
    others[:, code] = -1
    answers = np.array([others.argmax(axis=1), np.full(len(actual), code)])
    prices = (answers != actual) if scored.costs is None else scored.costs[actual, answers]
    below, above = prices * scored.weights
    changes = threshold_counts(scored.predicted[:, code], above > below, np.abs(above - below))
    _, dearer, cheaper = _from_zero_counts(changes)
    return (below.sum() + dearer - cheaper) / scored.weights.sum()


def _from_zero_counts(counts: ThresholdCounts) -> tuple[np.ndarray, ...]:
    """The counts, after those of a threshold that no row reaches."""
    return tuple(np.append(*pair) for pair in zip((np.inf, 0, 0), counts, strict=True))


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return part / np.where(whole > 0, whole, np.nan)

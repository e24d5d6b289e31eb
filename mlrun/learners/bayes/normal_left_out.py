"""What the normal naive Bayes model of all other rows predicts for each row, without those fits."""

from collections.abc import Iterator

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.bayes import estimates_kernel, factors_kernel
from mlrun.learners.bayes.normal_fit import class_sums, moments_of
from mlrun.learners.bayes.scores import normalised, steps_of
from mlrun.support.memory import require_memory
from mlrun.validation.baseline import baselines_without_each_row
from mlrun.validation.predictions import certain

_SMALL_REST = 1e-4
"""Where a row leaves less than this part of a sum, subtracting it would lose too many digits."""


def predict_from_other_rows(task: Task, like_weka: bool = False) -> np.ndarray:
    classes = task.class_count
    require_memory(40 * len(task) * classes, f"leave-one-out with {classes:,} classes")
    scores = np.ascontiguousarray(baselines_without_each_row(task))
    products = factors_kernel.Products(scores, like_weka)
    for column, attribute in enumerate(task.features.attributes):
        values = task.features.column(column)
        known = ~np.isnan(values)
        cells = values[known], task.classes[known], task.weights[known]
        if attribute.is_numeric:
            factors = _number_factors(*cells, classes, like_weka)
        else:
            factors = _label_factors(*cells, classes, len(attribute.labels))
        products.by_labels(np.where(known, known.cumsum() - 1, np.nan), factors)
    return normalised(scores)


def _label_factors(
    values: np.ndarray, classes: np.ndarray, weights: np.ndarray, class_count: int, labels: int
) -> np.ndarray:
    codes, own = values.astype(np.int64), weights[:, None] * certain(classes, class_count)
    tally = np.bincount(codes * class_count + classes, weights, labels * class_count)
    counts = 1 + tally.reshape(labels, class_count)
    return np.maximum(counts[codes] - own, 1) / np.maximum(counts.sum(axis=0) - own, labels)


def _number_factors(
    values: np.ndarray, classes: np.ndarray, weights: np.ndarray, class_count: int, like_weka: bool
) -> np.ndarray:
    factors = np.empty((len(values), class_count))
    for rows, precision in _rows_by_precision(values, like_weka):
        steps = steps_of(values, precision)
        sums = class_sums(steps, classes, weights, class_count)
        own = _sums_without(rows, sums, steps, classes, weights)
        found = _masses(steps[rows], sums[None], precision, like_weka)
        of_own = _masses(steps[rows], own.T[:, :, None], precision, like_weka)
        found[np.arange(len(rows)), classes[rows]] = of_own[:, 0]
        factors[rows] = found
    return factors


def _rows_by_precision(values: np.ndarray, like_weka: bool) -> Iterator[tuple[np.ndarray, float]]:
    """A precision is the range over the number of gaps, so there are few: that without a repeated
    value, without either end, and without a single value between them."""
    levels, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    is_single = counts[codes] == 1
    if not is_single.all():
        yield np.flatnonzero(~is_single), _precision(levels, like_weka)
    is_inner = is_single & (codes > 0) & (codes < len(levels) - 1)
    if is_inner.any():
        precision = _precision(np.delete(levels, codes[is_inner][0]), like_weka)
        if _rounds_surely(levels, precision):
            yield np.flatnonzero(is_inner), precision
            is_single &= ~is_inner
    for row in np.flatnonzero(is_single):
        yield np.array([row]), _precision(np.delete(levels, codes[row]), like_weka)


def _rounds_surely(levels: np.ndarray, precision: float) -> bool:
    """Not if a value is half a step, which the precision's last digit decides, nor if the
    precision was halved because the other values are."""
    with np.errstate(all="ignore"):
        steps = levels / precision
        halves = (np.abs(steps % 1 - 0.5) < 1e-13 * np.abs(steps)) | np.isinf(steps)
        odd = np.abs(steps % 2 - 1) < 1e-8
    return not halves.any() and int(np.count_nonzero(~odd)) > 1


def _precision(levels: np.ndarray, like_weka: bool) -> float:
    precisions, count = np.empty(1), len(levels)
    estimator = estimates_kernel.ColumnEstimator(
        np.array([-1]), np.empty((0, 1)), precisions, np.zeros((1, 3, 1)), like_weka
    )
    starts = np.array([0, count], np.int64)
    estimator.from_entries(starts, levels.copy(), np.zeros(count, np.int32), np.ones(count))
    return float(precisions[0])


def _sums_without(
    rows: np.ndarray, sums: np.ndarray, steps: np.ndarray, classes: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """For each of `rows`, the sums of the others of its class."""
    totals, means, squares = sums[:, classes[rows]]
    rests, gaps = totals - weights[rows], steps[rows] - means
    pulls = weights[rows] / np.maximum(rests, _SMALL_REST * totals)
    without = np.array([rests, means - pulls * gaps, squares - pulls * totals * gaps**2])
    for at in np.flatnonzero((rests < _SMALL_REST * totals) | (without[2] < _SMALL_REST * squares)):
        others = np.flatnonzero(classes == classes[rows[at]])
        others = others[others != rows[at]]
        without[:, at] = class_sums(steps[others], others * 0, weights[others], 1)[:, 0]
    return without


def _masses(steps: np.ndarray, sums: np.ndarray, precision: float, like_weka: bool) -> np.ndarray:
    """`sums` is [step, 0:3, class], or has one such table for all the steps."""
    masses, tables = np.empty((len(steps), sums.shape[2])), np.arange(len(steps)) % len(sums)
    precisions = np.full(len(sums), precision)
    factors_kernel.step_factors(steps, tables, moments_of(sums), precisions, like_weka, masses)
    return masses

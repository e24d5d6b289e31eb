"""Which of several equally good attributes a stump tests.

Weka compares costs exactly, so rounding decides. Boosting meets such ties often and builds on the
choice, so it follows Weka only if the tied costs are worked out again in the plain order.
"""

import math

import numpy as np

from mlrun.data.task import Task
from mlrun.validation.predictions import certain

TIE = 1e-9


def rounded_cost(task: Task, position: int) -> float:
    """The least entropy that a test on this attribute leaves, to the last bit."""
    tables = _branch_weights(task, position)
    sizes = tables.sum(axis=2)
    rough = _x_log_x(sizes).sum(axis=1) - _x_log_x(tables).sum(axis=(1, 2))
    close = tables[rough <= rough.min(initial=np.inf) + TIE * task.weights.sum()]
    return min(map(_entropy, close.tolist()), default=math.inf)


def prefers_later_label(task: Task, position: int) -> bool:
    """Where an attribute has just two labels, a test for either is the same split."""
    if not task.features.attributes[position].is_nominal:
        return False
    tables = _branch_weights(task, position)
    present = tables[tables[:, 0].any(axis=1)]
    return len(present) == 2 and _entropy(present[1].tolist()) < _entropy(present[0].tolist())


def _branch_weights(task: Task, position: int) -> np.ndarray:
    """For each test, the class weights of the rows that pass it, fail it, and lack the value."""
    attribute, values = task.features.attributes[position], task.features.column(position)
    known = ~np.isnan(values)
    missing = np.bincount(task.classes[~known], task.weights[~known], task.class_count)
    values, classes, weights = values[known], task.classes[known], task.weights[known]
    if attribute.is_nominal:
        passing = np.zeros((len(attribute.labels), task.class_count))
        np.add.at(passing, (values.astype(int), classes), weights)
        failing = passing.cumsum(axis=0)[-1] - passing
    else:
        order = values.argsort(kind="stable")
        moved = certain(classes[order], task.class_count) * weights[order, None]
        cuts = np.flatnonzero(values[order][1:] > values[order][:-1])
        everything = np.bincount(classes, weights, task.class_count)
        passing = moved.cumsum(axis=0)[cuts]
        failing = np.subtract.accumulate(np.vstack([everything, moved]))[cuts + 1]
    return np.stack(np.broadcast_arrays(passing, failing, missing), axis=1)


def _x_log_x(weights: np.ndarray) -> np.ndarray:
    return weights * np.log(np.where(weights > 0, weights, 1))


def _entropy(branches: list[list[float]]) -> float:
    information = total = 0.0
    for branch in branches:
        size = 0.0
        for weight in branch:
            information -= weight * math.log(weight) if weight > 0 else 0
            size += weight
        information += size * math.log(size) if size > 0 else 0
        total += size
    return information / (total * math.log(2))

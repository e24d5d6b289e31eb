"""ZeroR's answer, against which the relative errors are measured."""

import numpy as np

from mlrun.data.task import Task
from mlrun.validation.predictions import certain


def class_weights(task: Task) -> np.ndarray:
    """The summed weight of each declared class."""
    totals = np.zeros(task.class_count + 1)
    np.add.at(totals, task.classes, task.weights)  # unlike bincount, it copies neither
    return totals[:-1]


def baseline(task: Task) -> np.ndarray:
    """The class shares with one row of each class added, or the mean."""
    if task.kind == "classification":
        return _from_totals(task, class_weights(task))
    return _from_totals(task, _row_totals(task.labelled()).sum(axis=0))


def updated_baseline(earlier: np.ndarray, earlier_weight: float, new: Task) -> np.ndarray:
    """What `baseline` gives for all rows, from its answer for the earlier ones."""
    if new.kind == "classification":
        totals = earlier * (earlier_weight + new.class_count) - 1
    else:
        totals = np.array([earlier * earlier_weight, earlier_weight])
    added = class_weights(new) if new.class_count else _row_totals(new).sum(axis=0)
    return _from_totals(new, totals + added)


def baselines_without_each_row(task: Task) -> np.ndarray:
    totals = _row_totals(task)
    return _from_totals(task, _totals_before(totals) + _totals_before(totals[::-1])[::-1])


def baselines_before_each_row(task: Task) -> np.ndarray:
    return _from_totals(task, _totals_before(_row_totals(task)))


def _row_totals(task: Task) -> np.ndarray:
    if task.kind == "regression":
        return np.array([task.weights * task.outcomes, task.weights]).T
    return task.weights[:, None] * certain(task.classes, task.class_count)


def _totals_before(totals: np.ndarray) -> np.ndarray:
    return np.concatenate([np.zeros_like(totals[:1]), totals[:-1].cumsum(axis=0)])


def _from_totals(task: Task, totals: np.ndarray) -> np.ndarray:
    if task.kind == "classification":
        return (totals + 1) / (totals + 1).sum(axis=-1, keepdims=True)
    with np.errstate(invalid="ignore"):
        return np.asarray(totals[..., 0] / totals[..., 1])

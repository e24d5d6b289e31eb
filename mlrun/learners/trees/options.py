"""Options that several tree learners share."""

from typing import Any, Literal

from mlrun.data.task import Task
from mlrun.spec.options import option

Units = Literal["relative", "weka"]


def units_option() -> Any:
    return option(
        "relative",
        "relative grows the same tree in any units; weka has Weka's fixed tolerances and decimals.",
    )


def min_variance_option() -> Any:
    return option(
        0, "Do not split a node with under this part of the class's variance.", at_least=0
    )


def scaled(train: Task, units: Units) -> Task:
    """Unless as in Weka, row weights are scaled up to a mean of 1, so that a tree can grow."""
    if units == "relative" and (mean := train.weights.mean()) < 1 - 1e-9:
        return train.with_weights(train.weights / mean)
    return train


def least_leaf_weight(rows: float, task: Task) -> float:
    """The weight of so many rows. Weights count as frequencies, but a mean weight under 1, as when
    they are made to sum to 1, must not stop a tree from growing."""
    return rows * min(1.0, float(task.weights.mean()))

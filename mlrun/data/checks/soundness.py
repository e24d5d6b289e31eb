"""Refusing a task that cannot be computed with, and warning of one that makes little sense."""

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table, spread
from mlrun.data.task import Task
from mlrun.support.errors import MlrunError
from mlrun.support.text import listed

_LARGEST_MAGNITUDE = 1e75
_LEAST_MEAN_WEIGHT = 0.1
_GLANCED_ROWS = 100


def check_magnitudes(target: Attribute, outcomes: np.ndarray, weights: np.ndarray) -> None:
    """Errors are squared, weighted and summed, which has to stay within floating point."""
    sizes = {"the rows' weights reach": weights.max()}
    if target.is_numeric:
        sizes[f"the class '{target.name}' reaches"] = np.nanmax(np.abs(outcomes))
    for subject, size in sizes.items():
        if size and not 1 / _LARGEST_MAGNITUDE <= size <= _LARGEST_MAGNITUDE:
            raise MlrunError(
                f"{subject} {size:.3g}, which is too far from 1 to compute errors with.",
                f"Rescale, to between {1 / _LARGEST_MAGNITUDE:g} and {_LARGEST_MAGNITUDE:g}.",
            )


def task_warnings(task: Task, types_guessed: bool, is_class_guessed: bool) -> list[str]:
    return [
        *_class_warnings(task, types_guessed and is_class_guessed),
        *_weight_warnings(task.weights),
        *(_idle_warnings(task.features) if types_guessed else ()),
    ]


def _idle_warnings(features: Table) -> list[str]:
    """For predictors that are empty or constant, as an export that went wrong leaves them."""
    if features.is_sparse or len(features) < 2:
        return []
    glance = spread(features.cells, _GLANCED_ROWS)
    empty, constant = [], []
    for at in np.flatnonzero(~(np.fmin.reduce(glance) < np.fmax.reduce(glance))).tolist():
        values, name = features.column(at), f"'{features.attributes[at].name}'"
        if np.isnan(values).all():
            empty.append(name)
        elif (values == values[0]).all():
            constant.append(name)
    faults = {
        "is empty in every row. In a workbook, its formulas may never have been calculated": empty,
        "has the same value in every row, and so tells nothing": constant,
    }
    return [
        f"{'Each of ' * bool(names[1:])}{listed(names, 5)} {fault}; --ignore leaves it out."
        for fault, names in faults.items()
        if names
    ]


def _weight_warnings(weights: np.ndarray) -> list[str]:
    if weights.sum() >= _LEAST_MEAN_WEIGHT * np.count_nonzero(weights):
        return []
    return [
        f"The weights add up to {weights.sum():.3g}, and learners take that for the number of "
        "rows, as in Weka. Many will learn little: scale the weights to a mean of 1."
    ]


def _class_warnings(task: Task, is_guessed: bool) -> list[str]:
    unknown = np.count_nonzero(~task.has_class)
    if is_guessed and 2 * unknown > len(task):
        fault = f"is missing in {unknown:,} of the {len(task):,} rows"
    elif np.fmin.reduce(task.outcomes) == np.fmax.reduce(task.outcomes):
        fault = "has the same value in every row, so there is nothing to learn"
    else:
        return []
    return [f"The class '{task.target.name}' {fault}. --class names another column."]

"""Weka's numbering of columns, which counts the class and shifts as filters add and drop some."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlrun.data.table import Table
from mlrun.data.task import Task


def class_position(task: Task) -> int:
    """How many predictors stand before the class in the file."""
    numbers = [attribute.number for attribute in task.features.attributes]
    return next((at for at, n in enumerate(numbers) if n > task.target.number > 0), len(numbers))


def as_ranges(choices: Sequence[str]) -> list[str]:
    """`2` as `2-2`: to Weka a number is a position, even where it is also a name."""
    return [f"{each}-{each}" if each.isdecimal() else each for each in choices]


def column_numbers(task: Task) -> list[int]:
    """Those of the predictors, and then that of the class, which is 0 if there is none."""
    return [each.number for each in (*task.features.attributes, task.target)]


def renumbered(before: Task, after: Task) -> Task:
    """A filter's output with its columns counted anew, so that the next filter finds them where
    Weka has them. Columns that were set aside before, such as identifiers, still count."""
    known = column_numbers(before)
    set_aside = sorted(set(range(1, max(known))) - set(known))
    return in_order(after, [number or np.inf for number in (*column_numbers(after), *set_aside)])


def in_order(task: Task, keys: Sequence[float]) -> Task:
    """Numbered by rising key. The keys are of the predictors, the class, and any other columns."""
    numbers = (np.argsort(keys, kind="stable").argsort() + 1).tolist()
    *attributes, target = (
        replace(each, number=number)
        for each, number in zip((*task.features.attributes, task.target), numbers, strict=False)
    )
    task = task.with_features(Table(attributes, task.features.cells))
    return replace(task, target=target) if task.target.number else task

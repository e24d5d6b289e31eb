"""Giving a data set's columns their roles."""

from dataclasses import dataclass

import numpy as np

from mlrun.data.dataset import Dataset
from mlrun.data.read_options import ReadOptions
from mlrun.data.roles import Roles
from mlrun.data.task import Task


@dataclass(frozen=True, eq=False)
class Problem:
    dataset: Dataset
    """Every column, with the class in the type that the task gave it, and all notes so far."""
    task: Task
    ids: dict[str, np.ndarray]
    """The identifier columns by name, as text."""


def pose(dataset: Dataset, roles: Roles) -> Problem:
    raise NotImplementedError


def pose_like(source: object, problem: Problem, options: ReadOptions) -> Problem:
    raise NotImplementedError

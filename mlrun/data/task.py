"""A table with a class to predict: what a learner is fitted on."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table, positions, read_only
from mlrun.support.record import Record
from mlrun.support.stored import stored

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

NO_CLASS = Attribute("none")


@stored("task")
class Task(Record):
    """The predictors of some rows, with each row's class and weight."""

    features: Table
    target: Attribute
    outcomes: np.ndarray
    """Each row's class code or number, as a float; NaN for a row without a class."""
    weights: np.ndarray
    groups: np.ndarray | None = None
    """Whole numbers; rows that share one are never split between training and testing."""
    times: np.ndarray | None = None
    """When each row happened, NaN if unknown. With them, a learner's own splits go forward."""
    partners: np.ndarray | None = None
    """For a synthetic row, the group of the second row that it was made from; NaN for others."""

    def __post_init__(self) -> None:
        for name in ("outcomes", "weights"):
            array = np.ascontiguousarray(getattr(self, name), dtype=np.float64)
            object.__setattr__(self, name, read_only(array))

    @staticmethod
    def without_class(features: Table, weights: np.ndarray) -> "Task":
        """For fitting filters on data that has none."""
        return Task(features, NO_CLASS, np.full(len(features), np.nan), weights)

    def __len__(self) -> int:
        return len(self.outcomes)

    @property
    def kind(self) -> Literal["classification", "regression"]:
        return "classification" if self.target.is_nominal else "regression"

    @property
    def class_count(self) -> int:
        """How many classes are declared, whether or not these rows have them; 0 in regression."""
        return len(self.target.labels)

    @cached_property
    def classes(self) -> np.ndarray:
        """The class codes as int32; -1 for a row without a class."""
        return read_only(
            np.fmax(self.outcomes, -1, out=np.empty(len(self), np.int32), casting="unsafe")
        )

    @cached_property
    def _is_evenly_weighted(self) -> bool:
        return bool((self.weights == self.weights[:1]).all())

    @property
    def has_class(self) -> np.ndarray:
        return ~np.isnan(self.outcomes)

    @property
    def is_counted(self) -> np.ndarray:
        """Which rows have a class and any weight."""
        return self.has_class & (self.weights > 0)

    def take(self, rows: "ArrayLike") -> "Task":
        rows = positions(rows)
        groups = None if self.groups is None else self.groups[rows]
        times = None if self.times is None else self.times[rows]
        partners = None if self.partners is None else self.partners[rows]
        features = self.features.take(rows)
        shared = len(rows) <= len(self) and self._is_evenly_weighted
        weights = self.weights[: len(rows)] if shared else self.weights[rows]
        return Task(features, self.target, self.outcomes[rows], weights, groups, times, partners)

    def labelled(self) -> "Task":
        labelled = self.has_class
        return self if labelled.all() else self.take(labelled)

    def with_features(self, features: Table) -> "Task":
        return replace(self, features=features)

    def with_weights(self, weights: np.ndarray) -> "Task":
        return replace(self, weights=weights)

"""A task's rows as positions in the ranks that all folds share."""

from typing import NamedTuple, Self

import numpy as np

from mlrun.data.ranks import Ranks, source_ranks
from mlrun.data.table import Table
from mlrun.data.task import Task

_SMALL_PART = 1 / 8
"""Fewer of the source's rows than this are ranked afresh, sparing a walk over all its levels."""


class RankedRows(NamedTuple):
    ranks: Ranks
    rows: np.ndarray
    classes: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, task: Task) -> Self:
        features = task.features
        if len(features) < _SMALL_PART * len(features.source):
            features = Table(features.attributes, features.cells)
        return cls(source_ranks(features), features.rows, task.classes, task.weights)

    def in_memory_order(self) -> "RankedRows":
        order = stable_order(self.rows)
        return RankedRows(self.ranks, self.rows[order], self.classes[order], self.weights[order])


def stable_order(keys: np.ndarray) -> np.ndarray:
    """A stable argsort of whole numbers below 2**31, by numpy's much faster sort of values."""
    packed = np.left_shift(keys, 32, dtype=np.int64)
    packed |= np.arange(len(keys), dtype=np.uint32)
    packed.sort()
    packed &= 2**32 - 1
    return packed

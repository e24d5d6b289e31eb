"""Boosted trees as plain arrays, which predict without the library that grew them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from mlrun.data.table import Table
from mlrun.learners.boosting.leaves_kernel import add_leaves
from mlrun.support.stored import stored
from mlrun.support.threads import thread_map

_ROWS_AT_ONCE = 1024


@stored("boosted-trees")
@dataclass(frozen=True, eq=False)
class BoostedTrees:
    """The nodes of all trees, each after its parent."""

    roots: np.ndarray
    """A node for each round and score."""
    columns: np.ndarray
    """The column that a node tests; -1 for a leaf."""
    values: np.ndarray
    """A test's threshold or set of labels, or what a leaf adds."""
    children: np.ndarray
    """Where a row goes if its value is at most the threshold or in the set, not so, or missing."""
    covers: np.ndarray
    """How many training rows reached each node; 0 where a migrated model does not say."""
    is_nominal: np.ndarray
    """For each column of the table, whether its tests are sets of labels."""
    set_starts: np.ndarray
    """Set `s` is `set_words[set_starts[s]:set_starts[s + 1]]`, with a bit for each label."""
    set_words: np.ndarray

    def __post_init__(self) -> None:
        count, tests = len(self.columns), np.flatnonzero(self.columns >= 0)
        if not (
            self.values.shape == self.covers.shape == (count,)
            and self.children.shape == (count, 3)
            and 0 <= self.roots.min() <= self.roots.max() < count
            and self.columns.max() < len(self.is_nominal)
            and ((tests[:, None] < self.children[tests]) & (self.children[tests] < count)).all()
        ):
            raise ValueError("its trees do not hold together")
        sets = self.values[self.tests_labels]
        if not (
            ((sets >= 0) & (sets < len(self.set_starts) - 1)).all()
            and (np.diff(self.set_starts, prepend=0, append=len(self.set_words)) >= 0).all()
        ):
            raise ValueError("its trees test sets of labels that it lacks")

    @classmethod
    def weighted_sum(cls, parts: Sequence[Self], weights: Sequence[float]) -> Self:
        roots, children, values, set_starts = [], [], [], []
        nodes = sets = words = 0
        for part, weight in zip(parts, weights, strict=True):
            roots.append(part.roots + nodes)
            children.append(part.children + nodes)
            tests = part.values + sets * part.tests_labels
            values.append(np.where(part.columns < 0, part.values * weight, tests))
            set_starts.append(part.set_starts[:-1] + words)
            nodes += len(part.columns)
            sets += len(part.set_starts) - 1
            words += len(part.set_words)
        return cls(
            np.concatenate(roots),
            np.concatenate([part.columns for part in parts]),
            np.concatenate(values),
            np.concatenate(children),
            np.concatenate([part.covers for part in parts]),
            parts[0].is_nominal,
            np.concatenate([*set_starts, [words]]).astype(np.int32),
            np.concatenate([part.set_words for part in parts]),
        )

    @property
    def tests_labels(self) -> np.ndarray:
        """Which nodes test a set of labels."""
        return np.append(self.is_nominal, False)[np.maximum(self.columns, -1)]

    def scores(self, features: Table) -> np.ndarray:
        """The sum of the leaves that each row reaches, for each score."""
        tested, columns = self._tested_columns
        is_nominal = self.is_nominal[tested].astype(np.uint8)
        trees = self.roots, columns, self.values, self.children
        scores = np.zeros((len(features), self.roots.shape[1]))
        cells, rows = features.source.cells, features.rows

        def add(start: int) -> None:
            block = slice(start, start + _ROWS_AT_ONCE)
            values = cells[rows[block]][:, tested]
            values = np.ascontiguousarray(values.toarray() if features.is_sparse else values)
            add_leaves(values, *trees, is_nominal, self.set_starts, self.set_words, scores[block])

        list(thread_map(add, range(0, len(features), _ROWS_AT_ONCE)))
        return scores

    @cached_property
    def _tested_columns(self) -> tuple[np.ndarray, np.ndarray]:
        """The columns that any node tests, and each node's among them. Of sparse data only these
        are made dense, a block of rows at a time."""
        tested = np.flatnonzero(np.bincount(self.columns[self.columns >= 0]))
        places = np.where(self.columns < 0, -1, tested.searchsorted(self.columns))
        return tested, places.astype(np.int32)

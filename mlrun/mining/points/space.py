"""Rows as points. A missing value is the mean or the commonest label, and a squared distance adds
each numeric difference, squared, and 1 for each label that differs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mlrun.data.encoding import ColumnStatistics
from mlrun.data.table import Table
from mlrun.learners.neighbours.k_means import Scaling
from mlrun.learners.neighbours.metric import UNSCALED, Metric
from mlrun.learners.neighbours.search import Search
from mlrun.learners.neighbours.sparse_points import SparsePoints, keeping_zeros, scaled_cells
from mlrun.learners.neighbours.storage import stays_sparse
from mlrun.support.errors import MlrunError

LARGEST_UNSCALED = 1e100
"""Beyond this, or wholly below its inverse, sums of squares leave floating point."""


@dataclass(frozen=True, eq=False)
class Points:
    source: Table
    scaling: Scaling
    weights: np.ndarray

    @classmethod
    def of(cls, table: Table, weights: np.ndarray, normalise: bool = True) -> "Points":
        points = cls.scaled_by(Scaling.of(table, weights, normalise), table, weights)
        if not normalise:
            check_unscaled(points.table)
        return points

    @classmethod
    def scaled_by(cls, scaling: Scaling, table: Table, weights: np.ndarray) -> "Points":
        scaling = keeping_zeros(scaling, table) if stays_sparse(table) else scaling
        return cls(table, scaling, weights)

    def __len__(self) -> int:
        return len(self.source)

    @cached_property
    def values(self) -> Any:
        """With labels as their codes: a CSR array if `is_sparse`, or else row by row in memory."""
        if self.is_sparse:
            return scaled_cells(self.scaling, self.source)
        return self.scaling.points(self.source)

    @property
    def is_sparse(self) -> bool:
        return stays_sparse(self.source)

    @cached_property
    def sparse(self) -> SparsePoints:
        return SparsePoints(self.scaling.attributes, self.values)

    @cached_property
    def table(self) -> Table:
        return Table(self.scaling.attributes, self.values)

    @cached_property
    def labels(self) -> np.ndarray:
        """How many labels each column has; 0 for a numeric one."""
        counts = [0 if a.is_numeric else max(len(a.labels), 1) for a in self.scaling.attributes]
        return np.array(counts, np.int64)

    def unscaled(self, values: np.ndarray) -> Table:
        """Points in the source's units; missing in a column that has no value at all."""
        is_known = ColumnStatistics.of(self.source, self.weights).known > 0
        cells = self.scaling.table(values).values
        cells = np.where(np.abs(cells) < 1e-14 * np.abs(self.scaling.offsets), 0, cells)  # rounding
        dates = [attribute.type == "date" for attribute in self.source.attributes]
        cells = np.where(dates, np.rint(cells), cells)
        return Table(self.source.attributes, np.where(is_known, cells, np.nan))

    def search(self) -> Search:
        return Search(self.table, Metric.of(self.scaling.attributes, numeric=UNSCALED))

    def distances_between(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        if self.is_sparse:
            return np.sqrt(self.sparse.squares_between(rows, others))
        gaps = self.values[rows] - self.values[others]
        return np.linalg.norm(np.where(self.labels, gaps != 0, gaps), axis=1)


def check_unscaled(table: Table) -> None:
    cells = table.cells.data if table.is_sparse else table.cells
    largest = max(np.fmax.reduce(cells, None, initial=0), -np.fmin.reduce(cells, None, initial=0))
    if largest > LARGEST_UNSCALED or 0 < largest < 1 / LARGEST_UNSCALED:
        raise MlrunError(
            f"these values are too {'large' if largest > 1 else 'small'} to measure unscaled.",
            "Leave the scaling on, or rescale the data.",
        )

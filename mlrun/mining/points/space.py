"""Rows as points. A missing value is the mean or the commonest label, and a squared distance adds
each numeric difference, squared, and 1 for each label that differs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlrun.data.encoding import ColumnStatistics
from mlrun.data.table import Table
from mlrun.learners.neighbours.k_means import Scaling
from mlrun.learners.neighbours.metric import UNSCALED, Metric
from mlrun.learners.neighbours.search import Search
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
        scaling = Scaling.of(table, weights, normalise)
        points = cls(table, scaling, weights)
        if not normalise:
            check_unscaled(points._searched)
        return points

    def __len__(self) -> int:
        return len(self.source)

    @cached_property
    def values(self) -> np.ndarray:
        """Row by row in memory, with labels as their codes."""
        return self.scaling.points(self.source)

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
        return Search(self._searched, Metric.of(self.scaling.attributes, numeric=UNSCALED))

    @cached_property
    def _searched(self) -> Table:
        """Distances do not need the offsets, so sparse rows can stay sparse."""
        if not stays_sparse(self.source):
            return self.table
        cells = self.source.cells.copy()
        columns = cells.indices
        filled = np.where(np.isnan(cells.data), self.scaling.fills[columns], cells.data)
        cells.data = filled / self.scaling.spreads[columns]
        return Table(self.scaling.attributes, cells)


def check_unscaled(table: Table) -> None:
    cells = table.cells.data if table.is_sparse else table.cells
    largest = max(np.fmax.reduce(cells, None, initial=0), -np.fmin.reduce(cells, None, initial=0))
    if largest > LARGEST_UNSCALED or 0 < largest < 1 / LARGEST_UNSCALED:
        raise MlrunError(
            f"these values are too {'large' if largest > 1 else 'small'} to measure unscaled.",
            "Leave the scaling on, or rescale the data.",
        )

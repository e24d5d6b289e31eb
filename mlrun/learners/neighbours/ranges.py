"""The columns' ranges, by which differences are scaled, and how they vary from query to query."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mlrun.data.encoding import ColumnStatistics
from mlrun.data.table import Table
from mlrun.learners.neighbours.storage import source_matrix, sparse_matrix, stays_sparse

Cells = tuple[np.ndarray, np.ndarray, np.ndarray]
"""Rows, columns and values, in row order."""

_BLOCK_CELLS = 2**20


class RangeChanges(NamedTuple):
    """From each of these queries on, its column has a new range. The queries are sorted."""

    queries: np.ndarray
    columns: np.ndarray
    low: np.ndarray
    high: np.ndarray

    def take(self, which: slice | np.ndarray) -> "RangeChanges":
        return RangeChanges(*(each[which] for each in self))


_NO_CHANGES = RangeChanges(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0), np.empty(0))


class Ranges(NamedTuple):
    """A column without a known value runs from +inf to -inf."""

    low: np.ndarray
    high: np.ndarray
    changes: RangeChanges = _NO_CHANGES
    hold_queries: bool = False
    """Whether every query is known to lie within its ranges."""

    def states(self, query_count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Every set of ranges as a row of `low` and of `high`, and the row of each query."""
        if not len(self.changes.queries):
            return self.low[None], self.high[None], np.zeros(query_count, np.int64)
        width = len(self.low)
        change_points, state = np.unique(self.changes.queries, return_inverse=True)
        latest = np.tile(np.arange(width), (len(change_points) + 1, 1))
        np.maximum.at(latest, (state + 1, self.changes.columns), width + np.arange(len(state)))
        np.maximum.accumulate(latest, axis=0, out=latest)
        low = np.concatenate([self.low, self.changes.low])[latest]
        high = np.concatenate([self.high, self.changes.high])[latest]
        return low, high, change_points.searchsorted(np.arange(query_count), "right")

    def at(self, query: int) -> "Ranges":
        """The ranges that this query is measured by."""
        past = self.changes.take(self.changes.queries <= query)
        low, high = self.low.copy(), self.high.copy()
        low[past.columns], high[past.columns] = past.low, past.high  # a column's last change stays
        return Ranges(low, high)


def ranges_of(table: Table) -> Ranges:
    in_stored_order = table.source.take(np.sort(table.rows))  # which is read much faster
    statistics = ColumnStatistics.of(in_stored_order, np.ones(len(table)))
    is_known = statistics.known > 0
    return Ranges(
        np.where(is_known, statistics.lows, np.inf), np.where(is_known, statistics.highs, -np.inf)
    )


def widened_by(ranges: Ranges, queries: Table, delay: int = 0) -> Ranges:
    """Each query widens the ranges: for itself on, or from `delay` queries later."""
    low, high = ranges.low.copy(), ranges.high.copy()
    rows, columns, values = _cells_where(
        queries, lambda values, at: (values < low[at]) | (values > high[at]), (low > 0) | (high < 0)
    )
    widening = []
    after = np.empty((2, len(rows)))
    for at, (column, value) in enumerate(zip(columns.tolist(), values.tolist(), strict=True)):
        if not low[column] <= value <= high[column]:
            low[column], high[column] = min(low[column], value), max(high[column], value)
            after[:, at] = low[column], high[column]
            widening.append(at)
    changes = RangeChanges(rows + delay, columns, *after).take(np.array(widening, np.int64))
    return Ranges(ranges.low, ranges.high, changes, hold_queries=not delay)


def without_each_row(ranges: Ranges, table: Table) -> Ranges:
    """For each row as a query, the ranges of all the other rows."""
    low, high = ranges.low, ranges.high
    zeros = _zero_counts(table) if stays_sparse(table) else np.zeros(len(low))
    counts = np.zeros((2, len(low)))
    inner_low, inner_high = np.full_like(low, np.inf), np.full_like(high, -np.inf)
    for rows in _blocks(table):
        _, columns, values = _cells_where(table.take(rows), lambda v, _: ~np.isnan(v), zeros < 2)
        at_low, at_high = values == low[columns], values == high[columns]
        counts += [np.bincount(columns[at], minlength=len(low)) for at in (at_low, at_high)]
        np.minimum.at(inner_low, columns[~at_low], values[~at_low])
        np.maximum.at(inner_high, columns[~at_high], values[~at_high])
    many_zeros = zeros >= 2  # which the loop has not seen
    inner_low = np.where(many_zeros, inner_low.clip(max=0), inner_low)
    inner_high = np.where(many_zeros, inner_high.clip(min=0), inner_high)
    lone_low = np.where((counts[0] == 1) & ~(many_zeros & (low == 0)), low, np.nan)
    lone_high = np.where((counts[1] == 1) & ~(many_zeros & (high == 0)), high, np.nan)

    rows, columns, values = _cells_where(
        table, lambda values, at: (values == lone_low[at]) | (values == lone_high[at]), zeros < 2
    )
    narrow_low = np.where(values == lone_low[columns], inner_low[columns], low[columns])
    narrow_high = np.where(values == lone_high[columns], inner_high[columns], high[columns])
    restored = rows + 1, columns, low[columns], high[columns]
    narrowed = rows, columns, narrow_low, narrow_high
    changes = RangeChanges(*map(np.concatenate, zip(restored, narrowed, strict=True)))
    return Ranges(low, high, changes.take(changes.queries.argsort(kind="stable")))


def _zero_counts(table: Table) -> np.ndarray:
    """How many cells of each column a sparse table leaves out."""
    return len(table) - np.bincount(sparse_matrix(table).indices, minlength=len(table.attributes))


def _blocks(table: Table) -> list[np.ndarray]:
    cells = 0 if stays_sparse(table) else len(table) * len(table.attributes)
    return np.array_split(np.arange(len(table)), cells // _BLOCK_CELLS + 1)


def _cells_where(
    table: Table, wanted: Callable[..., np.ndarray], zeros_matter: np.ndarray
) -> Cells:
    """The cells that are `wanted(values, columns)`. The zeros that a sparse table leaves out are
    looked at only in the columns where they matter."""
    parts = []
    if stays_sparse(table):
        matrix, full = sparse_matrix(table), np.flatnonzero(zeros_matter)
        stored = matrix.tocoo()
        kept = wanted(stored.data, stored.col) & ~zeros_matter[stored.col]
        parts.append((stored.row[kept], stored.col[kept], stored.data[kept]))
        values = matrix[:, full].toarray()
        rows, columns = np.nonzero(wanted(values, full))
        parts.append((rows, full[columns], values[rows, columns]))
    else:
        for block in _blocks(table):
            values = source_matrix(table)[table.rows[block]]
            rows, columns = np.nonzero(wanted(values, slice(None)))
            parts.append((block[rows], columns, values[rows, columns]))
    rows, columns, values = map(np.concatenate, zip(*parts, strict=True))
    order = rows.argsort(kind="stable")
    return rows[order], columns[order], values[order]

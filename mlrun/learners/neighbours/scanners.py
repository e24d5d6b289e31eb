"""The search algorithms: brute force, k-d tree and inverted index. All find the same rows."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from mlrun.data.table import Table
from mlrun.learners.neighbours.exact_kernel import Collector, ExactDistances
from mlrun.learners.neighbours.kd_kernel import Traversal, Tree
from mlrun.learners.neighbours.metric import SCALED, Metric
from mlrun.learners.neighbours.ranges import Ranges
from mlrun.learners.neighbours.storage import (
    compressed,
    source_matrix,
    sparse_matrix,
    stays_sparse,
    stored_rows,
)
from mlrun.learners.neighbours.tiles import AbsoluteTiles, Coordinates, SquaredTiles, sample_of
from mlrun.learners.neighbours.tree_points import TreePoints

NewCollector = Callable[[ExactDistances], Collector]

_LEAF_ROWS = 512
_BATCH = 1024
_WIDE_LEAF_ROWS = 2048
_WIDE_COLUMNS = 128
_SHORTEST_RUN = 16
_LEAST_KEPT_SPREAD = 0.8
# Below these, an index costs more than it saves.
_FEWEST_QUERIES = 4
_FEWEST_DIFFERENCES = 100_000
_FEWEST_FOR_A_TREE = 128  # queries; fewer visit every tile


def exact_distances(rows: Table, queries: Table, metric: Metric, ranges: Ranges) -> ExactDistances:
    sparse = stays_sparse(rows)
    sides = tuple(stored_rows(rows, sparse)), tuple(stored_rows(queries, sparse))
    return ExactDistances(*sides, ranges.states(len(queries)), *metric, sparse)


def uses_inverted_index(rows: Table, queries: Table) -> bool:
    """Also for a few dense rows, such as prototypes, if many sparse queries would be made dense."""
    return stays_sparse(rows) or (stays_sparse(queries) and len(queries.source) > len(rows))


def scanners(
    rows: Table, queries: Table, metric: Metric, ranges: Ranges, wanted: np.ndarray, k: int
) -> Iterator[tuple["Scanner", np.ndarray]]:
    """Scanners for the `wanted` queries, each with its share in the order in which it is best
    taken. Each is built only when it is asked for."""
    if uses_inverted_index(rows, queries):
        yield SparseScanner(rows, queries, metric, ranges), wanted
        return
    exact, count = exact_distances(rows, queries, metric, ranges), len(queries)
    differences = count * len(rows) * len(metric.kinds)
    if count < _FEWEST_QUERIES or differences < _FEWEST_DIFFERENCES or 3 * k > len(rows):
        yield PlainScanner(exact), wanted
        return
    low, high, states = ranges.states(count)
    for run in np.split(wanted, _run_starts(rows, metric, low, high, states[wanted])):
        own = slice(states[run[0]], states[run[-1]] + 1)
        with np.errstate(all="ignore"):
            frame = Coordinates(rows, metric, low[own], high[own], ranges.hold_queries)
            scanner = TreeScanner(rows, queries, metric, frame, exact)
        yield scanner, scanner.by_leaf(run)


def _run_starts(
    rows: Table, metric: Metric, low: np.ndarray, high: np.ndarray, states: np.ndarray
) -> list[int]:
    """The queries at which a new tree is built. A tree's bounds are scaled by the widest ranges of
    its queries, so they would rule out little for those before a great widening."""
    if len(low) == 1:
        return []
    is_scaled = metric.kinds == SCALED
    with np.errstate(all="ignore"):
        steps = np.diff(source_matrix(rows)[sample_of(rows).rows][:, is_scaled], axis=0)
        spreads = np.nansum(np.abs(steps), axis=0) / len(steps) / (high - low)[:, is_scaled]
        totals = np.nansum(spreads**2, axis=1)
    starts = [0]
    for query in (np.flatnonzero(np.diff(states)) + 1).tolist():
        if totals[states[query]] < _LEAST_KEPT_SPREAD * totals[states[starts[-1]]]:
            start = max(query, starts[-1] + _SHORTEST_RUN)
            if start >= len(states):
                break
            starts.append(start)
    return starts[1:]


class PlainScanner:
    """Measures every pair, which is quickest for few pairs or where most rows are wanted."""

    batch_size = 256

    def __init__(self, exact: ExactDistances) -> None:
        self._exact = exact

    def collect(self, queries: np.ndarray, new_collector: NewCollector) -> Collector:
        collector = new_collector(self._exact)
        collector.scan_all()
        return collector


class TreeScanner:
    """A k-d tree whose leaves are tiles. Where the tree can rule out nothing, as in many
    dimensions, this is a blocked matrix product."""

    def __init__(
        self, rows: Table, queries: Table, metric: Metric, frame: Coordinates, exact: ExactDistances
    ) -> None:
        self._exact = exact
        wide = len(frame.columns) > _WIDE_COLUMNS
        self.batch_size, self._leaf_rows = (512, _WIDE_LEAF_ROWS) if wide else (_BATCH, _LEAF_ROWS)
        tiles = AbsoluteTiles if metric.power < 2 else SquaredTiles
        has_tree = len(rows) > self._leaf_rows and len(queries) >= _FEWEST_FOR_A_TREE
        tree_points = TreePoints(frame, tiles.power, needed=has_tree)
        self._tree = Tree(tree_points.of_rows(rows), tree_points.numeric, self._leaf_rows)
        self._order, self._spans = np.asarray(self._tree.order), np.asarray(self._tree.spans)
        self._queries, self._points = queries, tree_points.of_queries(queries)
        self._own_leaves = self._tree.own_leaves(self._points)
        self._tiles = tiles(frame, rows.take(self._order), queries)
        # Hölder's inequality turns a total at the metric's power into one at the tiles'.
        width = len(metric.kinds)
        self._exponent = self._tiles.power / metric.power
        self._stretch = (1 + self._tiles.error) * width ** max(1 - self._exponent, 0)
        self._floor = width * 1e-12**self._tiles.power  # the exact totals are rounded too

    def by_leaf(self, queries: np.ndarray) -> np.ndarray:
        return queries[self._spans[self._own_leaves[queries], 0].argsort(kind="stable")]

    def collect(self, queries: np.ndarray, new_collector: NewCollector) -> Collector:
        collector = new_collector(self._exact)
        prepared, sizes = self._tiles.prepare(self._queries.take(queries))
        collector.allow_for(self._stretch, self._exponent, self._tiles.error * sizes + self._floor)
        space = np.empty(len(queries) * self._leaf_rows, np.float32)

        def visit(leaf: int, slots: np.ndarray) -> None:
            start, stop = self._spans[leaf].tolist()
            bounds = space[: len(slots) * (stop - start)].reshape(len(slots), -1)
            some = prepared if len(slots) == len(queries) else prepared.take(slots, axis=0)
            self._tiles.fill(some, start, bounds)
            collector.scan(bounds, slots, self._order[start:stop])

        own_leaves, slots = self._own_leaves[queries], np.arange(len(queries))
        for alike in np.split(slots, np.flatnonzero(own_leaves[1:] != own_leaves[:-1]) + 1):
            visit(own_leaves[alike[0]], alike)
        squares = self._tiles.power == 2
        walk = Traversal(self._tree, self._points[queries], own_leaves, collector.reach, squares)
        while not collector.overflowed and (count := walk.advance(slots)):
            visit(walk.leaf, slots[:count])
        return collector


class SparseScanner:
    """An inverted index: a query meets only the cells of the columns that it has."""

    batch_size = 256

    def __init__(self, rows: Table, queries: Table, metric: Metric, ranges: Ranges) -> None:
        self._sides = tuple(stored_rows(rows, True)), tuple(stored_rows(queries, True))
        self._metric, self._ranges = metric, ranges
        self._by_column = compressed(_by_column(rows))
        self._rows, self._states = np.arange(len(rows)), np.zeros(len(queries), np.int64)

    def collect(self, queries: np.ndarray, new_collector: NewCollector) -> Collector:
        """Wide ranges are too many to keep for each query, so one set is changed in place."""
        low, high, *_ = self._ranges.at(queries[0])
        exact = ExactDistances(
            *self._sides, (low[None], high[None], self._states), *self._metric, True
        )
        collector = new_collector(exact)
        collector.allow_for(1 + 1e-6, 1.0, np.full(len(queries), len(low) * 1e-20))
        from_zero, shared = np.zeros((2, len(self._rows)))
        exact.totals_from_zero(self._rows, from_zero)
        bounds, slots = np.empty((1, len(self._rows)), np.float32), np.arange(len(queries))
        changes, (_, column_rows, starts) = self._ranges.changes, self._by_column
        ends = changes.queries.searchsorted(queries, "right")
        for slot, query in enumerate(queries):
            if slot and ends[slot] > ends[slot - 1]:
                _, columns, lows, highs = changes.take(slice(ends[slot - 1], ends[slot]))
                stale = []
                for column, new_low, new_high in zip(columns, lows, highs, strict=True):
                    low[column], high[column] = new_low, new_high
                    stale.append(column_rows[starts[column] : starts[column + 1]])
                exact.totals_from_zero(np.concatenate(stale, dtype=np.int64), from_zero)
            exact.sparse_bounds(query, self._by_column, from_zero, shared, bounds)
            collector.scan(bounds, slots[slot : slot + 1], self._rows)
        return collector


def _by_column(rows: Table) -> Any:
    """Columns that are mostly filled get their zeros too, so that they can be read as dense."""
    from scipy.sparse import csc_array

    cells, count = sparse_matrix(rows).tocoo(), len(rows)
    filled = np.flatnonzero(np.bincount(cells.col) > count / 2)
    places = (
        np.append(cells.row, np.tile(np.arange(count), len(filled))),
        np.append(cells.col, filled.repeat(count)),
    )
    return csc_array((np.append(cells.data, np.zeros(count * len(filled))), places), cells.shape)


Scanner = PlainScanner | TreeScanner | SparseScanner

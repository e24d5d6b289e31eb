"""The nearest rows of a table, found exactly and without a whole distance matrix."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mlrun.data.table import Table
from mlrun.learners.neighbours import order_kernel
from mlrun.learners.neighbours.exact_kernel import Collector
from mlrun.learners.neighbours.metric import Metric
from mlrun.learners.neighbours.ranges import Ranges, ranges_of
from mlrun.learners.neighbours.scanners import (
    PlainScanner,
    Scanner,
    SparseScanner,
    TreeScanner,
    steady_runs,
)
from mlrun.learners.neighbours.storage import source_matrix, stays_sparse
from mlrun.support.threads import thread_map

_BATCH_NEIGHBOURS = 2**18
# Below these, an index costs more than it saves.
_FEWEST_QUERIES = 4
_FEWEST_DIFFERENCES = 100_000


class Neighbours(NamedTuple):
    """The neighbours of some queries: every row as near as the k-th, so with ties more than k.
    Those of `queries[i]` are at `starts[i]:starts[i + 1]`, nearest first, then in row order."""

    queries: np.ndarray
    starts: np.ndarray
    rows: np.ndarray
    totals: np.ndarray
    """The reduced distances, before `Metric.root`."""


class Queries(NamedTuple):
    table: Table
    ranges: Ranges | None = None
    """What to scale by, if not the ranges of the searched rows."""
    excluded: np.ndarray | None = None
    """For each query, the start and the end of a run of rows that cannot be its neighbours."""
    extra_keys: np.ndarray | None = None
    """Equal queries are searched once. If rows are excluded, they must also be equal in these."""

    def during(self, start: int, stop: int) -> "Queries":
        excluded, extra_keys = (
            None if each is None else each[start:stop] for each in (self.excluded, self.extra_keys)
        )
        ranges = self.ranges.during(start, stop) if self.ranges else None
        return Queries(self.table.take(np.arange(start, stop)), ranges, excluded, extra_keys)


class Search:
    """A neighbour index. It is lazy: nothing is built until the first query."""

    def __init__(
        self, rows: Table, metric: Metric | None = None, ranges: Ranges | None = None
    ) -> None:
        """The default is Euclidean distance, each numeric column scaled by its range in the rows.
        Other `ranges` must contain the rows."""
        self.rows, self._given_ranges = rows, ranges
        self.metric = metric or Metric.of(rows.attributes)

    @cached_property
    def ranges(self) -> Ranges:
        ranges = self._given_ranges or ranges_of(self.rows)
        self.metric.check(self.rows.attributes, ranges)
        return ranges

    def among(self, rows: np.ndarray) -> "Search":
        """Of these rows alone, by the same ranges."""
        search = Search(self.rows.take(rows), self.metric)
        search.ranges = self.ranges
        return search

    def nearest(self, queries: Table, k: int) -> tuple[np.ndarray, np.ndarray]:
        """For each query the positions of just k rows (all, if there are fewer) and their
        distances, nearest first. Of rows that tie, the first are taken."""
        k = min(k, len(self.rows))

        def first(found: Neighbours) -> np.ndarray:
            at = found.starts[:-1, None] + np.arange(k)
            return np.stack([found.rows[at], self.metric.root(found.totals[at])], axis=1)

        both = self.summarise(Queries(queries), k, first, (2, k))
        return both[:, 0].astype(np.int64), both[:, 1]

    def nearest_others(self, k: int) -> tuple[np.ndarray, np.ndarray]:
        """`nearest` for the rows themselves, none being its own neighbour."""
        rows, distances = self.nearest(self.rows, k + 1)
        others = rows != np.arange(len(rows))[:, None]
        others[others.all(axis=1), -1] = False
        shape = len(rows), rows.shape[1] - 1
        return rows[others].reshape(shape), distances[others].reshape(shape)

    def around(self, query: Queries, k: int) -> Neighbours:
        """The neighbours of one query."""
        only = np.zeros(1, np.int64)
        scanner, excluded = self._scanner(query, k), np.zeros((1, 2), np.int64)
        return _neighbours(*next(self._collected(scanner, only, excluded, k)), ordered=True)

    def within(self, queries: Queries, limits: np.ndarray) -> Neighbours:
        """Every row whose total is at most the query's limit. Neither queries nor rows come in
        any given order."""
        scanner, excluded = self._scanner(queries, 1), _excluded(queries)
        arranged = scanner.arranged(np.arange(len(limits)))
        parts = [
            _neighbours(*collected, ordered=False)
            for batch in _batches(arranged, scanner.batch_size)
            for collected in self._collected(scanner, batch, excluded, 0, limits)
        ]
        order, _, rows, totals = map(np.concatenate, zip(*parts, strict=True))
        counts = np.concatenate([[0], *(np.diff(part.starts) for part in parts)])
        return Neighbours(order, counts.cumsum(), rows, totals)

    def summarise(
        self,
        queries: Queries,
        k: int,
        summary: Callable[[Neighbours], np.ndarray],
        shape: tuple[int, ...],
        ordered: bool = True,
    ) -> np.ndarray:
        """For each query an array of this shape, which `summary` makes from batches of neighbours,
        on several threads. Unless `ordered`, a query's neighbours come in no given order."""
        count = len(queries.table)
        results = np.empty((count, *shape))
        starts = self._run_starts(queries, k) if count else []
        for start, stop in pairwise([*starts, count]):
            run = queries if stop - start == count else queries.during(start, stop)

            def renumbered(found: Neighbours, start: int = start) -> np.ndarray:
                return summary(found._replace(queries=found.queries + start))

            self._summarise_run(run, k, renumbered, ordered, results[start:stop])
        return results

    def _summarise_run(
        self,
        queries: Queries,
        k: int,
        summary: Callable[[Neighbours], np.ndarray],
        ordered: bool,
        results: np.ndarray,
    ) -> None:
        scanner, own = self._scanner(queries, k), np.arange(len(results))
        duplicate_of = own if isinstance(scanner, SparseScanner) else _first_duplicates(queries)
        distinct = scanner.arranged(own[duplicate_of == own])
        excluded = _excluded(queries)
        size = max(1, min(scanner.batch_size, _BATCH_NEIGHBOURS // min(k, len(self.rows))))

        def work(batch: np.ndarray) -> None:
            for part, collector in self._collected(scanner, batch, excluded, k):
                results[part] = summary(_neighbours(part, collector, ordered))

        for _ in thread_map(work, _batches(distinct, size)):
            pass
        results[duplicate_of != own] = results[duplicate_of[duplicate_of != own]]

    def _method(self, queries: Queries, k: int) -> type[Scanner]:
        if stays_sparse(self.rows):
            return SparseScanner
        count, rows = len(queries.table), len(self.rows)
        few = count < _FEWEST_QUERIES or count * rows * len(self.metric.kinds) < _FEWEST_DIFFERENCES
        return PlainScanner if few or 3 * k > rows else TreeScanner

    def _run_starts(self, queries: Queries, k: int) -> list[int]:
        if self._method(queries, k) is not TreeScanner or not queries.ranges:
            return [0]
        with np.errstate(all="ignore"):
            return steady_runs(self.rows, self.metric, queries.ranges, len(queries.table))

    def _scanner(self, queries: Queries, k: int) -> Scanner:
        ranges = queries.ranges or self.ranges
        with np.errstate(all="ignore"):
            return self._method(queries, k)(self.rows, queries.table, self.metric, ranges)

    def _collected(
        self,
        scanner: Scanner,
        batch: np.ndarray,
        excluded: np.ndarray,
        k: int,
        limits: np.ndarray | None = None,
    ) -> Iterator[tuple[np.ndarray, Collector]]:
        """Where ties make a batch's neighbours too many to hold, it is taken in parts."""
        rows = len(self.rows)
        capacity = 2 * min(len(batch) * rows, max(rows, 2 * _BATCH_NEIGHBOURS)) + 1
        new = partial(
            Collector,
            queries=batch,
            excluded=excluded,
            k=k * (k < rows),
            capacity=capacity,
            limits=limits,
        )
        with np.errstate(all="ignore"):  # a distance may overflow, and is then the greatest
            collector = scanner.collect(batch, new)
        if not collector.overflowed:
            yield batch, collector
            return
        del collector
        for part in np.array_split(batch, min(len(batch), 8)):
            yield from self._collected(scanner, part, excluded, k, limits)


def _excluded(queries: Queries) -> np.ndarray:
    return (
        np.zeros((len(queries.table), 2), np.int64)
        if queries.excluded is None
        else queries.excluded
    )


def _batches(queries: np.ndarray, size: int) -> list[np.ndarray]:
    return np.array_split(queries, -(-len(queries) // size))


def _neighbours(queries: np.ndarray, collector: Collector, ordered: bool) -> Neighbours:
    slots, rows, totals = collector.found()
    starts = np.append(0, np.bincount(slots, minlength=len(queries)).cumsum())
    found = Neighbours(queries, starts, np.empty(len(rows), np.int64), np.empty(len(rows)))
    order_kernel.by_slot(slots, rows, totals, starts, found.rows, found.totals)
    if ordered:
        order_kernel.nearest_first(starts, found.rows, found.totals)
    return found


def _first_duplicates(queries: Queries) -> np.ndarray:
    """For each query the first that must have the same result. Without this, data with few
    distinct rows would take quadratic time, since each row ties with all its duplicates."""
    table, own = queries.table, np.arange(len(queries.table))
    if queries.excluded is not None and queries.extra_keys is None:
        return own
    matrix = source_matrix(table)
    sample = matrix[table.rows[:: len(own) // 128 + 1]]
    if len(own) < 128 or len(set(map(bytes, sample))) > 0.97 * len(sample):
        return own
    change_points = queries.ranges.changes.queries if queries.ranges else own[:0]
    states = change_points.searchsorted(own, "right")
    extra_keys = [] if queries.extra_keys is None else [queries.extra_keys]
    keys = np.ascontiguousarray(np.column_stack([matrix[table.rows], states, *extra_keys]), float)
    whole_rows = keys.view(f"V{keys[0].nbytes}")[:, 0]
    _, firsts, groups = np.unique(whole_rows, return_index=True, return_inverse=True)
    return firsts[groups]

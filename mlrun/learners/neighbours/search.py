"""The nearest rows of a table, found exactly and without a whole distance matrix."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np

from mlrun.data.table import Table
from mlrun.learners.neighbours.exact_kernel import Collector
from mlrun.learners.neighbours.metric import Metric
from mlrun.learners.neighbours.order_kernel import nearest_first
from mlrun.learners.neighbours.ranges import Ranges, ranges_of
from mlrun.learners.neighbours.scanners import Scanner, scanners, uses_inverted_index
from mlrun.learners.neighbours.storage import source_matrix
from mlrun.support.threads import thread_map

Result = TypeVar("Result")

_BATCH_NEIGHBOURS = 2**18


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
        return next(self._map(_sorted, query, np.arange(1), k))

    def within(self, queries: Queries, limits: np.ndarray) -> Neighbours:
        """Every row whose total is at most the query's limit. Neither queries nor rows come in
        any given order."""
        parts = list(self._map(lambda found: found, queries, np.arange(len(limits)), 0, limits))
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
        own = np.arange(len(queries.table))
        results = np.empty((len(own), *shape))
        if not len(own):
            return results
        is_sparse = uses_inverted_index(self.rows, queries.table)
        duplicate_of = own if is_sparse else _first_duplicates(queries)

        def record(found: Neighbours) -> None:
            results[found.queries] = summary(_sorted(found) if ordered else found)

        for _ in self._map(record, queries, own[duplicate_of == own], k):
            pass
        results[duplicate_of != own] = results[duplicate_of[duplicate_of != own]]
        return results

    def _map(
        self,
        work: Callable[[Neighbours], Result],
        queries: Queries,
        wanted: np.ndarray,
        k: int,
        limits: np.ndarray | None = None,
    ) -> Iterator[Result]:
        """`work` on the unsorted neighbours of the `wanted` queries, a batch at a time."""
        rows, excluded = len(self.rows), queries.excluded
        if excluded is None:
            excluded = np.zeros((len(queries.table), 2), np.int64)
        new_collector = partial(Collector, excluded=excluded, k=k * (k < rows), limits=limits)

        def scan(scanner: Scanner, batch: np.ndarray) -> list[Result]:
            return [work(found) for found in _collected(scanner, batch, new_collector, rows)]

        ranges = queries.ranges or self.ranges
        largest_batch = _BATCH_NEIGHBOURS // min(k or 1, rows)
        for scanner, share in scanners(self.rows, queries.table, self.metric, ranges, wanted, k):
            size = max(1, min(scanner.batch_size, largest_batch))
            batches = np.array_split(share, math.ceil(len(share) / size))
            yield from chain.from_iterable(thread_map(partial(scan, scanner), batches))


def _collected(
    scanner: Scanner, batch: np.ndarray, new_collector: Callable[..., Collector], rows: int
) -> Iterator[Neighbours]:
    """Where ties make a batch's neighbours too many to hold, it is taken in parts."""
    capacity = 2 * min(len(batch) * rows, max(rows, 2 * _BATCH_NEIGHBOURS)) + 1
    with np.errstate(all="ignore"):  # a distance may overflow, and is then the greatest
        collector = scanner.collect(batch, partial(new_collector, queries=batch, capacity=capacity))
    if not collector.overflowed:
        yield Neighbours(batch, *collector.found())
        return
    del collector
    for part in np.array_split(batch, min(len(batch), 8)):
        yield from _collected(scanner, part, new_collector, rows)


def _sorted(found: Neighbours) -> Neighbours:
    nearest_first(found.starts, found.rows, found.totals)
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

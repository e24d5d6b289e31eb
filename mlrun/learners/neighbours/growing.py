"""Searching a set of rows that changes as the training rows go by."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mlrun.learners.neighbours.scanners import exact_distances
from mlrun.learners.neighbours.search import Neighbours, Queries
from mlrun.learners.neighbours.space import Space
from mlrun.support.java_random import JavaRandom

_SHORTEST_RUN = 64
# What indexing for a run costs, counted in exact distances.
_COST_OF_A_RUN = 6000
_COST_OF_A_KEPT_ROW = 2
_MOST_CANDIDATES = 2**20


class Candidates(NamedTuple):
    """Those of `arrivals[i]` are at `starts[i]:ends[i]`, in no order."""

    arrivals: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    rows: np.ndarray
    totals: np.ndarray

    @classmethod
    def none(cls, arrivals: np.ndarray) -> "Candidates":
        nowhere = np.zeros_like(arrivals)
        return cls(arrivals, nowhere, nowhere, arrivals[:0], np.empty(0))


class GrowingSet:
    """The rows arrive in runs. One search lists the earlier rows that could matter to each
    arrival of a run, and a kernel then decides on them in turn, marking `is_kept`."""

    def __init__(self, space: Space, random: JavaRandom) -> None:
        self._search = search = space.search
        self._exact = exact_distances(search.rows, search.rows, search.metric, search.ranges)
        self.order = random.shuffled(np.arange(len(search.rows)))
        self.is_kept = np.zeros(len(search.rows), np.uint8)
        self.is_kept[self.order[0]] = 1  # nothing can predict the first row
        self._wasted = self._listed = 0

    def runs(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The rows kept so far, and the next run of arrivals."""
        start, length = 1, _SHORTEST_RUN
        while start < len(self.order):
            kept = np.flatnonzero(self.is_kept.view(bool))
            self._wasted = self._listed = 0
            yield kept, self.order[start : start + length]
            start += length
            length = max(int(length * self._growth(len(kept))), _SHORTEST_RUN)

    def kth_nearest(
        self, among: np.ndarray, run: np.ndarray, k: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each arrival that row, or the farthest of fewer, and its total. Of rows that tie,
        the first in `among` come first."""
        k = min(k, len(among))

        def kth(found: Neighbours) -> np.ndarray:
            at = found.starts[:-1] + k - 1
            return np.column_stack([found.rows[at], found.totals[at]])

        queries = Queries(self._search.rows.take(run))
        places, totals = self._search.among(among).summarise(queries, k, kth, (2,)).T
        return among[places.astype(np.int64)], np.ascontiguousarray(totals)

    def candidates(self, kept: np.ndarray, run: np.ndarray, limits: np.ndarray) -> Candidates:
        """For each arrival, the `kept` rows and earlier arrivals whose totals are at most its
        limit."""
        rows = np.concatenate([kept, run])
        excluded = np.column_stack([np.arange(len(kept), len(rows)), np.full(len(run), len(rows))])
        found = self._search.among(rows).within(
            Queries(self._search.rows.take(run), None, excluded), limits
        )
        self._wasted += 1 + int(np.count_nonzero(found.rows >= len(kept)))
        self._listed += len(found.rows)
        at = found.queries.argsort()
        starts, ends = found.starts[at], found.starts[at + 1]
        return Candidates(run, starts, ends, rows[found.rows], found.totals)

    def everything_from(self, row: int) -> tuple[np.ndarray, np.ndarray]:
        """All the kept rows and their totals, for an arrival whose candidates fell short."""
        kept = np.flatnonzero(self.is_kept.view(bool))
        self._wasted += len(kept)
        return kept, self._exact.totals(row, kept)

    def _growth(self, kept: int) -> float:
        """A longer run shares the cost of indexing, but lists more rows that turn out not to
        matter. No result depends on its length."""
        if not self._wasted:
            return 1.0  # nothing was listed, so nothing is known of the cost
        balance = ((_COST_OF_A_RUN + _COST_OF_A_KEPT_ROW * kept) / self._wasted) ** 0.5
        return min(balance, _MOST_CANDIDATES / (self._listed + 1), 2.0)

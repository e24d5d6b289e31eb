"""Searching a set of rows that changes as the training rows go by."""

from collections.abc import Iterator

import numpy as np

from mlrun.learners.neighbours.scanners import ruler_for
from mlrun.learners.neighbours.search import Search
from mlrun.learners.neighbours.space import Space
from mlrun.support.java_random import JavaRandom

_SHORTEST_RUN = 256
_DEEPEST = 256


class GrowingSet:
    """The kept rows are indexed once for a run of arrivals. Each arrival is then measured against
    its nearest in that index, and against the rows kept since."""

    def __init__(self, space: Space) -> None:
        self._search = search = space.search
        self._ruler = ruler_for(search.rows, search.rows, search.metric, search.ranges)
        self.is_kept = np.zeros(len(search.rows), np.uint8)
        self._candidates, self._count = np.empty(0, np.int64), 0
        self._full_scans = 0

    def arrivals(
        self, random: JavaRandom, depth: int
    ) -> Iterator[tuple[int, np.ndarray, np.ndarray, float]]:
        """Each row in shuffled order, with candidates, their totals and a horizon. Every kept row
        below the horizon is a candidate, and a total above it is only a lower bound. A candidate
        may have been dropped meanwhile."""
        search = self._search
        order, start = random.shuffled(np.arange(len(self.is_kept))), 0
        while start < len(order):
            kept = np.flatnonzero(self.is_kept)
            run = order[start : start + _SHORTEST_RUN + len(kept) // 64]
            is_whole = len(kept) <= depth
            if is_whole:
                nearest = np.tile(kept, (len(run), 1))
            else:
                index = Search(search.rows.take(kept), search.metric, search.ranges)
                nearest = kept[index.nearest(search.rows.take(run), depth)[0]]
            self._count = listed = nearest.shape[1]
            self._candidates = np.empty(listed + len(run), np.int64)
            for row, shortlist in zip(run.tolist(), nearest, strict=True):
                self._candidates[:listed] = shortlist
                candidates = self._candidates[: self._count]
                totals = self._ruler.totals(row, candidates, -1 if is_whole else listed - 1)
                yield row, candidates, totals, np.inf if is_whole else totals[listed - 1]
            start += len(run)
            if self._full_scans > len(run) / 16 and len(kept) > 16 * depth:
                depth = min(2 * depth, _DEEPEST)
            self._full_scans = 0

    def keep(self, row: int) -> None:
        self.is_kept[row], self._candidates[self._count] = 1, row
        self._count += 1

    def everything_from(self, row: int) -> tuple[np.ndarray, np.ndarray]:
        """All the kept rows and their totals. If this is often needed, the shortlists grow."""
        self._full_scans += 1
        kept = np.flatnonzero(self.is_kept.view(bool))
        return kept, self._ruler.totals(row, kept)

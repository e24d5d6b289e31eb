"""Weka's best-first and greedy searches for the set of columns with the greatest merit."""

from bisect import insort
from collections.abc import Sequence
from functools import reduce
from operator import xor
from random import Random

from mlrun.filters.cfs import CfsScorer
from mlrun.filters.search import Subset, Trial, toggled

_LEAST_GAIN = 1e-5


class _CacheMisses:
    """Weka counts as tried the sets that are not in its cache, which it empties whenever that has
    a set for each column. Spelling out every set would take longer than the search, so here one
    goes by its Zobrist hash: the exclusive or of a random number for each column."""

    def __init__(self, width: int, start: Subset) -> None:
        random = Random(0)
        self._numbers = [random.getrandbits(64) for _ in range(width)]
        self._cache, self._stored, self.count = {self._hash(start)}, 0, 0

    def look_up(self, held: Subset, changes: Sequence[int]) -> None:
        own = self._hash(held)
        for column in changes:
            if (key := own ^ self._numbers[column]) not in self._cache:
                if self._stored > len(self._numbers) + 1:
                    self._cache, self._stored = set(), 0
                self._cache.add(key)
                self._stored += 1
                self.count += 1

    def _hash(self, subset: Subset) -> int:
        return reduce(xor, map(self._numbers.__getitem__, subset), 0)


def best_first_search(scorer: CfsScorer, forward: bool, patience: int) -> tuple[list[Trial], int]:
    """Each set that was the best so far, and the number of sets tried, as Weka counts them."""
    path = [scorer.trial(() if forward else tuple(range(scorer.width)))]
    queue, stale, misses = path.copy(), 0, _CacheMisses(scorer.width, path[0].columns)
    while queue and stale < patience:
        held, stale = queue.pop(0).columns, stale + 1
        changes = _changes(scorer, held, forward)
        misses.look_up(held, changes)
        for column, merit in zip(changes, scorer.merits(held, changes), strict=True):
            best = path[-1]
            if len(queue) == patience and merit <= queue[-1].score and merit < best.score:
                continue
            trial = Trial(toggled(held, column), merit)
            insort(queue, trial, key=lambda each: -each.score)
            del queue[patience:]
            wins_a_tie = merit == best.score and len(trial.columns) < len(best.columns)
            if merit - best.score > _LEAST_GAIN * forward or (wins_a_tie and not forward):
                path.append(trial)
                stale = 0
    return path, misses.count + (not forward)


def greedy_search(scorer: CfsScorer, forward: bool) -> tuple[list[Trial], int]:
    """Add columns while the merit rises, or drop them while it does not fall."""
    path, tried = [scorer.trial(() if forward else tuple(range(scorer.width)))], 0
    # Of columns that tie, the first is added and the last is dropped.
    while changes := _changes(scorer, path[-1].columns, forward)[:: 1 if forward else -1]:
        merits = scorer.merits(path[-1].columns, changes)
        best, tried = max(merits), tried + len(changes)
        if best < path[-1].score or (forward and best == path[-1].score):
            break
        path.append(Trial(toggled(path[-1].columns, changes[merits.index(best)]), best))
    return path, tried


def _changes(scorer: CfsScorer, held: Subset, forward: bool) -> list[int]:
    return sorted(set(range(scorer.width)) - set(held)) if forward else list(held)

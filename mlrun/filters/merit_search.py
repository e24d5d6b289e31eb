"""Weka's best-first and greedy searches for the set of columns with the greatest merit."""

from bisect import insort
from collections.abc import Sequence
from typing import Protocol

from mlrun.filters.search import Subset, Trial, toggled

_LEAST_GAIN = 1e-5


class Merits(Protocol):
    width: int

    def trial(self, subset: Subset) -> Trial: ...

    def merits(self, held: Subset, changes: Sequence[int]) -> list[float]: ...


def best_first_search(scorer: Merits, forward: bool, patience: int) -> tuple[list[Trial], int]:
    """Each set that was the best so far, and the number of sets tried, as Weka counts them."""
    path = [scorer.trial(() if forward else tuple(range(scorer.width)))]
    queue, stale = path.copy(), 0
    # Weka counts the misses of a cache, which it empties whenever that has a set for each column.
    cache, stored, tried = {path[0].columns}, 0, int(not forward)
    while queue and stale < patience:
        held, stale = queue.pop(0).columns, stale + 1
        changes = _changes(scorer, held, forward)
        for column, merit in zip(changes, scorer.merits(held, changes), strict=True):
            trial, best = Trial(toggled(held, column), merit), path[-1]
            if trial.columns not in cache:
                if stored > scorer.width + 1:
                    cache, stored = set(), 0
                cache.add(trial.columns)
                stored, tried = stored + 1, tried + 1
            insort(queue, trial, key=lambda each: -each.score)
            del queue[patience:]
            wins_a_tie = merit == best.score and len(trial.columns) < len(best.columns)
            if merit - best.score > _LEAST_GAIN * forward or (wins_a_tie and not forward):
                path.append(trial)
                stale = 0
    return path, tried


def greedy_search(scorer: Merits, forward: bool) -> tuple[list[Trial], int]:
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


def _changes(scorer: Merits, held: Subset, forward: bool) -> list[int]:
    return sorted(set(range(scorer.width)) - set(held)) if forward else list(held)

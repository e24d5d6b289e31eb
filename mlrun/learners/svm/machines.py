"""Solving a machine for each pair of classes, or the one machine of a regression."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from mlrun.learners.svm.smo import Problem, Similarities, Solution, solve, solve_stack
from mlrun.support.threads import thread_map

Machine = tuple[np.ndarray, Solution]
"""The rows that it learned from, and its solution."""

# Pairs of smaller classes cost less to solve than to set up one by one.
_LARGEST_STACKED_CLASS = 40
_MOST_STACKED_ROWS = 4000


class Machines:
    def __init__(
        self, matrix: Any, outcomes: np.ndarray, costs: np.ndarray, epsilon: float | None
    ) -> None:
        """Without an `epsilon`, the outcomes are classes."""
        self._matrix, self._outcomes, self._costs, self._epsilon = matrix, outcomes, costs, epsilon
        self.groups = outcomes if epsilon is None else np.zeros(len(outcomes), np.int64)
        """Each row's class, or 0 in regression."""
        self.sizes = np.bincount(self.groups)

    def exact(self, similarities: Similarities) -> list[Machine]:
        """The coefficients are the rows' factors."""
        is_small = self.sizes.max() <= _LARGEST_STACKED_CLASS
        if self._epsilon is None and is_small and len(self.groups) <= _MOST_STACKED_ROWS:
            return list(self._stacked(similarities(self._matrix, self._matrix)))
        return self.solved_by(partial(solve, similarities=similarities))

    def solved_by(self, solver: Callable[[Any, Problem], Solution]) -> list[Machine]:
        costs = self._costs
        if self._epsilon is not None:
            problem = Problem(self._outcomes, -costs, costs, self._epsilon)
            return [(np.arange(len(costs)), solver(self._matrix, problem))]
        members = [np.flatnonzero(self.groups == code) for code in range(len(self.sizes))]

        def separate(pair: tuple[int, int]) -> Machine:
            rows = np.sort(np.append(members[pair[0]], members[pair[1]]))
            problem = _separating(self.groups[rows] == pair[0], costs[rows])
            return rows, solver(self._matrix[rows], problem)

        return list(thread_map(separate, combinations(range(len(members)), 2), may_be_quick=True))

    def _stacked(self, among: np.ndarray) -> Iterator[Machine]:
        """Each class against all later ones at once. Rows of no cost pad them to one size."""
        is_real = np.arange(self.sizes.max()) < self.sizes[:, None]
        members = np.zeros(is_real.shape, np.int64)
        members[is_real] = self.groups.argsort(kind="stable")
        for one in range(len(members) - 1):
            pairs = [(one, other) for other in range(one + 1, len(members))]
            rows, real = (each[pairs, :].reshape(len(pairs), -1) for each in (members, is_real))
            stack = _separating(self.groups[rows] == one, self._costs[rows] * real)
            solutions = solve_stack(among[rows[:, :, None], rows[:, None, :]], stack)
            yield from zip(rows, solutions, strict=True)


def _separating(is_first: np.ndarray, costs: np.ndarray) -> Problem:
    return Problem(2.0 * is_first - 1, -costs * ~is_first, costs * is_first)

"""A support vector machine's exact solution, found for a working set of rows at a time.

Matrix products give the working set's similarities, so none are kept from round to round.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from mlrun.learners.svm.smo_kernel import optimise
from mlrun.support.threads import thread_map

Similarities = Callable[[Any, Any], np.ndarray]

_TOLERANCE = 1e-3
_MOST_STEPS = 10_000_000
_MOST_STEPS_A_ROUND = 100_000
_PROGRESS_A_ROUND = 0.2
_MOST_ROWS_AT_ONCE = 300
# A round chooses so many rows to rise, and as many to fall.
_SHARE_CHOSEN = 1 / 24
_FEWEST_CHOSEN = 32
_MOST_CHOSEN = 192
_CELLS_PER_BLOCK = 2**18
_FEWEST_THREADED_BLOCKS = 8


class Problem(NamedTuple):
    """Find a factor for each row, between its low and its high, so that the scores come within
    `epsilon` of the targets. A score is the sum of the factors times the row's similarities."""

    targets: np.ndarray
    lows: np.ndarray
    highs: np.ndarray
    epsilon: float = 0.0

    def rates(self, factors: np.ndarray, errors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How fast the loss falls as each factor rises, and as it falls."""
        up = np.where(factors < 0, self.epsilon, -self.epsilon) - errors
        down = np.where(factors > 0, self.epsilon, -self.epsilon) + errors
        up[factors >= self.highs] = down[factors <= self.lows] = -np.inf
        return up, down


class Solution(NamedTuple):
    coefficients: np.ndarray
    intercept: float
    converged: bool


@np.errstate(over="ignore", invalid="ignore")
def solve(matrix: Any, problem: Problem, similarities: Similarities) -> Solution:
    """The coefficients are the rows' factors."""
    targets, lows, highs, epsilon = problem
    if len(targets) <= _MOST_ROWS_AT_ONCE:
        stack = Problem(targets[None], lows[None], highs[None], epsilon)
        return solve_stack(similarities(matrix, matrix)[None], stack)[0]
    factors, errors, worst, steps = np.zeros(len(targets)), -targets, np.arange(0), 0
    while True:
        up, down = problem.rates(factors, errors)
        gap = up.max() + down.max()
        if not gap > _TOLERANCE or steps >= _MOST_STEPS:
            break
        # The last round's rows stay for one more, or else the same ones would swing to and fro.
        earlier, worst = worst, np.union1d(_most_violating(up, down), _most_violating(down, up))
        rows = np.union1d(earlier, worst)
        working, before, after = matrix[rows], factors[rows], factors[None, rows]
        given = similarities(working, working)[None], lows[None, rows], highs[None, rows], epsilon
        goal = _PROGRESS_A_ROUND * gap
        steps += optimise(*given, goal, _MOST_STEPS_A_ROUND, after, errors[None, rows])
        factors[rows], moved = after[0], np.flatnonzero(after[0] != before)
        if not len(moved):  # rounding has swallowed every step
            break
        errors += _scores(matrix, working[moved], (after[0] - before)[moved], similarities)
    return Solution(factors, (up.max() - down.max()) / 2, gap <= _TOLERANCE)


@np.errstate(over="ignore", invalid="ignore")
def solve_stack(similarities: np.ndarray, stack: Problem) -> list[Solution]:
    """Small problems of one size, along the first axis of every array."""
    factors, errors = np.zeros(stack.targets.shape), -stack.targets
    optimise(similarities, *stack[1:], _TOLERANCE / 2, _MOST_STEPS, factors, errors)
    up, down = (rates.max(axis=1) for rates in stack.rates(factors, errors))
    return list(map(Solution, factors, (up - down) / 2, up + down <= _TOLERANCE))


def _scores(
    matrix: Any, vectors: Any, factors: np.ndarray, similarities: Similarities
) -> np.ndarray:
    size = _CELLS_PER_BLOCK // len(factors)

    def score(start: int) -> np.ndarray:
        return similarities(matrix[start : start + size], vectors) @ factors

    starts = range(0, matrix.shape[0], size)
    spread = thread_map if len(starts) >= _FEWEST_THREADED_BLOCKS else map
    return np.concatenate(list(spread(score, starts)))


def _most_violating(rates: np.ndarray, opposite: np.ndarray) -> np.ndarray:
    """The rows of the greatest rates, unless no partner would let them lower the loss."""
    count = min(max(int(_SHARE_CHOSEN * len(rates)), _FEWEST_CHOSEN), _MOST_CHOSEN)
    rows = np.argpartition(-rates, count)[:count]
    return rows[rates[rows] + opposite.max() > 0]

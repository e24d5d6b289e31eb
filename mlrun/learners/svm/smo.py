"""A support vector machine's exact solution, found for a working set of rows at a time.

Matrix products give the working set's similarities, so none are kept from round to round.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from mlrun.learners.svm.smo_kernel import Dual

Similarities = Callable[[Any, Any], np.ndarray]

_TOLERANCE = 1e-3
_MOST_STEPS = 10_000_000
_MOST_STEPS_A_ROUND = 100_000
_PROGRESS_A_ROUND = 0.1
_WORKING_ROWS = 384
_CELLS_PER_BLOCK = 2**17


class Problem(NamedTuple):
    """Find a factor for each row, between its low and its high, so that the scores come within
    `epsilon` of the targets. A score is the sum of the factors times the similarities."""

    matrix: Any
    targets: np.ndarray
    lows: np.ndarray
    highs: np.ndarray
    epsilon: float


class Solution(NamedTuple):
    coefficients: np.ndarray
    intercept: float
    converged: bool


@np.errstate(over="ignore", invalid="ignore")
def solve(problem: Problem, similarities: Similarities) -> Solution:
    """The coefficients are the rows' factors."""
    matrix, errors = problem.matrix, -problem.targets
    dual = Dual(problem.lows, problem.highs, problem.epsilon)
    if len(errors) <= _WORKING_ROWS:
        rows = np.arange(len(errors))
        dual.optimise(rows, similarities(matrix, matrix), errors, _TOLERANCE / 2, _MOST_STEPS)
    else:
        _optimise_in_rounds(dual, matrix, errors, similarities)
    up, down = (dual.ups - errors).max(), (dual.downs + errors).max()
    return Solution(np.asarray(dual.factors), (up - down) / 2, up + down <= _TOLERANCE)


def _optimise_in_rounds(
    dual: Dual, matrix: Any, errors: np.ndarray, similarities: Similarities
) -> None:
    factors, worst, steps = np.asarray(dual.factors), np.arange(0), 0
    while steps < _MOST_STEPS:
        up, down = dual.ups - errors, dual.downs + errors
        if not (gap := up.max() + down.max()) > _TOLERANCE:
            return
        # The last round's rows stay for one more, or else the same ones would swing to and fro.
        earlier, worst = worst, np.union1d(_greatest(up), _greatest(down))
        rows = np.union1d(earlier, worst)
        working, before = matrix[rows], factors[rows]
        among, goal = similarities(working, working), _PROGRESS_A_ROUND * gap
        steps += dual.optimise(rows, among, errors[rows], goal, _MOST_STEPS_A_ROUND)
        moved = np.flatnonzero(factors[rows] != before)
        if not len(moved):  # rounding has swallowed every step
            return
        vectors, changes = working[moved], (factors[rows] - before)[moved]
        size = _CELLS_PER_BLOCK // len(moved)
        for start in range(0, len(errors), size):
            block = slice(start, start + size)
            errors[block] += similarities(matrix[block], vectors) @ changes


def _greatest(rates: np.ndarray) -> np.ndarray:
    return np.argpartition(-rates, _WORKING_ROWS // 4)[: _WORKING_ROWS // 4]

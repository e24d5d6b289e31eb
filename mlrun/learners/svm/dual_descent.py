"""The plane of a linear support vector machine, in a time that grows with the rows."""

from typing import Any

import numpy as np

from mlrun.learners.linear.coding import RowEntries, column_means
from mlrun.learners.svm.dual_descent_kernel import descend
from mlrun.learners.svm.smo import Problem, Solution

_TOLERANCE = 0.05
_MOST_PASSES = 10_000


def approximate_plane(matrix: Any, problem: Problem, seed: int) -> Solution:
    """The coefficients are the slopes. The intercept is penalised too, which centring keeps small.
    Overwrites a dense matrix."""
    targets, lows, highs, epsilon = problem
    centres, plane = np.zeros(matrix.shape[1]), np.zeros(matrix.shape[1] + 1)
    if isinstance(matrix, np.ndarray):
        centres = column_means(matrix, highs - lows)
        matrix -= centres
    rows = (array.data for array in (*RowEntries.of(matrix), targets, lows, highs))
    state = seed % (2**31 - 2) + 1
    converged = descend(*rows, epsilon, _TOLERANCE, _MOST_PASSES, state, plane.data)  # type: ignore[call-arg]
    return Solution(plane[:-1], plane[-1] - centres @ plane[:-1], converged)

"""The plane of a linear support vector machine, in a time that grows with the rows."""

from typing import Any, NamedTuple

import numpy as np

from mlrun.learners.linear.coding import RowEntries, column_means
from mlrun.learners.svm import margin_kernel

_TOLERANCE = 0.05
_MOST_PASSES = 10_000


class Plane(NamedTuple):
    slopes: np.ndarray
    intercept: float
    converged: bool


def separating_plane(matrix: Any, is_positive: np.ndarray, costs: np.ndarray, seed: int) -> Plane:
    limits = -costs * ~is_positive, costs * is_positive
    return _plane(matrix, 2.0 * is_positive - 1, limits, 0.0, seed)


def fitting_plane(
    matrix: Any, outcomes: np.ndarray, costs: np.ndarray, epsilon: float, seed: int
) -> Plane:
    return _plane(matrix, outcomes, (-costs, costs), epsilon, seed)


def _plane(
    matrix: Any,
    targets: np.ndarray,
    limits: tuple[np.ndarray, np.ndarray],
    epsilon: float,
    seed: int,
) -> Plane:
    """The intercept is penalised too, which centring keeps small. Overwrites a dense matrix."""
    centres, plane = np.zeros(matrix.shape[1]), np.zeros(matrix.shape[1] + 1)
    if isinstance(matrix, np.ndarray):
        centres = column_means(matrix, limits[1] - limits[0])
        matrix -= centres
    (starts, columns, values), (lows, highs) = RowEntries.of(matrix), limits
    rows = starts.data, columns.data, values.data, targets.data, lows.data, highs.data
    state = seed % (2**31 - 2) + 1
    converged = margin_kernel.descend(*rows, epsilon, _TOLERANCE, _MOST_PASSES, state, plane.data)
    return Plane(plane[:-1], plane[-1] - centres @ plane[:-1], converged)

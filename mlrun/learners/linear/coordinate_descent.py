"""The slopes of the elastic net, by coordinate descent with Anderson's extrapolation."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mlrun.learners.linear.coordinate_descent_kernel import sweep
from mlrun.learners.linear.least_squares import LeastSquares
from mlrun.support.java_random import JavaRandom

_TOLERANCE = 1e-7
"""In deviations of the class: the most that one slope may move the fit in the last pass."""
_PASSES_EXTRAPOLATED = 12
_PROGRESS_BETWEEN_FULL_PASSES = 0.1
_ROUNDING = 1e-10


class _Columns(NamedTuple):
    """The weighted matrix as the kernel takes it."""

    starts: np.ndarray
    rows: np.ndarray
    values: np.ndarray
    centres: np.ndarray
    """What is still to be subtracted from each column."""
    sizes: np.ndarray
    """The sums of squares about the centres."""


def elastic_net_slopes(
    problem: LeastSquares, l1: float, l2: float, most_passes: int
) -> tuple[np.ndarray, bool]:
    """Minimises (squared error + l2 × Σ slope²) / 2 + l1 × Σ |slope|, with weights that sum to 1.
    Also tells whether the passes were enough."""
    is_dense = isinstance(problem.matrix, np.ndarray)
    matrix, residuals = (_dense_columns if is_dense else _sparse_columns)(problem)
    descent = _Descent(matrix, l1, l2, residuals, most_passes)
    varied = np.flatnonzero(matrix.sizes > _ROUNDING * matrix.centres**2)
    random = JavaRandom(0)
    while descent.passes_left:
        moved = descent.passes(varied, 1)
        if moved <= _TOLERANCE:
            return descent.slopes, True
        # Most slopes that are 0 stay so, and are looked at only now and then.
        goal = max(_PROGRESS_BETWEEN_FULL_PASSES * moved, _TOLERANCE)
        while moved > goal and descent.passes_left:
            # In one fixed order, columns that share a factor take thousands of passes.
            columns = random.shuffled(np.flatnonzero(descent.slopes))
            moved = descent.passes(columns, _PASSES_EXTRAPOLATED)
    return descent.slopes, False


def _dense_columns(problem: LeastSquares) -> tuple[_Columns, np.ndarray]:
    matrix, outcomes = problem.matrix, problem.outcomes
    height, width = matrix.shape
    if height > width:
        # A triangle with the same products of columns has the same solution, in shorter passes.
        products = np.zeros((width + 1, width + 1))
        products[:-1, :-1] = matrix.T @ matrix
        products[-1] = np.append(outcomes @ matrix, outcomes @ outcomes)
        sizes = products.diagonal() * (1 + _ROUNDING)  # so that collinear columns have one too
        np.fill_diagonal(products, sizes + 1e-300)
        triangle = np.linalg.cholesky(products)
        lengths, values = np.arange(width) + 1, triangle[np.tri(width + 1, dtype=bool)]
        outcomes, sizes = triangle[-1], sizes[:-1]
    else:
        lengths, values = np.full(width, height), matrix.ravel("F")
        sizes = np.einsum("ij,ij->j", matrix, matrix)
    starts = np.append(0, lengths.cumsum())
    return _Columns(starts, np.zeros(0, np.int32), values, np.zeros(width), sizes), outcomes.copy()


def _sparse_columns(problem: LeastSquares) -> tuple[_Columns, np.ndarray]:
    matrix, centres = problem.matrix.tocsc(), problem.centres
    matrix.data *= problem.roots[matrix.indices]
    sizes = (matrix**2).sum(axis=0) - centres**2
    entries = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data
    return _Columns(*entries, centres, sizes), problem.outcomes.copy()


class _Descent:
    def __init__(
        self, matrix: _Columns, l1: float, l2: float, residuals: np.ndarray, most_passes: int
    ) -> None:
        self.matrix, self.l1, self.l2 = matrix, l1, l2
        self.slopes, self.residuals = np.zeros(len(matrix.sizes)), residuals
        self.passes_left = most_passes

    def passes(self, columns: np.ndarray, count: int) -> float:
        """Over these columns, which hold every slope but 0. Gives the last pass's largest move."""
        count = min(count, self.passes_left)
        self.passes_left -= count
        fixed = *(array.data for array in self.matrix), self.l1, self.l2, columns.data
        # A state is the columns' slopes, then the residuals.
        states, cut = np.empty((count + 1, len(columns) + len(self.residuals))), len(columns)
        states[0, :cut], states[0, cut:] = self.slopes[columns], self.residuals
        for last, state in pairwise(states):
            state[:] = last
            moved = sweep(*fixed, state[:cut].data, state[cut:].data)  # type: ignore[call-arg]
        if count > 1 and moved > _TOLERANCE:
            state = min(
                state, _extrapolated(states, cut), key=lambda each: self._loss(columns, each)
            )
        self.slopes[columns], self.residuals = state[:cut], state[cut:]
        return moved

    def _loss(self, columns: np.ndarray, state: np.ndarray) -> float:
        slopes, residuals = state[: len(columns)], state[len(columns) :]
        error = residuals @ residuals - (self.matrix.centres[columns] @ slopes) ** 2
        return (error + self.l2 * (slopes @ slopes)) / 2 + self.l1 * np.abs(slopes).sum()


def _extrapolated(states: np.ndarray, cut: int) -> np.ndarray:
    """Where the passes seem to be heading: the mix of them whose steps most nearly cancel."""
    steps = np.diff(states[:, :cut], axis=0)
    products = steps @ steps.T
    products += _ROUNDING * products.trace() * np.eye(len(steps))
    mix = np.linalg.solve(products, np.ones(len(steps)))
    return states[-1] + mix / mix.sum() @ (states[1:] - states[-1])

"""Weighted least squares, with the smallest slopes where several fit equally well."""

from typing import Any

import numpy as np

from mlrun.learners.linear.coding import column_means
from mlrun.support.memory import require_memory_per_job

# Shares of the largest singular value: what the normal equations resolve, and what is rounding.
_RESOLVED = 1e-4
_ROUNDING = 1e-11
_MOST_SPARSE_ITERATIONS = 5000


class LeastSquares:
    """Inputs and outcomes, centred and weighted, so that the intercept drops out."""

    def __init__(self, matrix: Any, outcomes: np.ndarray, weights: np.ndarray) -> None:
        """A dense matrix is changed in place."""
        self.matrix = matrix
        self.centres = column_means(matrix, weights)
        self.mean = float((outcomes * weights).sum() / weights.sum())
        self.roots = np.sqrt(weights)
        self.outcomes = (outcomes - self.mean) * self.roots
        if isinstance(matrix, np.ndarray):
            constant = matrix.min(axis=0) == matrix.max(axis=0)
            self.centres[constant] = matrix[0, constant]
            matrix -= self.centres
            matrix *= self.roots[:, None]

    def slopes(self, ridge: float, columns: np.ndarray | None = None) -> np.ndarray:
        """Minimises the squared error + ridge × Σ slope², using only these `columns`."""
        if not isinstance(self.matrix, np.ndarray):
            return self._iterated(ridge)
        slopes = np.zeros(self.matrix.shape[1])
        columns = np.flatnonzero(self.matrix.any(axis=0)) if columns is None else columns
        if len(columns):
            matrix = self.matrix if len(columns) == len(slopes) else self.matrix[:, columns]
            slopes[columns] = _solved(matrix, self.outcomes, ridge)
        return slopes

    def intercept(self, slopes: np.ndarray) -> float:
        return self.mean - self.centres @ slopes

    def _iterated(self, ridge: float) -> np.ndarray:
        from scipy.sparse.linalg import LinearOperator, lsqr

        matrix, roots, centres = self.matrix, self.roots, self.centres
        centred = LinearOperator(
            matrix.shape,
            matvec=lambda slopes: roots * (matrix @ slopes - centres @ slopes),
            rmatvec=lambda errors: (roots * errors) @ matrix - centres * (roots @ errors),
        )
        limits = {"atol": 1e-10, "btol": 1e-10, "iter_lim": _MOST_SPARSE_ITERATIONS}
        return lsqr(centred, self.outcomes, ridge**0.5, **limits)[0]


def _solved(matrix: np.ndarray, outcomes: np.ndarray, ridge: float) -> np.ndarray:
    rows, columns = matrix.shape
    if rows > columns:
        squares, axes = np.linalg.eigh(matrix.T @ matrix)
        resolved = squares > _RESOLVED**2 * squares[-1]
        # The quick way is safe if the other axes are exact dependencies, as among indicators.
        if np.linalg.norm(matrix @ axes[:, ~resolved]) <= _ROUNDING * squares[-1] ** 0.5:
            axes, squares, slopes = axes[:, resolved], squares[resolved], np.zeros(columns)
            for _ in range(2):  # the second pass mends the rounding of the first
                descent = (outcomes - matrix @ slopes) @ matrix - ridge * slopes
                slopes += axes @ (descent @ axes / (squares + ridge))
            return slopes
    require_memory_per_job(
        4 * matrix.nbytes, f"least squares on {rows:,} rows and {columns:,} columns"
    )
    left, values, right = np.linalg.svd(matrix, full_matrices=False)
    real = values > _ROUNDING * values[0]
    return (outcomes @ left / (values + ridge / np.where(real, values, 1) + ~real) * real) @ right

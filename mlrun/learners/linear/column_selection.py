"""Weka's two ways of dropping columns from a regression: as collinear, and by the M5 score."""

import numpy as np

from mlrun.learners.linear.least_squares import LeastSquares
from mlrun.support.memory import require_memory_per_job

COLLINEAR_STRENGTH = 1.5
_COPY_CORRELATION = 1 - 1e-13
_LEAST_RIDGE = 1e-13
_KERNEL_ROUNDING = 1e-14
_MOST_INFLATION = 1e5
_COLUMNS_PER_BLOCK = 256


class BackwardElimination:
    """A fit from which columns go one by one, each for the cost of updating an inverse.

    While columns outnumber rows, it solves the dual instead, which has an equation for each row:
    that is smaller, and does not lose the tiny residuals that Weka's score compares.
    """

    def __init__(self, problem: LeastSquares, ridge: float) -> None:
        self.problem, self.rows = problem, len(problem.matrix)
        squares = np.einsum("ij,ij->j", problem.matrix, problem.matrix)
        side = min(problem.matrix.shape)
        require_memory_per_job(
            32 * side**2, f"choosing among {len(squares):,} columns", "Use 'linear' instead."
        )
        self.sizes, self.kept = np.sqrt(squares), squares > 0
        self.ridges = np.maximum(ridge, _LEAST_RIDGE * squares)
        self.originals = _first_copies(problem.matrix, self.sizes)
        self._invert()

    def drop_collinear(self) -> list[int]:
        dropped = []
        limit = COLLINEAR_STRENGTH * np.linalg.norm(self.problem.outcomes)
        while self.kept.any() and (strengths := self._strengths()).max() > limit:
            dropped.append(int(strengths.argmax()))
            self._drop(dropped[-1])
        return dropped

    def drop_weak(self) -> list[int]:
        dropped: list[int] = []
        full_error, parameters = self._error(), self.kept.sum() + 1
        spare, error = self.rows - parameters, full_error
        while self.kept.any() and full_error > 0:
            weakest = int(np.where(self.kept, self._strengths(), np.inf).argmin())
            self._drop(weakest)
            before, error = error, self._error()
            # The score is spare × error / full error + 2 × parameters.
            if spare * (error - before) >= 2 * full_error:
                self.kept[weakest] = True
                self._invert()
                break
            dropped.append(weakest)
        return dropped

    def _slopes(self) -> np.ndarray:
        if self.is_dual:
            products = self.residuals @ self.problem.matrix
            return np.divide(products, self.ridges, out=np.zeros_like(products), where=self.kept)
        rough, slopes = self.inverse @ self.cross_products, np.zeros(len(self.kept))
        slopes[self.inverted] = rough + self.inverse @ (self.cross_products - self.gram @ rough)
        return slopes

    def _strengths(self) -> np.ndarray:
        """Copies of a column tie exactly, so that the first goes and rounding has no say."""
        totals = np.bincount(self.originals, np.abs(self._slopes()) * self.sizes)
        counts = np.maximum(np.bincount(self.originals, self.kept), 1)
        return (totals / counts)[self.originals] * self.kept

    def _error(self) -> float:
        """The squared error, in which Weka ignores the rows' weights."""
        problem = self.problem
        if self.is_dual:
            errors = self.residuals.copy()
        else:
            errors = problem.outcomes - problem.matrix @ self._slopes()
        # A weight may be so small beside the others that its root is 0.
        np.divide(errors, problem.roots, out=errors, where=problem.roots > 0)
        return float(errors @ errors)

    def _invert(self) -> None:
        self.is_dual = self.kept.sum() > self.rows
        if self.is_dual:
            scaled = self.problem.matrix[:, self.kept] / np.sqrt(self.ridges[self.kept])
            self.kernel = scaled @ scaled.T
            # Centring leaves one direction without any column; this keeps rounding out of it.
            roots = self.problem.roots / np.linalg.norm(self.problem.roots)
            self.kernel += self.kernel.diagonal().mean() * np.outer(roots, roots)
            # The second term keeps repeated rows from making it singular in floating point.
            self.kernel += np.diag(1 + _KERNEL_ROUNDING * self.kernel.diagonal())
            self.residuals = np.linalg.solve(self.kernel, self.problem.outcomes)
            return
        self.inverted = np.flatnonzero(self.kept)
        matrix = self.problem.matrix[:, self.inverted]
        self.gram = matrix.T @ matrix + np.diag(self.ridges[self.inverted])
        self.cross_products = self.problem.outcomes @ matrix
        self.inverse = np.linalg.inv(self.gram)

    def _drop(self, column: int) -> None:
        self.kept[column] = False
        if self.is_dual:
            self._drop_from_dual(column)
            return
        at = self.inverted.searchsorted(column)
        pivot = self.inverse[at, at]
        if not 0 < pivot * self.gram[at, at] < _MOST_INFLATION:
            self._invert()  # an update would lose its digits
            return
        self.inverse -= np.outer(self.inverse[:, at], self.inverse[at] / pivot)
        self.inverse[at] = self.inverse[:, at] = 0

    def _drop_from_dual(self, column: int) -> None:
        if self.kept.sum() <= self.rows:
            self._invert()
            return
        values = self.problem.matrix[:, column]
        self.kernel -= np.outer(values, values / self.ridges[column])
        self.residuals = np.linalg.solve(self.kernel, self.problem.outcomes)


def _first_copies(matrix: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """For each column, the first of which it is a multiple."""
    firsts = np.arange(len(sizes))
    for start in range(0, len(sizes), _COLUMNS_PER_BLOCK):
        block, end = slice(start, start + _COLUMNS_PER_BLOCK), start + _COLUMNS_PER_BLOCK
        products = np.abs(matrix[:, block].T @ matrix[:, :end])
        copies = products > np.outer(_COPY_CORRELATION * sizes[block], sizes[:end])
        firsts[block] = np.where(copies.any(axis=1), copies.argmax(axis=1), firsts[block])
    return firsts

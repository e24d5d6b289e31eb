"""The penalised loss of multinomial logistic regression, with its first and second derivatives."""

from typing import Any, Literal, NamedTuple

import numpy as np

_CELLS_PER_BLOCK = 2**18
_WIDE = 256
_STRIP = 128
"""BLAS multiplies so few wide rows without first packing them, which halves its time."""
_POOLED_BEND = 0.1
_LOWEST_SCORE = -60.0  # keeps probabilities out of the slow denormal range


def best_layout(width: int) -> Literal["C", "F"]:
    return "C" if width > _WIDE else "F"


class ClassCurvature(NamedTuple):
    """A curvature that costs about one gradient: it takes classes and columns to be independent.
    A row for each class, the last included. A data row counts by its weight × p × (1 − p)."""

    totals: np.ndarray
    means: np.ndarray
    """A class's rows lie off centre, which ties its slopes to its intercept."""
    spreads: np.ndarray
    """The sums of squares about those means, and the penalty."""

    def divide(self, gradient: np.ndarray) -> np.ndarray:
        """Newton's step for this curvature. The last class moves like any other, and its move is
        then taken from all, since only differences count."""
        step = np.vstack([gradient, -gradient.sum(axis=0)])
        slopes, intercepts = step[:, :-1], step[:, -1:]
        slopes -= self.means * intercepts
        slopes /= self.spreads
        intercepts /= self.totals
        intercepts -= np.einsum("ij,ij->i", slopes, self.means)[:, None]
        return step[:-1] - step[-1]


class LogLoss:
    """A function of `parameters`: a row for each class but the last, whose score is 0, holding
    the slopes and then the intercept. The weights are taken to have a mean of 1."""

    def __init__(self, matrix: Any, classes: np.ndarray, weights: np.ndarray, ridge: float) -> None:
        self.matrix, self.is_dense = matrix, isinstance(matrix, np.ndarray)
        self.rows, self.width = matrix.shape
        self.count = int(classes.max()) + 1
        self.weights = weights.astype(matrix.dtype)
        self.shares = np.bincount(classes, weights) / weights.sum()
        # The penalty is on the slopes' distances from their mean over the classes, so that it
        # does not depend on which class is last. With two classes it is ridge × Σ slope².
        self.penalty = 4 * ridge * (np.eye(self.count - 1) - 1 / self.count)
        self.ridge = ridge
        size = max(_CELLS_PER_BLOCK // (self.width + 2 * self.count), 8 * _STRIP)
        size = size if self.is_dense else self.rows
        self.blocks = []
        for start in range(0, self.rows, size):
            block = slice(start, start + size)
            own = classes[block]
            part = matrix[block] if self.is_dense else matrix
            self.blocks.append((part, self.weights[block], own * len(own) + np.arange(len(own))))

    def start(self) -> np.ndarray:
        """No slopes, and the intercepts that suit that."""
        parameters = np.zeros((self.count - 1, self.width + 1))
        logs = np.log(np.maximum(self.shares, 1e-300))
        parameters[:, -1] = logs[:-1] - logs[-1]
        return parameters

    def evaluate(self, parameters: np.ndarray) -> tuple[float, np.ndarray]:
        """The loss and its gradient."""
        gradient = np.zeros_like(parameters)
        slopes = parameters[:, :-1]
        gradient[:, :-1] = 4 * self.ridge * (slopes - slopes.sum(axis=0) / self.count)
        loss = np.vdot(gradient, parameters) / 2
        rounded = parameters.astype(self.matrix.dtype)
        for matrix, weights, own in self.blocks:
            scores = self._scores(rounded, matrix)
            own_scores = scores.take(own)
            errors, totals = _odds(scores)
            loss += ((np.log(totals) - own_scores) * weights).sum(dtype=np.float64)
            errors *= weights / totals
            errors.ravel()[own] -= weights
            gradient[:, :-1] += _weighted_sums(errors[:-1], matrix)
            gradient[:, -1] += errors[:-1].sum(axis=1)
        return loss, gradient

    def class_curvature(self, parameters: np.ndarray, stride: int) -> ClassCurvature:
        """Estimated from every `stride`-th row."""
        rounded = parameters.astype(self.matrix.dtype)
        totals = np.full((self.count, 1), 1e-12)
        sums, squares = np.zeros((2, self.count, self.width))
        for matrix, weights, _ in self.blocks:
            sample = matrix[::stride]
            sample = sample.copy(best_layout(self.width)) if self.is_dense else sample
            shares, odds_sums = _odds(self._scores(rounded, sample))
            shares /= odds_sums
            bends = shares * (1 - shares) * (stride * weights[::stride])
            # Without this, a class that stands apart would seem flat, and get wild steps.
            bends += _POOLED_BEND * bends.mean()
            totals[:, 0] += bends.sum(axis=1)
            sums += _weighted_sums(bends, sample)
            squares += _weighted_sums(bends, sample * sample)
        means = sums / totals
        spreads = np.maximum(squares - means * sums, 0)
        spreads += totals * stride / self.rows  # a sample may miss a rare label
        return ClassCurvature(totals, means, spreads + self.penalty[0, 0])

    def hessian(self, parameters: np.ndarray, stride: int) -> np.ndarray:
        """Estimated from every `stride`-th row; a little too large, to have an inverse."""
        free, side = parameters.shape
        rounded = parameters.astype(self.matrix.dtype)
        hessian: np.ndarray = np.zeros((free, side, free, side))
        rounding = 1e-5 if self.matrix.dtype == np.float32 else 1e-11
        size = stride * max(_CELLS_PER_BLOCK // parameters.size, 512)
        for start in range(0, self.rows, size):
            rows = slice(start, start + size, stride)
            matrix = self.matrix[rows] if self.is_dense else self.matrix[rows].toarray()
            matrix = np.asfortranarray(matrix)
            odds, totals = _odds(self._scores(rounded, matrix))
            shares = np.maximum(odds[:-1] / totals, 1e-12)
            inputs = np.empty((side, len(totals)), self.matrix.dtype)
            inputs[-1] = np.sqrt(stride * self.weights[rows])
            np.multiply(matrix.T, inputs[-1], out=inputs[:-1])
            if free > 1:
                spread = (shares[:, None] * inputs).reshape(parameters.size, -1)
                between = (spread @ spread.T).reshape(hessian.shape)
                between[range(free), :, range(free)] = 0
                hessian -= between
            for code, share in enumerate(shares):
                scaled = inputs * np.sqrt(share * (1 + rounding - share))
                hessian[code, :, code] += scaled @ scaled.T
        hessian[:, range(self.width), :, range(self.width)] += self.penalty
        hessian = hessian.reshape(parameters.size, -1)
        # A sample may miss a rare label altogether; credit each column with part of a row.
        unseen = 0.05 * (stride - 1) + 1e-12
        hessian[np.diag_indices_from(hessian)] += rounding * hessian.diagonal() + unseen
        return hessian

    def evaluation_cost(self) -> float:
        """Rough times in nanoseconds, by which the solver divides its effort."""
        cells = self.matrix.size if self.is_dense else 10 * self.matrix.nnz
        return 1e5 + cells * (0.25 + 0.03 * self.count) + 3 * self.rows * self.count

    def hessian_cost(self, stride: int) -> float:
        size = (self.count - 1) * (self.width + 1)
        return self.rows / stride * size * (3 + 0.012 * size) + size**2 * (20 + 0.04 * size)

    def _scores(self, parameters: np.ndarray, matrix: Any) -> np.ndarray:
        """A row for each class, less each column's highest."""
        scores = np.zeros((self.count, matrix.shape[0]), matrix.dtype)
        np.add(_products(parameters[:, :-1], matrix), parameters[:, -1:], out=scores[:-1])
        scores -= scores.max(axis=0)
        return scores


def _products(slopes: np.ndarray, matrix: Any) -> np.ndarray:
    if (strips := _strips(matrix)) is None:
        return slopes @ matrix.T
    return np.hstack(slopes @ strips.transpose(0, 2, 1))


def _weighted_sums(weights: np.ndarray, matrix: Any) -> np.ndarray:
    if (strips := _strips(matrix)) is None:
        return weights @ matrix
    return (weights.reshape(len(weights), -1, _STRIP).transpose(1, 0, 2) @ strips).sum(axis=0)


def _strips(matrix: Any) -> np.ndarray | None:
    if isinstance(matrix, np.ndarray) and matrix.flags.c_contiguous and matrix.shape[1] > _WIDE:
        return None if len(matrix) % _STRIP else matrix.reshape(-1, _STRIP, matrix.shape[1])
    return None


def _odds(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Overwrites the scores; also gives each column's sum."""
    odds = np.exp(np.maximum(scores, _LOWEST_SCORE, out=scores), out=scores)
    return odds, odds.sum(axis=0)

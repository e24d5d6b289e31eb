"""A rising map from a learner's probabilities to true ones, as flexible as the rows can afford.

Each class's log probability passes through a piecewise linear function, and the softmax of the
results is the answer. The methods differ in which slopes and intercepts are free.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlrun.data.task import Task
from mlrun.support.stored import stored
from mlrun.validation.predictions import certain, softmax

_KNOTS = np.array([0, 0.3, 0.7, 1.5, 3, 6, 10, 13, 15.5, 19])
"""In -ln p, which beyond `_TAIL` grows only logarithmically, so that p = 0 has a place too."""
_TAIL = 12
_PIECES = len(_KNOTS) - 1
_LEAST_SLOPE = 1e-3
_SMOOTHING = 2.0
_PRICE_OF_A_PARAMETER = 1.5
"""In log likelihood: between the prices of AIC and BIC."""
_MOST_CELLS, _FEWEST_SAMPLED_ROWS = 300_000, 1000


class _Method(NamedTuple):
    pieces: int
    has_intercepts: bool
    has_slopes_by_class: bool = False


METHODS = {
    "temperature": _Method(1, False),
    "sigmoid": _Method(1, True),
    "spline": _Method(_PIECES, False),
    "class-splines": _Method(_PIECES, True, True),
}


@stored("calibration-map")
@dataclass(frozen=True, eq=False)
class CalibrationMap:
    method: str
    slopes: np.ndarray
    """[class, piece]; one row serves all classes, and one column all pieces."""
    intercepts: np.ndarray

    def apply(self, probabilities: np.ndarray) -> np.ndarray:
        if self.method == "none":
            return probabilities
        surprise = _surprise(probabilities)
        pieces = (_piece(surprise, at, self.slopes.shape[1]) for at in range(self.slopes.shape[1]))
        scores = sum(slopes * piece for slopes, piece in zip(self.slopes.T, pieces, strict=True))
        return softmax(self.intercepts - scores)


def fit_calibration(probabilities: np.ndarray, held_out: Task, method: str) -> CalibrationMap:
    """With `auto`, the method with the best penalised likelihood, which may be to do nothing."""
    size = max(_MOST_CELLS // held_out.class_count, _FEWEST_SAMPLED_ROWS)
    sample = np.random.default_rng(0).permutation(len(held_out))[:size]
    fitter = _Fitter(probabilities[sample], held_out.take(sample))
    if method != "auto":
        return fitter.fit(method)[1]
    unchanged = fitter.loss_unchanged(), CalibrationMap("none", np.ones((1, 1)), np.zeros(1))
    return min([unchanged, *map(fitter.fit, METHODS)], key=lambda fit: fit[0])[1]


class _Fitter:
    def __init__(self, probabilities: np.ndarray, held_out: Task) -> None:
        shares = held_out.weights / held_out.weights.sum()
        rows = 1 / (shares @ shares)  # uneven weights are worth fewer rows
        self.weights, self.surprise = shares * rows, _surprise(probabilities)
        # As in Platt's method, the targets stop short of certainty, so that no slope is infinite.
        count = held_out.class_count
        self.targets = (rows * certain(held_out.classes, count) + 1 / count) / (rows + 1)

    def loss_unchanged(self) -> float:
        return self._loss(-self.surprise)[0]

    def fit(self, name: str) -> tuple[float, CalibrationMap]:
        """The negative log likelihood plus the price of the parameters, and the map."""
        from scipy.optimize import minimize

        method, count = METHODS[name], self.surprise.shape[1]
        shape = count if method.has_slopes_by_class else 1, method.pieces
        size, intercept_count = shape[0] * shape[1], count * method.has_intercepts
        # [class, row, piece]
        pieces = np.stack([_piece(self.surprise.T, at, shape[1]) for at in range(shape[1])], axis=2)

        def unpacked(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            return values[:size].reshape(shape), values[size:] if intercept_count else np.zeros(1)

        def objective(values: np.ndarray) -> tuple[float, np.ndarray]:
            slopes, intercepts = unpacked(values)
            loss, errors = self._loss(intercepts - (pieces @ slopes[:, :, None])[:, :, 0].T)
            by_slope = -(errors.T[:, None, :] @ pieces)[:, 0]
            if not method.has_slopes_by_class:
                by_slope = by_slope.sum(axis=0, keepdims=True)
            # A piece that few rows reach follows its neighbours.
            bends = np.diff(slopes)
            by_slope -= _SMOOTHING * np.diff(bends, prepend=0, append=0)
            loss += (_SMOOTHING * (bends**2).sum() + intercepts @ intercepts) / 2
            by_intercept = (errors.sum(axis=0) + intercepts)[:intercept_count]
            return loss, np.append(by_slope, by_intercept)

        best = minimize(
            objective,
            np.append(np.ones(size), np.zeros(intercept_count)),
            jac=True,
            method="L-BFGS-B",
            bounds=[(_LEAST_SLOPE, None)] * size + [(None, None)] * intercept_count,
            options={"maxiter": 100, "ftol": 1e-7},
        )
        used = pieces.any(axis=1) if method.has_slopes_by_class else pieces.any(axis=(0, 1))
        price = _PRICE_OF_A_PARAMETER * (used.sum() + max(intercept_count - 1, 0))
        return best.fun + price, CalibrationMap(name, *unpacked(best.x))

    def _loss(self, scores: np.ndarray) -> tuple[float, np.ndarray]:
        """The cross-entropy, and its gradient by the scores."""
        probabilities = softmax(scores)
        logs = np.log(np.maximum(probabilities, np.finfo(float).tiny))
        loss = -self.weights @ (self.targets * logs).sum(axis=1)
        return float(loss), self.weights[:, None] * (probabilities - self.targets)


def _surprise(probabilities: np.ndarray) -> np.ndarray:
    surprise = -np.log(probabilities.clip(np.finfo(float).tiny, 1))
    return np.minimum(surprise, _TAIL) + np.log1p(np.maximum(surprise - _TAIL, 0))


def _piece(surprise: np.ndarray, at: int, pieces: int) -> np.ndarray:
    """The part of each value that lies between two knots."""
    return surprise if pieces == 1 else surprise.clip(_KNOTS[at], _KNOTS[at + 1]) - _KNOTS[at]

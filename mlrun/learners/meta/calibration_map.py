"""A rising map from a learner's probabilities to true ones, as flexible as the rows can afford.

Each class's log probability passes through a piecewise linear function, and the softmax of the
results is the answer. The methods differ in which slopes and intercepts are free.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.meta.calibration_kernel import cross_entropy
from mlrun.support.stored import stored
from mlrun.validation.predictions import certain, softmax

_KNOTS = np.array([0, 0.3, 0.7, 1.5, 3, 6, 10, 13, 15.5, 19])
"""In -ln p, which beyond `_TAIL` grows only logarithmically, so that p = 0 has a place too."""
_TAIL = 12
_WIDTHS = np.diff(_KNOTS)
_PIECES = len(_WIDTHS)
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
        pieces, offsets = _located(probabilities)
        codes = np.arange(probabilities.shape[1])
        starts, slopes = self.lines(len(codes)).T
        return softmax(starts[pieces, codes] + slopes[pieces, codes] * offsets)

    def lines(self, class_count: int) -> np.ndarray:
        """For each class and piece, the score at its start and the score's slope."""
        slopes = -np.broadcast_to(self.slopes, (class_count, _PIECES))
        rises = slopes * _WIDTHS
        return np.dstack([self.intercepts[:, None] + rises.cumsum(axis=1) - rises, slopes])


_UNCHANGED = CalibrationMap("none", np.ones((1, 1)), np.zeros(1))


def fit_calibration(probabilities: np.ndarray, held_out: Task, method: str) -> CalibrationMap:
    """With `auto`, the method with the best penalised likelihood, which may be to do nothing."""
    size = max(_MOST_CELLS // held_out.class_count, _FEWEST_SAMPLED_ROWS)
    sample = np.random.default_rng(0).permutation(len(held_out))[:size]
    fitter = _Fitter(probabilities[sample], held_out.take(sample))
    if method != "auto":
        return fitter.fit(method, _UNCHANGED)[1]
    fits = [(fitter.cross_entropy(_UNCHANGED)[0], _UNCHANGED)]
    for name in METHODS:  # each starts from the slopes of the simpler one before it
        fits.append(fitter.fit(name, fits[-1][1]))
    return min(fits, key=lambda fit: fit[0])[1]


class _Fitter:
    def __init__(self, probabilities: np.ndarray, held_out: Task) -> None:
        shares = held_out.weights / held_out.weights.sum()
        rows = 1 / (shares @ shares)  # uneven weights are worth fewer rows
        self.weights, self.count = shares * rows, held_out.class_count
        self.pieces, self.offsets = _located(probabilities)
        # As in Platt's method, the targets stop short of certainty, so that no slope is infinite.
        self.targets = (rows * certain(held_out.classes, self.count) + 1 / self.count) / (rows + 1)

    def cross_entropy(self, calibration: CalibrationMap) -> tuple[float, np.ndarray, np.ndarray]:
        """With its gradient by every class's slopes, and by the intercepts."""
        lines, room = calibration.lines(self.count), np.empty(self.count)
        by_line = np.zeros_like(lines)
        loss = cross_entropy(
            self.pieces, self.offsets, self.targets, self.weights, lines, by_line, room
        )
        by_start, by_intercept = by_line[..., 0], by_line[..., 0].sum(axis=1)
        # A slope also moves the starts of all later pieces.
        later = by_intercept[:, None] - by_start.cumsum(axis=1)
        return loss, -(by_line[..., 1] + later * _WIDTHS), by_intercept

    def fit(self, name: str, start: CalibrationMap) -> tuple[float, CalibrationMap]:
        """The negative log likelihood plus the price of the parameters, and the map."""
        from scipy.optimize import minimize

        method = METHODS[name]
        shape = self.count if method.has_slopes_by_class else 1, method.pieces
        shared = tuple(axis for axis in (0, 1) if shape[axis] == 1)
        size, intercept_count = shape[0] * shape[1], self.count * method.has_intercepts

        def unpacked(values: np.ndarray) -> CalibrationMap:
            intercepts = values[size:] if intercept_count else np.zeros(1)
            return CalibrationMap(name, values[:size].reshape(shape), intercepts)

        def objective(values: np.ndarray) -> tuple[float, np.ndarray]:
            tried = unpacked(values)
            loss, by_slope, by_intercept = self.cross_entropy(tried)
            # A piece that few rows reach follows its neighbours.
            bends, intercepts = np.diff(tried.slopes), tried.intercepts
            loss += (_SMOOTHING * (bends**2).sum() + intercepts @ intercepts) / 2
            by_bend = _SMOOTHING * np.diff(bends, prepend=0, append=0)
            by_slope = by_slope.sum(axis=shared, keepdims=True) - by_bend
            return loss, np.append(by_slope, (by_intercept + intercepts)[:intercept_count])

        best = minimize(
            objective,
            np.append(np.broadcast_to(start.slopes, shape), np.zeros(intercept_count)),
            jac=True,
            method="L-BFGS-B",
            bounds=[(_LEAST_SLOPE, None)] * size + [(None, None)] * intercept_count,
            options={"maxiter": 100, "ftol": 1e-6, "maxcor": 30},
        )
        # Only the pieces that some row reaches count as parameters.
        reached = (self.pieces + (self.offsets > 0)).max(axis=0).clip(max=method.pieces)
        used = reached.sum() if method.has_slopes_by_class else reached.max()
        price = _PRICE_OF_A_PARAMETER * (used + max(intercept_count - 1, 0))
        return best.fun + price, unpacked(best.x)


def _located(probabilities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The piece that each probability lies in, and how far in."""
    surprise = -np.log(probabilities.clip(np.finfo(float).tiny, 1), order="C")
    surprise = np.minimum(surprise, _TAIL) + np.log1p(np.maximum(surprise - _TAIL, 0))
    pieces = _KNOTS[1:-1].searchsorted(surprise)
    return pieces, surprise - _KNOTS[pieces]

"""L-BFGS that starts from the true curvature whenever working that out has become worth its cost.

Until then it starts from each class's own curvature. Small problems get Newton's method, very
wide ones L-BFGS alone, and the rest a mixture.
"""

from collections import deque
from typing import NamedTuple

import numpy as np

from mlrun.learners.linear.log_loss import LogLoss

_STEPS_REMEMBERED = 12
_MOST_HESSIAN_SIDE = 2500
_SAMPLED_ROWS_PER_PARAMETER = 16
_LEAST_SAMPLE = 4000
_ROUGH_SAMPLE = 8000
_ROUGH_ROWS_PER_CLASS = 100
_MOST_SHORTENINGS = 40
_GOOD_PROGRESS = 0.1


class Minimum(NamedTuple):
    parameters: np.ndarray
    iterations: int
    converged: bool


def minimise(loss: LogLoss, most_iterations: int, tolerance: float) -> Minimum:
    """Stops when the next step promises to lower the loss by less than `tolerance` a row."""
    parameters = loss.start()
    value, gradient = loss.evaluate(parameters)
    curvature = _Curvature(loss, parameters)
    for iteration in range(1, most_iterations + 1):
        step, promise = curvature.descent(parameters, gradient)
        if promise <= tolerance * loss.rows:
            return Minimum(parameters, iteration, True)
        for _ in range(_MOST_SHORTENINGS):
            next_value, next_gradient = loss.evaluate(parameters + step)
            if next_value <= value - 1e-4 * promise:
                break
            shortening = np.clip(promise / (2 * (next_value - value + promise)), 0.1, 0.5)
            step, promise = step * shortening, promise * shortening
            if promise <= tolerance * loss.rows / 100:
                return Minimum(parameters, iteration, True)  # what is left is rounding
        else:
            return Minimum(parameters, iteration, False)
        curvature.remember(step, next_gradient - gradient)
        parameters, value, gradient = parameters + step, next_value, next_gradient
    return Minimum(parameters, most_iterations, False)


class _Curvature:
    def __init__(self, loss: LogLoss, start: np.ndarray) -> None:
        self.loss, size = loss, start.size
        sample = max(_ROUGH_SAMPLE, _ROUGH_ROWS_PER_CLASS * loss.count)
        self.rough_stride = max(loss.rows // sample, 1)
        self.rough, self.descents = loss.class_curvature(start, self.rough_stride), 0
        self.steps: deque[tuple[np.ndarray, np.ndarray, float]] = deque(maxlen=_STEPS_REMEMBERED)
        self.inverse: np.ndarray | None = None
        self.stride = max(loss.rows // max(_SAMPLED_ROWS_PER_PARAMETER * size, _LEAST_SAMPLE), 1)
        self.effort = 0.0 if size <= _MOST_HESSIAN_SIDE else -np.inf
        self.promise = 0.0
        # Without a Hessian there are so many parameters that reading past steps takes most time.
        self.dtype = np.float64 if size <= _MOST_HESSIAN_SIDE else loss.matrix.dtype

    def remember(self, step: np.ndarray, change: np.ndarray) -> None:
        if (bend := np.vdot(step, change)) > 0:
            self.steps.append((step.astype(self.dtype), change.astype(self.dtype), float(bend)))

    def descent(self, parameters: np.ndarray, gradient: np.ndarray) -> tuple[np.ndarray, float]:
        """The next step, and the fall in the loss that the gradient promises for it."""
        self.descents += 1
        # The probabilities change less and less, so renewals are ever further apart.
        if self.inverse is None and self.descents > 1 and self.descents.bit_count() == 1:
            self.rough = self.loss.class_curvature(parameters, self.rough_stride)
        self.effort += 2 * self.loss.evaluation_cost()
        step = self._solve(gradient)
        is_slow = np.vdot(gradient, step) > _GOOD_PROGRESS * self.promise
        if is_slow and self.effort > self.loss.hessian_cost(self.stride):
            self._refresh(parameters)
            step = self._solve(gradient)
        if not np.vdot(gradient, step) >= 0:  # rounding has spoiled the estimate
            self.steps.clear()
            self.inverse, self.effort = None, -np.inf
            step = self._solve(gradient)
        self.promise = float(np.vdot(gradient, step))
        return -step, self.promise

    def _solve(self, gradient: np.ndarray) -> np.ndarray:
        """The gradient divided by the curvature, as far as that is known."""
        result, amounts = gradient.astype(self.dtype), []
        for step, change, bend in reversed(self.steps):
            amounts.append(np.vdot(step, result) / bend)
            result -= amounts[-1] * change
        result = self._first_guess(result)
        if self.steps:
            _, change, bend = self.steps[-1]
            result *= bend / np.vdot(change, self._first_guess(change))
        for (step, change, bend), amount in zip(self.steps, reversed(amounts), strict=True):
            result += (amount - np.vdot(change, result) / bend) * step
        return result

    def _refresh(self, parameters: np.ndarray) -> None:
        self.inverse = np.linalg.inv(self.loss.hessian(parameters, self.stride))
        self.steps.clear()
        self.effort, self.stride = 0.0, max(self.stride * 2 // 3, 1)

    def _first_guess(self, gradient: np.ndarray) -> np.ndarray:
        if self.inverse is not None:
            return (self.inverse @ gradient.ravel()).reshape(gradient.shape)
        return self.rough.divide(gradient)

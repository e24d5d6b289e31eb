"""Temperature scaling of a forest's probabilities, by a search too small to need an optimiser."""

from bisect import bisect_left

import numpy as np

_CANDIDATES = 2 ** np.linspace(-2, 1, 25)
_PULL_TO_ONE = 2.0
"""The price of the squared logarithm of the temperature, in log likelihood."""
_LEAST_PROBABILITY = 1e-3


def tempered(probabilities: np.ndarray, temperature: float) -> np.ndarray:
    """The order of each row's classes stays as it is."""
    if temperature == 1:
        return probabilities
    odds = (probabilities / probabilities.max(axis=1, keepdims=True)).clip(0) ** (1 / temperature)
    return odds / odds.sum(axis=1, keepdims=True)


def fit_temperature(held_out: np.ndarray, classes: np.ndarray, weights: np.ndarray) -> float:
    """The one with the least log loss. A row of NaN has no prediction."""
    rows = np.flatnonzero(~np.isnan(held_out[:, 0]))
    logs = np.log(held_out[rows].clip(_LEAST_PROBABILITY / held_out.shape[1]))
    right, shares = logs[np.arange(len(rows)), classes[rows]], weights[rows] / weights.mean()
    by_class = logs.T.copy()  # numpy is slow at summing short rows

    def loss(at: int) -> float:
        t = _CANDIDATES[at]
        log_loss = shares @ (np.log(np.exp(by_class / t).sum(axis=0)) - right / t)
        return log_loss + _PULL_TO_ONE * np.log(t) ** 2

    # The loss falls and then rises, so bisection finds the turn.
    steps = range(len(_CANDIDATES) - 1)
    return float(_CANDIDATES[bisect_left(steps, True, key=lambda at: loss(at) <= loss(at + 1))])

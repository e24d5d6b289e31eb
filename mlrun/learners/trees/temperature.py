"""Temperature scaling of a forest's probabilities, by a search too small to need an optimiser."""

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
    losses = [shares @ (np.log(np.exp(logs / t).sum(axis=1)) - right / t) for t in _CANDIDATES]
    return float(_CANDIDATES[np.argmin(losses + _PULL_TO_ONE * np.log(_CANDIDATES) ** 2)])

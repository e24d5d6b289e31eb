"""The layers that map rows into a matching network's space: their outputs and their gradients.

A picture's signal has the axes row, y, x and channel; any other has row and unit. Every layer but
the last is followed by batch normalisation and ReLU.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

WINDOW = 3
"""The side of the patch that a convolution looks at. It moves two pixels at a time."""

_LEAST_VARIANCE = 1e-5
_STATISTICS_RATE = 0.1


def halved(side: int) -> int:
    return (side + 1) // 2


def outputs(layers: Sequence[np.ndarray], signal: Any, convolutions: int) -> np.ndarray:
    """Of trained layers, each a row of weights for each input and then a row of biases."""
    for depth, layer in enumerate(layers):
        inputs, shape = _as_matrix(signal, depth < convolutions)
        signal = (inputs @ layer[:-1] + layer[-1]).reshape(*shape, layer.shape[1])
        if depth < len(layers) - 1:
            np.maximum(signal, 0, out=signal)
    return signal


class TrainingLayer:
    """It keeps from `forward` what `backward` needs."""

    def __init__(
        self, weights: np.ndarray, gradient: np.ndarray, is_convolution: bool, is_last: bool
    ) -> None:
        self.weights, self.gradient = weights, gradient
        self.is_convolution, self.is_last = is_convolution, is_last
        self.statistics = np.zeros((2, weights.shape[1]), weights.dtype)
        """Running averages of each unit's mean and deviation."""

    def forward(self, signal: Any) -> np.ndarray:
        self.signal_shape = signal.shape
        self.inputs, shape = _as_matrix(signal, self.is_convolution)
        sums = self.inputs @ self.weights[:-1]
        if self.is_last:
            return sums + self.weights[-1]
        means = _column_sums(sums) / len(sums)
        sums -= means
        self.deviations = np.sqrt(np.einsum("ij,ij->j", sums, sums) / len(sums) + _LEAST_VARIANCE)
        sums /= self.deviations
        rate = _STATISTICS_RATE if self.statistics.any() else 1.0
        self.statistics += rate * (np.array([means, self.deviations]) - self.statistics)
        self.normalised, self.outputs = sums, sums + self.weights[-1]
        return np.maximum(self.outputs, 0, out=self.outputs).reshape(*shape, -1)

    def backward(self, deltas: np.ndarray) -> np.ndarray:
        """From the loss's derivatives by the outputs, fills `gradient` and gives those by the
        weighted sums."""
        if not self.is_last:
            deltas = deltas.reshape(self.outputs.shape) * (self.outputs > 0)
        self.gradient[-1] = _column_sums(deltas)
        if not self.is_last:
            self.normalised *= np.einsum("ij,ij->j", deltas, self.normalised) / len(deltas)
            deltas -= self.normalised
            deltas -= self.gradient[-1] / len(deltas)
            deltas /= self.deviations
        self.gradient[:-1] = self.inputs.T @ deltas
        return deltas

    def by_inputs(self, by_sums: np.ndarray) -> np.ndarray:
        """The derivatives by the signal that came in. A pixel adds those of all its patches."""
        deltas = by_sums @ self.weights[:-1].T
        if not self.is_convolution:
            return deltas
        rows, side, _, channels = self.signal_shape
        patches = deltas.reshape(rows, halved(side), halved(side), WINDOW, WINDOW, channels)
        padded = np.zeros((rows, side + 2, side + 2, channels), deltas.dtype)
        for y, x in np.ndindex(WINDOW, WINDOW):
            padded[:, y : y + side : 2, x : x + side : 2] += patches[:, :, :, y, x]
        return padded[:, 1:-1, 1:-1]

    def finished(self) -> np.ndarray:
        """The weights, with the normalisation folded in."""
        if self.is_last:
            return self.weights.copy()
        means, deviations = self.statistics
        return np.vstack([self.weights[:-1] / deviations, self.weights[-1] - means / deviations])


def _as_matrix(signal: Any, is_convolution: bool) -> tuple[Any, tuple[int, ...]]:
    """A matrix with a row for each row or each patch, and the shape that those rows make."""
    if not is_convolution:
        return signal if signal.ndim == 2 else signal.reshape(len(signal), -1), signal.shape[:1]
    padded = np.pad(signal, ((0, 0), (1, 1), (1, 1), (0, 0)))
    patches = sliding_window_view(padded, (WINDOW, WINDOW), axis=(1, 2))[:, ::2, ::2]
    matrix = np.moveaxis(patches, 3, -1).reshape(-1, WINDOW**2 * signal.shape[3])
    return matrix, patches.shape[:3]


def _column_sums(matrix: np.ndarray) -> np.ndarray:
    """Several times as fast as `sum` on a long, narrow matrix."""
    return np.ones(len(matrix), matrix.dtype) @ matrix

"""The layers of a multilayer perceptron: their outputs, and the gradient of their loss."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal

import numpy as np

from mlrun.learners.linear.coding import CodedClass
from mlrun.learners.mlp.inputs import NetworkInputs
from mlrun.support.stored import stored
from mlrun.validation.predictions import softmax

Activation = Literal["sigmoid", "tanh", "relu"]
Loss = Literal["cross-entropy", "squared"]
Layers = list[np.ndarray]
"""For each layer, a row of weights for each of its inputs and then a row of biases."""

_ROWS_PER_BLOCK = 2048


@stored("mlp-layout")
@dataclass(frozen=True, eq=False)
class Network:
    """All about a network but its weights, which lie layer after layer in one array."""

    inputs: NetworkInputs
    outcome: CodedClass
    hidden: tuple[int, ...]
    activation: Activation
    loss: Loss

    @cached_property
    def sizes(self) -> list[int]:
        return [self.inputs.width, *self.hidden, len(self.outcome.classes) or 1]

    @property
    def weight_count(self) -> int:
        return sum((inputs + 1) * units for inputs, units in pairwise(self.sizes))

    def layers(self, weights: np.ndarray) -> Layers:
        """Views of `weights`, or of anything that is laid out like them."""
        layers, start = [], 0
        for inputs, units in pairwise(self.sizes):
            layers.append(weights[start : start + (inputs + 1) * units].reshape(-1, units))
            start += layers[-1].size
        return layers

    def predict(self, weights: np.ndarray, matrix: Any) -> np.ndarray:
        """Probabilities of the classes that training had, or a column of standardised numbers."""
        layers, scores = self.layers(weights), np.empty((matrix.shape[0], self.sizes[-1]))
        with np.errstate(over="ignore", invalid="ignore"):
            for start in range(0, len(scores), _ROWS_PER_BLOCK):
                block = slice(start, start + _ROWS_PER_BLOCK)
                scores[block] = self._forward(layers, matrix[block])[-1]
        scores = np.nan_to_num(scores, posinf=1e38, neginf=-1e38)
        if not self.outcome.target.is_nominal:
            return scores
        # Under squared loss each output is a sigmoid of its own, and they are made to sum to 1.
        return softmax(-np.logaddexp(0, -scores) if self.loss == "squared" else scores)

    def backpropagate(
        self,
        layers: Layers,
        gradients: Layers,
        matrix: Any,
        outcomes: np.ndarray,
        shares: np.ndarray,
        masks: Layers | None = None,
    ) -> np.ndarray:
        """Overwrites `gradients` with that of Σ share × loss, and gives the outputs' errors.
        Dropout's `masks` hold 0 or 1 for each row and hidden unit."""
        *signals, scores = self._forward(layers, matrix, masks)
        errors = self._errors(scores, outcomes)
        deltas, ones = errors * shares[:, None], np.ones_like(shares)
        for depth in reversed(range(len(layers))):
            signal, gradient = signals[depth], gradients[depth]
            if isinstance(signal, np.ndarray):
                np.dot(signal.T, deltas, out=gradient[:-1])
            else:
                gradient[:-1] = signal.T @ deltas
            np.dot(ones, deltas, out=gradient[-1])
            if depth:
                deltas = deltas @ layers[depth][:-1].T
                deltas *= self._slopes(signal, masks[depth - 1] if masks else None)
        return errors

    def _forward(self, layers: Layers, matrix: Any, masks: Layers | None = None) -> list[Any]:
        """The inputs, each hidden layer's outputs, and the scores."""
        signals = [matrix]
        for depth, layer in enumerate(layers):
            sums = signals[-1] @ layer[:-1]
            sums += layer[-1]
            if depth < len(self.hidden):
                sums = self._activated(sums)
                if masks:
                    sums *= masks[depth]
            signals.append(sums)
        return signals

    def _activated(self, sums: np.ndarray) -> np.ndarray:
        if self.activation == "relu":
            return np.maximum(sums, 0, out=sums)
        return np.tanh(sums) if self.activation == "tanh" else _sigmoid(sums)

    def _slopes(self, signals: np.ndarray, mask: np.ndarray | None) -> np.ndarray:
        if self.activation == "relu":
            return signals > 0
        if self.activation == "sigmoid":
            return signals * (1 - signals)
        return (1 if mask is None else mask) - signals * signals

    def _errors(self, scores: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
        """The derivatives of each row's loss by its scores."""
        if not self.outcome.target.is_nominal:
            return scores - outcomes[:, None]
        if self.loss == "squared":
            given = _sigmoid(scores)
            return (given - (outcomes[:, None] == np.arange(self.sizes[-1]))) * given * (1 - given)
        # Sums across a few classes are much faster where each class's scores lie together.
        odds = np.ascontiguousarray(scores.T)
        odds -= odds.max(axis=0)
        np.exp(np.maximum(odds, -30, out=odds), out=odds)
        odds /= odds.sum(axis=0)
        odds[outcomes, np.arange(len(outcomes))] -= 1
        return odds.T


def _sigmoid(sums: np.ndarray) -> np.ndarray:
    # The bounds keep products of results out of the slow denormal range.
    return 1 / (1 + np.exp(-sums.clip(-20, 20)))

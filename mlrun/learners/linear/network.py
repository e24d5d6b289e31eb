"""A fitted multilayer perceptron."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, get_args

import numpy as np

from mlrun.data.encoding import Encoding
from mlrun.data.table import Table
from mlrun.learners.linear import network_kernel
from mlrun.learners.linear.coding import CodedClass, RowEntries
from mlrun.learners.linear.linear_model import findings_text
from mlrun.support.stored import stored
from mlrun.support.text import aligned, counted, listed, one_line
from mlrun.validation.learner import Model
from mlrun.validation.predictions import softmax

Activation = Literal["sigmoid", "tanh", "relu"]
Loss = Literal["cross-entropy", "squared"]

MOST_WEIGHTS_PRINTED = 200
_FARTHEST = 1e6


@stored("mlp-layout")
@dataclass(frozen=True, eq=False)
class NetworkLayout:
    """All about a network but its weights."""

    encoding: Encoding
    outcome: CodedClass
    hidden: tuple[int, ...]
    activation: Activation
    loss: Loss

    @property
    def sizes(self) -> np.ndarray:
        return np.array([self.encoding.width, *self.hidden, len(self.outcome.classes) or 1], "i8")

    @property
    def shapes(self) -> list[tuple[int, int]]:
        """Each layer's rows of weights, of which the last holds biases, and its units."""
        sizes = self.sizes.tolist()
        return [(inputs + 1, units) for inputs, units in pairwise(sizes)]

    @property
    def weight_count(self) -> int:
        return sum(rows * units for rows, units in self.shapes)

    def network(self, weights: np.ndarray, features: Table) -> network_kernel.Network:
        rows = tuple(RowEntries.of(self.encoding, features, np.float32, _FARTHEST))
        activation = get_args(Activation).index(self.activation)
        return network_kernel.Network(weights, self.sizes, activation, rows)

    def answers(self, network: network_kernel.Network, rows: int) -> np.ndarray:
        """Probabilities of the classes that training had, or a column of standardised numbers."""
        scores = np.empty((rows, self.sizes[-1]))
        with np.errstate(over="ignore", invalid="ignore"):
            network.score(scores)
        scores = np.nan_to_num(scores, posinf=1e38, neginf=-1e38)
        if not self.outcome.target.is_nominal:
            return scores
        # Under squared loss each output is a sigmoid of its own, and they are made to sum to 1.
        return softmax(-np.logaddexp(0, -scores) if self.loss == "squared" else scores)


@stored("mlp-model")
@dataclass(frozen=True, eq=False)
class NetworkModel(Model):
    layout: NetworkLayout
    weights: np.ndarray
    findings: Mapping[str, float | str]

    def __post_init__(self) -> None:
        layout = self.layout
        if min(layout.sizes[1:]) < 1 or self.weights.shape != (layout.weight_count,):
            raise ValueError("the network's weights do not fit its layers")

    def predict(self, features: Table) -> np.ndarray:
        network = self.layout.network(self.weights.astype(np.float32), features)
        return self.layout.outcome.decoded(self.layout.answers(network, len(features)))

    def facts(self) -> dict[str, float | str]:
        return {"size": len(self.weights), **self.findings}

    def describe(self) -> str:
        layout = self.layout
        hidden = f"{listed(layout.hidden)} {layout.activation} units" if layout.hidden else "none"
        summary = (
            f"Multilayer perceptron with {counted(layout.encoding.width, 'scaled input')} and "
            f"{counted(len(self.weights), 'weight')}\nHidden layers: {hidden}"
        )
        shown = self._tables() if len(self.weights) <= MOST_WEIGHTS_PRINTED else self._strongest()
        return "\n\n".join([summary, *shown, *findings_text(self.findings)])

    def _layers(self) -> list[np.ndarray]:
        shapes = self.layout.shapes
        parts = np.split(self.weights, np.cumsum([rows * units for rows, units in shapes]))
        return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=False)]

    def _tables(self) -> list[str]:
        layout = self.layout
        names = [
            layout.encoding.names,
            *(
                [f"unit {depth}.{unit + 1}" for unit in range(size)]
                for depth, size in enumerate(layout.hidden, 1)
            ),
            layout.outcome.labels or [layout.outcome.target.name],
        ]
        tables = []
        for depth, layer in enumerate(self._layers()):
            inputs = zip([*names[depth], "(bias)"], layer, strict=True)
            rows = [[name, *(f"{weight:.3f}" for weight in row)] for name, row in inputs]
            tables.append(aligned([["", *names[depth + 1]], *rows]))
        return tables

    def _strongest(self) -> list[str]:
        order = np.argsort(-np.linalg.norm(self._layers()[0][:-1], axis=1), kind="stable")
        names = self.layout.encoding.names
        return [f"Inputs with the largest weights: {one_line(listed(names[at] for at in order))}"]

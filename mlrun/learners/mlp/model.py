"""A fitted multilayer perceptron, and how it is printed."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from mlrun.data.table import Table
from mlrun.learners.linear.linear_model import findings_text
from mlrun.learners.mlp.network import Network
from mlrun.support.stored import stored
from mlrun.support.text import aligned, counted, listed, one_line
from mlrun.validation.learner import Model

MOST_WEIGHTS_PRINTED = 200


@stored("mlp-model", network="layout")
@dataclass(frozen=True, eq=False)
class MlpModel(Model):
    network: Network
    weights: np.ndarray
    findings: Mapping[str, float | str]

    def __post_init__(self) -> None:
        network = self.network
        if min(network.sizes[1:]) < 1 or self.weights.shape != (network.weight_count,):
            raise ValueError("the network's weights do not fit its layers")

    def predict(self, features: Table) -> np.ndarray:
        # In double precision, so that how BLAS divides the rows has no visible effect.
        weights, matrix = self.weights.astype(np.float64), self.network.inputs.matrix(features)
        return self.network.outcome.decoded(self.network.predict(weights, matrix))

    def facts(self) -> dict[str, float | str]:
        return {"size": len(self.weights), **self.findings}

    def describe(self) -> str:
        network = self.network
        hidden = (
            f"{listed(network.hidden)} {network.activation} units" if network.hidden else "none"
        )
        summary = (
            f"Multilayer perceptron with {counted(network.inputs.width, 'scaled input')} and "
            f"{counted(len(self.weights), 'weight')}\nHidden layers: {hidden}"
        )
        shown = self._tables() if len(self.weights) <= MOST_WEIGHTS_PRINTED else self._strongest()
        return "\n\n".join([summary, *shown, *findings_text(self.findings)])

    def _tables(self) -> list[str]:
        network = self.network
        names = [
            network.inputs.names,
            *(
                [f"unit {depth}.{unit + 1}" for unit in range(size)]
                for depth, size in enumerate(network.hidden, 1)
            ),
            network.outcome.labels or [network.outcome.target.name],
        ]
        tables = []
        for depth, layer in enumerate(network.layers(self.weights)):
            inputs = zip([*names[depth], "(bias)"], layer, strict=True)
            rows = [[name, *(f"{weight:.3f}" for weight in row)] for name, row in inputs]
            tables.append(aligned([["", *names[depth + 1]], *rows]))
        return tables

    def _strongest(self) -> list[str]:
        first = self.network.layers(self.weights)[0][:-1]
        order = np.argsort(-np.linalg.norm(first, axis=1), kind="stable")
        names = self.network.inputs.names
        return [f"Inputs with the largest weights: {one_line(listed(names[at] for at in order))}"]

"""Bayes models that see intervals in place of numbers, and print as Weka's do."""

import math
from dataclasses import dataclass

import numpy as np

from mlrun.learners.bayes.network import NetworkModel
from mlrun.learners.meta.filtered import FilteredModel
from mlrun.support.stored import stored
from mlrun.support.text import one_line


@stored("discretised-bayes-model")
@dataclass(frozen=True, eq=False)
class DiscretisedModel(FilteredModel):
    def describe(self) -> str:
        return self.model.describe()


@stored("naive-network-model")
@dataclass(frozen=True, eq=False)
class NaiveNetworkModel(FilteredModel):
    """A network without links, learned from complete rows."""

    model: NetworkModel
    class_weights: np.ndarray
    pseudo_count: float
    class_position: int

    def describe(self) -> str:
        network, target = self.model, one_line(self.model.target.name)
        nodes = [f"{one_line(a.name)}({len(a.labels)}): {target}" for a in network.attributes]
        nodes.insert(self.class_position, f"{target}({len(network.prior)}):")
        scores = (f"LogScore {name}: {score!r}" for name, score in self._scores().items())
        heading = [
            "Bayes Network Classifier",
            "Using ADTree",
            f"#attributes={len(nodes)} #classindex={self.class_position}",
            "Network structure (nodes followed by parents)",
        ]
        return "\n".join([*heading, *nodes, *scores])

    def _scores(self) -> dict[str, float]:
        """Weka's, which take the pseudo-counts for rows."""
        network, prior = self.model, self.pseudo_count
        sizes = [len(network.attributes[column].labels) for column in network.columns]
        shares = np.split(network.tables, np.cumsum(sizes, dtype=int), axis=1)[:-1]
        tables = [each * (self.class_weights + prior * each.shape[1])[:, None] for each in shares]
        bayes = bdeu = entropy = parameters = 0.0
        for table in (*tables, self.class_weights[None] + prior):
            height, width = table.shape
            totals = table.sum(axis=1, keepdims=True)
            fit = sum(map(math.lgamma, table.flat)) - sum(map(math.lgamma, totals.flat))
            bayes += fit + height * (math.lgamma(width * prior) - width * math.lgamma(prior))
            bdeu += fit + height * (math.lgamma(1 / height) - width * math.lgamma(1 / table.size))
            entropy += float((table * np.log(table / totals)).sum())
            parameters += height * (width - 1)
        mdl = entropy - parameters * math.log(self.class_weights.sum()) / 2
        aic = entropy - parameters
        return {"Bayes": bayes, "BDeu": bdeu, "MDL": mdl, "ENTROPY": entropy, "AIC": aic}

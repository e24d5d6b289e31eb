"""Tree-augmented naive Bayes (Friedman, Geiger and Goldszmidt, 1997)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from mlrun.data.task import Task
from mlrun.filters.discretise import Discretise
from mlrun.filters.filter import fit_filters
from mlrun.filters.impute import Impute
from mlrun.filters.numbering import class_position
from mlrun.learners.bayes import network_kernel
from mlrun.learners.bayes.discretised import NaiveNetworkModel
from mlrun.learners.bayes.network import NetworkModel, node_codes, table_starts
from mlrun.learners.columns import label_counts
from mlrun.learners.ranked_rows import stable_order
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.support.memory import require_memory
from mlrun.support.threads import thread_map
from mlrun.validation.baseline import class_weights
from mlrun.validation.learner import Learner, Model, learners

MOST_NODES = 2000
"""Every pair of attributes is weighed on every row."""

MOST_LINKED_VALUES = 128
"""An attribute with more values depends on the class alone, and none depends on it."""

_WORTH_THREADS = 10**8


@learners.register("bayes-net")
@dataclass(frozen=True, kw_only=True)
class BayesNet(Learner):
    """Naive Bayes in which each attribute may also depend on one other, forming a tree."""

    smoothing: float = option(
        5.0,
        "How many rows' weight pulls an attribute's table towards what the class alone gives.",
        above=0,
        at_most=1e12,
    )
    structure: Literal["tree", "naive"] = option(
        "tree", "naive is Weka's default: no links, and missing values taken as the mode."
    )
    pseudo_count: float = option(
        1.0, "What is added to each count given the class alone.", at_least=1e-9, at_most=1e9
    )
    ad_tree: bool = option(True, "Only sets the line on an ADTree in Weka's text of the model.")

    def fit(self, train: Task, seed: int) -> Model:
        if self.structure == "tree":
            return self._network(train, seed)
        chain, complete = fit_filters([Discretise(method="fayyad-irani"), Impute()], train, seed)
        network, weights = self._network(complete, seed), class_weights(train)
        return NaiveNetworkModel(chain, network, weights, self.pseudo_count, class_position(train))

    def _network(self, train: Task, seed: int) -> NetworkModel:
        intervals, discrete = Discretise(method="fayyad-irani").fit(train, seed)
        sizes = label_counts(discrete.features.attributes)
        columns = np.flatnonzero(sizes > 1)
        if self.structure == "tree" and len(columns) > MOST_NODES:
            raise MlrunError(
                f"bayes-net takes up to {MOST_NODES:,} attributes of two or more values or "
                f"intervals, and there are {len(columns):,}.",
                f"Keep the best with --filter 'select --top {MOST_NODES}', or use naive-bayes.",
            )
        by_class = discrete.take(stable_order(train.classes))
        codes, sizes = node_codes(by_class.features, columns), sizes[columns]
        order, parents = np.arange(len(columns)), np.full(len(columns), -1)
        if self.structure == "tree":
            order, parents = _depth_first(
                _maximum_spanning_forest(_conditional_mutual_information(codes, sizes, by_class))
            )
        tables = self._tables(codes[order], sizes[order], parents, by_class)
        attributes = train.features.attributes
        prior = _shares(class_weights(train) + self.pseudo_count)
        return NetworkModel(
            train.target, attributes, intervals, prior, columns[order], parents, tables
        )

    def _tables(
        self, codes: np.ndarray, sizes: np.ndarray, parents: np.ndarray, train: Task
    ) -> np.ndarray:
        starts, classes = table_starts(sizes, parents), train.class_count
        require_memory(16 * classes * starts[-1], f"bayes-net with {classes:,} classes")
        tables = np.empty((classes, starts[-1]))
        for node, parent in enumerate(parents):
            given, height = (codes[parent], sizes[parent]) if parent >= 0 else (-1, 0)
            shape = classes, height + 1, sizes[node] + 1
            cells = (train.classes * shape[1] + given + 1) * shape[2] + codes[node] + 1
            counts = np.bincount(cells, train.weights, np.prod(shape)).reshape(shape)[:, :, 1:]
            table = _shares(counts.sum(axis=1, keepdims=True) + self.pseudo_count)
            if parent >= 0:
                table = _shares(counts[:, 1:] + np.maximum(self.smoothing * table, 1e-300))
            tables[:, starts[node] : starts[node + 1]] = table.reshape(classes, -1)
        return tables


def _shares(counts: np.ndarray) -> np.ndarray:
    return counts / counts.sum(axis=-1, keepdims=True)


def _conditional_mutual_information(
    codes: np.ndarray, sizes: np.ndarray, by_class: Task
) -> np.ndarray:
    """What each pair of nodes says of each other, given the class; 0 where they may not link."""
    linked = np.flatnonzero(sizes <= MOST_LINKED_VALUES)
    class_starts = np.flatnonzero(np.diff(by_class.classes, prepend=-1, append=-1))
    arguments = codes[linked], sizes[linked], class_starts, by_class.weights
    spread = thread_map if len(linked) ** 2 * len(by_class) > _WORTH_THREADS else map
    rows = spread(lambda at: network_kernel.pair_information(*arguments, at), range(len(linked)))
    information = np.zeros((len(sizes), len(sizes)))
    for at, row in enumerate(rows):
        information[linked[at], linked[:at]] = row
    # Rounding makes ties exact, so that the earlier attribute wins whatever the rows' order.
    return ((information + information.T) / by_class.weights.sum()).round(12)


def _maximum_spanning_forest(information: np.ndarray) -> np.ndarray:
    """Each node's parent in the maximum spanning forest, by Prim's method; -1 for a root."""
    parents, strengths = np.full(len(information), -1), np.zeros(len(information))
    for _ in parents:
        node = strengths.argmax()
        strengths[node] = -1
        closer = (strengths >= 0) & (information[node] > strengths)
        parents[closer], strengths[closer] = node, information[node, closer]
    return parents


def _depth_first(parents: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The nodes with each followed by its descendants, and their parents' places in that order."""
    children: dict[int, list[int]] = {}
    for node, parent in enumerate(parents.tolist()):
        children.setdefault(parent, []).append(node)
    places: dict[int, int] = {}
    waiting = [-1]
    while waiting:
        node = waiting.pop()
        places[node] = len(places) - 1
        waiting += reversed(children.get(node, []))
    order = np.array(list(places)[1:], np.int64)
    return order, np.array([places[parent] for parent in parents[order].tolist()], np.int64)

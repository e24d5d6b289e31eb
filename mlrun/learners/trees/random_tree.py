"""An unpruned tree that tries random attributes at each node, as Weka's RandomTree."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.trees.counted_tree import CountedTreeModel, node_answers, node_counts
from mlrun.learners.trees.growth import grow_as_weka
from mlrun.learners.trees.options import Units, min_variance_option, scaled, units_option
from mlrun.learners.trees.parameters import TreeParameters, WekaParameters
from mlrun.learners.trees.training_data import TrainingData
from mlrun.learners.trees.tree import Trees
from mlrun.learners.weka_draws import data_seeded
from mlrun.spec.options import option
from mlrun.support.java_random import JavaRandom
from mlrun.validation.learner import BOTH_TASKS, Learner, learners
from mlrun.validation.own_seed import own_seed_option


@dataclass(frozen=True, kw_only=True)
class RandomTreeOptions(Learner):
    """What a random tree shares with a forest of them."""

    tasks: ClassVar[tuple[str, ...]] = BOTH_TASKS

    attributes: int | None = option(
        None, "How many random attributes a node tries; by default log2(all) + 1.", at_least=1
    )
    min_leaf: float = option(
        1, "A node needs twice this weight; in a fast forest, two branches each need it.", above=0
    )
    max_depth: int | None = option(None, "The most tests on a path.", at_least=1)
    min_variance: float = min_variance_option()
    random_ties: bool = option(False, "Of equal tests, take the first drawn, not the first column.")
    own_seed: int | None = own_seed_option()

    def tried(self, width: int) -> int:
        return min(self.attributes or width.bit_length(), width)

    def grow(
        self,
        data: TrainingData,
        weights: np.ndarray,
        generators: Sequence[JavaRandom],
        in_units: bool = True,
        bootstrap: bool = False,
    ) -> Trees:
        """A tree for each row of `weights`, whose attributes its generator draws."""
        states = np.array([each.state for each in generators], np.uint64)
        weka = WekaParameters(
            self.min_variance, in_units, not self.random_ties, random_states=states
        )
        tried = self.tried(len(data.nominal))
        settings = TreeParameters("random-tree", self.min_leaf, self.max_depth, tried)
        return grow_as_weka(data, settings._replace(weka=weka, bootstrap=bootstrap), weights)


@learners.register("random-tree")
@dataclass(frozen=True, kw_only=True)
class RandomTree(RandomTreeOptions):
    """Grow one unpruned tree that tries a few random attributes at each node."""

    units: Units = units_option()

    def fit(self, train: Task, seed: int) -> CountedTreeModel:
        train, as_weka = scaled(train, self.units), self.units == "weka"
        random = JavaRandom(seed) if self.own_seed is None else data_seeded(train, self.own_seed)
        tree = self.grow(TrainingData(train), train.weights[None], [random], as_weka)
        return CountedTreeModel(
            "RandomTree",
            train.features.attributes,
            train.target,
            tree,
            node_counts(tree, train, node_answers(tree))[:, None],
            as_weka,
            f"Max depth of tree: {self.max_depth}" if self.max_depth else "",
        )

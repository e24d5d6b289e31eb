"""ID3: the textbook tree, grown by information gain and never pruned."""

from dataclasses import dataclass

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.trees.growth import grow_tree
from mlrun.learners.trees.options import least_leaf_weight
from mlrun.learners.trees.parameters import TreeParameters
from mlrun.learners.trees.tree import require_sound
from mlrun.learners.trees.tree_model import TreeModel
from mlrun.learners.trees.wording import Wording, ranking
from mlrun.spec.options import option
from mlrun.support.stored import stored
from mlrun.validation.learner import Learner, learners


@stored("id3-model")
class Id3Model(TreeModel):
    root_gains: np.ndarray

    def __post_init__(self) -> None:
        super().__post_init__()
        require_sound(np.shape(self.root_gains) == (len(self.attributes),))

    def describe(self) -> str:
        gains = ranking("Information gain at the root, in bits", self.attributes, self.root_gains)
        return f"{super().describe()}\n\n{gains}".rstrip()

    def _before_subtree(self, wording: Wording, node: int) -> str:
        return f"  [{wording.name(node)} gains {self.tree.gain[node]:.3f}]"


@learners.register("id3")
@dataclass(frozen=True, kw_only=True)
class Id3(Learner):
    """Grow a decision tree by information gain until its leaves are pure, and show the gains."""

    max_depth: int | None = option(None, "The most tests on a path.", at_least=1)

    def fit(self, train: Task, seed: int) -> Id3Model:
        settings = TreeParameters(min_leaf=least_leaf_weight(1, train), max_depth=self.max_depth)
        tree, gains = grow_tree(train, settings)
        return Id3Model("ID3 tree", train.features.attributes, train.target, tree, gains)

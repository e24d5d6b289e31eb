"""A tree of one test: the usual base for boosting."""

from dataclasses import dataclass
from typing import ClassVar

from mlrun.data.task import Task
from mlrun.learners.trees.growth import Rules, Training
from mlrun.learners.trees.tree_model import TreeModel
from mlrun.validation.learner import BOTH_TASKS, Learner, learners


@learners.register("stump")
@dataclass(frozen=True, kw_only=True)
class Stump(Learner):
    """Make one two-way test, with a third branch for missing values. Weka's DecisionStump."""

    tasks: ClassVar[tuple[str, ...]] = BOTH_TASKS

    def fit(self, train: Task, seed: int) -> TreeModel:
        tree, _ = Training(train).grow(Rules(max_depth=1, binary=True, missing_branch=True))
        return TreeModel("Decision stump", train.features.attributes, train.target, tree)

"""A tree of one test: the usual base for boosting."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.trees.growth import grow_tree
from mlrun.learners.trees.parameters import TreeParameters
from mlrun.learners.trees.stump_ties import TIE, prefers_later_label, rounded_cost
from mlrun.learners.trees.tree import Trees
from mlrun.learners.trees.tree_model import TreeModel
from mlrun.validation.learner import BOTH_TASKS, Learner, learners

_SETTINGS = TreeParameters(splitter="stump", max_depth=1, binary=True, missing="branch")


@learners.register("stump")
@dataclass(frozen=True, kw_only=True)
class Stump(Learner):
    """Make one two-way test, with a third branch for missing values. Weka's DecisionStump."""

    tasks: ClassVar[tuple[str, ...]] = BOTH_TASKS

    def fit(self, train: Task, seed: int) -> TreeModel:
        tree, gains = grow_tree(train, _SETTINGS)
        tied = np.flatnonzero(gains > max(gains.max(initial=0) - TIE, TIE)).tolist()
        if train.kind == "classification" and len(tied) > 1:
            column = min(tied, key=lambda position: rounded_cost(train, position))
            if column != tree.column[0]:
                alone, _ = grow_tree(
                    train.with_features(train.features.select([column])), _SETTINGS
                )
                tree = replace(alone, width=tree.width, column=np.full_like(alone.column, column))
        if train.class_count and tree.kind[0] and prefers_later_label(train, tree.column[0]):
            tree = _on_later_label(train, tree)
        return TreeModel("Decision stump", train.features.attributes, train.target, tree)


def _on_later_label(train: Task, tree: Trees) -> Trees:
    """Grows the stump again with the order of its attribute's labels reversed."""
    attribute = train.features.attributes[tree.column[0]]
    last = len(attribute.labels) - 1
    mirrored = Table([attribute], last - train.features.column(tree.column[0])[:, None])
    again, _ = grow_tree(train.with_features(mirrored), _SETTINGS)
    return replace(again, width=tree.width, column=tree.column, value=last - again.value)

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

_SETTINGS = TreeParameters(method="stump", max_depth=1, binary=True, missing="branch")
_MOST_CELLS_FOR_TIES = 10_000_000
"""Weka's rounding takes a table of rows by classes. Beyond this size the first attribute wins."""


@learners.register("stump")
@dataclass(frozen=True, kw_only=True)
class Stump(Learner):
    """Make one two-way test, with a third branch for missing values. Weka's DecisionStump."""

    tasks: ClassVar[tuple[str, ...]] = BOTH_TASKS

    def fit(self, train: Task, seed: int) -> TreeModel:
        tree, gains = grow_tree(train, _SETTINGS)
        if train.class_count:
            tree = _with_wekas_ties(train, tree, gains)
        return TreeModel("Decision stump", train.features.attributes, train.target, tree)


def _with_wekas_ties(train: Task, tree: Trees, gains: np.ndarray) -> Trees:
    """Where rounding makes Weka take another of equally good tests, grows the stump again on that
    attribute alone. A later label wins if the order of the labels is reversed."""
    column = tree.column[0]
    tied = np.flatnonzero(gains > max(gains.max(initial=0) - TIE, TIE)).tolist()
    if len(tied) > 1 and len(train) * train.class_count <= _MOST_CELLS_FOR_TIES:
        column = min(tied, key=lambda position: rounded_cost(train, position))
    is_reversed = tree.kind[0] and prefers_later_label(train, column)
    if column == tree.column[0] and not is_reversed:
        return tree
    attribute, values = train.features.attributes[column], train.features.column(column)[:, None]
    last = len(attribute.labels) - 1
    alone = Table([attribute], last - values if is_reversed else values)
    again, _ = grow_tree(train.with_features(alone), _SETTINGS)
    value = last - again.value if is_reversed else again.value
    return replace(again, width=tree.width, column=np.full_like(again.column, column), value=value)

"""A tree with reduced-error pruning (Quinlan, 1987), which Weka calls REPTree."""

import math
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.trees.counted_tree import (
    CountedTreeModel,
    node_answers,
    node_counts,
    outcomes_at_nodes,
    weights_and_errors,
)
from mlrun.learners.trees.growth import cut_back, grow_as_weka
from mlrun.learners.trees.options import Units, min_variance_option, scaled, units_option
from mlrun.learners.trees.parameters import TreeParameters, WekaParameters
from mlrun.learners.trees.training_data import TrainingData
from mlrun.learners.trees.tree import OF_NODES, Trees
from mlrun.spec.options import option
from mlrun.support.java_random import JavaRandom
from mlrun.support.memory import require_memory_per_job
from mlrun.validation.learner import BOTH_TASKS, Learner, learners
from mlrun.validation.own_seed import own_seed_option, seed_of
from mlrun.validation.splits import inner_splits, row_folds, splits_forward, unit_count


@learners.register("rep-tree")
@dataclass(frozen=True, kw_only=True)
class RepTree(Learner):
    """Grow a tree on most rows, and prune it on the rest. Weka calls this REPTree."""

    tasks: ClassVar[tuple[str, ...]] = BOTH_TASKS

    min_leaf: float = option(2, "The weight that two branches of a test must have.", at_least=0)
    min_variance: float = min_variance_option()
    max_depth: int | None = option(None, "The most tests on a path.", at_least=1)
    prune: bool = option(True, "Remove the tests that do not lower the error on held-out rows.")
    parts: int = option(
        3, "One of so many parts of the rows is held out.", at_least=2, at_most=1000
    )
    units: Units = units_option()
    own_seed: int | None = own_seed_option()

    def fit(self, train: Task, seed: int) -> CountedTreeModel:
        growing, held_out = self._divided(scaled(train, self.units), seed_of(self, seed))
        data, as_weka = TrainingData(growing), self.units == "weka"
        if as_weka and not (data.class_count and data.complete.all()):
            cells = len(growing) * len(data.nominal)
            require_memory_per_job(4 * cells, f"the order of {cells:,} cells")
        weka = WekaParameters(self.min_variance, as_weka)
        settings = TreeParameters("rep-tree", self.min_leaf, self.max_depth, weka=weka)
        grown = tree = grow_as_weka(data, settings, data.weights[None])
        if len(held_out):
            grown, is_grown = _with_reached_branches(grown, held_out)
            grown, kept = cut_back(grown, _tests_worth_keeping(grown, held_out))
            tree = _backfitted(grown, is_grown[kept], held_out)
        answers = node_answers(tree if tree.class_count else grown)
        counts = np.stack([node_counts(grown, part, answers) for part in (growing, held_out)], 1)
        attributes = train.features.attributes
        return CountedTreeModel("REPTree", attributes, train.target, tree, counts, as_weka)

    def _divided(self, train: Task, seed: int) -> tuple[Task, Task]:
        if self.prune and unit_count(train) > 1:
            split = inner_splits(train, self.parts, seed)[-1 if splits_forward(train) else 0]
            if len(split.train_rows):
                return split.train, split.test
        return train.take(row_folds(train, self.parts, JavaRandom(seed))[0]), train.take([])


def _with_reached_branches(tree: Trees, held_out: Task) -> tuple[Trees, np.ndarray]:
    """Adds a leaf, which answers as its parent, for each branch that only held-out rows take.
    Also gives which nodes were there before."""
    cells = held_out.features.cells
    rows, ends, _ = map(np.concatenate, zip(*tree.ends(cells), strict=True))
    rows, ends = rows[tree.child_count[ends] > 0], ends[tree.child_count[ends] > 0]
    if not len(ends):
        return tree, np.ones(len(tree.kind), bool)
    labels = cells[rows, tree.column[ends]].astype(np.int64)
    added, labels = np.divmod(np.unique(ends << 32 | labels), 2**32)

    count, parents = len(tree.kind), np.append(tree.parents(), added)
    branches = np.append(tree.branch, labels)
    order = np.lexsort((branches, np.where(parents < 0, 0, tree.first_child[parents])))
    sources, is_old = np.append(np.arange(count), added)[order], order < count
    arrays = {name: getattr(tree, name)[sources] * is_old for name in (*OF_NODES, "share")}
    arrays |= {"branch": branches[order].astype(np.int32), "weight": tree.weight[sources]}
    tests, firsts, sizes = np.unique(parents[order][1:], return_index=True, return_counts=True)
    places = order.argsort()[tests]
    arrays["first_child"][places], arrays["child_count"][places] = firsts + 1, sizes
    if tree.class_count:
        return replace(tree, **arrays, **_entries(tree.class_weights()[sources])), is_old
    arrays |= {"label": tree.label[sources], "amount": tree.amount[sources]}
    return replace(tree, **arrays, starts=np.arange(len(order) + 1, dtype=np.int32)), is_old


def _tests_worth_keeping(tree: Trees, held_out: Task) -> np.ndarray:
    """From the leaves up, a test stays only if its subtree makes less error than its node."""
    largest = max(np.abs(held_out.outcomes).max(), np.abs(tree.amount).max())
    scale = 2.0 ** -max(math.frexp(largest)[1], -1000)  # so that no square overflows
    errors = weights_and_errors(tree, held_out, node_answers(tree), scale)[1].tolist()
    is_test, tests = np.zeros(len(errors), bool), np.flatnonzero(tree.child_count)[::-1]
    children = zip(tree.first_child[tests].tolist(), tree.child_count[tests].tolist(), strict=True)
    for node, (first, count) in zip(tests.tolist(), children, strict=True):
        below = 0.0
        for error in errors[first : first + count]:  # sum() would round otherwise
            below += error
        if below < errors[node]:
            is_test[node], errors[node] = True, below
    return is_test


def _backfitted(tree: Trees, is_grown: np.ndarray, held_out: Task) -> Trees:
    """Each node's answer is learned from the held-out rows too."""
    if tree.class_count:
        sums = tree.class_weights() * is_grown[:, None]
        for nodes, classes, weights in outcomes_at_nodes(tree, held_out):
            np.add.at(sums, (nodes, classes.astype(int)), weights)
        return replace(tree, weight=sums.cumsum(axis=1)[:, -1].copy(), **_entries(sums))
    grown, added = tree.weight * is_grown, np.zeros(len(is_grown))
    total = grown + node_counts(tree, held_out, tree.amount)[:, 0]
    for nodes, outcomes, weights in outcomes_at_nodes(tree, held_out):
        np.add.at(added, nodes, outcomes / total[nodes] * weights)
    return replace(tree, weight=total, amount=tree.amount * (grown / total) + added)


def _entries(class_weights: np.ndarray) -> dict[str, Any]:
    nodes, labels = np.nonzero(class_weights)
    return {
        "starts": nodes.searchsorted(np.arange(len(class_weights) + 1)).astype(np.int32),
        "label": labels.astype(np.int32),
        "amount": class_weights[nodes, labels],
    }

"""Exact contributions of trees, from the training weight at each node."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.polynomial.legendre import leggauss

from mlrun.analysis.contributions.explainer import Explainer, column_terms
from mlrun.analysis.contributions.tree_shap_kernel import add_contributions
from mlrun.data.table import Table
from mlrun.learners.boosting.boosted_trees import BoostedTrees
from mlrun.learners.trees.tree import MISSING_BRANCH, Kind, Trees
from mlrun.support.threads import thread_map

_ROWS_AT_ONCE = 64
_MOST_POINTS = 32
"""Exact for paths that test 64 columns, and for longer ones far beyond the digits shown."""


class Test(IntEnum):
    AT_MOST = 0
    EQUALS = 1
    IN_SET = 2
    OTHERWISE = 3


class IfMissing(IntEnum):
    STAYS_OUT = 0
    ENTERS = 1
    IS_SHARED = 2


class Branches(NamedTuple):
    """For each node of any kind of tree, how a row gets into it from its parent."""

    parent: np.ndarray
    """-1 for a root."""
    column: np.ndarray
    test: np.ndarray
    value: np.ndarray
    if_missing: np.ndarray
    weight: np.ndarray


class Leaves(NamedTuple):
    entries: np.ndarray
    """For each node, the start and the end of its part of the other arrays."""
    output: np.ndarray
    amount: np.ndarray
    output_count: int


class TreeShap(Explainer):
    """Of the sum of the trees. Its attributes are what the kernel reads."""

    def __init__(self, branches: Branches, leaves: Leaves, sets: BoostedTrees | None = None):
        parent, count = branches.parent, len(branches.parent)
        self.roots = np.flatnonzero(parent < 0).astype(np.int32)
        order = np.lexsort([branches.test == Test.OTHERWISE, parent])[len(self.roots) :]
        is_first = np.diff(parent[order], prepend=-1) > 0
        self.first_child, self.next_sibling = np.full((2, count), -1, np.int32)
        self.first_child[parent[order[is_first]]] = order[is_first]
        self.next_sibling[order[:-1]] = np.where(is_first[1:], -1, order[1:])
        totals = np.bincount(parent[order], branches.weight[order], count)
        self.ratio = np.ones(count)
        self.ratio[order] = branches.weight[order] / totals[parent[order]]

        self._tested = np.flatnonzero(np.bincount(branches.column[order]))
        self.terms = column_terms(self._tested)
        self.column = self._tested.searchsorted(branches.column).astype(np.int32)
        self.test, self.value = branches.test.astype(np.int8), branches.value.astype(float)
        self.if_missing = branches.if_missing.astype(np.int8)
        self.set_starts = sets.set_starts if sets else np.zeros(1, np.int32)
        self.set_words = sets.set_words if sets else np.zeros(1, np.uint32)
        self.entries = np.ascontiguousarray(leaves.entries, np.int32)
        self.output, self.amount = leaves.output.astype(np.int32), leaves.amount

        root, depth, reach = _from_roots(parent, self.ratio)
        self.baseline = _mean_output(leaves, reach * (self.first_child < 0))
        self.depth, deepest = int(depth.max()), np.zeros(count, np.int32)
        np.maximum.at(deepest, root, depth)
        needed = (np.minimum(deepest[self.roots], len(self._tested)) + 1) // 2
        self.point_counts = needed.clip(1, _MOST_POINTS).astype(np.int32)
        self.rules = _quadrature_rules(self.point_counts.max())

    def contributions(self, features: Table, mix: np.ndarray) -> np.ndarray:
        def of_block(start: int) -> np.ndarray:
            block = slice(start, start + _ROWS_AT_ONCE)
            cells = tested[block].toarray() if features.is_sparse else tested[block]
            found = np.zeros(cells.shape[::-1])
            add_contributions(self, cells.T.copy(), mix[block].T.copy(), found)
            return found.T

        tested = features.cells[:, self._tested]
        return np.concatenate(list(thread_map(of_block, range(0, len(features), _ROWS_AT_ONCE))))


class GrownTreeShap(TreeShap):
    """Of our own trees, where a missing value shares a row among all branches."""

    def __init__(self, trees: Trees, laplace: bool = False) -> None:
        self._trees, self._laplace = trees, laplace
        branches, answering = _grown_branches(trees)
        leaves = _grown_leaves(trees, laplace)
        super().__init__(branches, leaves._replace(entries=leaves.entries[answering]))

    def contributions(self, features: Table, mix: np.ndarray) -> np.ndarray:
        found = super().contributions(features, mix)
        # A tiny part of a row takes one branch, not all, and so its gaps have some effect.
        is_missing = np.isnan(features.select(self._tested.tolist()).values)
        if self._trees.least_share and is_missing.any():
            predicted = self._trees.predict(features.cells, self._laplace).reshape(mix.shape)
            wanted = ((predicted * len(self.roots) - self.baseline) * mix).sum(axis=1)
            rest = (wanted - found.sum(axis=1)) / is_missing.sum(axis=1).clip(1)
            found += is_missing * rest[:, None]
        return found


def boosted_tree_shap(trees: BoostedTrees) -> TreeShap:
    count, tests = len(trees.columns), np.flatnonzero(trees.columns >= 0)
    left, right, missing = trees.children[tests].T
    parent, test, nodes = np.full(count, -1), np.full(count, Test.OTHERWISE), np.arange(count)
    parent[left] = parent[right] = tests
    test[left] = np.where(trees.tests_labels[tests], Test.IN_SET, Test.AT_MOST)
    if_missing = np.full(count, IfMissing.STAYS_OUT)
    if_missing[missing] = IfMissing.ENTERS
    score = np.zeros(count, np.int32)
    score[trees.roots] = np.arange(trees.roots.shape[1])
    score = score[_from_roots(parent, np.ones(count))[0]]
    return TreeShap(
        Branches(
            parent, trees.columns[parent], test, trees.values[parent], if_missing, trees.covers
        ),
        Leaves(np.column_stack([nodes, nodes + 1]), score, trees.values, trees.roots.shape[1]),
        trees,
    )


def _grown_branches(trees: Trees) -> tuple[Branches, np.ndarray]:
    """With the node whose answer each one gives. A test that some value may get no further than
    gains a leaf without weight for such values."""
    parent, branch = trees.parents(), trees.branch
    kind, is_for_gaps = trees.kind[parent], (parent >= 0) & (branch == MISSING_BRANCH)
    is_other = (kind != Kind.EACH_VALUE) & (branch == 1) & (parent >= 0)
    test = np.where((kind == Kind.AT_MOST) & ~is_for_gaps, Test.AT_MOST, Test.EQUALS)
    test[is_other] = Test.OTHERWISE
    value = np.where((kind == Kind.EACH_VALUE) | is_for_gaps, branch, trees.value[parent])
    value[is_for_gaps] = np.nan
    if_missing = np.where(np.isin(parent, parent[is_for_gaps]), is_for_gaps, IfMissing.IS_SHARED)
    is_open = trees.kind != Kind.LEAF
    is_open[parent[is_other]] = False
    ends = np.flatnonzero(is_open)
    first = trees.first_child[ends]
    added = Branches(
        ends,
        trees.column[ends],
        np.full(len(ends), Test.OTHERWISE),
        np.zeros(len(ends)),
        np.where(is_for_gaps[first], IfMissing.STAYS_OUT, IfMissing.IS_SHARED),
        np.zeros(len(ends)),
    )
    weight = trees.weight if trees.share is None else trees.share
    own = Branches(parent, trees.column[parent], test, value, if_missing, weight)
    answering = np.where(is_for_gaps[first] & bool(trees.class_count), first, ends)
    return Branches(*map(np.append, own, added)), np.append(np.arange(len(parent)), answering)


def _grown_leaves(trees: Trees, laplace: bool) -> Leaves:
    starts, output, amount, classes = trees.starts, trees.label, trees.amount, trees.class_count
    owner = trees.entry_nodes()
    if laplace:
        counts = trees.class_weights() + 1
        owner, output = np.indices(counts.shape).reshape(2, -1)
        starts, amount = np.arange(len(counts) + 1) * classes, counts.ravel()
    if classes:
        amount = amount / (trees.weight[owner] + laplace * classes)
    return Leaves(np.column_stack([starts[:-1], starts[1:]]), output, amount, classes or 1)


def _from_roots(parent: np.ndarray, ratio: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each node's root, its depth, and the product of the ratios on its path."""
    above = np.where(parent < 0, np.arange(len(parent)), parent)
    depth = (parent >= 0).astype(np.int32)
    while (parent[above] >= 0).any():
        above, depth, ratio = above[above], depth + depth[above], ratio * ratio[above]
    return above, depth, ratio


def _mean_output(leaves: Leaves, shares: np.ndarray) -> np.ndarray:
    nodes = np.flatnonzero(shares)
    starts, ends = leaves.entries[nodes].T
    sizes = ends - starts
    entries = np.arange(sizes.sum()) + np.repeat(ends - sizes.cumsum(), sizes)
    amounts = leaves.amount[entries] * shares[nodes].repeat(sizes)
    return np.bincount(leaves.output[entries], amounts, leaves.output_count)


def _quadrature_rules(most: int) -> np.ndarray:
    """For each number of points, their places from 0 to 1 and their weights."""
    rules = np.zeros((most + 1, 2, most))
    for count in range(1, most + 1):
        places, weights = leggauss(count)
        rules[count, :, :count] = (places + 1) / 2, weights / 2
    return rules

# cython: infer_types=True, annotation_typing=False
"""What the criteria of REPTree, RandomTree and M5 share, and their criterion of classification.

Rounding decides their ties, so the order of every sum and product here is part of the result.
"""

import math

import cython
import numpy as np
from cython.cimports.libc.math import log

from mlrun.learners.trees import parameters
from mlrun.learners.trees.criterion_kernel import Criterion
from mlrun.learners.trees.parameters import TreeParameters
from mlrun.learners.trees.samples_kernel import NodeSamples
from mlrun.learners.trees.training_data import TrainingData

EPSILON = cython.declare(cython.double, parameters.EPSILON)
NO_SPLIT = cython.declare(cython.double, parameters.NO_SPLIT)
LN_2 = cython.declare(cython.double, math.log(2))


class WekaCriterion(Criterion):
    """A cut is chosen on the rows that have a value. The others are then shared among the
    branches, and the gain and the children's values come from this completed table."""

    def __init__(self, data: TrainingData, settings: TreeParameters, samples: NodeSamples) -> None:
        super().__init__(data, settings, samples)
        room = len(self.branch_weights) * max(data.class_count, 3)
        self.table, self.kept_table = np.zeros(room).data, np.zeros(room).data
        self.kept_shares = np.zeros(len(self.branch_weights)).data
        self.width, self.min_gain, self.tolerance = 3, EPSILON, 0.0
        self.heavy_branches = self.missing_count = 0

    def label_splits(self, binary: bool) -> float:
        self.branches, previous = 0, -1
        for at in range(self.samples.item_count):
            if self.items[at] >> 32 != previous:
                previous = self.items[at] >> 32
                self._clear(self.branches)
                self.branches += 1
            self._add(self.branches - 1, self.items[at] & 0x7FFFFFFF, 1.0)
        self._sum_known()
        return self._gain_with_missing_rows()

    def best_cut(self, column: int) -> float:
        self.branches = 2
        self._clear(0)
        self._clear(1)
        for at in range(self.samples.item_count):
            self._add(1, self.items[at] & 0x7FFFFFFF, 1.0)
        self._sum_known()
        best_at = self._scan_cuts(column)
        if best_at == 0:
            return NO_SPLIT
        for cell in range(2 * self.width):
            self.table[cell] = self.at_best_cut[cell]
        self.low, self.high = self.items[best_at - 1] >> 32, self.items[best_at] >> 32
        return self._gain_with_missing_rows()

    def _gain_with_missing_rows(self) -> float:
        known = 0.0
        for branch in range(self.branches):
            self.branch_weights[branch] = self._branch_weight(branch)
            known += self.branch_weights[branch]
        for branch in range(self.branches):
            self.branch_weights[branch] /= known
        for at in range(self.samples.item_count, self.samples.item_count + self.missing_count):
            for branch in range(self.branches):
                self._add(branch, self.items[at] & 0x7FFFFFFF, self.branch_weights[branch])
        return self._gain()

    def keep_split(self) -> None:
        """Remember the split that was last scored, and count its branches of `min_leaf`."""
        self.heavy_branches = 0
        for branch in range(self.branches):
            self.kept_shares[branch] = self.branch_weights[branch]
            self.heavy_branches += self._branch_weight(branch) >= self.min_leaf
        for cell in range(self.branches * self.width):
            self.kept_table[cell] = self.table[cell]

    def children_added(self, node: int) -> int:
        """The children get their values from the kept table, not from their rows."""
        for cell in range(self.nodes.child_count[node] * self.width):
            self.table[cell] = self.kept_table[cell]
        for branch in range(self.nodes.child_count[node]):
            child = self.nodes.first_child[node] + branch
            self.nodes.share[child] = self.kept_shares[branch]
            self._give_value(child, branch)
        return 0

    def node_value(self, node: int) -> int:
        if self.nodes.parent[node] < 0:
            self.samples.load(node)
            self.start_node(node)
            self._clear(0)
            for at in range(self.samples.size):
                self._add(0, at, 1.0)
            self._give_value(node, 0)
        return 0

    def _clear(self, branch: int) -> None:
        for cell in range(branch * self.width, (branch + 1) * self.width):
            self.table[cell] = 0.0

    def _scan_cuts(self, column: int) -> int:
        """Move the items one by one from the second branch to the first. Gives the first item
        above the best cut, or 0 if there is none, and leaves that cut's table in `at_best_cut`."""
        return 0

    def _add(self, branch: int, item: int, share: float) -> None:
        """Add a share of an item to a branch of the table."""

    def _sum_known(self) -> None:
        """Called when the table holds just the rows that have a value."""

    def _branch_weight(self, branch: int) -> float:
        return 0.0

    def _gain(self) -> float:
        """Of the split in the table."""
        return NO_SPLIT

    def _give_value(self, node: int, branch: int) -> int:
        """Work out the node's weight and entries from a branch of the table."""
        return 0


class WekaEntropy(WekaCriterion):
    """A branch holds the weight of each class that the node has. The gain is in bits."""

    def __init__(self, data: TrainingData, settings: TreeParameters, samples: NodeSamples) -> None:
        super().__init__(data, settings, samples)
        self.classes, slots = data.classes.data, data.class_count
        self.slot_of, self.class_of = np.zeros(slots, np.int32).data, np.zeros(slots, np.int32).data
        self.at_best_cut = np.zeros(2 * slots).data
        self.n_ln_n = np.zeros(len(data.weights) + 1).data
        for n in range(1, len(self.n_ln_n)):
            self.n_ln_n[n] = n * log(n)

    def start_node(self, node: int) -> None:
        size = self.samples.size
        for label in range(len(self.slot_of)):
            self.slot_of[label] = 0
        for at in range(size):
            self.slot[at] = self.classes[self.samples.row[at]]
            self.slot_of[self.slot[at]] = 1
        self.width = 0
        for label in range(len(self.slot_of)):
            if self.slot_of[label]:
                self.slot_of[label], self.class_of[self.width] = self.width, label
                self.samples.totals[self.width] = 0.0
                self.width += 1
        self.samples.slots = self.width
        for at in range(size):
            self.slot[at] = self.slot_of[self.slot[at]]
            self.samples.totals[self.slot[at]] += self.weight[at]

    def can_split(self, node: int) -> bool:
        return self.nodes.weight[node] >= 2 * self.min_leaf and self.nodes.error[node] >= EPSILON

    def _scan_cuts(self, column: int) -> int:
        before, least = self._class_entropy(), 1e-13 * self.samples.total_weight
        best, best_at, previous = NO_SPLIT, 0, self.items[0] >> 32
        width, right = self.width, self._branch_weight(1)
        for at in range(self.samples.item_count):
            code, item = self.items[at] >> 32, self.items[at] & 0x7FFFFFFF
            if code != previous and right > least:
                gain = before - self._entropy_in_branches()
                if gain > best:
                    best, best_at = gain, at
                    for cell in range(2 * width):
                        self.at_best_cut[cell] = self.table[cell]
            previous, slot, weight = code, self.slot[item], self.weight[item]
            self.table[slot] += weight
            self.table[width + slot] -= weight
            right -= weight
        return best_at

    def _add(self, branch: int, item: int, share: float) -> None:
        self.table[branch * self.width + self.slot[item]] += share * self.weight[item]

    def _branch_weight(self, branch: int) -> float:
        weight = 0.0
        for cell in range(branch * self.width, (branch + 1) * self.width):
            weight += self.table[cell]
        return weight

    def _gain(self) -> float:
        return self._class_entropy() - self._entropy_in_branches()

    def _class_entropy(self) -> float:
        terms, total = 0.0, 0.0
        for slot in range(self.width):
            weight = 0.0
            for branch in range(self.branches):
                weight += self.table[branch * self.width + slot]
            terms, total = terms - self._n_ln_n(weight), total + weight
        return (terms + self._n_ln_n(total)) / (total * LN_2) if total >= EPSILON else 0.0

    def _entropy_in_branches(self) -> float:
        terms, total = 0.0, 0.0
        for branch in range(self.branches):
            weight = 0.0
            for cell in range(branch * self.width, (branch + 1) * self.width):
                terms += self._n_ln_n(self.table[cell])
                weight += self.table[cell]
            terms, total = terms - self._n_ln_n(weight), total + weight
        return -terms / (total * LN_2) if total >= EPSILON else 0.0

    def _n_ln_n(self, n: float) -> float:
        if 0 <= n < len(self.n_ln_n) and n == cython.cast(cython.int, n):
            return self.n_ln_n[cython.cast(cython.int, n)]
        return n * log(n) if n > 0 else 0.0

    def _give_value(self, node: int, branch: int) -> int:
        first = stop = self.nodes.begin_entries(node, self.width)
        total, most = 0.0, 0.0
        for slot in range(self.width):
            weight = self.table[branch * self.width + slot]
            self.nodes.label[stop], self.nodes.amount[stop] = self.class_of[slot], weight
            total, most = total + weight, max(most, weight)
            stop += weight > 0
        self.nodes.entry_total, self.nodes.entry_count[node] = stop, stop - first
        self.nodes.weight[node], self.nodes.error[node] = total, total - most
        return 0

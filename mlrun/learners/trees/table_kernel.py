# cython: infer_types=True, annotation_typing=False
"""The criteria of REPTree, RandomTree and M5, which score a table of sums for each branch.

Rounding decides their ties, so the order of every sum and product here is part of the result.
"""

import math

import cython
import numpy as np
from cython.cimports.libc.math import fabs, log, pow

from mlrun.learners.trees import parameters
from mlrun.learners.trees.criterion_kernel import Criterion
from mlrun.learners.trees.parameters import TreeParameters
from mlrun.learners.trees.samples_kernel import NodeSamples
from mlrun.learners.trees.training_data import TrainingData

EPSILON = cython.declare(cython.double, parameters.EPSILON)
NO_GAIN = cython.declare(cython.double, parameters.NO_GAIN)
LN_2 = cython.declare(cython.double, math.log(2))


class BranchTable(Criterion):
    """A cut is chosen on the rows that have a value. The others are then shared among the
    branches, and the gain and the children's values come from this completed table."""

    def __init__(self, data: TrainingData, settings: TreeParameters, samples: NodeSamples) -> None:
        super().__init__(data, settings, samples)
        room = len(self.branch_weights) * max(data.class_count, 3)
        self.table, self.kept_table = np.zeros(room).data, np.zeros(room).data
        self.kept_shares = np.zeros(len(self.branch_weights)).data
        self.width, self.min_gain, self.tolerance = 3, EPSILON, 0.0
        self.heavy_branches = 0

    def score(self, column: int, size: int) -> float:
        """`samples` holds the items that have a value, and after them, up to `size`, the rest."""
        if self.samples.nominal[column]:
            self.branches, previous = 0, -1
            for at in range(self.samples.item_count):
                if self.items[at] >> 32 != previous:
                    previous = self.items[at] >> 32
                    self._clear(self.branches)
                    self.branches += 1
                self._add(self.branches - 1, self.items[at] & 0x7FFFFFFF, 1.0)
            self._note_whole(self.branches)
        elif self.best_cut(column) == NO_GAIN:
            return NO_GAIN
        known = 0.0
        for branch in range(self.branches):
            self.branch_weights[branch] = self._branch_weight(branch)
            known += self.branch_weights[branch]
        for branch in range(self.branches):
            self.branch_weights[branch] /= known
        for at in range(self.samples.item_count, size):
            for branch in range(self.branches):
                self._add(branch, self.items[at] & 0x7FFFFFFF, self.branch_weights[branch])
        return self._gain(size)

    def keep(self) -> None:
        """Remember the split that was last scored, and count its branches of `min_leaf`."""
        self.heavy_branches = 0
        for branch in range(self.branches):
            self.kept_shares[branch] = self.branch_weights[branch]
            self.heavy_branches += self._branch_weight(branch) >= self.min_leaf
        for cell in range(self.branches * self.width):
            self.kept_table[cell] = self.table[cell]

    def give_values(self, node: int) -> int:
        """To the children that the kept split has just given the node."""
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

    def _start_scan(self) -> None:
        """Put all rows that have a value in the second of two branches."""
        self.branches = 2
        self._clear(0)
        self._clear(1)
        for at in range(self.samples.item_count):
            self._add(1, self.items[at] & 0x7FFFFFFF, 1.0)
        self._note_whole(2)

    def _end_scan(self, best_at: int) -> float:
        """Take up the table of the best cut, which the scan has left in `at_best_cut`."""
        if best_at == 0:
            return NO_GAIN
        for cell in range(2 * self.width):
            self.table[cell] = self.at_best_cut[cell]
        self.low, self.high = self.items[best_at - 1] >> 32, self.items[best_at] >> 32
        return 0.0

    def _add(self, branch: int, item: int, share: float) -> None:
        pass

    def _note_whole(self, branches: int) -> None:
        """Called when the table holds just the rows that have a value."""

    def _branch_weight(self, branch: int) -> float:
        return 0.0

    def _gain(self, size: int) -> float:
        return NO_GAIN

    def _give_value(self, node: int, branch: int) -> int:
        return 0


class ClassTable(BranchTable):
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

    def best_cut(self, column: int) -> float:
        self._start_scan()
        before, least = self._class_entropy(), 1e-13 * self.samples.total_weight
        best, best_at, previous = NO_GAIN, 0, self.items[0] >> 32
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
        return self._end_scan(best_at)

    def _add(self, branch: int, item: int, share: float) -> None:
        self.table[branch * self.width + self.slot[item]] += share * self.weight[item]

    def _branch_weight(self, branch: int) -> float:
        weight = 0.0
        for cell in range(branch * self.width, (branch + 1) * self.width):
            weight += self.table[cell]
        return weight

    def _gain(self, size: int) -> float:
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


class SumsTable(BranchTable):
    """A branch holds its weight, and the weighted sums of the outcomes and of their squares. The
    gain is the fall in the squared error, which is also a node's error."""

    def __init__(self, data: TrainingData, settings: TreeParameters, samples: NodeSamples) -> None:
        super().__init__(data, settings, samples)
        assert settings.table is not None
        # Sums of squares lose the digits of a variance that is tiny beside the mean.
        centre = float(np.average(data.outcomes[data.weights > 0]))
        self.offset = centre if centre**2 > 1e8 * data.variance else 0.0
        self.outcomes, self.target = (data.outcomes - self.offset).data, self.samples.target
        self.min_variance, self.at_best_cut = settings.table.min_variance, np.zeros(6).data
        self.unit = 1 / (data.variance or 1)
        if settings.table.in_units:
            self.unit = 4.0 ** min(max(data.exponent, -200), 200)
        self.min_gain = EPSILON / self.unit

    def node_value(self, node: int) -> int:
        BranchTable.node_value(self, node)
        total, summed, squares, is_constant = 0.0, 0.0, 0.0, True
        first = self.outcomes[self.stack.row[self.nodes.begin[node]]]
        for at in range(self.nodes.begin[node], self.nodes.end[node]):
            weight, outcome = self.stack.weight[at], self.outcomes[self.stack.row[at]]
            total, summed = total + weight, summed + outcome * weight
            squares += outcome * outcome * weight
            is_constant &= outcome == first
        self.nodes.error[node] = 0.0 if is_constant else squares - summed * summed / total
        if self.nodes.parent[node] < 0:
            self.least_variance = self.min_variance * self.nodes.error[node] / total
        return 0

    def start_node(self, node: int) -> None:
        for at in range(self.samples.size):
            self.target[at] = self.outcomes[self.samples.row[at]]

    def can_split(self, node: int) -> bool:
        weight, error = self.nodes.weight[node], self.nodes.error[node]
        return weight >= 2 * self.min_leaf and error > 0 and error / weight >= self.least_variance

    def node_gain(self, node: int, gain: float) -> float:
        return gain / self.nodes.weight[node]

    def best_cut(self, column: int) -> float:
        self._start_scan()
        left, left_sum, left_squares = 0.0, 0.0, 0.0
        right, right_sum, right_squares = self.table[3], self.table[4], self.table[5]
        best, best_at, previous, least = -NO_GAIN, 0, self.items[0] >> 32, 1e-13 * right
        for at in range(self.samples.item_count):
            code, item = self.items[at] >> 32, self.items[at] & 0x7FFFFFFF
            if code != previous and right > least:
                error = left_squares - left_sum * left_sum / left
                error += right_squares - right_sum * right_sum / right
                if error < best:
                    best, best_at = error, at
                    self._note_side(0, left, left_sum, left_squares)
                    self._note_side(1, right, right_sum, right_squares)
            previous, weight, outcome = code, self.weight[item], self.target[item]
            moved = outcome * weight
            left, left_sum, right, right_sum = (
                left + weight,
                left_sum + moved,
                right - weight,
                right_sum - moved,
            )
            left_squares += outcome * moved
            right_squares -= outcome * moved
        return self._end_scan(best_at)

    def _note_side(self, side: int, weight: float, summed: float, squares: float) -> None:
        self.at_best_cut[3 * side], self.at_best_cut[3 * side + 1] = weight, summed
        self.at_best_cut[3 * side + 2] = squares

    def _add(self, branch: int, item: int, share: float) -> None:
        weight, outcome = self.weight[item], self.target[item]
        self.table[3 * branch] += share * weight
        self.table[3 * branch + 1] += share * outcome * weight
        self.table[3 * branch + 2] += share * outcome * outcome * weight

    def _note_whole(self, branches: int) -> None:
        self.whole = self.whole_sum = self.whole_squares = 0.0
        for branch in range(branches):
            self.whole += self.table[3 * branch]
            self.whole_sum += self.table[3 * branch + 1]
            self.whole_squares += self.table[3 * branch + 2]

    def _branch_weight(self, branch: int) -> float:
        return self.table[3 * branch]

    def _gain(self, size: int) -> float:
        total, summed, squares, error = self.whole, self.whole_sum, self.whole_squares, 0.0
        for at in range(self.samples.item_count, size):
            item = self.items[at] & 0x7FFFFFFF
            weight, outcome = self.weight[item], self.target[item]
            total, summed = total + weight, summed + outcome * weight
            squares += outcome * outcome * weight
        for branch in range(self.branches):
            part = self.table[3 * branch + 1]
            error += self.table[3 * branch + 2] - part * part / self.table[3 * branch]
        return (squares - summed * summed / total) - error

    def _give_value(self, node: int, branch: int) -> int:
        entry, weight = self.nodes.begin_entries(node, 1), self.table[3 * branch]
        self.nodes.label[entry], self.nodes.weight[node] = 0, weight
        self.nodes.amount[entry] = self.table[3 * branch + 1] / weight + self.offset
        self.nodes.entry_total, self.nodes.entry_count[node] = entry + 1, 1
        return 0


class FifthRoots(SumsTable):
    """M5's criterion, for numeric columns without missing values: the fall in the fifth root of
    the variance. Each side of a cut needs over a fifth of the rows, and no gain is too small."""

    def __init__(self, data: TrainingData, settings: TreeParameters, samples: NodeSamples) -> None:
        super().__init__(data, settings, samples)
        assert settings.table is not None
        self.levels, self.min_gap = data.levels.data, EPSILON * settings.table.in_units
        self.min_gain, self.tolerance = NO_GAIN, EPSILON

    def best_cut(self, column: int) -> float:
        self._start_scan()
        count, first_level = self.samples.item_count, self.samples.level_starts[column]
        total, fewest = self.whole, max(1, count // 5)
        variance = (self.whole_squares - self.whole_sum * self.whole_sum / total) / total
        before, best_at = pow(fabs(variance) * self.unit, 0.2), 0
        self._clear(1)
        for at in range(count):
            SumsTable._add(self, at >= fewest, self.items[at] & 0x7FFFFFFF, 1.0)
        self.merit = NO_GAIN
        for at in range(fewest + 1, count - fewest):
            SumsTable._add(self, 0, self.items[at - 1] & 0x7FFFFFFF, 1.0)
            SumsTable._add(self, 1, self.items[at - 1] & 0x7FFFFFFF, -1.0)
            low, high = self.items[at - 1] >> 32, self.items[at] >> 32
            gap = self.levels[first_level + high] - self.levels[first_level + low]
            if low != high and gap >= self.min_gap and self.table[3] > 1e-13 * total:
                gain = before - self._side_term(0) - self._side_term(3)
                if gain > self.merit:
                    self.merit, best_at = gain, at
                    for cell in range(6):
                        self.at_best_cut[cell] = self.table[cell]
        return self._end_scan(best_at)

    def _side_term(self, cell: int) -> float:
        weight, summed = self.table[cell], self.table[cell + 1]
        variance = (weight * self.table[cell + 2] - summed * summed) / (weight * weight)
        return weight / self.whole * pow(fabs(variance) * self.unit, 0.2)

    def _gain(self, size: int) -> float:
        return self.merit

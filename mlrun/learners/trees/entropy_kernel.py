# cython: infer_types=True, annotation_typing=False
"""The criteria of classification: information gain, and C4.5's gain ratio."""

import cython
import numpy as np
from cython.cimports.libc.math import log2

from mlrun.learners.trees import parameters
from mlrun.learners.trees.criterion_kernel import Criterion
from mlrun.learners.trees.parameters import TreeParameters
from mlrun.learners.trees.samples_kernel import NodeSamples
from mlrun.learners.trees.training_data import TrainingData

NO_SPLIT = cython.declare(cython.double, parameters.NO_SPLIT)
EPSILON = cython.declare(cython.double, parameters.EPSILON)
BITS_PER_NAT = cython.declare(cython.double, 1.4426950408889634)


class Entropy(Criterion):
    """The purity of some rows is the sum of n log n over their classes, less that of them all."""

    def __init__(self, data: TrainingData, settings: TreeParameters, samples: NodeSamples) -> None:
        super().__init__(data, settings, samples)
        self.classes, self.n_log_n_table = data.classes.data, data.n_log_n.data
        self.bootstrap, self.levels, self.min_gap = settings.bootstrap, data.levels.data, 0.0
        slots = data.class_count + 1
        self.class_weight, self.slot_of = np.zeros(slots).data, np.zeros(slots, np.int32).data
        self.left, self.terms = np.zeros(slots).data, np.zeros(slots).data
        self.terms_left = np.zeros(slots).data
        self.row_classes = np.zeros(len(data.weights), np.int32).data

    def node_value(self, node: int) -> int:
        return self.weigh_classes(node, -1)

    def weigh_classes(self, node: int, added_to: int) -> int:
        """Give the node an entry for each class that it has. If `added_to` is a node, its rows
        count too."""
        first = stop = self.nodes.begin_entries(node, len(self.class_weight))
        sibling, self.weighed = self._sibling_to_subtract(node), 0.0
        if sibling < 0:
            stop = self._add_rows(node, 1.0, stop)
        else:
            stop = self._add_entries(self.nodes.parent[node], 1.0, stop)
            if sibling < node:
                self._add_entries(sibling, -1.0, stop)
            else:
                self._add_rows(sibling, -1.0, stop)
        if added_to >= 0:
            stop = self._add_entries(added_to, 1.0, stop)
        kept, most = first, 0.0
        for entry in range(first, stop):
            label = self.nodes.label[kept] = self.nodes.label[entry]
            weight = self.nodes.amount[kept] = self.class_weight[label]
            self.class_weight[label], most = 0.0, max(most, weight)
            kept += weight > 0
        self.nodes.entry_total, self.nodes.entry_count[node] = kept, kept - first
        self.nodes.weight[node], self.nodes.error[node] = self.weighed, self.weighed - most
        return 0

    def _sibling_to_subtract(self, node: int) -> int:
        """The node's one sibling, if subtracting it from their parent is exact and quicker than
        adding up the node's rows; otherwise -1. An earlier sibling has been weighed already."""
        parent, size = self.nodes.parent[node], self.nodes.end[node] - self.nodes.begin[node]
        if not self.bootstrap or parent < 0 or self.nodes.child_count[parent] != 2:
            return -1
        cost, sibling = 2 * self.nodes.entry_count[parent], node - 1
        if node == self.nodes.first_child[parent]:
            sibling = node + 1
            cost += self.nodes.end[sibling] - self.nodes.begin[sibling]
        return sibling if cost < size else -1

    def _add_rows(self, node: int, sign: float, stop: int) -> int:
        begin, total = self.nodes.begin[node], self.weighed
        size = self.nodes.end[node] - begin
        # Sums are much faster if their places are known beforehand, hence the separate loops.
        for at in range(size):
            self.row_classes[at] = self.classes[self.stack.row[begin + at]]
        for at in range(size):
            stop = self._add_class(self.row_classes[at], sign * self.stack.weight[begin + at], stop)
            total += sign * self.stack.weight[begin + at]
        self.weighed = total
        return stop

    def _add_entries(self, node: int, sign: float, stop: int) -> int:
        first = self.nodes.first_entry[node]
        self.weighed += sign * self.nodes.weight[node]
        for entry in range(first, first + self.nodes.entry_count[node]):
            stop = self._add_class(self.nodes.label[entry], sign * self.nodes.amount[entry], stop)
        return stop

    def _add_class(self, label: int, weight: float, stop: int) -> int:
        """Gives the new end of the entries, which is one further if the class is new."""
        before = self.class_weight[label]
        self.class_weight[label] = before + weight
        if before > 0:
            return stop
        self.nodes.label[stop] = label
        return stop + 1

    def start_node(self, node: int) -> None:
        first = self.nodes.first_entry[node]
        self.samples.slots = self.nodes.entry_count[node]
        for slot in range(self.samples.slots):
            self.samples.totals[slot] = self.nodes.amount[first + slot]
            self.slot_of[self.nodes.label[first + slot]] = slot
        for at in range(self.samples.size):
            self.slot[at] = self.slot_of[self.classes[self.samples.row[at]]]
        self.uses_table = (
            self.samples.total_weight < len(self.n_log_n_table) and self._copy_weights()
        )
        self.samples.is_whole = self.uses_table

    def _copy_weights(self) -> bool:
        """Into the integers `samples.copies`. False if that loses a fraction."""
        for at in range(self.samples.size):
            self.samples.copies[at] = cython.cast(cython.int, self.weight[at])
        for at in range(0 if self.bootstrap else self.samples.size):
            if self.weight[at] != self.samples.copies[at]:
                return False
        return True

    def best_cut(self, column: int) -> float:
        least = self.min_side(self.min_leaf, self.samples.total_weight)
        return self._scan_cuts(column, least, -1.0)

    def _scan_cuts(self, column: int, least: float, min_gain: float) -> float:
        """Move the items to the left one by one. Each side of a cut must weigh `least`."""
        known, total = self.samples.known_weight, self.samples.total_weight
        if known < 2 * least:
            return NO_SPLIT
        gap, first_level = self.min_gap, self.samples.level_starts[column]
        unsplit, margin = Entropy._known_purity(self), self.tolerance * total
        terms = self.known_terms
        # Fractions have no table of n log n. To spare logarithms, the terms are then updated only
        # at the cuts that an upper bound on the purity does not rule out.
        is_bounded = not self.uses_table
        bound, slack, updated = unsplit, margin + 64 * self.negligible, 0
        best, to_beat, best_at, best_left = 0.0, unsplit + min_gain * total, 0, 0.0
        left_weight, cuts, previous = 0.0, 0, self.items[0] >> 32
        for at in range(self.samples.item_count):
            code, item = self.items[at] >> 32, self.items[at] & 0x7FFFFFFF
            if code != previous and left_weight >= least:
                right_weight = known - left_weight
                if right_weight < least:
                    break
                if gap == 0 or (
                    self.levels[first_level + previous] + gap < self.levels[first_level + code]
                ):
                    cuts += 1
                    if not (is_bounded and bound + slack < to_beat):
                        if is_bounded:
                            terms, updated = self._update_terms(terms, updated, at), at
                        bound = terms - (self._n_log_n(left_weight) + self._n_log_n(right_weight))
                        if bound > to_beat:
                            best, to_beat = bound, bound + margin
                            best_at, best_left = at, left_weight
            previous, slot = code, self.slot[item]
            left_weight += self.weight[item]
            moved = self.left[slot] = self.left[slot] + self.weight[item]
            if not is_bounded:
                terms += self._update_term(slot)
                continue
            # The purity is convex, so it rose by at most its slope at the end of the move. That
            # slope is the logarithm of the ratio below, and log x <= x - 1.
            divisor = left_weight * (self.known[slot] - moved)
            if divisor > 1e-6 * left_weight * known:
                ratio = moved * (known - left_weight) / divisor
                bound += self.weight[item] * BITS_PER_NAT * (ratio - 1)
            else:
                bound = 1e308
        if best_at == 0:
            return NO_SPLIT
        self.low, self.high = self.items[best_at - 1] >> 32, self.items[best_at] >> 32
        self.branch_weights[0], self.branch_weights[1] = best_left, known - best_left
        self.branches, self.cuts = 2, cuts
        return max(best - unsplit, 0.0) / total

    def _update_terms(self, terms: float, start: int, stop: int) -> float:
        """The sum of the terms, now that the items `start:stop` have also moved left."""
        is_long = stop - start > self.samples.slots
        for at in range(self.samples.slots if is_long else stop - start):
            slot = at if is_long else self.slot[self.items[start + at] & 0x7FFFFFFF]
            if self.terms_left[slot] != self.left[slot]:
                self.terms_left[slot] = self.left[slot]
                terms += self._update_term(slot)
        return terms

    def _update_term(self, slot: int) -> float:
        """Gives the term's change."""
        term = self._n_log_n(self.left[slot]) + self._n_log_n(self.known[slot] - self.left[slot])
        change, self.terms[slot] = term - self.terms[slot], term
        return change

    def missing_branch_gain(self) -> float:
        missing, everything, total = 0.0, 0.0, self.samples.total_weight
        for slot in range(self.samples.slots):
            missing += self._n_log_n(self.samples.totals[slot] - self.known[slot])
            everything += self._n_log_n(self.samples.totals[slot])
        missing -= self._n_log_n(total - self.samples.known_weight)
        everything -= self._n_log_n(total)
        return max(self._known_purity() + missing - everything, 0.0) / total

    def _known_purity(self) -> float:
        """Also moves all rows to the right of the cut."""
        terms = 0.0
        for slot in range(self.samples.slots):
            term = self.terms[slot] = self._n_log_n(self.known[slot])
            self.left[slot] = self.terms_left[slot] = 0.0
            terms += term
        self.known_terms = terms
        return terms - self._n_log_n(self.samples.known_weight)

    def _label_purity(self, start: int, stop: int, weight: float, with_rest: bool) -> float:
        for at in range(start, stop):
            item = self.items[at] & 0x7FFFFFFF
            self.left[self.slot[item]] += self.weight[item]
        inside, outside = 0.0, self.known_terms
        for at in range(start, stop):
            slot = self.slot[self.items[at] & 0x7FFFFFFF]
            if self.left[slot] != 0:
                inside += self._n_log_n(self.left[slot])
                if with_rest:
                    outside += self._n_log_n(self.known[slot] - self.left[slot]) - self.terms[slot]
                self.left[slot] = 0.0
        purity = inside - self._n_log_n(weight)
        if with_rest:
            purity += outside - self._n_log_n(self.samples.known_weight - weight)
        return purity

    def _n_log_n(self, n: float) -> float:
        if self.uses_table:
            return self.n_log_n_table[cython.cast(cython.Py_ssize_t, n)]
        return n * log2(n) if n > self.negligible else 0.0


class GainRatio(Entropy):
    """C4.5's criterion, with its tolerance and its rules for numeric columns."""

    def __init__(self, data: TrainingData, settings: TreeParameters, samples: NodeSamples) -> None:
        super().__init__(data, settings, samples)
        c45 = settings.c45
        assert c45 is not None
        self.tolerance = self.negligible = EPSILON
        self.mdl, self.min_gap, self.count_rows = c45.mdl, c45.min_gap, c45.count_rows
        self.class_count = data.class_count

    def best_cut(self, column: int) -> float:
        total, least = self.samples.total_weight, self.min_leaf
        tenth = 0.1 * self.samples.known_weight / self.class_count
        least = self.min_side(min(tenth, 25.0) if tenth > least + EPSILON else least, total)
        if self.count_rows and not self.samples.has_known_rows(column, 2 * least):
            return NO_SPLIT
        gain = self._scan_cuts(column, least, EPSILON)
        if self.mdl and gain >= 0:
            gain -= log2(self.cuts) / total
        if gain < EPSILON:
            return NO_SPLIT
        self.merit = self._merit(gain)
        return gain

    def _merit(self, gain: float) -> float:
        """The gain over the split information, in which the rows without a value are a branch."""
        total, branch_terms = self.samples.total_weight, 0.0
        for branch in range(self.branches):
            branch_terms += self._n_log_n(self.branch_weights[branch])
        missing = self._n_log_n(total - self.samples.known_weight)
        information = self._n_log_n(total) - branch_terms - missing
        return gain * total / information if information >= EPSILON else 0.0

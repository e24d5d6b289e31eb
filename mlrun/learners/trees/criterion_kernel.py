# cython: infer_types=True, annotation_typing=False
"""What a criterion is, and the criterion of regression. `entropy_kernel` has those of classes."""

import cython
import numpy as np

from mlrun.learners.trees import parameters
from mlrun.learners.trees.parameters import TreeParameters
from mlrun.learners.trees.samples_kernel import NodeSamples
from mlrun.learners.trees.training_data import TrainingData

NO_SPLIT = cython.declare(cython.double, parameters.NO_SPLIT)


class Criterion:
    """Gives a node its value, and scores the splits of the column that `samples` last sorted.

    The purity of some rows is their impurity times their weight, negated, up to a constant. A gain
    is the rise in the summed purity, per unit of the node's weight. The scan over a column's cuts
    belongs to each criterion, so that its arithmetic is compiled into the loop.
    """

    def __init__(self, data: TrainingData, settings: TreeParameters, samples: NodeSamples) -> None:
        self.samples = samples
        self.nodes, self.stack = self.samples.nodes, self.samples.stack
        self.items, self.slot = self.samples.items, self.samples.slot
        self.weight, self.known = self.samples.weight, self.samples.known
        self.min_leaf, self.empty_weight = settings.min_leaf, settings.empty_weight
        self.min_gain, self.tolerance, self.negligible = 0.0, 1e-10, 0.0
        self.branch_weights, self.branches = np.zeros(max(data.most_labels, 2)).data, 0
        self.low, self.high, self.merit = 0, 0, 0.0

    def node_value(self, node: int) -> int:
        """Work out the node's weight, error and entries from its rows."""
        return 0

    def start_node(self, node: int) -> None:
        """Fill in the slots and totals of `samples`, which has loaded the node."""

    def keep_split(self) -> None:
        """Called when the split that was last scored is the node's best so far."""

    def children_added(self, node: int) -> int:
        """Called once the node's rows have been partitioned."""
        return 0

    def node_gain(self, node: int, gain: float) -> float:
        """The gain as the tree records it."""
        return gain

    def best_cut(self, column: int) -> float:
        """The gain of the best threshold, whose codes are left in `low` and `high`."""
        return NO_SPLIT

    def missing_branch_gain(self) -> float:
        """What a branch of their own for the rows without a value gains."""
        return 0.0

    def _known_purity(self) -> float:
        """Of the rows that have a value. Called before the column's labels are scored."""
        return 0.0

    def _label_purity(self, start: int, stop: int, weight: float, with_rest: bool) -> float:
        """Of the items `start:stop`, plus, if `with_rest`, that of the other known rows."""
        return 0.0

    def _merit(self, gain: float) -> float:
        """Of a split into `branch_weights`."""
        return gain

    def can_split(self, node: int) -> bool:
        """Whether the node is impure, and heavy enough for two leaves."""
        weight = self.nodes.weight[node]
        if self.nodes.error[node] <= self.negligible:
            return False
        return weight >= 2 * self.min_side(self.min_leaf, weight)

    def min_side(self, wanted: float, total_weight: float) -> float:
        """The weight that a branch needs, allowing for the rounding error of sums."""
        rounding = max(self.negligible, 1e-9 * wanted)
        return max(wanted - rounding, self.empty_weight, 1e-13 * total_weight)

    def label_splits(self, binary: bool) -> float:
        """The gain of a branch for each label or, if `binary`, of the best label against the
        rest. That label is left in `low`."""
        count, known = self.samples.item_count, self.samples.known_weight
        total = self.samples.total_weight
        least, unsplit = self.min_side(self.min_leaf, total), self._known_purity()
        self.low, self.merit, self.branches = 0, 0.0, 2 if binary else 0
        best_gain, purity, heavy_branches, stop = NO_SPLIT, 0.0, 0, 0
        while stop < count:
            start, code, weight = stop, self.items[stop] >> 32, 0.0
            while stop < count and self.items[stop] >> 32 == code:
                weight += self.weight[self.items[stop] & 0x7FFFFFFF]
                stop += 1
            if not binary:
                purity += self._label_purity(start, stop, weight, False)
                self.branch_weights[self.branches] = weight
                self.branches += 1
                heavy_branches += weight >= least
            elif weight >= least and known - weight >= least:
                gain = (self._label_purity(start, stop, weight, True) - unsplit) / total
                self.branch_weights[0], self.branch_weights[1] = weight, known - weight
                merit, best_gain = self._merit(gain), max(best_gain, 0.0)
                if merit > self.merit + self.tolerance:
                    best_gain, self.merit, self.low = gain, merit, code
                if start == 0 and self.items[stop] >> 32 == self.items[count - 1] >> 32:
                    break  # the only other label gives the same split
        if heavy_branches >= 2:
            best_gain = max(purity - unsplit, 0.0) / total
            self.merit = self._merit(best_gain) if best_gain * known >= self.negligible else 0.0
        return best_gain


class SquaredError(Criterion):
    """Each node's outcomes are centred and divided by their range, which keeps sums accurate."""

    def __init__(self, data: TrainingData, settings: TreeParameters, samples: NodeSamples) -> None:
        super().__init__(data, settings, samples)
        self.outcomes = data.outcomes.data

    def node_value(self, node: int) -> int:
        total, summed = 0.0, 0.0
        least = most = self.outcomes[self.stack.row[self.nodes.begin[node]]]
        for at in range(self.nodes.begin[node], self.nodes.end[node]):
            weight, outcome = self.stack.weight[at], self.outcomes[self.stack.row[at]]
            total, summed = total + weight, summed + weight * outcome
            least, most = min(least, outcome), max(most, outcome)
        entry = self.nodes.begin_entries(node, 1)
        self.nodes.label[entry], self.nodes.amount[entry] = 0, min(max(summed / total, least), most)
        self.nodes.entry_total, self.nodes.entry_count[node] = entry + 1, 1
        self.nodes.weight[node], self.nodes.error[node] = total, most - least
        return 0

    def start_node(self, node: int) -> None:
        mean, spread = self.nodes.amount[self.nodes.first_entry[node]], self.nodes.error[node]
        summed = 0.0
        for at in range(self.samples.size):
            target = self.weight[at] * ((self.outcomes[self.samples.row[at]] - mean) / spread)
            self.samples.target[at] = target
            summed += target
        self.samples.slots, self.samples.totals[0] = 1, summed

    def node_gain(self, node: int, gain: float) -> float:
        return gain * (self.nodes.error[node] * self.nodes.error[node])

    def best_cut(self, column: int) -> float:
        known, total = self.samples.known_weight, self.samples.total_weight
        least = self.min_side(self.min_leaf, total)
        if known < 2 * least:
            return NO_SPLIT
        unsplit, margin = self._known_purity(), self.tolerance * total
        best, to_beat, best_at = 0.0, unsplit - total, 0
        left_weight, left_sum, previous = 0.0, 0.0, self.items[0] >> 32
        for at in range(self.samples.item_count):
            code, item = self.items[at] >> 32, self.items[at] & 0x7FFFFFFF
            if code != previous and left_weight >= least:
                right_weight, right_sum = known - left_weight, self.known[0] - left_sum
                if right_weight < least:
                    break
                purity = left_sum * left_sum / left_weight + right_sum * right_sum / right_weight
                if purity > to_beat:
                    best, to_beat, best_at = purity, purity + margin, at
            previous = code
            left_weight += self.weight[item]
            left_sum += self.samples.target[item]
        if best_at == 0:
            return NO_SPLIT
        self.low, self.high = self.items[best_at - 1] >> 32, self.items[best_at] >> 32
        return max(best - unsplit, 0.0) / total

    def missing_branch_gain(self) -> float:
        summed, total = self.samples.totals[0], self.samples.total_weight
        missing = self._purity(summed - self.known[0], total - self.samples.known_weight)
        return max(self._known_purity() + missing - self._purity(summed, total), 0.0) / total

    def _known_purity(self) -> float:
        return self._purity(self.known[0], self.samples.known_weight)

    def _label_purity(self, start: int, stop: int, weight: float, with_rest: bool) -> float:
        summed = 0.0
        for at in range(start, stop):
            summed += self.samples.target[self.items[at] & 0x7FFFFFFF]
        purity = self._purity(summed, weight)
        if with_rest:
            purity += self._purity(self.known[0] - summed, self.samples.known_weight - weight)
        return purity

    def _purity(self, summed: float, weight: float) -> float:
        is_empty = weight <= max(self.empty_weight, 1e-13 * self.samples.total_weight)
        return 0.0 if is_empty else summed * summed / weight

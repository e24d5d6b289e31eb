# cython: infer_types=True, annotation_typing=False
"""The criteria of regression in REPTree, RandomTree and M5.

Rounding decides their ties, so the order of every sum and product here is part of the result.
"""

import cython
import numpy as np
from cython.cimports.libc.math import fabs, pow

from mlrun.learners.trees import parameters
from mlrun.learners.trees.parameters import TreeParameters
from mlrun.learners.trees.samples_kernel import NodeSamples
from mlrun.learners.trees.training_data import TrainingData
from mlrun.learners.trees.weka_criterion_kernel import WekaCriterion

EPSILON = cython.declare(cython.double, parameters.EPSILON)
NO_SPLIT = cython.declare(cython.double, parameters.NO_SPLIT)


class WekaVariance(WekaCriterion):
    """A branch holds its weight, and the weighted sums of the outcomes and of their squares. The
    gain is the fall in the squared error, which is also a node's error."""

    def __init__(self, data: TrainingData, settings: TreeParameters, samples: NodeSamples) -> None:
        super().__init__(data, settings, samples)
        # Sums of squares lose the digits of a variance that is tiny beside the mean.
        centre = float(np.average(data.outcomes[data.weights > 0]))
        self.offset = centre if centre**2 > 1e8 * data.variance else 0.0
        self.outcomes, self.target = (data.outcomes - self.offset).data, self.samples.target
        self.min_variance, self.at_best_cut = settings.weka.min_variance, np.zeros(6).data
        self.unit = 1 / (data.variance or 1)
        if settings.weka.in_units:
            self.unit = 4.0 ** min(max(data.exponent, -200), 200)
        self.min_gain = EPSILON / self.unit

    def node_value(self, node: int) -> int:
        WekaCriterion.node_value(self, node)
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

    def _scan_cuts(self, column: int) -> int:
        left, left_sum, left_squares = 0.0, 0.0, 0.0
        right, right_sum, right_squares = self.table[3], self.table[4], self.table[5]
        best, best_at, previous, least = -NO_SPLIT, 0, self.items[0] >> 32, 1e-13 * right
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
            left, left_sum = left + weight, left_sum + moved
            right, right_sum = right - weight, right_sum - moved
            left_squares += outcome * moved
            right_squares -= outcome * moved
        return best_at

    def _note_side(self, side: int, weight: float, summed: float, squares: float) -> None:
        self.at_best_cut[3 * side], self.at_best_cut[3 * side + 1] = weight, summed
        self.at_best_cut[3 * side + 2] = squares

    def _add(self, branch: int, item: int, share: float) -> None:
        weight, outcome = self.weight[item], self.target[item]
        self.table[3 * branch] += share * weight
        self.table[3 * branch + 1] += share * outcome * weight
        self.table[3 * branch + 2] += share * outcome * outcome * weight

    def _sum_known(self) -> None:
        self.known_weight = self.known_sum = self.known_squares = 0.0
        for branch in range(self.branches):
            self.known_weight += self.table[3 * branch]
            self.known_sum += self.table[3 * branch + 1]
            self.known_squares += self.table[3 * branch + 2]

    def _branch_weight(self, branch: int) -> float:
        return self.table[3 * branch]

    def _gain(self) -> float:
        total, summed, squares, error = self.known_weight, self.known_sum, self.known_squares, 0.0
        for at in range(self.samples.item_count, self.samples.item_count + self.missing_count):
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


class M5Criterion(WekaVariance):
    """M5's criterion, for numeric columns without missing values: the fall in the fifth root of
    the variance. Each side of a cut needs over a fifth of the rows, and no gain is too small."""

    def __init__(self, data: TrainingData, settings: TreeParameters, samples: NodeSamples) -> None:
        super().__init__(data, settings, samples)
        self.levels, self.min_gap = data.levels.data, EPSILON * settings.weka.in_units
        self.min_gain, self.tolerance = NO_SPLIT, EPSILON

    def _scan_cuts(self, column: int) -> int:
        count, first_level = self.samples.item_count, self.samples.level_starts[column]
        total, fewest = self.known_weight, max(1, count // 5)
        variance = (self.known_squares - self.known_sum * self.known_sum / total) / total
        before, best_at = pow(fabs(variance) * self.unit, 0.2), 0
        self._clear(1)
        for at in range(count):
            WekaVariance._add(self, at >= fewest, self.items[at] & 0x7FFFFFFF, 1.0)
        self.merit = NO_SPLIT
        for at in range(fewest + 1, count - fewest):
            WekaVariance._add(self, 0, self.items[at - 1] & 0x7FFFFFFF, 1.0)
            WekaVariance._add(self, 1, self.items[at - 1] & 0x7FFFFFFF, -1.0)
            low, high = self.items[at - 1] >> 32, self.items[at] >> 32
            gap = self.levels[first_level + high] - self.levels[first_level + low]
            if low != high and gap >= self.min_gap and self.table[3] > 1e-13 * total:
                gain = before - self._side_term(0) - self._side_term(3)
                if gain > self.merit:
                    self.merit, best_at = gain, at
                    for cell in range(6):
                        self.at_best_cut[cell] = self.table[cell]
        return best_at

    def _side_term(self, cell: int) -> float:
        weight, summed = self.table[cell], self.table[cell + 1]
        variance = (weight * self.table[cell + 2] - summed * summed) / (weight * weight)
        return weight / self.known_weight * pow(fabs(variance) * self.unit, 0.2)

    def _gain(self) -> float:
        return self.merit

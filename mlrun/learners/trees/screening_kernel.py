# cython: infer_types=True, annotation_typing=False
"""Rules out, without sorting, the numeric columns where no cut gains what C4.5 charges for it.

Missing values fill deep nodes with small shares of many rows. Such a node takes long to search,
but is so light that few of its columns can pay.
"""

import cython
import numpy as np
from cython.cimports.libc.math import log2

from mlrun.learners.trees import parameters
from mlrun.learners.trees.parameters import TreeParameters
from mlrun.learners.trees.samples_kernel import NodeSamples
from mlrun.learners.trees.training_data import TrainingData

EPSILON = cython.declare(cython.double, parameters.EPSILON)
FEWEST_BUCKETS = cython.declare(cython.int, 16)
MOST_BUCKETS = cython.declare(cython.int, 512)
ROUGHNESS = cython.declare(cython.double, 0.54)  # how far n log n can lie under a chord of length 1


def _bit_count(bits: int) -> int:
    pairs, fours, eights = 0x5555555555555555, 0x3333333333333333, 0x0F0F0F0F0F0F0F0F
    bits -= (bits >> 1) & pairs
    bits = (bits & fours) + ((bits >> 2) & fours)
    return ((bits + (bits >> 4)) & eights) % 255


class Screen:
    def __init__(self, data: TrainingData, settings: TreeParameters, samples: NodeSamples) -> None:
        self.samples, c45 = samples, settings.c45
        assert c45 is not None
        self.is_useful = c45.mdl and not data.complete.all() and not self.samples.by_cells
        if not self.is_useful:
            return
        self.n_log_n, self.can_screen = data.n_log_n.data, data.is_spaced_by(2 * c45.min_gap).data
        self.least_side, slots = max(settings.min_leaf, settings.empty_weight), data.class_count
        self.cells = np.zeros(len(data.weights) + slots).data
        self.seen = np.zeros(MOST_BUCKETS + 1, np.uint64).data
        self.left, self.right = np.zeros(slots).data, np.zeros(slots).data

    def start_node(self) -> bool:
        """Whether the node in `samples` has enough rows for its weight to be worth screening."""
        # With so many buckets, a pure one adds only about a bit to the gain.
        buckets = min(FEWEST_BUCKETS + self.samples.total_weight, MOST_BUCKETS)
        self.buckets = cython.cast(cython.longlong, buckets)
        return self.is_useful and self.buckets * self.samples.slots <= self.samples.size

    def rules_out(self, column: int) -> bool:
        if not self.can_screen[column]:
            return False
        self.samples.read(column)
        self._count_rows()
        return self._cannot_pay()

    def _count_rows(self) -> None:
        """A sample tells the range of the codes. Those outside it join the outermost buckets."""
        size, slots, buckets = self.samples.size, self.samples.slots, self.buckets
        least, most, step = 0x7FFFFFFF, 0, size // buckets
        for sample in range(buckets):
            code = self.samples.codes[sample * step]
            least, most = min(least, code & 0x7FFFFFFF), max(most, code)
        slope = (buckets << 32) // (max(most - least, 0) + 1)
        for bucket in range(buckets + 1):
            self.seen[bucket] = 0
        for cell in range((buckets + 1) * slots):
            self.cells[cell] = 0.0
        one = 1
        for at in range(size):
            code = self.samples.codes[at]
            place = ((max(min(code, most) - least, 0) * slope >> 32) + 1) & ~(code >> 63)
            self.cells[place * slots + self.samples.slot[at]] += self.samples.weight[at]
            self.seen[place] |= one << (code & 63)

    def _cannot_pay(self) -> bool:
        """Compares an upper bound on the gain with a lower bound on the number of cuts. No cut
        within a bucket gains more than the bucket would as a pure branch between the two others."""
        slots, buckets = self.samples.slots, self.buckets
        # Information grows in proportion to the weights, so larger ones can stand for fractions.
        scale = min(64.0, (len(self.n_log_n) - 2) / self.samples.total_weight)
        known, unsplit = 0.0, 0.0
        for slot in range(slots):
            weight = 0.0
            for bucket in range(1, buckets + 1):
                weight += self.cells[bucket * slots + slot]
            self.left[slot], self.right[slot] = 0.0, weight
            known += weight
            unsplit += self._rough_n_log_n(scale * weight)
        if known * (1 + EPSILON) + 4 * EPSILON < 2 * self.least_side:
            return True
        unsplit -= self._rough_n_log_n(scale * known)
        enough = max(self.least_side, known / 20) + EPSILON  # C4.5 never asks more of a side
        best, below = unsplit, 0.0
        cuts = 0
        for bucket in range(1, buckets + 1):
            before, purity = below, -self._rough_n_log_n(scale * below)
            for slot in range(slots):
                weight = self.cells[bucket * slots + slot]
                left, right = self.left[slot], self.right[slot] - weight
                purity += self._rough_n_log_n(scale * left) + self._rough_n_log_n(scale * right)
                self.left[slot], self.right[slot] = left + weight, right
                below += weight
            best = max(best, purity - self._rough_n_log_n(scale * (known - below)))
            if before >= enough and known - below >= enough:
                cuts += _bit_count(self.seen[bucket])
        # The criterion's own terms are each off by up to the n log n of EPSILON.
        doubt = (slots + 2) * (ROUGHNESS / scale + 256 * EPSILON)
        return cuts > 0 and (best - unsplit) / scale + doubt < log2(cuts)

    def _rough_n_log_n(self, n: float) -> float:
        """Too large by up to ROUGHNESS."""
        at = cython.cast(cython.Py_ssize_t, n)
        return self.n_log_n[at] + (n - at) * (self.n_log_n[at + 1] - self.n_log_n[at])

# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""Rules out, without sorting, the numeric columns where no cut gains what C4.5 charges for it.

Missing values fill deep nodes with small shares of many rows. Such a node takes long to search,
but is so light that few of its columns can pay.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import log2

from mlrun.learners.trees import workspace
from mlrun.learners.trees.workspace import zeros

SEARCH = cython.declare(cython.int, workspace.SEARCH)
EPSILON = cython.declare(cython.double, workspace.EPSILON)

FEWEST_BUCKETS = cython.declare(cython.int, 16)
MOST_BUCKETS = cython.declare(cython.int, 512)
ROUGHNESS = cython.declare(cython.double, 0.54)  # how far n log n can lie under a chord of length 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _bit_count(bits: cython.ulonglong) -> cython.int:
    pairs: cython.ulonglong = 0x5555555555555555
    fours: cython.ulonglong = 0x3333333333333333
    eights: cython.ulonglong = 0x0F0F0F0F0F0F0F0F
    bits -= (bits >> 1) & pairs
    bits = (bits & fours) + ((bits >> 2) & fours)
    return ((bits + (bits >> 4)) & eights) % 255


@cython.final
@cython.cclass
class Screen:
    codes: cython.const[cython.int][:, ::1]
    classes: cython.const[cython.int][::1]
    n_log_n: cython.const[cython.double][::1]
    columns: cython.const[cython.longlong][::1]  # the numeric ones that can be cut anywhere
    least_side: cython.double

    space: Any
    version: cython.int
    pattern: cython.int[::1]
    node_weight: cython.double[::1]
    first_entry: cython.int[::1]
    entry_count: cython.int[::1]
    label: cython.int[::1]
    begin: cython.longlong[::1]
    end: cython.longlong[::1]
    line: cython.int[::1]
    stack_row: cython.int[::1]
    stack_weight: cython.double[::1]

    # As in the search, only the classes that a node has get a slot.
    slot_of: cython.int[::1]
    slot: cython.int[::1]
    found: cython.int[::1]  # each row's code
    cells: cython.double[::1]  # the weight of each bucket and slot; bucket 0 is for missing values
    seen: cython.ulonglong[::1]  # for each bucket, a bit for each of its codes, modulo 64
    left: cython.double[::1]
    right: cython.double[::1]

    def __init__(self, data: Any, rules: Any, space: Any) -> None:
        self.codes, self.classes, self.n_log_n = (
            data.codes.data,
            data.classes.data,
            data.n_log_n.data,
        )
        self.columns = data.columns_spaced_by(2 * rules.min_gap).data
        self.least_side = max(rules.min_leaf, rules.floor)
        self.space, self.version = space, -1
        rows, slots = len(data.weights), data.class_count
        self.slot_of, self.slot = zeros(slots, np.int32), zeros(rows, np.int32)
        self.found, self.cells = zeros(rows, np.int32), zeros(rows + slots, float)
        self.seen = zeros(MOST_BUCKETS + 1, np.uint64)
        self.left, self.right = zeros(slots, float), zeros(slots, float)

    @cython.cfunc
    def _fetch(self) -> cython.void:
        if self.version == self.space.version:
            return
        nodes, stack, self.version = self.space.nodes, self.space.stack, self.space.version
        self.pattern, self.node_weight, self.line = nodes.pattern, nodes.weight, nodes.line
        self.first_entry, self.entry_count = nodes.first_entry, nodes.entry_count
        self.begin, self.end, self.label = nodes.begin, nodes.end, self.space.entries.label
        self.stack_row, self.stack_weight = stack.row, stack.weight

    def hopeless(self, first: cython.int, stop: cython.int) -> Any:
        """Whether each column is ruled out, in a line for each of these nodes that has many more
        rows than weight; None if there is no such node."""
        self._fetch()
        lines: cython.int = 0
        for node in range(first, stop):
            slots, size = self.entry_count[node], self.end[node] - self.begin[node]
            self.line[node] = -1
            searched: cython.bint = self.pattern[node] == SEARCH and slots > 1
            heavy: cython.bint = self.node_weight[node] >= 2 * self.least_side
            if searched and heavy and self._buckets(node) * slots <= size:
                self.line[node], lines = lines, lines + 1
        if lines == 0:
            return None
        findings = np.zeros((lines, self.codes.shape[0]), np.uint8).data
        hopeless: cython.uchar[:, ::1] = findings
        with cython.nogil:
            for node in range(first, stop):
                if self.line[node] >= 0:
                    self._find_slots(node)
                    for at in range(len(self.columns)):
                        self._count_rows(node, self.columns[at])
                        hopeless[self.line[node], self.columns[at]] = self._cannot_pay(node)
        return findings

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _buckets(self, node: cython.int) -> cython.longlong:
        """Enough that a pure bucket adds only about a bit to the gain."""
        buckets = min(FEWEST_BUCKETS + self.node_weight[node], MOST_BUCKETS)
        return cython.cast(cython.longlong, buckets)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _find_slots(self, node: cython.int) -> cython.void:
        for slot in range(self.entry_count[node]):
            self.slot_of[self.label[self.first_entry[node] + slot]] = slot
        for at in range(self.end[node] - self.begin[node]):
            self.slot[at] = self.slot_of[self.classes[self.stack_row[self.begin[node] + at]]]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _count_rows(self, node: cython.int, column: cython.longlong) -> cython.void:
        """A sample tells the range of the codes. Those outside it join the outermost buckets."""
        begin, slots, buckets = self.begin[node], self.entry_count[node], self._buckets(node)
        size = self.end[node] - begin
        # Apart from the loops below, these reads need not wait for each other.
        for at in range(size):
            self.found[at] = self.codes[column, self.stack_row[begin + at]]
        least: cython.longlong = 0x7FFFFFFF
        most: cython.longlong = 0
        step = size // buckets
        for sample in range(buckets):
            code: cython.longlong = self.found[sample * step]
            least, most = min(least, code & 0x7FFFFFFF), max(most, code)
        slope = (buckets << 32) // (max(most - least, 0) + 1)
        for bucket in range(buckets + 1):
            self.seen[bucket] = 0
        for cell in range((buckets + 1) * slots):
            self.cells[cell] = 0.0
        one: cython.ulonglong = 1
        for at in range(size):
            code = self.found[at]
            place = ((max(min(code, most) - least, 0) * slope >> 32) + 1) & ~(code >> 63)
            self.cells[place * slots + self.slot[at]] += self.stack_weight[begin + at]
            self.seen[place] |= one << (code & 63)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _cannot_pay(self, node: cython.int) -> cython.bint:
        """Compares a ceiling on the gain with a floor on the number of cuts. No cut within a
        bucket gains more than the bucket would as a pure branch between the two others."""
        slots, buckets = self.entry_count[node], self._buckets(node)
        # Information grows in proportion to the weights, so larger ones can stand for fractions.
        scale = min(64.0, (len(self.n_log_n) - 2) / self.node_weight[node])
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
        cuts: cython.int = 0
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
        # The search's own terms are each off by up to the n log n of EPSILON.
        doubt = (slots + 2) * (ROUGHNESS / scale + 256 * EPSILON)
        return cuts > 0 and (best - unsplit) / scale + doubt < log2(cuts)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _rough_n_log_n(self, n: cython.double) -> cython.double:
        """Too large by up to ROUGHNESS."""
        at = cython.cast(cython.Py_ssize_t, n)
        return self.n_log_n[at] + (n - at) * (self.n_log_n[at + 1] - self.n_log_n[at])

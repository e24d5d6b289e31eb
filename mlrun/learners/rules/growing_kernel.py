# cython: infer_types=True, annotation_typing=False
"""Growing and matching RIPPER's rules. A rule is an array of conditions, each a column and the
lowest and highest rank that it lets through; a missing cell has rank -1 and passes none."""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import log

from mlrun.data.codes_kernel import CodeReader


class Grower:
    def __init__(
        self,
        codes: Any,
        sizes: np.ndarray,
        is_numeric: np.ndarray,
        is_positive: np.ndarray,
        weights: np.ndarray,
        min_cover: float,
    ) -> None:
        self.reader, self.sizes = CodeReader(codes), sizes
        self.weights, self.min_cover = weights, min_cover
        self.is_numeric, self.is_positive = is_numeric.view(np.uint8), is_positive.view(np.uint8)
        blocks = int(sizes.max(initial=0) + 1) // 8 + 1
        self.tally, self.marks = np.zeros((blocks * 8, 2)), np.zeros(blocks, np.uint8)
        self.rows, self.row_weights = self.reader.rows, np.empty(len(weights))
        self.row_signs, self.is_covered = np.zeros((2, len(weights)), np.uint8)
        self.grown = np.empty((len(weights) + 1, 3), np.int32)

    def covered(self, rule: Any, among: Any) -> np.ndarray:
        """The rows marked in `among` that meet every condition."""
        with cython.nogil:
            self.select(rule, among)
        return np.asarray(self.rows)[: self.count].astype(np.int64)

    def cover_by_length(self, rule: Any, among: Any) -> np.ndarray:
        """[k, 0:2]: the positive and the whole weight that meets the first k + 1 conditions."""
        self.cover = np.empty((rule.shape[0], 2))
        with cython.nogil:
            self.select(rule[:0], among)
            for at in range(rule.shape[0]):
                self.narrow(rule[at, 0], rule[at, 1], rule[at, 2])
                self.weigh()
                self.cover[at, 0], self.cover[at, 1] = self.positive, self.total
        return np.asarray(self.cover)

    def grow(self, rule: Any, among: Any) -> np.ndarray:
        """The rule with the conditions of highest gain added, until it covers no negative row."""
        with cython.nogil:
            self.select(rule, among)
            self.length = 0
            while self.count and self.length < self.grown.shape[0]:
                self.weigh()
                self.base = (self.positive + 1) / (self.total + 1)
                if self.base >= 1 or self.positive < self.min_cover:
                    break
                self.best_gain = 0
                self.mark_covered(1)
                for column in range(self.sizes.shape[0]):
                    if not self.reader.is_sparse:
                        self.tally_rows(column)
                    elif not self.tally_cells(column):
                        continue
                    self.scan(column)
                self.mark_covered(0)
                if self.best_gain == 0 or self.best_cover < self.min_cover:
                    break
                at = self.length
                self.narrow(self.grown[at, 0], self.grown[at, 1], self.grown[at, 2])
                self.length += 1
        return np.concatenate([np.asarray(rule), np.asarray(self.grown)[: self.length]])

    def select(self, rule: Any, among: Any) -> None:
        count = 0
        for at in range(among.shape[0]):
            self.rows[count] = at
            count += 1 if among[at] else 0
        self.count = count
        for at in range(rule.shape[0]):
            self.narrow(rule[at, 0], rule[at, 1], rule[at, 2])

    def narrow(self, column: int, low: int, high: int) -> None:
        count = 0
        self.reader.read(column, self.count)
        for at in range(self.count):
            code = self.reader.found[at]
            self.rows[count] = self.rows[at]
            count += (code >= low) & (code <= high)
        self.count = count

    def weigh(self) -> None:
        positive, total = 0.0, 0.0
        for at in range(self.count):
            self.row_weights[at] = self.weights[self.rows[at]]
            self.row_signs[at] = self.is_positive[self.rows[at]]
            positive += self.row_weights[at] * self.row_signs[at]
            total += self.row_weights[at]
        self.positive, self.total = positive, total

    def mark_covered(self, mark: int) -> None:
        self.positive_count = 0
        for at in range(self.count if self.reader.is_sparse else 0):
            self.is_covered[self.rows[at]] = mark
            self.positive_count += self.row_signs[at]

    def tally_rows(self, column: int) -> None:
        count = self.count
        # Local names, or the compiler must assume that marking a byte moves the arrays.
        codes, tally, marks = self.reader.dense, self.tally, self.marks
        rows, signs, weights = self.rows, self.row_signs, self.row_weights
        for at in range(count):
            slot = codes[column, rows[at]] + 1
            tally[slot, signs[at]] += weights[at]
            marks[slot // 8] = 1

    def tally_cells(self, column: int) -> bool:
        """Reads only the stored cells; zero gets the rest. False if no covered row has one."""
        zero_slot = self.reader.zero_codes[column] + 1
        zeros, positive_zeros = self.count, self.positive_count
        positive, total = self.positive, self.total
        for cell in range(self.reader.starts[column], self.reader.starts[column + 1]):
            row = self.reader.cell_rows[cell]
            if self.is_covered[row]:
                slot = zero_slot + self.reader.offsets[cell]
                sign = self.is_positive[row]
                self.tally[slot, sign] += self.weights[row]
                self.marks[slot // 8] = 1
                zeros, positive_zeros = zeros - 1, positive_zeros - sign
                total, positive = total - self.weights[row], positive - sign * self.weights[row]
        if zeros == self.count:
            return False
        # The counts tell an empty remainder from what rounding leaves of one.
        self.tally[zero_slot, 1] = positive if positive_zeros else 0
        self.tally[zero_slot, 0] = total - positive if zeros > positive_zeros else 0
        self.marks[zero_slot // 8] = 1
        return True

    def scan(self, column: int) -> None:
        """Offer every condition on the column that was tallied, and clear the tally."""
        positive_below, total_below, size = 0.0, 0.0, self.sizes[column]
        known_positive = self.positive - self.tally[0, 1]
        known_total = self.total - self.tally[0, 0] - self.tally[0, 1]
        self.tally[0, 0] = self.tally[0, 1] = 0
        for block in range(size // 8 + 1):
            if not self.marks[block]:
                continue
            self.marks[block] = 0
            for at in range(block * 8, (block + 1) * 8):
                positive, total = self.tally[at, 1], self.tally[at, 0] + self.tally[at, 1]
                self.tally[at, 0] = self.tally[at, 1] = 0
                # The best range ends at a value that a positive row has.
                if positive > 0 and self.is_numeric[column]:
                    self.offer(positive_below + positive, total_below + total, column, 0, at - 1)
                    positive_above = known_positive - positive_below
                    self.offer(positive_above, known_total - total_below, column, at - 1, size)
                elif positive > 0:
                    self.offer(positive, total, column, at - 1, at - 1)
                positive_below += positive
                total_below += total

    def offer(self, positive: float, total: float, column: int, low: int, high: int) -> None:
        """Keep the condition if its FOIL gain is the best so far, beyond rounding."""
        expected = (total + 1) * self.base
        # log x <= x - 1 rules out most conditions without a logarithm.
        if positive * (positive + 1 - expected) <= self.best_gain * expected or expected <= 0:
            return
        ratio = (positive + 1) / expected
        if ratio < 1 + 1e-9 or total >= self.total * (1 - 1e-12):
            return
        gain = positive * log(ratio)
        if gain > self.best_gain * (1 + 1e-9):
            self.best_gain, self.best_cover = gain, positive
            self.grown[self.length, 0] = column
            self.grown[self.length, 1], self.grown[self.length, 2] = low, high

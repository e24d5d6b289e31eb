# mypy: disable-error-code="valid-type"
"""Fayyad and Irani's cuts of sorted columns, and the information gain of the resulting bins."""

import cython
import numpy as np
from cython.cimports.libc.math import isnan, log, log2

from mlrun.filters.bins_kernel import cuts_after


@cython.final
@cython.cclass
class ColumnScanner:
    """Holds one column at a time as entries in rising order: the training rows' known cells, and
    for the zeros that a sparse table leaves out, one entry for each class."""

    starts: cython.const[cython.longlong][::1]
    cell_rows: cython.const[cython.int][::1]
    cell_values: cython.const[cython.double][::1]
    row_classes: cython.const[cython.int][::1]
    row_weights: cython.const[cython.double][::1]
    row_copies: cython.const[cython.int][::1]
    class_weights: cython.const[cython.double][::1]
    class_copies: cython.const[cython.double][::1]
    xlogx_table: cython.const[cython.double][::1]
    is_sparse: cython.bint
    class_count: cython.Py_ssize_t

    size: cython.Py_ssize_t
    values: cython.double[::1]
    classes: cython.int[::1]
    weights: cython.double[::1]
    copies: cython.int[::1]
    ends_bin: cython.uchar[::1]
    missing: cython.double[::1]
    left: cython.double[::1]
    right: cython.double[::1]
    best_left: cython.double[::1]
    pending: cython.longlong[::1]

    def __init__(
        self,
        cells: tuple,
        is_sparse: bool,
        classes: np.ndarray,
        weights: np.ndarray,
        copies: np.ndarray,
    ) -> None:
        """`cells` comes from sorted_cells.py. The rest is given for each row of its table; a row
        with no copies is not trained on."""
        self.starts, self.cell_rows, self.cell_values = cells
        self.is_sparse = is_sparse
        self.row_classes, self.row_weights, self.row_copies = classes, weights, copies
        self.class_weights = np.bincount(classes, weights, 1).astype(np.float64)
        self.class_copies = np.bincount(classes, copies, 1).astype(np.float64)
        self.class_count = len(self.class_weights)
        whole = np.arange(int(copies.sum()) + 1.0)
        self.xlogx_table = whole * np.log2(np.maximum(whole, 1))
        room = len(classes) + self.class_count + 1
        self.values, self.weights = np.empty((2, room))
        self.classes, self.copies = np.empty((2, room), dtype=np.int32)
        self.ends_bin = np.empty(room, dtype=np.uint8)
        self.missing, self.left, self.right, self.best_left = np.empty((4, self.class_count))
        self.pending = np.empty(room, dtype=np.int64)

    def entries(self, column: cython.Py_ssize_t) -> tuple[np.ndarray, np.ndarray]:
        """The column's values and their weights, until the next call."""
        with cython.nogil:
            self.gather(column)
        return np.asarray(self.values)[: self.size], np.asarray(self.weights)[: self.size]

    def cuts(self, column: cython.Py_ssize_t, better_encoding: cython.bint) -> np.ndarray:
        with cython.nogil:
            self.gather(column)
            self.cut_by_entropy(better_encoding)
        return cuts_after(self.values, self.ends_bin[: self.size])

    def information(
        self,
        is_numeric: cython.const[cython.uchar][::1],
        gains: cython.double[::1],
        entropies: cython.double[::1],
    ) -> None:
        """Each column's information gain, and the entropy of its values or bins."""
        column: cython.Py_ssize_t
        at: cython.Py_ssize_t
        with cython.nogil:
            for column in range(is_numeric.shape[0]):
                self.gather(column)
                if is_numeric[column]:
                    self.cut_by_entropy(True)
                else:
                    for at in range(self.size - 1):
                        self.ends_bin[at] = self.values[at] < self.values[at + 1]
                self.measure(column, gains, entropies)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def xlogx(self, weight: cython.double) -> cython.double:
        """w log₂ w, looked up for whole numbers."""
        if weight <= 0:
            return 0
        if weight < self.xlogx_table.shape[0]:
            whole: cython.Py_ssize_t = cython.cast(cython.Py_ssize_t, weight)
            if whole == weight:
                return self.xlogx_table[whole]
        return weight * log2(weight)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def append(
        self, value: cython.double, code: cython.int, weight: cython.double, copies: cython.int
    ) -> cython.void:
        at: cython.Py_ssize_t = self.size
        self.values[at], self.classes[at] = value, code
        self.weights[at], self.copies[at], self.ends_bin[at] = weight, copies, 0
        self.size += 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def gather(self, column: cython.Py_ssize_t) -> cython.void:
        first: cython.Py_ssize_t = self.starts[column]
        end: cython.Py_ssize_t = self.starts[column + 1]
        cell: cython.Py_ssize_t
        row: cython.int
        code: cython.int
        self.size = 0
        for code in range(self.class_count):
            self.missing[code] = 0
            self.left[code], self.right[code] = self.class_weights[code], self.class_copies[code]
        if not self.is_sparse:
            self.gather_cells(first, end)
            return
        positive: cython.Py_ssize_t = first
        for cell in range(first, end):
            row = self.cell_rows[cell]
            self.left[self.row_classes[row]] -= self.row_weights[row]
            self.right[self.row_classes[row]] -= self.row_copies[row]
            if self.cell_values[cell] < 0:
                positive = cell + 1
        self.gather_cells(first, positive)
        for code in range(self.class_count):
            if self.right[code] > 0 and self.left[code] > 0:
                self.append(0, code, self.left[code], cython.cast(cython.int, self.right[code]))
        self.gather_cells(positive, end)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def gather_cells(self, first: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.void:
        cell: cython.Py_ssize_t
        for cell in range(first, end):
            row: cython.int = self.cell_rows[cell]
            value: cython.double = self.cell_values[cell]
            if not self.row_copies[row]:
                continue
            if isnan(value):
                self.missing[self.row_classes[row]] += self.row_weights[row]
            else:
                self.append(
                    value, self.row_classes[row], self.row_weights[row], self.row_copies[row]
                )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cut_by_entropy(self, better_encoding: cython.bint) -> cython.void:
        first: cython.Py_ssize_t = 0
        depth: cython.Py_ssize_t = 0
        self.pending[0] = self.size
        while depth >= 0:
            last: cython.Py_ssize_t = self.best_cut(first, self.pending[depth], better_encoding)
            if last < 0:
                first = self.pending[depth]
                depth -= 1
            else:
                self.ends_bin[last] = 1
                depth += 1
                self.pending[depth] = last + 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def best_cut(
        self, first: cython.Py_ssize_t, end: cython.Py_ssize_t, better_encoding: cython.bint
    ) -> cython.Py_ssize_t:
        """The entry after which to cut; -1 if no cut pays for its own description. With
        `better_encoding` that names one of the midpoints, and otherwise one of the rows."""
        at: cython.Py_ssize_t
        code: cython.Py_ssize_t
        total: cython.double = self.tally(first, end)
        rows: cython.double = 0
        inside: cython.double = 0
        present: cython.double = 0
        for code in range(self.class_count):
            inside += self.xlogx(self.right[code])
            present += self.right[code] > 0
        if present < 2:
            return -1
        whole: cython.double = self.xlogx(total) - inside
        rounding: cython.double = 1e-12 * (abs(self.xlogx(total)) + total)
        least: cython.double = whole
        best: cython.Py_ssize_t = -1
        midpoints: cython.double = 0
        passed: cython.double = 0
        for at in range(first, end - 1):
            code = self.classes[at]
            weight: cython.double = self.weights[at]
            left: cython.double = self.left[code]
            right: cython.double = self.right[code]
            inside += (self.xlogx(left + weight) - self.xlogx(left)) + (
                self.xlogx(right - weight) - self.xlogx(right)
            )
            self.left[code], self.right[code] = left + weight, right - weight
            passed += weight
            rows += self.copies[at]
            if self.values[at] < self.values[at + 1]:
                midpoints += 1
                both: cython.double = self.xlogx(passed) + self.xlogx(total - passed) - inside
                is_better: cython.bint = both < least - rounding
                if not is_better and both < least + rounding and best >= 0 and passed == rows:
                    is_better = self.wekas_entropy(self.left) < self.wekas_entropy(self.best_left)
                if is_better:
                    least, best = both, at
                    for code in range(self.class_count):
                        self.best_left[code] = self.left[code]
        if best < 0:
            return -1
        cost: cython.double = log2(
            midpoints if better_encoding else rows + self.copies[end - 1] - 1
        )
        cost += present * log2(3.0) + log2(1 - 2 * 3.0**-present) - present * whole / total
        cost += self.classes_times_entropy(first, best + 1)
        cost += self.classes_times_entropy(best + 1, end)
        return best if whole - least > cost else -1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def wekas_entropy(self, left: cython.double[::1]) -> cython.double:
        """Of a cut with these class weights on its left, summed in the order in which Weka sums,
        whose rounding decides between cuts that tie."""
        side: cython.Py_ssize_t
        code: cython.Py_ssize_t
        entropy: cython.double = 0
        total: cython.double = 0
        for side in range(2):
            size: cython.double = 0
            for code in range(self.class_count):
                weight: cython.double = left[code]
                if side:
                    weight = self.left[code] + self.right[code] - weight
                entropy += weight * log(weight) if weight > 0 else 0
                size += weight
            entropy -= size * log(size) if size > 0 else 0
            total += size
        return -entropy / (total * log(2.0))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def tally(self, first: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.double:
        """Put these entries' class weights in `right`, empty `left`, and give the total."""
        at: cython.Py_ssize_t
        total: cython.double = 0
        for at in range(self.class_count):
            self.left[at], self.right[at] = 0, 0
        for at in range(first, end):
            self.right[self.classes[at]] += self.weights[at]
            total += self.weights[at]
        return total

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def classes_times_entropy(
        self, first: cython.Py_ssize_t, end: cython.Py_ssize_t
    ) -> cython.double:
        code: cython.Py_ssize_t
        total: cython.double = self.tally(first, end)
        information: cython.double = self.xlogx(total)
        present: cython.double = 0
        for code in range(self.class_count):
            information -= self.xlogx(self.right[code])
            present += self.right[code] > 0
        return present * information / total

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def measure(
        self, column: cython.Py_ssize_t, gains: cython.double[::1], entropies: cython.double[::1]
    ) -> cython.void:
        """Rows that lack the value are shared among the bins in proportion to the bins' weights."""
        at: cython.Py_ssize_t
        code: cython.Py_ssize_t
        known: cython.double = self.tally(0, self.size)
        total: cython.double = 0
        of_classes: cython.double = 0
        for code in range(self.class_count):
            total += self.class_weights[code]
            of_classes += self.xlogx(self.class_weights[code])
        of_bins: cython.double = 0
        of_cells: cython.double = 0
        first: cython.Py_ssize_t = 0
        gains[column], entropies[column] = 0, 0
        for at in range(self.size):
            if self.ends_bin[at] or (at == self.size - 1 and first > 0):
                share: cython.double = self.tally(first, at + 1) / known
                of_bins += self.xlogx(share * total)
                for code in range(self.class_count):
                    of_cells += self.xlogx(self.right[code] + share * self.missing[code])
                first = at + 1
        if first > 0:
            entropies[column] = (self.xlogx(total) - of_bins) / total
            gains[column] = entropies[column] - (of_classes - of_cells) / total

# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""Grows and prunes whole trees without the GIL.

`_Search` finds a node's best test, `_Nodes` stores the nodes, and `Grower` walks them. They share
a module because pure Python mode cannot call another module without taking the GIL.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import log2, pow, sqrt

# The kinds of node, as in `tree.Kind`.
LEAF = cython.declare(cython.int, 0)
AT_MOST = cython.declare(cython.int, 1)
EQUALS = cython.declare(cython.int, 2)
EACH_VALUE = cython.declare(cython.int, 3)

# A node's pattern, where it has no node to copy its test from.
SEARCH = cython.declare(cython.int, -1)
STOP = cython.declare(cython.int, -2)

EPSILON = cython.declare(cython.double, 1e-6)  # C4.5's allowance in every comparison
BITS_PER_NAT = cython.declare(cython.double, 1.4426950408889634)


def _zeros(size: int, dtype: type) -> Any:
    # A memoryview, so that the uncompiled kernel computes with Python's numbers, not numpy's.
    return np.zeros(size, dtype).data


def _larger(arrays: Any, count: int, size: int, dtype: type) -> list[Any]:
    """`count` arrays of this size, which begin with what `arrays` hold."""
    larger: np.ndarray = np.empty((count, size), dtype)
    for new, old in zip(larger, arrays, strict=False):
        new[: len(old)] = old
    return [each.data for each in larger]


@cython.final
@cython.cclass
class _Search:
    """Scores the tests on one node's rows.

    A column is first turned into `items`, in rising order of its codes: each is a code in the high
    32 bits and an index of `slot`, `weight` and `amount` in the low ones. An item is one row, or
    all rows of one class and code, so the scans need not know whether rows were sorted or counted.
    """

    codes: cython.const[cython.int][:, ::1]
    levels: cython.const[cython.double][::1]
    starts: cython.const[cython.longlong][::1]
    n_log_n: cython.const[cython.double][::1]
    nominal: cython.const[cython.uchar][::1]
    regress: cython.bint
    c45: cython.bint
    binary: cython.bint
    mdl: cython.bint
    missing_branch: cython.bint
    min_leaf: cython.double
    floor: cython.double
    min_gap: cython.double
    count_rows: cython.bint
    tolerance: cython.double
    negligible: cython.double
    declared_classes: cython.int

    # The node's rows. Only the classes that it has get a slot; regression has one.
    size: cython.Py_ssize_t
    slots: cython.Py_ssize_t
    total: cython.double
    whole: cython.bint
    row: cython.int[::1]
    slot: cython.int[::1]
    weight: cython.double[::1]
    amount: cython.double[::1]  # regression: weight times the standardised outcome
    totals: cython.double[::1]

    # Where few cells are off their column's lowest code, those cells: row by row, each a code in
    # the high 32 bits and a column in the low ones; and the node's own as items, column by column.
    sparse: cython.bint
    row_starts: cython.const[cython.longlong][::1]
    row_cells: cython.const[cython.longlong][::1]
    dealt_starts: cython.longlong[::1]
    dealt: cython.longlong[::1]

    # The rows that have a value in the column.
    known: cython.double[::1]
    known_weight: cython.double
    items: cython.longlong[::1]
    spare: cython.longlong[::1]
    counters: cython.int[::1]
    cell_weight: cython.double[::1]
    cell_amount: cython.double[::1]
    left: cython.double[::1]
    terms: cython.double[::1]
    terms_left: cython.double[::1]  # the `left` for which each term was worked out

    # Each column's best test: its gain (below 0 if there is none), and the codes around its cut.
    gain: cython.double[::1]
    ratio: cython.double[::1]
    low: cython.int[::1]
    high: cython.int[::1]

    def __init__(self, data: Any, rules: Any) -> None:
        self.codes, self.levels, self.starts = data.codes.data, data.levels.data, data.starts.data
        self.n_log_n, self.nominal = data.n_log_n.data, data.nominal.data
        self.declared_classes, self.regress = data.class_count, not data.class_count
        self.c45, self.binary, self.mdl = rules.c45, rules.binary, rules.mdl
        self.min_leaf, self.floor, self.min_gap = rules.min_leaf, rules.floor, rules.min_gap
        self.missing_branch, self.count_rows = rules.missing_branch, rules.count_rows
        self.tolerance = EPSILON if rules.c45 else 1e-10
        self.negligible = EPSILON if rules.c45 else 0.0
        rows, slots, columns = len(data.weights), data.class_count + 1, len(data.nominal)
        room = 2 * rows + slots
        self.row, self.slot = _zeros(rows, np.int32), _zeros(room, np.int32)
        self.weight, self.amount = _zeros(room, float), _zeros(room, float)
        self.items, self.spare = _zeros(room, np.int64), _zeros(room, np.int64)
        self.counters = _zeros(2048, np.int32)
        self.cell_weight = _zeros(2 * rows + 32, float)
        self.cell_amount = _zeros(2 * rows + 32, float)
        self.totals, self.known = _zeros(slots, float), _zeros(slots, float)
        self.left, self.terms = _zeros(slots, float), _zeros(slots, float)
        self.terms_left = _zeros(slots, float)
        self.sparse = rules.attributes in (None, columns) and data.sparse_rows is not None
        if self.sparse:
            self.row_starts, self.row_cells = (each.data for each in data.sparse_rows)
            self.dealt_starts = _zeros(columns + 2, np.int64)
            self.dealt = _zeros(len(self.row_cells), np.int64)
        self.gain, self.ratio = _zeros(columns, float), _zeros(columns, float)
        self.low, self.high = _zeros(columns, np.int32), _zeros(columns, np.int32)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def deal(self) -> cython.void:
        """Deal the node's sparse cells out to their columns, before any column is scored."""
        for column in range(len(self.dealt_starts)):
            self.dealt_starts[column] = 0
        for at in range(self.size):
            for cell in range(self.row_starts[self.row[at]], self.row_starts[self.row[at] + 1]):
                self.dealt_starts[(self.row_cells[cell] & 0x7FFFFFFF) + 2] += 1
        for column in range(2, len(self.dealt_starts)):
            self.dealt_starts[column] += self.dealt_starts[column - 1]
        for at in range(self.size):
            for cell in range(self.row_starts[self.row[at]], self.row_starts[self.row[at] + 1]):
                packed = self.row_cells[cell]
                column = packed & 0x7FFFFFFF
                place = self.dealt_starts[column + 1]
                self.dealt_starts[column + 1] = place + 1
                self.dealt[place] = packed - column + at

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def score(self, column: cython.Py_ssize_t) -> cython.double:
        """Find the column's best test, and give its gain."""
        bins = self.starts[column + 1] - self.starts[column] + 1
        cells = self.size
        if self.sparse:
            cells = self.dealt_starts[column + 1] - self.dealt_starts[column]
        count: cython.Py_ssize_t
        if cells == 0 and not self.nominal[column]:
            count = 0
        elif bins * self.slots <= 2 * cells + 32 and 8 * cells > self.size:
            count = self._count_rows(column, bins)
        else:
            count = self._sort_rows(column)
        if self.nominal[column]:
            self._scan_values(column, count)
        else:
            self._scan_cuts(column, count)
        if self.missing_branch and self.gain[column] >= 0:
            self.gain[column] += self._gain_of_missing() / self.total
        return self.gain[column]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _count_rows(self, column: cython.Py_ssize_t, bins: cython.Py_ssize_t) -> cython.Py_ssize_t:
        size, slots = self.size, self.slots
        if self.regress:
            for at in range(size):
                cell = self.codes[column, self.row[at]] + 1
                self.cell_weight[cell] += self.weight[at]
                self.cell_amount[cell] += self.amount[at]
        else:
            for at in range(size):
                cell = (self.codes[column, self.row[at]] + 1) * slots + self.slot[at]
                self.cell_weight[cell] += self.weight[at]
        self.known_weight = self.total
        for slot in range(slots):
            missing = self.cell_amount[0] if self.regress else self.cell_weight[slot]
            self.known[slot] = self.totals[slot] - missing
            self.known_weight -= self.cell_weight[slot]
            self.cell_weight[slot] = self.cell_amount[slot] = 0.0
        item: cython.Py_ssize_t = size
        code: cython.longlong = 0
        slot = 0
        for cell in range(slots, bins * slots):
            weight = self.cell_weight[cell]
            self.cell_weight[cell] = 0.0
            self.items[item - size] = (code << 32) | item
            self.slot[item], self.weight[item] = slot, weight
            if self.regress:
                self.amount[item], self.cell_amount[cell] = self.cell_amount[cell], 0.0
            item += weight > 0
            code += slot + 1 == slots
            slot = 0 if slot + 1 == slots else slot + 1
        return item - size

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _sort_rows(self, column: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """Rows with the lowest code, which are most of a sparse column, are summed, not sorted."""
        size, slots = self.size, self.slots
        item: cython.longlong
        count: cython.Py_ssize_t = 0
        missing: cython.Py_ssize_t = 0
        code: cython.longlong
        if self.sparse:
            for at in range(self.dealt_starts[column], self.dealt_starts[column + 1]):
                item = self.items[count] = self.spare[missing] = self.dealt[at]
                count, missing = count + (item >= 0), missing + (item < 0)
        else:
            # Apart from the loop below, these reads need not wait for each other.
            for at in range(size):
                code = self.codes[column, self.row[at]]
                self.spare[at] = (code << 32) | at
            for at in range(size):
                item = self.items[count] = self.spare[missing] = self.spare[at]
                count, missing = count + (item >> 32 > 0), missing + (item < 0)
        for slot in range(slots):
            self.known[slot] = self.totals[slot]
        known_weight = self.total
        for at in range(missing):
            item = self.spare[at] & 0x7FFFFFFF
            self.known[self.slot[item]] -= self._amount_of(item)
            known_weight -= self.weight[item]
        self.known_weight = known_weight
        self.sort(count)
        if count + missing == size:
            return count
        for slot in range(slots):
            self.left[slot] = self.known[slot]
        lowest_weight = self.known_weight
        for at in range(count - 1, -1, -1):
            self.items[at + slots] = self.items[at]
            item = self.items[at] & 0x7FFFFFFF
            self.left[self.slot[item]] -= self._amount_of(item)
            lowest_weight -= self.weight[item]
        for slot in range(slots):
            self.items[slot], self.slot[size + slot] = size + slot, slot
            self.weight[size + slot] = lowest_weight if self.regress else self.left[slot]
            self.amount[size + slot] = self.left[slot]
        return count + slots

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def sort(self, count: cython.Py_ssize_t) -> cython.void:
        """Put the first items in rising order of their codes, keeping the order of equals."""
        if count < 2:
            return
        least = most = self.items[0]
        for at in range(1, count):
            least, most = min(least, self.items[at]), max(most, self.items[at])
        least, span = least >> 32, (most >> 32) - (least >> 32)
        if span == 0:
            return
        if count <= 64 and span < 2**25:
            # Counting the smaller keys has no branch to mispredict, and compiles to vector code.
            for at in range(count):
                self.spare[at] = self.items[at]
                self.counters[at] = (((self.items[at] >> 32) - least) << 6) | at
            padded = (count + 3) // 4 * 4
            for at in range(count, padded):
                self.counters[at] = 0x7FFFFFFF
            for at in range(count):
                key = self.counters[at]
                rank: cython.int = 0
                for other in range(padded):
                    rank += self.counters[other] < key
                self.items[rank] = self.spare[at]
            return
        bits, widest = 1, 6
        while span >> bits:
            bits += 1
        while widest < 11 and count >> (widest - 2):
            widest += 1
        passes = (bits + widest - 1) // widest
        width = (bits + passes - 1) // passes
        for turn in range(passes):
            self._sort_by_digit(count, least, turn * width, (1 << width) - 1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _sort_by_digit(
        self, count: cython.Py_ssize_t, least: cython.longlong, shift: cython.int, mask: cython.int
    ) -> cython.void:
        for digit in range(mask + 1):
            self.counters[digit] = 0
        for at in range(count):
            item = self.spare[at] = self.items[at]
            self.counters[(((item >> 32) - least) >> shift) & mask] += 1
        before: cython.int = 0
        for digit in range(mask + 1):
            self.counters[digit], before = before, before + self.counters[digit]
        for at in range(count):
            item = self.spare[at]
            digit = (((item >> 32) - least) >> shift) & mask
            self.items[self.counters[digit]] = item
            self.counters[digit] += 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _has_rows(self, column: cython.Py_ssize_t, needed: cython.double) -> cython.bint:
        for at in range(self.size):
            needed -= self.codes[column, self.row[at]] >= 0
            if needed <= 0:
                return True
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _scan_cuts(self, column: cython.Py_ssize_t, count: cython.Py_ssize_t) -> cython.void:
        self.gain[column] = -2.0
        if count < 2 or self.items[0] >> 32 == self.items[count - 1] >> 32:
            return
        known, least = self.known_weight, self.min_leaf
        if self.c45 and 0.1 * known / self.declared_classes > least + EPSILON:
            least = min(0.1 * known / self.declared_classes, 25.0)
        least = self._least_side(least)
        if known < 2 * least or (self.count_rows and not self._has_rows(column, 2 * least)):
            return
        regress, gap, first_level = self.regress, self.min_gap, self.starts[column]
        margin = self.tolerance * self.total
        unsplit, terms = self._purity_of_known(), 0.0
        for slot in range(self.slots):
            self.left[slot] = self.terms_left[slot] = 0.0
            terms += self.terms[slot]
        # Fractions have no table of n log n, so a ceiling on the purity rules most cuts out.
        bounded: cython.bint = not (regress or self.whole)
        ceiling, slack = unsplit, margin + 64 * self.negligible
        settled: cython.Py_ssize_t = 0
        to_beat = unsplit + margin if self.c45 else unsplit - self.total
        best, best_below, below, left_sum = 0.0, 0.0, 0.0, 0.0
        cuts, best_at = 0, 0
        previous = self.items[0] >> 32
        for at in range(count):
            code, item = self.items[at] >> 32, self.items[at] & 0x7FFFFFFF
            if code != previous and below >= least:
                above = known - below
                if above < least:
                    break
                if gap == 0 or (
                    self.levels[first_level + previous] + gap < self.levels[first_level + code]
                ):
                    cuts += 1
                    if regress:
                        right_sum = self.known[0] - left_sum
                        purity = left_sum * left_sum / below + right_sum * right_sum / above
                    elif bounded and ceiling + slack < to_beat:
                        purity = ceiling
                    else:
                        if bounded:
                            terms, settled = self._settle(terms, settled, at), at
                        ceiling = purity = terms - (self._n_log_n(below) + self._n_log_n(above))
                    if purity > to_beat:
                        best, to_beat, best_at, best_below = purity, purity + margin, at, below
            previous = code
            below += self.weight[item]
            if regress:
                left_sum += self.amount[item]
                continue
            slot = self.slot[item]
            moved = self.left[slot] = self.left[slot] + self.weight[item]
            if not bounded:
                terms += self._renew_term(slot)
                continue
            # The purity is convex, so it rose by at most the slope where it ends, which is the
            # logarithm of this ratio; and log x <= x - 1.
            under = below * (self.known[slot] - moved)
            if under > 1e-6 * below * known:
                ceiling += self.weight[item] * BITS_PER_NAT * (moved * (known - below) / under - 1)
            else:
                ceiling = 1e308
        if best_at == 0:
            return
        gain = max(best - unsplit, 0.0) / self.total
        if self.c45:
            if self.mdl:
                gain -= log2(cuts) / self.total
            if gain < EPSILON:
                return
            parts = self._n_log_n(best_below) + self._n_log_n(known - best_below)
            self.ratio[column] = self._ratio(gain, parts)
        self.gain[column] = gain
        self.low[column] = self.items[best_at - 1] >> 32
        self.high[column] = self.items[best_at] >> 32

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _settle(
        self, terms: cython.double, start: cython.Py_ssize_t, stop: cython.Py_ssize_t
    ) -> cython.double:
        """The sum of the terms, now that these items too have moved left."""
        many: cython.bint = stop - start > self.slots
        for at in range(self.slots if many else stop - start):
            slot = at if many else self.slot[self.items[start + at] & 0x7FFFFFFF]
            if self.terms_left[slot] != self.left[slot]:
                self.terms_left[slot] = self.left[slot]
                terms += self._renew_term(slot)
        return terms

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _renew_term(self, slot: cython.Py_ssize_t) -> cython.double:
        """Work out a class's term for both sides of the cut, and give its change."""
        term = self._n_log_n(self.left[slot]) + self._n_log_n(self.known[slot] - self.left[slot])
        change, self.terms[slot] = term - self.terms[slot], term
        return change

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _scan_values(self, column: cython.Py_ssize_t, count: cython.Py_ssize_t) -> cython.void:
        """Score a branch for each value or, if `binary`, the best value against the rest."""
        known, least = self.known_weight, self._least_side(self.min_leaf)
        unsplit, all_terms = self._purity_of_known(), 0.0
        for slot in range(self.slots):
            self.left[slot] = 0.0
            all_terms += self.terms[slot]
        self.gain[column] = 0.0 if self.missing_branch else -2.0
        self.ratio[column], self.low[column] = 0.0, 0
        purity, parts, best = 0.0, 0.0, 0.0
        big_enough: cython.int = 0
        stop: cython.Py_ssize_t = 0
        while stop < count:
            start, code, weight = stop, self.items[stop] >> 32, 0.0
            while stop < count and self.items[stop] >> 32 == code:
                item = self.items[stop] & 0x7FFFFFFF
                self.left[self.slot[item]] += self._amount_of(item)
                weight += self.weight[item]
                stop += 1
            inside, outside = 0.0, all_terms
            for at in range(start, stop):
                slot = self.slot[self.items[at] & 0x7FFFFFFF]
                if self.left[slot] != 0:
                    inside += self._term(self.left[slot])
                    if self.binary:
                        outside += self._term(self.known[slot] - self.left[slot]) - self.terms[slot]
                    self.left[slot] = 0.0
            if not self.binary:
                purity += self._purity(inside, weight)
                parts += self._n_log_n(weight) if self.c45 else 0.0
                big_enough += weight >= least
            elif weight >= least and known - weight >= least:
                purity = self._purity(inside, weight) + self._purity(outside, known - weight)
                gain = (purity - unsplit) / self.total
                merit = gain
                if self.c45:
                    merit = self._ratio(gain, self._n_log_n(weight) + self._n_log_n(known - weight))
                self.gain[column] = max(self.gain[column], 0.0)
                if merit > best + self.tolerance:
                    best = merit
                    self.gain[column], self.ratio[column], self.low[column] = gain, merit, code
        if big_enough >= 2:
            self.gain[column] = max(purity - unsplit, 0.0) / self.total
            if self.c45 and self.gain[column] * known >= EPSILON:
                self.ratio[column] = self._ratio(self.gain[column], parts)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _gain_of_missing(self) -> cython.double:
        """What a branch of their own for the rows without a value gains."""
        missing, everything = 0.0, 0.0
        for slot in range(self.slots):
            missing += self._term(self.totals[slot] - self.known[slot])
            everything += self._term(self.totals[slot])
        apart = self._purity_of_known() + self._purity(missing, self.total - self.known_weight)
        return max(apart - self._purity(everything, self.total), 0.0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _purity_of_known(self) -> cython.double:
        terms = 0.0
        for slot in range(self.slots):
            self.terms[slot] = self._term(self.known[slot])
            terms += self.terms[slot]
        return self._purity(terms, self.known_weight)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _purity(self, terms: cython.double, weight: cython.double) -> cython.double:
        """Minus a branch's information, or its squared error less a constant, from its terms."""
        if self.regress:
            return terms / weight if weight > self._least_side(0.0) else 0.0
        return terms - self._n_log_n(weight)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _term(self, amount: cython.double) -> cython.double:
        return amount * amount if self.regress else self._n_log_n(amount)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _n_log_n(self, n: cython.double) -> cython.double:
        if self.whole:
            return self.n_log_n[cython.cast(cython.Py_ssize_t, n)]
        return n * log2(n) if n > self.negligible else 0.0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _amount_of(self, item: cython.Py_ssize_t) -> cython.double:
        return self.amount[item] if self.regress else self.weight[item]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _least_side(self, weight: cython.double) -> cython.double:
        """A side lighter than the rounding error of the node's weight counts as empty."""
        return max(weight - max(self.negligible, 1e-9 * weight), self.floor, 1e-13 * self.total)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _ratio(self, gain: cython.double, parts: cython.double) -> cython.double:
        """The gain ratio, given n log n summed over the branches. Unknowns are one more part."""
        unknown = self._n_log_n(self.total - self.known_weight)
        information = self._n_log_n(self.total) - parts - unknown
        return gain * self.total / information if information >= EPSILON else 0.0


@cython.final
@cython.cclass
class _Nodes:
    """The arrays of `tree.Trees` while they grow, and the walk's notes on each node."""

    count: cython.int
    arrays: dict[type, list[Any]]
    kind: cython.int[::1]
    column: cython.int[::1]
    value: cython.double[::1]
    first_child: cython.int[::1]
    child_count: cython.int[::1]
    branch: cython.int[::1]
    weight: cython.double[::1]
    gain: cython.double[::1]
    first_entry: cython.int[::1]
    entry_count: cython.int[::1]

    entries: cython.int
    label: cython.int[::1]
    amount: cython.double[::1]

    parent: cython.int[::1]
    depth: cython.int[::1]
    code: cython.int[::1]  # the test's value as a code
    pattern: cython.int[::1]  # the node whose test is to be copied, or SEARCH, or STOP
    begin: cython.longlong[::1]  # its rows on the stack, first those that lack the tested value
    end: cython.longlong[::1]
    top: cython.longlong[::1]  # where the stack is free
    missing: cython.int[::1]
    fractional: cython.int[::1]  # whether a row is shared out at the node or under it
    known_weight: cython.double[::1]
    error: cython.double[::1]
    grown_error: cython.double[::1]  # summed over the leaves that were grown under it
    estimate: cython.double[::1]  # the pessimistic error of its present leaves

    def __init__(self, room: int) -> None:
        self.count = self.entries = 0
        self.arrays = {np.int32: [], np.int64: [], float: []}
        self._resize(room)
        self.label, self.amount = _zeros(2 * room, np.int32), _zeros(2 * room, float)

    def _resize(self, room: int) -> None:
        for dtype, count in ((np.int32, 13), (np.int64, 3), (float, 7)):
            self.arrays[dtype] = _larger(self.arrays[dtype], count, room, dtype)
        whole, real = self.arrays[np.int32], self.arrays[float]
        self.kind, self.column, self.first_child, self.child_count, self.branch = whole[:5]
        self.first_entry, self.entry_count, self.parent, self.depth = whole[5:9]
        self.code, self.pattern, self.missing, self.fractional = whole[9:]
        self.begin, self.end, self.top = self.arrays[np.int64]
        self.value, self.weight, self.gain, self.known_weight = real[:4]
        self.error, self.grown_error, self.estimate = real[4:]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def add(
        self, begin: cython.longlong, end: cython.longlong, top: cython.longlong, like: cython.int
    ) -> cython.int:
        """A new root, for these rows of the stack and with the pattern `like`."""
        if self.count == len(self.kind):
            with cython.gil:
                self._resize(2 * self.count)
        node = self.count
        self.count += 1
        self.begin[node], self.end[node], self.top[node], self.pattern[node] = begin, end, top, like
        self.parent[node], self.depth[node], self.branch[node] = -1, 0, 0
        return node

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def add_child(
        self, node: cython.int, branch: cython.int, begin: cython.longlong, end: cython.longlong
    ) -> cython.int:
        pattern = self.pattern[node]
        like = SEARCH if pattern == SEARCH else self._child(pattern, branch)
        child = self.add(begin, end, self.top[node], like)
        self.parent[child], self.branch[child] = node, branch
        self.depth[child] = self.depth[node] + 1
        self.child_count[node] += 1
        return child

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _child(self, node: cython.int, branch: cython.int) -> cython.int:
        low = self.first_child[node]
        high = low + self.child_count[node] - 1
        while low < high:
            middle = (low + high) // 2
            if self.branch[middle] < branch:
                low = middle + 1
            else:
                high = middle
        return low if self.branch[low] == branch else STOP

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def add_entries(self, node: cython.int, count: cython.int) -> cython.int:
        if self.entries + count > len(self.label):
            with cython.gil:
                (self.label,) = _larger([self.label], 1, 2 * (self.entries + count), np.int32)
                (self.amount,) = _larger([self.amount], 1, 2 * (self.entries + count), float)
        self.first_entry[node], self.entry_count[node] = self.entries, count
        self.entries += count
        return self.first_entry[node]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def make_leaf(self, node: cython.int) -> cython.void:
        self.kind[node] = LEAF
        self.column[node] = self.child_count[node] = self.missing[node] = self.fractional[node] = 0
        self.first_child[node] = 0
        self.value[node] = self.gain[node] = 0.0


@cython.final
@cython.cclass
class Grower:
    """Walks a tree depth first: a node is split on the way down and pruned on the way up, while
    its rows are still on the stack. Raising a subtree is growing again with its tests as patterns.
    """

    search: _Search
    nodes: _Nodes
    classes: cython.const[cython.int][::1]
    outcomes: cython.const[cython.double][::1]
    complete: cython.const[cython.uchar][::1]
    averaged: cython.const[cython.uchar][::1]
    present: cython.uchar[::1]  # the levels that training rows have
    tried: cython.int
    max_depth: cython.int
    scatter: cython.bint
    collapse: cython.bint
    prune: cython.bint
    raise_subtrees: cython.bint
    confidence: cython.double
    z: cython.double

    stack_row: cython.int[::1]
    stack_weight: cython.double[::1]
    stack_place: cython.int[::1]  # where the row was before its node was split
    spare_row: cython.int[::1]
    spare_weight: cython.double[::1]
    slot_of: cython.int[::1]
    class_of: cython.int[::1]
    order: cython.int[::1]
    state: cython.ulonglong
    spread: cython.double  # regression: the range of the node's outcomes
    on_trial: cython.bint  # only the estimated error of a raised subtree is wanted
    adding: cython.bint  # on trial, the patterns' own rows stay where they are, and are not sent
    spoiled: cython.bint  # a missing value was met while adding, so shares would have changed
    root_gain: cython.double[::1]

    def __init__(self, data: Any, rules: Any, room: int) -> None:
        self.search, self.nodes = _Search(data, rules), _Nodes(room)
        self.classes, self.averaged = data.classes.data, data.averaged.data
        self.outcomes, self.complete = data.outcomes.data, data.complete.data
        rows, columns = len(data.weights), len(data.nominal)
        self.tried, self.max_depth = rules.attributes or columns, rules.max_depth or rows
        self.scatter, self.collapse, self.prune = rules.scatter, rules.collapse, rules.prune
        self.raise_subtrees = rules.raise_subtrees
        self.confidence, self.z = rules.confidence, rules.z
        self.stack_row, self.stack_weight = _zeros(2 * rows, np.int32), _zeros(2 * rows, float)
        self.stack_place = _zeros(2 * rows, np.int32)
        self.spare_row, self.spare_weight = _zeros(rows, np.int32), _zeros(rows, float)
        self.slot_of = np.full(data.class_count + 1, -1, np.int32).data
        self.class_of = _zeros(data.class_count + 1, np.int32)
        self.order, self.root_gain = _zeros(columns, np.int32), _zeros(columns, float)
        self.on_trial = self.adding = self.spoiled = False
        if rules.c45:
            self.present = _zeros(len(data.levels), np.uint8)
            with cython.nogil:
                self._mark_present()

    def grow(self, weights: cython.const[cython.double][::1]) -> None:
        """One tree, with the root 0, on the rows that have a weight."""
        size: cython.int = 0
        with cython.nogil:
            for row in range(len(weights)):
                self.stack_row[size], self.stack_weight[size] = row, weights[row]
                size += weights[row] > 0
            self._plant(size)

    def grow_bagged(
        self,
        seeds: cython.const[cython.longlong][::1],
        running_weight: cython.const[cython.double][::1],
        draws: cython.int[:, ::1],
        roots: cython.int[::1],
    ) -> None:
        """A tree for each seed, on rows drawn in proportion to their weights, or evenly if there
        is no `running_weight`. `draws` counts how often each tree drew each row."""
        rows: cython.int = len(self.outcomes)
        with cython.nogil:
            for tree in range(len(seeds)):
                self.state = seeds[tree]
                for _ in range(rows):
                    row = self._draw_by(running_weight) if len(running_weight) else self._draw(rows)
                    draws[tree, row] += 1
                size: cython.int = 0
                for row in range(rows):
                    self.stack_row[size], self.stack_weight[size] = row, draws[tree, row]
                    size += draws[tree, row] > 0
                roots[tree] = self._plant(size)

    def grown(self) -> dict[str, Any]:
        """The arrays of every node that was made, including those that pruning cut off."""
        nodes = self.nodes
        of_nodes = {
            "kind": nodes.kind,
            "column": nodes.column,
            "value": nodes.value,
            "first_child": nodes.first_child,
            "child_count": nodes.child_count,
            "branch": nodes.branch,
            "weight": nodes.weight,
            "gain": nodes.gain,
            "first_entry": nodes.first_entry,
            "entry_count": nodes.entry_count,
        }
        arrays = {name: np.asarray(array)[: nodes.count] for name, array in of_nodes.items()}
        return arrays | {"label": np.asarray(nodes.label), "amount": np.asarray(nodes.amount)}

    def root_gains(self) -> Any:
        """Each column's gain at the first root; 0 if it has no test."""
        return np.maximum(self.root_gain, 0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _plant(self, size: cython.longlong) -> cython.int:
        for column in range(len(self.order)):
            self.order[column] = column
        return self._walk(self.nodes.add(0, size, size, SEARCH))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _walk(self, root: cython.int) -> cython.int:
        node = root
        while True:
            self._open(node)
            if self.spoiled:
                return root
            if self.nodes.kind[node] != LEAF:
                node = self._enter(self.nodes.first_child[node])
                continue
            while not self._close(node):
                if node == root:
                    return root
                parent = self.nodes.parent[node]
                if node + 1 < self.nodes.first_child[parent] + self.nodes.child_count[parent]:
                    node = self._enter(node + 1)
                    break
                node = parent

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _open(self, node: cython.int) -> cython.bint:
        """Weigh the node's rows and, unless it is a leaf, deal them out to new children."""
        pattern = self.nodes.pattern[node]
        copied: cython.bint = pattern >= 0 and self.nodes.kind[pattern] != LEAF
        self.nodes.make_leaf(node)
        if self.search.regress:
            self._weigh_outcomes(node)
        elif not (copied and self.on_trial):
            self._weigh_classes(node)
        if copied:
            self.nodes.kind[node] = self.nodes.kind[pattern]
            self.nodes.column[node] = self.nodes.column[pattern]
            self.nodes.code[node] = self.nodes.code[pattern]
            self.nodes.value[node] = self.nodes.value[pattern]
            self.nodes.gain[node] = self.nodes.gain[pattern]
        elif pattern != SEARCH or not self._choose_test(node):
            return False
        self.nodes.first_child[node] = self.nodes.count
        if self.nodes.kind[node] != EACH_VALUE and self.complete[self.nodes.column[node]]:
            return self._split_in_two(node)
        return self._split(node)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _weigh_classes(self, node: cython.int) -> cython.bint:
        begin = self.nodes.begin[node]
        size = self.nodes.end[node] - begin
        self.search.slots = 0
        total, most = 0.0, 0.0
        whole: cython.bint = True
        limit: cython.double = len(self.search.n_log_n)
        for at in range(size):
            row, weight = self.stack_row[begin + at], self.stack_weight[begin + at]
            slot = self._slot(self.classes[row])
            self.search.totals[slot] += weight
            total += weight
            self.search.row[at], self.search.slot[at] = row, slot
            self.search.weight[at] = weight
            whole &= weight == cython.cast(cython.int, min(weight, limit))
        pattern = self.nodes.pattern[node]
        if self.adding and pattern >= 0:
            first = self.nodes.first_entry[pattern]
            for entry in range(first, first + self.nodes.entry_count[pattern]):
                slot = self._slot(self.nodes.label[entry])
                self.search.totals[slot] += self.nodes.amount[entry]
                total += self.nodes.amount[entry]
        first = self.nodes.add_entries(node, self.search.slots)
        for slot in range(self.search.slots):
            weight = self.search.totals[slot]
            most = max(most, weight)
            self.nodes.label[first + slot] = self.class_of[slot]
            self.nodes.amount[first + slot] = weight
            self.slot_of[self.class_of[slot]] = -1
        self.nodes.weight[node], self.nodes.error[node] = total, total - most
        self.search.size, self.search.total = size, total
        self.search.whole = whole and total < limit
        return True

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _slot(self, label: cython.int) -> cython.int:
        if self.slot_of[label] < 0:
            self.slot_of[label], self.class_of[self.search.slots] = self.search.slots, label
            self.search.totals[self.search.slots] = 0.0
            self.search.slots += 1
        return self.slot_of[label]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _weigh_outcomes(self, node: cython.int) -> cython.bint:
        begin = self.nodes.begin[node]
        size = self.nodes.end[node] - begin
        total, summed = 0.0, 0.0
        least = most = self.outcomes[self.stack_row[begin]]
        for at in range(size):
            row, weight = self.stack_row[begin + at], self.stack_weight[begin + at]
            outcome = self.outcomes[row]
            self.search.row[at], self.search.slot[at] = row, 0
            self.search.weight[at], self.search.amount[at] = weight, outcome
            total, summed = total + weight, summed + weight * outcome
            least, most = min(least, outcome), max(most, outcome)
        mean = min(max(summed / total, least), most)
        spread = self.spread = most - least
        summed = 0.0
        for at in range(size if spread > 0 else 0):
            amount = self.search.weight[at] * ((self.search.amount[at] - mean) / spread)
            self.search.amount[at] = amount
            summed += amount
        entry = self.nodes.add_entries(node, 1)
        self.nodes.label[entry], self.nodes.amount[entry] = 0, mean
        self.nodes.weight[node], self.nodes.error[node] = total, spread
        self.search.size, self.search.slots, self.search.whole = size, 1, False
        self.search.total, self.search.totals[0] = total, summed
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _choose_test(self, node: cython.int) -> cython.bint:
        if (
            self.nodes.error[node] <= self.search.negligible
            or self.search.total < 2 * self.search._least_side(self.search.min_leaf)
            or self.nodes.depth[node] >= self.max_depth
        ):
            return False
        if self.search.sparse:
            self.search.deal()
        column = self._best_by_ratio() if self.search.c45 else self._best_by_gain()
        if node == 0:
            for each in range(len(self.order)):
                self.root_gain[each] = self.search.gain[each]
        if column < 0:
            return False
        self.nodes.column[node], self.nodes.code[node] = column, self.search.low[column]
        self.nodes.gain[node] = self.search.gain[column]
        if self.search.regress:
            self.nodes.gain[node] *= self.spread * self.spread
        if not self.search.nominal[column]:
            self.nodes.kind[node] = AT_MOST
            self._place_threshold(node, column)
        elif self.search.binary:
            self.nodes.kind[node], self.nodes.value[node] = EQUALS, self.search.low[column]
        else:
            self.nodes.kind[node] = EACH_VALUE
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _best_by_gain(self) -> cython.int:
        """Among `tried` random columns, and as many more as it takes to gain anything."""
        columns: cython.int = len(self.order)
        best: cython.int = -1
        most = -1.0 if self.search.missing_branch else 0.0
        for at in range(columns):
            if at >= self.tried and best >= 0:
                break
            if self.tried < columns:
                other = at + self._draw(columns - at)
                self.order[at], self.order[other] = self.order[other], self.order[at]
            gain = self.search.score(self.order[at])
            if gain > most + self.search.tolerance:
                best, most = self.order[at], gain
        return best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _best_by_ratio(self) -> cython.int:
        """C4.5's choice: the best gain ratio among the tests with at least the mean gain."""
        summed, candidates = 0.0, 0
        for column in range(len(self.order)):
            if self.search.score(column) >= 0 and self.averaged[column]:
                summed, candidates = summed + self.search.gain[column], candidates + 1
        best: cython.int = -1
        most = 0.0
        for column in range(len(self.order) if candidates else 0):
            good: cython.bint = self.search.gain[column] >= summed / candidates - 1e-3
            if good and self.search.ratio[column] > most + EPSILON:
                best, most = column, self.search.ratio[column]
        return best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _place_threshold(self, node: cython.int, column: cython.int) -> cython.void:
        """The midpoint; in C4.5, the largest training value that is not above it."""
        first = self.search.starts[column]
        low, high = first + self.search.low[column], first + self.search.high[column]
        middle = self.search.levels[low] / 2 + self.search.levels[high] / 2
        if not self.search.levels[low] <= middle < self.search.levels[high]:
            middle = self.search.levels[low]
        if self.search.c45:
            while high - low > 1:
                half = (low + high) // 2
                if self.search.levels[half] <= middle:
                    low = half
                else:
                    high = half
            while not self.present[low]:
                low -= 1
            middle = self.search.levels[low]
        self.nodes.value[node], self.nodes.code[node] = middle, low - first

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _mark_present(self) -> cython.void:
        for column in range(len(self.order)):
            first = self.search.starts[column]
            for row in range(0 if self.search.nominal[column] else len(self.outcomes)):
                code = self.search.codes[column, row]
                if code >= 0:
                    self.present[first + code] = 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _split_in_two(self, node: cython.int) -> cython.bint:
        """`_split` for two branches and no missing value, in one pass."""
        begin, end = self.nodes.begin[node], self.nodes.end[node]
        column, most = self.nodes.column[node], self.nodes.code[node]
        least = most if self.nodes.kind[node] == EQUALS else 0
        middle: cython.longlong = begin
        for at in range(begin, end):
            row, weight = self.stack_row[at], self.stack_weight[at]
            code = self.search.codes[column, row]
            self.stack_row[middle] = self.spare_row[at - middle] = row
            self.stack_weight[middle] = self.spare_weight[at - middle] = weight
            middle += (code >= least) & (code <= most)
        for at in range(middle, end):
            self.stack_row[at] = self.spare_row[at - middle]
            self.stack_weight[at] = self.spare_weight[at - middle]
        if middle > begin:
            self.nodes.add_child(node, 0, begin, middle)
        if end > middle:
            self.nodes.add_child(node, 1, middle, end)
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _split(self, node: cython.int) -> cython.bint:
        """Order the node's rows by branch, and add a child for each branch that has any."""
        begin = self.nodes.begin[node]
        size = self.nodes.end[node] - begin
        kind, column, tested = self.nodes.kind[node], self.nodes.column[node], self.nodes.code[node]
        known_weight = 0.0
        for at in range(size):
            row = self.spare_row[at] = self.stack_row[begin + at]
            self.spare_weight[at] = self.stack_weight[begin + at]
            code: cython.longlong = self.search.codes[column, row]
            known_weight += self.spare_weight[at] if code >= 0 else 0.0
            if kind != EACH_VALUE and code >= 0:
                code = code > tested if kind == AT_MOST else code != tested
            self.search.items[at] = ((code + 1) << 32) | at
        if self.scatter:
            self._scatter_missing(size)
        self.search.sort(size)
        start = 0
        for at in range(size):
            item, branch = self.search.items[at] & 0x7FFFFFFF, (self.search.items[at] >> 32) - 1
            self.stack_row[begin + at], self.stack_place[begin + at] = self.spare_row[item], item
            self.stack_weight[begin + at] = self.spare_weight[item]
            if at + 1 == size or self.search.items[at + 1] >> 32 != branch + 1:
                if branch >= 0 or self.search.missing_branch:
                    self.nodes.add_child(node, branch, begin + start, begin + at + 1)
                else:
                    self.nodes.missing[node], self.nodes.fractional[node] = at + 1, 1
                    self.spoiled = self.adding
                start = at + 1
        self.nodes.known_weight[node] = known_weight
        if self.nodes.child_count[node] == 0:  # a copied test, and no row has its value
            self.nodes.make_leaf(node)
            self._weigh_classes(node)
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _scatter_missing(self, size: cython.longlong) -> cython.void:
        """Give each row without a value the branch of a random row that has one."""
        known: cython.int = 0
        for at in range(size):
            self.search.spare[known] = self.search.items[at] >> 32
            known += self.search.items[at] >> 32 > 0
        for at in range(size if known < size else 0):
            if self.search.items[at] >> 32 == 0:
                self.search.items[at] |= self.search.spare[self._draw(known)] << 32

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _enter(self, child: cython.int) -> cython.int:
        """Give the child its share of the rows that lack the value which its parent tests. They
        come last under a threshold, and otherwise in their old places: sums then mostly round as
        Weka's do, which decides ties in ROC curves."""
        parent = self.nodes.parent[child]
        if self.nodes.missing[parent] == 0:
            return child
        at, end = self.nodes.begin[child], self.nodes.end[child]
        share = 0.0
        for each in range(at, end):
            share += self.stack_weight[each]
        share /= self.nodes.known_weight[parent]
        top = self.nodes.begin[child] = self.nodes.top[parent]
        first = self.nodes.begin[parent]
        merge: cython.bint = self.nodes.kind[parent] != AT_MOST
        self._reserve(top + end - at + self.nodes.missing[parent])
        for shared in range(first, first + self.nodes.missing[parent] if share > EPSILON else 0):
            while at < end and not (merge and self.stack_place[at] > self.stack_place[shared]):
                top, at = self._push(top, at, at + 1, 1.0), at + 1
            top = self._push(top, shared, shared + 1, share)
        self.nodes.end[child] = self.nodes.top[child] = self._push(top, at, end, 1.0)
        return child

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _reserve(self, room: cython.longlong) -> cython.bint:
        if room > len(self.stack_row):
            with cython.gil:
                self.stack_row, self.stack_place = _larger(
                    [self.stack_row, self.stack_place], 2, 2 * room, np.int32
                )
                (self.stack_weight,) = _larger([self.stack_weight], 1, 2 * room, float)
        return True

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _push(
        self,
        top: cython.longlong,
        begin: cython.longlong,
        end: cython.longlong,
        share: cython.double,
    ) -> cython.longlong:
        for at in range(begin, end):
            weight = self.stack_weight[at] * share
            self.stack_row[top], self.stack_weight[top] = self.stack_row[at], weight
            top += weight > 0
        return top

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _close(self, node: cython.int) -> cython.bint:
        """Collapse or prune a finished node. True if it must be opened again, on a new pattern."""
        if not self.search.c45:
            return False
        pattern, first = self.nodes.pattern[node], self.nodes.first_child[node]
        if self.nodes.kind[node] == LEAF:
            if pattern == SEARCH:
                self.nodes.grown_error[node] = self.nodes.error[node]
            self.nodes.estimate[node] = self._pessimistic_error(node)
            if self.adding and pattern >= 0:
                self.nodes.estimate[node] -= self.nodes.estimate[pattern]
            return False
        as_tree, grown_error = 0.0, 0.0
        for child in range(first, first + self.nodes.child_count[node]):
            as_tree += self.nodes.estimate[child]
            grown_error += self.nodes.grown_error[child] if pattern == SEARCH else 0.0
            self.nodes.fractional[node] |= self.nodes.fractional[child]
        self.nodes.estimate[node] = as_tree
        if self.on_trial:
            return False
        if pattern == SEARCH:
            self.nodes.grown_error[node] = grown_error
        if self.collapse and pattern == SEARCH and grown_error >= self.nodes.error[node] - 1e-3:
            self._cut(node)
        elif self.prune:
            return self._prune(node)
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _prune(self, node: cython.int) -> cython.bint:
        heaviest = first = self.nodes.first_child[node]
        for child in range(first, first + self.nodes.child_count[node]):
            if self.nodes.weight[child] > self.nodes.weight[heaviest] - EPSILON:
                heaviest = child
        as_tree, allowance = self.nodes.estimate[node], 0.1 + EPSILON
        raised = as_tree + 1
        if self.raise_subtrees and self.nodes.kind[heaviest] != LEAF:
            raised = self._error_if_raised(node, heaviest)
        if self._pessimistic_error(node) < min(as_tree, raised) + allowance:
            self._cut(node)
        elif raised < as_tree + allowance:
            self.nodes.pattern[node] = heaviest
            return True
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _cut(self, node: cython.int) -> cython.void:
        self.nodes.make_leaf(node)
        self.nodes.estimate[node] = self._pessimistic_error(node)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1.0, check=True)
    def _error_if_raised(self, node: cython.int, child: cython.int) -> cython.double:
        """The estimate for all the node's rows in the child's subtree. Where no row is shared out,
        only the other children's rows need be sent, which keeps deep trees from taking cubic time.
        """
        count, entries = self.nodes.count, self.nodes.entries
        begin, end, free = self.nodes.begin[node], self.nodes.end[node], self.nodes.top[node]
        self.on_trial = True
        self.adding = not (self.nodes.missing[node] or self.nodes.fractional[child])
        error = 0.0
        if self.adding:
            self._reserve(free + end - begin)
            top = self._push(free, begin, self.nodes.begin[child], 1.0)
            top = self._push(top, self.nodes.end[child], end, 1.0)
            root = self._walk(self.nodes.add(free, top, top, child))
            error = self.nodes.estimate[child] + self.nodes.estimate[root]
        if self.spoiled or not self.adding:
            self.adding = self.spoiled = False
            root = self._walk(self.nodes.add(begin, end, free, child))
            error = self.nodes.estimate[root]
        self.nodes.count, self.nodes.entries = count, entries
        self.on_trial = self.adding = False
        return error

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _pessimistic_error(self, node: cython.int) -> cython.double:
        weight, error = self.nodes.weight[node], self.nodes.error[node]
        if weight < EPSILON or not self.prune:
            return 0.0
        if error >= 1:
            return error + self._added_error(weight, error)
        flawless = weight * (1 - pow(self.confidence, 1 / weight))
        return error + flawless + error * (self._added_error(weight, 1.0) - flawless)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _added_error(self, weight: cython.double, error: cython.double) -> cython.double:
        """How far the upper end of the normal confidence interval lies above the error."""
        if error + 0.5 >= weight:
            return max(weight - error, 0.0)
        rate, pull = (error + 0.5) / weight, self.z * self.z / weight
        reach = self.z * sqrt(rate * (1 - rate) / weight + pull / (4 * weight))
        return weight * (rate + pull / 2 + reach) / (1 + pull) - error

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _draw(self, bound: cython.ulonglong) -> cython.int:
        """A number below `bound`, from Knuth's 64-bit linear congruential generator."""
        multiplier: cython.ulonglong = 6364136223846793005
        increment: cython.ulonglong = 1442695040888963407
        mask: cython.ulonglong = 0xFFFFFFFFFFFFFFFF
        self.state = (self.state * multiplier + increment) & mask
        return ((self.state >> 32) * bound) >> 32

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _draw_by(self, running_weight: cython.const[cython.double][::1]) -> cython.int:
        low, high = 0, len(running_weight) - 1
        wanted = running_weight[high] * (self._draw(2**30) / 1073741824.0)
        while low < high:
            middle = (low + high) // 2
            if running_weight[middle] <= wanted:
                low = middle + 1
            else:
                high = middle
        return low

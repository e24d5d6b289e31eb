# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""Chooses the test of each node in a batch.

Ordering a column's rows and scoring its tests share a module because they alternate for every
column of every node, and pure Python mode cannot call another module without taking the GIL.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import log2

from mlrun.learners.trees import workspace
from mlrun.learners.trees.tree import Kind
from mlrun.learners.trees.workspace import zeros

AT_MOST = cython.declare(cython.int, Kind.AT_MOST)
EQUALS = cython.declare(cython.int, Kind.EQUALS)
EACH_VALUE = cython.declare(cython.int, Kind.EACH_VALUE)
SEARCH = cython.declare(cython.int, workspace.SEARCH)
EPSILON = cython.declare(cython.double, workspace.EPSILON)
NO_TEST = cython.declare(cython.double, -2.0)  # as a gain
BITS_PER_NAT = cython.declare(cython.double, 1.4426950408889634)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _bit_of(position: cython.Py_ssize_t) -> cython.ulonglong:
    """0 beyond the 64th."""
    return cython.cast(cython.ulonglong, position < 64) << (position & 63)


@cython.final
@cython.cclass
class Search:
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
    classes: cython.const[cython.int][::1]
    outcomes: cython.const[cython.double][::1]
    averaged: cython.const[cython.uchar][::1]
    drawn: cython.bint  # weights are counts of draws, and no row is shared out
    tried: cython.int
    max_depth: cython.int
    chances: cython.const[cython.double][::1]
    chance: cython.Py_ssize_t
    order: cython.int[::1]
    root_gain: cython.double[::1]

    space: Any
    version: cython.int
    node_kind: cython.schar[::1]
    node_column: cython.int[::1]
    node_code: cython.int[::1]
    node_high: cython.int[::1]
    node_constant: cython.ulonglong[::1]
    node_line: cython.int[::1]
    parent: cython.int[::1]
    node_gain: cython.double[::1]
    node_weight: cython.double[::1]
    first_entry: cython.int[::1]
    entry_count: cython.int[::1]
    entry_label: cython.int[::1]
    entry_amount: cython.double[::1]
    depth: cython.int[::1]
    pattern: cython.int[::1]
    error: cython.double[::1]
    begin: cython.longlong[::1]
    end: cython.longlong[::1]
    stack_row: cython.int[::1]
    stack_weight: cython.double[::1]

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
    slot_of: cython.int[::1]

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

    # The columns that need no scoring. `constant` and `line` are the node's, as in `Nodes`.
    constant: cython.ulonglong
    screened: cython.bint
    hopeless: cython.uchar[:, ::1]
    line: cython.int

    def __init__(self, data: Any, rules: Any, space: Any, chances: Any) -> None:
        self.space, self.version, self.chances, self.chance = space, -1, chances.data, 0
        self.outcomes, self.averaged = data.outcomes.data, data.averaged.data
        self.codes, self.levels, self.starts = data.codes.data, data.levels.data, data.starts.data
        self.n_log_n, self.nominal = data.n_log_n.data, data.nominal.data
        self.declared_classes, self.regress = data.class_count, not data.class_count
        self.c45, self.binary, self.mdl = rules.c45, rules.binary, rules.mdl
        self.min_leaf, self.floor, self.min_gap = rules.min_leaf, rules.floor, rules.min_gap
        self.missing_branch, self.count_rows = rules.missing_branch, rules.count_rows
        self.drawn, self.screened = rules.scatter, False
        self.tolerance = EPSILON if rules.c45 else 1e-10
        self.negligible = EPSILON if rules.c45 else 0.0
        rows, slots, columns = len(data.weights), data.class_count + 1, len(data.nominal)
        self.tried, self.max_depth = rules.attributes or columns, rules.max_depth or rows
        self.order, self.root_gain = np.arange(columns, dtype=np.int32).data, zeros(columns, float)
        self.classes, self.slot_of = data.classes.data, zeros(slots, np.int32)
        room = 2 * rows + slots
        self.row, self.slot = zeros(rows, np.int32), zeros(room, np.int32)
        self.weight, self.amount = zeros(room, float), zeros(room, float)
        self.items, self.spare = zeros(room, np.int64), zeros(room, np.int64)
        self.counters = zeros(2048, np.int32)
        self.cell_weight = zeros(2 * rows + 32, float)
        self.cell_amount = zeros(2 * rows + 32, float)
        self.totals, self.known = zeros(slots, float), zeros(slots, float)
        self.left, self.terms = zeros(slots, float), zeros(slots, float)
        self.terms_left = zeros(slots, float)
        self.sparse = self.tried == columns and data.sparse_rows is not None
        if self.sparse:
            self.row_starts, self.row_cells = (each.data for each in data.sparse_rows)
            self.dealt_starts = zeros(columns + 2, np.int64)
            self.dealt = zeros(len(self.row_cells), np.int64)
        self.gain, self.ratio = zeros(columns, float), zeros(columns, float)
        self.low, self.high = zeros(columns, np.int32), zeros(columns, np.int32)

    @cython.cfunc
    def _fetch(self) -> cython.void:
        if self.version == self.space.version:
            return
        nodes, stack, self.version = self.space.nodes, self.space.stack, self.space.version
        self.node_kind, self.node_column, self.node_code = nodes.kind, nodes.column, nodes.code
        self.node_high, self.node_gain, self.node_weight = nodes.high, nodes.gain, nodes.weight
        self.first_entry, self.entry_count = nodes.first_entry, nodes.entry_count
        self.depth, self.pattern, self.error = nodes.depth, nodes.pattern, nodes.error
        self.begin, self.end = nodes.begin, nodes.end
        self.parent, self.node_constant, self.node_line = nodes.parent, nodes.constant, nodes.line
        self.entry_label, self.entry_amount = self.space.entries.label, self.space.entries.amount
        self.stack_row, self.stack_weight = stack.row, stack.weight

    def rule_out(self, hopeless: cython.uchar[:, ::1]) -> None:
        """Take the screen's findings for the next batch."""
        self.hopeless, self.screened = hopeless, True

    def choose_tests(self, first: cython.int, stop: cython.int) -> None:
        """Give a test to each of these nodes that has no pattern and is worth splitting."""
        self._fetch()
        screened, self.screened = self.screened, False
        with cython.nogil:
            for node in range(first, stop):
                self.total = self.node_weight[node]
                if (
                    self.pattern[node] == SEARCH
                    and self.error[node] > self.negligible
                    and self.total >= 2 * self._least_side(self.min_leaf)
                    and self.depth[node] < self.max_depth
                ):
                    self.line = self.node_line[node] if screened else -1
                    self._load(node)
                    self._choose_test(node)

    def root_gains(self) -> Any:
        """Each column's gain at the first root; 0 if it has no test."""
        return np.maximum(self.root_gain, 0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _load(self, node: cython.int) -> cython.void:
        begin, first = self.begin[node], self.first_entry[node]
        size = self.size = self.end[node] - begin
        self.slots = self.entry_count[node]
        for at in range(size):
            self.row[at], self.weight[at] = (
                self.stack_row[begin + at],
                self.stack_weight[begin + at],
            )
        if self.regress:
            mean, spread, summed = self.entry_amount[first], self.error[node], 0.0
            for at in range(size):
                amount = self.weight[at] * ((self.outcomes[self.row[at]] - mean) / spread)
                self.amount[at] = amount
                summed += amount
            self.totals[0], self.whole = summed, False
        else:
            for slot in range(self.slots):
                self.totals[slot] = self.entry_amount[first + slot]
                self.slot_of[self.entry_label[first + slot]] = slot
            for at in range(size):
                self.slot[at] = self.slot_of[self.classes[self.row[at]]]
            self.whole = self.total < len(self.n_log_n) and (
                self.drawn or self._has_whole_weights()
            )
        if self.sparse:
            self._deal_cells()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _has_whole_weights(self) -> cython.bint:
        for at in range(self.size):
            if self.weight[at] != cython.cast(cython.longlong, self.weight[at]):
                return False
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _choose_test(self, node: cython.int) -> cython.void:
        self.constant = self.node_constant[self.parent[node]] if self.depth[node] else 0
        column = self._best_by_ratio() if self.c45 else self._best_by_gain()
        if node == 0:
            for each in range(len(self.order)):
                self.root_gain[each] = self.gain[each]
        if column < 0:
            return
        self.node_column[node], self.node_gain[node] = column, self.gain[column]
        self.node_code[node], self.node_high[node] = self.low[column], self.high[column]
        if self.regress:
            self.node_gain[node] *= self.error[node] * self.error[node]
        if self.nominal[column]:
            self.node_kind[node] = EQUALS if self.binary else EACH_VALUE
        else:
            self.node_kind[node] = AT_MOST
        if self.node_kind[node] == EACH_VALUE:
            self.constant |= _bit_of(column)
        self.node_constant[node] = self.constant

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _best_by_gain(self) -> cython.int:
        """Among `tried` random columns, and as many more as it takes to gain anything."""
        columns: cython.int = len(self.order)
        best: cython.int = -1
        most = -1.0 if self.missing_branch else 0.0
        for at in range(columns):
            if at >= self.tried and best >= 0:
                break
            if self.tried < columns:
                self.chance = self.chance + 1 if self.chance + 1 < len(self.chances) else 0
                other = at + cython.cast(cython.int, self.chances[self.chance] * (columns - at))
                self.order[at], self.order[other] = self.order[other], self.order[at]
            gain = self._score(self.order[at])
            if gain > most + self.tolerance:
                best, most = self.order[at], gain
        return best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _best_by_ratio(self) -> cython.int:
        """C4.5's choice: the best gain ratio among the tests with at least the mean gain."""
        summed, candidates = 0.0, 0
        for column in range(len(self.order)):
            if self._score(column) >= 0 and self.averaged[column]:
                summed, candidates = summed + self.gain[column], candidates + 1
        best: cython.int = -1
        most = 0.0
        for column in range(len(self.order) if candidates else 0):
            good: cython.bint = self.gain[column] >= summed / candidates - 1e-3
            if good and self.ratio[column] > most + EPSILON:
                best, most = column, self.ratio[column]
        return best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _deal_cells(self) -> cython.void:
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
    def _score(self, column: cython.Py_ssize_t) -> cython.double:
        """Find the column's best test, and give its gain."""
        self.gain[column] = NO_TEST
        if self.constant & _bit_of(column) or (self.line >= 0 and self.hopeless[self.line, column]):
            return NO_TEST
        numeric: cython.bint = not self.nominal[column]
        bins = self.starts[column + 1] - self.starts[column] + 1
        cells = self.size
        if self.sparse:
            cells = self.dealt_starts[column + 1] - self.dealt_starts[column]
        count: cython.Py_ssize_t
        if cells == 0 and numeric:
            count = 0
        elif bins * self.slots <= 2 * cells + 32 and 8 * cells > self.size:
            count = self._count_rows(column, bins)
        else:
            count = self._sort_rows(column)
        varies: cython.bint = count > 1 and self.items[0] >> 32 != self.items[count - 1] >> 32
        if not varies:
            self.constant |= _bit_of(column)
        if numeric and varies:
            self._scan_cuts(column, count)
        elif not numeric and (varies or self.missing_branch):
            self._scan_values(column, count)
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
        self._sort(count)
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
    def _sort(self, count: cython.Py_ssize_t) -> cython.void:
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
        self.gain[column] = 0.0 if self.missing_branch else NO_TEST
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

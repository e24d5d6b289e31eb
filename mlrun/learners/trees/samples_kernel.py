# cython: infer_types=True, annotation_typing=False
"""The rows of the node that is being split, sorted by one column at a time."""

import numpy as np

from mlrun.data.codes_kernel import CodeReader
from mlrun.learners.trees.nodes_kernel import Nodes, RowStack
from mlrun.learners.trees.training_data import TrainingData


class NodeSamples:
    """Sorting a column gives `items` in rising order of their codes. An item holds a code in its
    high 32 bits, and an index of `slot`, `weight` and `target` in the low ones. It stands for one
    row, or for all rows of one class and code, so a criterion need not know whether the rows were
    sorted or counted.

    A slot is a class's number among those that the node has, so that a scan's work does not grow
    with the number of all classes. In regression there is one slot.
    """

    def __init__(self, data: TrainingData, nodes: Nodes, stack: RowStack, by_cells: bool) -> None:
        """`by_cells` reads only `data.filled_cells`, which pays if a node tries every column."""
        self.nodes, self.stack, self.reader = nodes, stack, CodeReader(data.codes)
        self.row, self.codes = self.reader.rows, self.reader.found
        self.level_starts, self.nominal = data.starts.data, data.nominal.data
        self.complete, self.has_targets = data.complete.data, not data.class_count
        rows, slots, width = len(data.weights), data.class_count + 1, len(data.nominal)
        self.columns, self.column_count = np.arange(width, dtype=np.int32).data, width
        room = 2 * rows + slots + 32
        self.slot, self.counters = np.zeros(room, np.int32).data, np.zeros(2048, np.int32).data
        self.weight, self.target = np.zeros(room).data, np.zeros(room).data
        self.items, self.spare = np.zeros(room, np.int64).data, np.zeros(room, np.int64).data
        self.bin_weight, self.bin_target = np.zeros(room + 2 * slots).data, np.zeros(room).data
        self.is_whole, self.copies = False, np.zeros(rows, np.int32).data
        self.bin_copies = np.zeros(len(self.bin_weight), np.int32).data
        self.totals, self.known = np.zeros(slots).data, np.zeros(slots).data
        cells = data.filled_cells if by_cells else None
        self.by_cells = cells is not None
        if cells is not None:
            self.row_starts, self.row_cells, self.default_codes = [each.data for each in cells]
            self.column_starts = np.zeros(width + 2, np.int64).data
            self.column_cells = np.zeros(len(self.row_cells), np.int64).data
        elif self.reader.is_sparse:
            self.default_codes = self.reader.zero_codes
            self.place_of = np.zeros(rows, np.int32).data
            self.column_cells = np.zeros(rows, np.int64).data

    def load(self, node: int) -> None:
        begin = self.nodes.begin[node]
        size = self.size = self.nodes.end[node] - begin
        self.total_weight = self.nodes.weight[node]
        for at in range(size):
            self.row[at] = self.stack.row[begin + at]
            self.weight[at] = self.stack.weight[begin + at]
        if self.by_cells:
            self._transpose_cells()
        elif self.reader.is_sparse:
            for at in range(size):
                self.place_of[self.row[at]] = at

    def read(self, column: int) -> None:
        self.reader.read(column, self.size)

    def list_cells(self, column: int) -> int:
        """Find the node's filled cells in the column, where that is quicker than reading its rows.
        Gives how many cells or rows there are to read; with 0, the column is constant."""
        if self.by_cells:
            self.first_cell = self.column_starts[column]
            self.stop_cell = self.column_starts[column + 1]
            return self.stop_cell - self.first_cell
        self.first_cell = self.stop_cell = -1
        if not self.reader.is_sparse:
            return self.size
        first, stop = self.reader.starts[column], self.reader.starts[column + 1]
        if stop - first > 8 * self.size:
            return self.size
        self.first_cell = self.stop_cell = 0
        for cell in range(first, stop):
            at = self.place_of[self.reader.cell_rows[cell]]
            if at < self.size and self.row[at] == self.reader.cell_rows[cell]:
                code = self.default_codes[column] + self.reader.offsets[cell]
                self.column_cells[self.stop_cell] = (code << 32) | at
                self.stop_cell += 1
        return self.stop_cell

    def sort(self, column: int) -> bool:
        """Fill `items` and `known`. False if the column is constant in this node."""
        cells = self.list_cells(column)
        if cells == 0 and not self.nominal[column]:
            return False
        bins = self.level_starts[column + 1] - self.level_starts[column] + 1
        if bins * self.slots <= 2 * cells + 32 and 8 * cells > self.size:
            self.read(column)
            self.count(bins)
        else:
            self._sort_rows(column)
        return self.item_count > 1 and self.items[0] >> 32 != self.items[self.item_count - 1] >> 32

    def count(self, bins: int) -> None:
        """Make the items from a histogram of `codes`. Bin 0 is for missing values."""
        size, slots, is_whole, has_targets = self.size, self.slots, self.is_whole, self.has_targets
        if has_targets:
            for at in range(size):
                self.bin_weight[self.codes[at] + 1] += self.weight[at]
                self.bin_target[self.codes[at] + 1] += self.target[at]
        elif is_whole:  # repeated additions to one bin are much faster with integers
            for at in range(size):
                self.bin_copies[(self.codes[at] + 1) * slots + self.slot[at]] += self.copies[at]
        else:
            for at in range(size):
                self.bin_weight[(self.codes[at] + 1) * slots + self.slot[at]] += self.weight[at]
        self.known_weight = self.total_weight
        for slot in range(slots):
            weight = self._take_bin(slot, is_whole)
            missing = self.bin_target[0] if has_targets else weight
            self.known[slot] = self.totals[slot] - missing
            self.known_weight -= weight
        self.bin_target[0] = 0.0
        item, code, slot = size, 0, 0
        for cell in range(slots, bins * slots):
            weight = self._take_bin(cell, is_whole)
            self.items[item - size] = (code << 32) | item
            self.slot[item], self.weight[item] = slot, weight
            if has_targets:
                self.target[item], self.bin_target[cell] = self.bin_target[cell], 0.0
            item += weight > 0
            code += slot + 1 == slots
            slot = 0 if slot + 1 == slots else slot + 1
        self.item_count = item - size

    def _take_bin(self, cell: int, is_whole: bool) -> float:
        """Empty a bin, and give its weight."""
        if is_whole:
            copies, self.bin_copies[cell] = self.bin_copies[cell], 0
            return copies
        weight, self.bin_weight[cell] = self.bin_weight[cell], 0.0
        return weight

    def has_known_rows(self, column: int, needed: float) -> bool:
        """Whether so many rows have a value in the column that was last sorted."""
        if self.complete[column]:
            return self.size >= needed
        if self.first_cell >= 0:
            self.read(column)
        for at in range(self.size):
            needed -= self.codes[at] >= 0
            if needed <= 0:
                return True
        return False

    def _transpose_cells(self) -> None:
        """Group the node's filled cells by column, as items, and list the columns to try."""
        width, listed = len(self.columns), 0
        for column in range(width + 2):
            self.column_starts[column] = 0
        for at in range(self.size):
            for cell in range(self.row_starts[self.row[at]], self.row_starts[self.row[at] + 1]):
                self.column_starts[(self.row_cells[cell] & 0x7FFFFFFF) + 2] += 1
        for column in range(width):
            self.columns[listed] = column
            listed += (self.column_starts[column + 2] > 0) | self.nominal[column]
            self.column_starts[column + 2] += self.column_starts[column + 1]
        self.column_count = listed
        for at in range(self.size):
            for cell in range(self.row_starts[self.row[at]], self.row_starts[self.row[at] + 1]):
                packed = self.row_cells[cell]
                column = packed & 0x7FFFFFFF
                place = self.column_starts[column + 1]
                self.column_starts[column + 1] = place + 1
                self.column_cells[place] = packed - column + at

    def _sort_rows(self, column: int) -> None:
        """Rows with the default code, which are most of a sparse column, are summed, not sorted."""
        size, count, missing = self.size, 0, 0
        if self.first_cell >= 0:
            for at in range(self.first_cell, self.stop_cell):
                item = self.items[count] = self.spare[missing] = self.column_cells[at]
                count, missing = count + (item >= 0), missing + (item < 0)
        else:
            self.read(column)
            for at in range(size):
                code = self.codes[at]
                self.items[count] = self.spare[missing] = (code << 32) | at
                count, missing = count + (code > 0), missing + (code < 0)
        for slot in range(self.slots):
            self.known[slot] = self.totals[slot]
        known_weight = self.total_weight
        for at in range(missing):
            item = self.spare[at] & 0x7FFFFFFF
            self.known[self.slot[item]] -= self._amount(item)
            known_weight -= self.weight[item]
        self.known_weight, self.item_count = known_weight, count
        self._sort_items()
        if count + missing < size:
            self._insert_default_rows(self.default_codes[column] if self.first_cell >= 0 else 0)

    def _insert_default_rows(self, default_code: int) -> None:
        """Add an item for each slot, which holds what the other items leave of `known`."""
        size, slots = self.size, self.slots
        for slot in range(slots):
            self.target[size + slot] = self.known[slot]
        default_weight, lower = self.known_weight, 0
        for at in range(self.item_count - 1, -1, -1):
            item = self.items[at]
            if item >> 32 > default_code:
                self.items[at + slots] = item
            else:
                lower += 1
            item &= 0x7FFFFFFF
            self.target[size + self.slot[item]] -= self._amount(item)
            default_weight -= self.weight[item]
        for slot in range(slots):
            item = size + slot
            self.items[lower + slot], self.slot[item] = (default_code << 32) | item, slot
            self.weight[item] = default_weight if self.has_targets else self.target[item]
        self.item_count += slots

    def _sort_items(self) -> None:
        """A stable sort by code: by counting where the items are few, and otherwise by radix."""
        count = self.item_count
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
                key, rank = self.counters[at], 0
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
            self._sort_by_digit(least, turn * width, (1 << width) - 1)

    def _sort_by_digit(self, least: int, shift: int, mask: int) -> None:
        count, before = self.item_count, 0
        for digit in range(mask + 1):
            self.counters[digit] = 0
        for at in range(count):
            item = self.spare[at] = self.items[at]
            self.counters[(((item >> 32) - least) >> shift) & mask] += 1
        for digit in range(mask + 1):
            self.counters[digit], before = before, before + self.counters[digit]
        for at in range(count):
            item = self.spare[at]
            digit = (((item >> 32) - least) >> shift) & mask
            self.items[self.counters[digit]] = item
            self.counters[digit] += 1

    def _amount(self, index: int) -> float:
        """What the row adds to its slot's total."""
        return self.target[index] if self.has_targets else self.weight[index]

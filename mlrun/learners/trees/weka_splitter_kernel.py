# cython: infer_types=True, annotation_typing=False
"""How REPTree, RandomTree and M5 choose a test, with rows in the order that Weka sums them."""

import cython
import numpy as np
from cython.cimports.libc.math import nextafter

from mlrun.learners.trees import parameters
from mlrun.learners.trees.criterion_kernel import Criterion
from mlrun.learners.trees.parameters import TreeParameters
from mlrun.learners.trees.splitter_kernel import Splitter
from mlrun.learners.trees.training_data import TrainingData
from mlrun.support.random_kernel import draw_below
from mlrun.support.weka_sort_kernel import quicksort

NO_SPLIT = cython.declare(cython.double, parameters.NO_SPLIT)


class WekaSplitter(Splitter):
    """Tries every column, and sorts the node's rows again for each numeric one. The children
    inherit the last order. Where all sums are exact, order cannot matter, and is not kept."""

    def __init__(self, data: TrainingData, settings: TreeParameters, criterion: Criterion) -> None:
        super().__init__(data, settings, criterion)
        self.table, self.items = criterion, self.samples.items
        self.is_exact = settings.weka.is_exact
        self.order, self.is_strict = np.zeros(len(data.weights), np.int32).data, False
        self.stops = np.zeros(2 * len(data.weights), np.int32).data

    def _best_column(self) -> int:
        for at in range(0 if self.is_exact else self.samples.size):
            self.order[at] = at
        return Splitter._best_column(self)

    def _best_split(self, column: int) -> float:
        if self.is_exact:
            return Splitter._best_split(self, column)
        size = known = self.samples.size
        self.samples.read(column)
        self.missing_code = self.level_starts[column + 1] - self.level_starts[column]
        self.samples.item_count = size
        if self.nominal[column]:
            self._list_items()
            self.samples._sort_items()
        else:
            self._sort_numbers(column)
        while known and self.items[known - 1] >> 32 == self.missing_code:
            known -= 1
        self.samples.item_count, self.table.missing_count = known, size - known
        if known < 2 or self.items[0] >> 32 == self.items[known - 1] >> 32:
            return NO_SPLIT
        return self._best_sorted_split(column)

    def _list_items(self) -> None:
        for at in range(self.samples.size):
            self.items[at] = self._item(self.order[at])

    def _item(self, place: int) -> int:
        code = self.samples.codes[place]
        return ((self.missing_code if code < 0 else code) << 32) | place

    def _sort_numbers(self, column: int) -> None:
        self._list_items()
        quicksort(self.items, self.stops, 0, self.samples.size - 1)
        for at in range(self.samples.size):
            self.order[at] = self.items[at] & 0x7FFFFFFF

    def node_split(self, node: int) -> None:
        Splitter.node_split(self, node)
        begin = self.nodes.begin[node]
        for at in range(0 if self.is_exact else self.samples.size):
            self.samples.stack.row[begin + at] = self.samples.row[self.order[at]]
            self.samples.stack.weight[begin + at] = self.samples.weight[self.order[at]]

    def _set_threshold(self, node: int) -> None:
        """A strict test, x < midpoint, is stored as x <= the number just below the midpoint."""
        Splitter._set_threshold(self, node)
        if self.is_strict:
            first_level = self.level_starts[self.nodes.column[node]]
            low = self.levels[first_level + self.low[self.nodes.column[node]]]
            self.nodes.value[node] = nextafter(self.nodes.value[node], low)


class RandomTreeSplitter(WekaSplitter):
    """Draws the columns from one list for the whole tree, with Java's generator."""

    def __init__(self, data: TrainingData, settings: TreeParameters, criterion: Criterion) -> None:
        super().__init__(data, settings, criterion)
        assert settings.weka.random_states is not None
        self.states, self.state = settings.weka.random_states.data, np.zeros(1, np.uint64).data
        self.is_strict = True

    def start_tree(self, tree: int) -> None:
        self.state[0] = self.states[tree]
        for column in range(self.samples.column_count):
            self.samples.columns[column] = column

    def _next_column(self, tried: int) -> int:
        last = self.samples.column_count - tried - 1
        drawn = draw_below(self.state, last + 1)
        column = self.samples.columns[drawn]
        self.samples.columns[drawn], self.samples.columns[last] = self.samples.columns[last], column
        return column


class RepTreeSplitter(WekaSplitter):
    """The node stays a leaf unless its best split has two branches of `min_leaf`. To
    round as Weka does, each column keeps the order that it had at the root, at 4 bytes a cell."""

    def __init__(self, data: TrainingData, settings: TreeParameters, criterion: Criterion) -> None:
        super().__init__(data, settings, criterion)
        self.keeps_order = settings.weka.in_units and not self.is_exact
        rows = len(data.weights) if self.keeps_order else 1
        self.places, self.is_strict = np.zeros((len(data.nominal), rows), np.int32).data, True

    def start_tree(self, tree: int) -> None:
        self.is_root = True

    def _best_column(self) -> int:
        column = WekaSplitter._best_column(self)
        self.is_root = False
        return column if self.table.heavy_branches >= 2 else -1

    def _best_split(self, column: int) -> float:
        if not self.is_exact and self.samples.list_cells(column) == 0:
            return NO_SPLIT
        return WekaSplitter._best_split(self, column)

    def _sort_numbers(self, column: int) -> None:
        size = self.samples.size
        if not self.keeps_order:
            self._list_items()
            self.samples._sort_items()
            return
        if self.is_root:
            self._list_items()
            quicksort(self.items, self.stops, 0, size - 1)
            for at in range(size):
                self.places[column, self.samples.row[self.items[at] & 0x7FFFFFFF]] = at
            return
        for at in range(size):
            place = self.places[column, self.samples.row[at]]
            self.items[at] = (place << 32) | at
        self.samples._sort_items()
        for at in range(size):
            self.items[at] = self._item(self.items[at] & 0x7FFFFFFF)

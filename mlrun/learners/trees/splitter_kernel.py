# cython: infer_types=True, annotation_typing=False
"""Splitters choose a node's test, from the splits that the criterion scores."""

import cython
import numpy as np

from mlrun.learners.trees import parameters
from mlrun.learners.trees.criterion_kernel import Criterion
from mlrun.learners.trees.parameters import TreeParameters
from mlrun.learners.trees.training_data import TrainingData
from mlrun.learners.trees.tree import Kind

AT_MOST = cython.declare(cython.int, Kind.AT_MOST)
EQUALS = cython.declare(cython.int, Kind.EQUALS)
EACH_VALUE = cython.declare(cython.int, Kind.EACH_VALUE)
NO_SPLIT = cython.declare(cython.double, parameters.NO_SPLIT)


class Splitter:
    """Takes the split with the most gain, and puts a threshold midway between two values."""

    def __init__(self, data: TrainingData, settings: TreeParameters, criterion: Criterion) -> None:
        self.criterion, self.random = criterion, settings.random
        self.nodes, self.samples = self.criterion.nodes, self.criterion.samples
        self.levels, self.level_starts = data.levels.data, data.starts.data
        self.nominal, self.binary, width = data.nominal.data, settings.binary, len(data.nominal)
        self.max_features = settings.max_features or width
        self.ties_by_column = settings.weka.ties_by_column
        self.gains, self.root_gains = np.zeros(width).data, np.zeros(width).data
        self.low, self.high = np.zeros(width, np.int32).data, np.zeros(width, np.int32).data

    def start_tree(self, tree: int) -> None:
        """Called before each tree of a build, with its position."""

    def node_split(self, node: int) -> None:
        """Give the node a test, unless none is worth making."""
        self.samples.load(node)
        self.criterion.start_node(node)
        parent = self.nodes.parent[node]
        self.constant = self.nodes.constant[parent] if parent >= 0 else 0
        column = self._best_column()
        if node == 0:
            for each in range(len(self.gains)):
                self.root_gains[each] = max(self.gains[each], 0.0)
        if column < 0:
            return
        self.nodes.column[node], self.nodes.code[node] = column, self.low[column]
        self.nodes.gain[node] = self.criterion.node_gain(node, self.gains[column])
        if not self.nominal[column]:
            self.nodes.kind[node] = AT_MOST
            self._set_threshold(node)
        elif self.binary:
            self.nodes.kind[node], self.nodes.value[node] = EQUALS, self.low[column]
        else:
            self.nodes.kind[node], self.nodes.value[node] = EACH_VALUE, 0.0
            self._mark_constant(column)
        self.nodes.constant[node] = self.constant

    def _best_column(self) -> int:
        """Among `max_features` random columns, and as many more as it takes to gain anything;
        -1 if none gains."""
        best, most = -1, self.criterion.min_gain
        for tried in range(self.samples.column_count):
            if tried >= self.max_features and best >= 0:
                break
            column = self._next_column(tried)
            gain = self._score(column)
            wins_tie = self.ties_by_column and gain == most and column < best
            if wins_tie or gain > most + self.criterion.tolerance:
                best, most = column, gain
                self.criterion.keep_split()
        return best

    def _next_column(self, tried: int) -> int:
        """One step of a shuffle, unless all columns are tried anyway."""
        column, count = self.samples.columns[tried], self.samples.column_count
        if self.max_features < count:
            other = tried + self.random.below(count - tried)
            column, self.samples.columns[other] = self.samples.columns[other], column
            self.samples.columns[tried] = column
        return column

    def _score(self, column: int) -> float:
        is_constant = column < 64 and (self.constant >> column) & 1
        self.gains[column] = NO_SPLIT if is_constant else self._best_split(column)
        return self.gains[column]

    def _best_split(self, column: int) -> float:
        """Gives the gain, and sets the column's `low` and `high`."""
        if self.samples.sort(column):
            return self._best_sorted_split(column)
        self._mark_constant(column)
        return NO_SPLIT

    def _best_sorted_split(self, column: int) -> float:
        if self.nominal[column]:
            gain = self.criterion.label_splits(self.binary)
        else:
            gain = self.criterion.best_cut(column)
        self.low[column], self.high[column] = self.criterion.low, self.criterion.high
        return gain

    def _set_threshold(self, node: int) -> None:
        column = self.nodes.column[node]
        low = self.levels[self.level_starts[column] + self.low[column]]
        high = self.levels[self.level_starts[column] + self.high[column]]
        middle = low / 2 + high / 2
        self.nodes.value[node] = middle if low <= middle < high else low

    def _mark_constant(self, column: int) -> None:
        self.constant |= cython.cast(cython.ulonglong, column < 64) << (column & 63)

    def _last_code_up_to(self, column: int, value: float) -> int:
        """For a value from the level of the column's `low` to just under that of its `high`."""
        low, high = self.low[column], self.high[column]
        while high - low > 1:
            half = low + (high - low) // 2
            if self.levels[self.level_starts[column] + half] <= value:
                low = half
            else:
                high = half
        return low


class RandomSplitter(Splitter):
    """Scores one random split of each column, as in extremely randomised trees (Geurts, Ernst and
    Wehenkel, 2006): a threshold drawn evenly from the node's range, or a random row's label."""

    def __init__(self, data: TrainingData, settings: TreeParameters, criterion: Criterion) -> None:
        super().__init__(data, settings, criterion)
        self.thresholds = np.zeros(len(data.nominal)).data

    def _best_split(self, column: int) -> float:
        if self.nominal[column] and not self.binary:
            return Splitter._best_split(self, column)
        if self.samples.list_cells(column) == 0:
            return NO_SPLIT
        self.samples.read(column)
        size, lowest, highest = self.samples.size, 0x7FFFFFFF, -1
        for at in range(size):
            code = self.samples.codes[at]
            lowest, highest = min(lowest, code & 0x7FFFFFFF), max(highest, code)
        if lowest >= highest:
            self._mark_constant(column)
            return NO_SPLIT
        if self.nominal[column]:
            lowest = -1
            while lowest < 0:
                lowest = self.samples.codes[self.random.below(size)]
            highest = lowest
        else:
            low = self.levels[self.level_starts[column] + lowest]
            high = self.levels[self.level_starts[column] + highest]
            fraction = self.random.fraction()
            drawn = low * (1 - fraction) + high * fraction
            self.thresholds[column] = drawn if low <= drawn < high else low
            self.low[column], self.high[column] = lowest, highest
            highest = self._last_code_up_to(column, self.thresholds[column])
        # Recoded as 0 for the rows that pass and 1 for the others, the column has only this cut.
        self.low[column] = highest
        for at in range(size):
            code = self.samples.codes[at]
            self.samples.codes[at] = -1 if code < 0 else (code < lowest) | (code > highest)
        self.samples.count(3)
        return self.criterion.best_cut(column)

    def _set_threshold(self, node: int) -> None:
        self.nodes.value[node] = self.thresholds[self.nodes.column[node]]


class StumpSplitter(Splitter):
    """Counts a third branch for missing values, and makes a test even if it gains nothing."""

    def __init__(self, data: TrainingData, settings: TreeParameters, criterion: Criterion) -> None:
        super().__init__(data, settings, criterion)
        self.criterion.min_gain = -1.0

    def _best_split(self, column: int) -> float:
        gain = Splitter._best_split(self, column)
        if self.nominal[column]:
            gain = max(gain, 0.0)
        return gain + self.criterion.missing_branch_gain() if gain >= 0 else gain

# cython: infer_types=True, annotation_typing=False
"""C4.5's choice of a test."""

import cython
import numpy as np

from mlrun.learners.trees import parameters
from mlrun.learners.trees.criterion_kernel import Criterion
from mlrun.learners.trees.parameters import TreeParameters
from mlrun.learners.trees.screening_kernel import Screen
from mlrun.learners.trees.splitter_kernel import Splitter
from mlrun.learners.trees.training_data import TrainingData

NO_SPLIT = cython.declare(cython.double, parameters.NO_SPLIT)
EPSILON = cython.declare(cython.double, parameters.EPSILON)


class C45Splitter(Splitter):
    """Takes the best gain ratio among the splits with at least the mean gain. A threshold is the
    largest training value that is not above the midpoint."""

    def __init__(self, data: TrainingData, settings: TreeParameters, criterion: Criterion) -> None:
        super().__init__(data, settings, criterion)
        self.in_mean_gain, self.row_count = data.in_mean_gain.data, len(data.weights)
        self.ratios = np.zeros(len(data.nominal)).data
        self.screen = Screen(data, settings, self.samples)
        self.is_trained_level = np.zeros(len(data.levels), np.uint8).data
        self.is_marked = np.zeros(len(data.nominal), np.uint8).data

    def _best_column(self) -> int:
        self.is_screened = self.screen.start_node()
        summed, candidates = 0.0, 0
        for at in range(self.samples.column_count):
            column = self.samples.columns[at]
            if self._score(column) >= 0 and self.in_mean_gain[column]:
                summed, candidates = summed + self.gains[column], candidates + 1
        best, most = -1, 0.0
        for at in range(self.samples.column_count if candidates else 0):
            column = self.samples.columns[at]
            gains_enough = self.gains[column] >= summed / candidates - 1e-3
            if gains_enough and self.ratios[column] > most + EPSILON:
                best, most = column, self.ratios[column]
        return best

    def _best_split(self, column: int) -> float:
        if self.is_screened and self.screen.rules_out(column):
            return NO_SPLIT
        gain = Splitter._best_split(self, column)
        self.ratios[column] = self.criterion.merit
        return gain

    def _set_threshold(self, node: int) -> None:
        Splitter._set_threshold(self, node)
        column = self.nodes.column[node]
        first_level = self.level_starts[column]
        code = self._last_code_up_to(column, self.nodes.value[node])
        if code > self.low[column]:
            self._mark_trained_levels(column)
            while not self.is_trained_level[first_level + code]:
                code -= 1
        self.nodes.value[node], self.nodes.code[node] = self.levels[first_level + code], code

    def _mark_trained_levels(self, column: int) -> None:
        """The levels include the test rows' values, which must not become thresholds. This
        overwrites the rows of `samples`, which are no longer needed."""
        if self.is_marked[column]:
            return
        self.is_marked[column] = 1
        for row in range(self.row_count):
            self.samples.row[row] = row
        self.samples.reader.read(column, self.row_count)
        for row in range(self.row_count):
            if self.samples.codes[row] >= 0:
                self.is_trained_level[self.level_starts[column] + self.samples.codes[row]] = 1

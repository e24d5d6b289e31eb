# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""Turns the codes that the search chose into the values that tests compare with."""

from typing import Any

import cython
import numpy as np

from mlrun.learners.trees import workspace
from mlrun.learners.trees.tree import Kind
from mlrun.learners.trees.workspace import zeros

AT_MOST = cython.declare(cython.int, Kind.AT_MOST)
EQUALS = cython.declare(cython.int, Kind.EQUALS)
SEARCH = cython.declare(cython.int, workspace.SEARCH)


@cython.final
@cython.cclass
class Thresholds:
    """A threshold is the midpoint; in C4.5, the largest training value that is not above it."""

    levels: cython.const[cython.double][::1]
    starts: cython.const[cython.longlong][::1]
    c45: cython.bint
    present: cython.uchar[::1]  # the levels that training rows have
    marked: cython.uchar[::1]  # the columns for which that is known
    codes: cython.const[cython.int][:, ::1]

    space: Any
    version: cython.int
    kind: cython.schar[::1]
    column: cython.int[::1]
    value: cython.double[::1]
    code: cython.int[::1]
    high: cython.int[::1]
    pattern: cython.int[::1]

    def __init__(self, data: Any, rules: Any, space: Any) -> None:
        self.levels, self.starts, self.c45 = data.levels.data, data.starts.data, rules.c45
        self.space, self.version = space, -1
        if self.c45:
            self.codes, self.present = data.codes.data, zeros(len(data.levels), np.uint8)
            self.marked = zeros(len(data.codes), np.uint8)

    def place(self, first: cython.int, stop: cython.int) -> None:
        """For those of these nodes whose tests are their own. Too brief to release the GIL."""
        if self.version != self.space.version:
            nodes, self.version = self.space.nodes, self.space.version
            self.kind, self.column, self.value = nodes.kind, nodes.column, nodes.value
            self.code, self.high, self.pattern = nodes.code, nodes.high, nodes.pattern
        for node in range(first, stop):
            if self.pattern[node] != SEARCH:
                continue
            if self.kind[node] == AT_MOST:
                self._place_cut(node)
            else:
                self.value[node] = self.code[node] if self.kind[node] == EQUALS else 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def _place_cut(self, node: cython.int) -> cython.void:
        column = self.column[node]
        first = self.starts[column]
        low, high = first + self.code[node], first + self.high[node]
        middle = self.levels[low] / 2 + self.levels[high] / 2
        if not self.levels[low] <= middle < self.levels[high]:
            middle = self.levels[low]
        if self.c45:
            while high - low > 1:
                half = (low + high) // 2
                if self.levels[half] <= middle:
                    low = half
                else:
                    high = half
            if low > first + self.code[node]:
                self._mark_present(column)
                while not self.present[low]:
                    low -= 1
            middle = self.levels[low]
        self.value[node], self.code[node] = middle, low - first

    @cython.cfunc
    @cython.exceptval(check=False)
    def _mark_present(self, column: cython.int) -> cython.void:
        if self.marked[column]:
            return
        self.marked[column], first = 1, self.starts[column]
        for row in range(self.codes.shape[1]):
            if self.codes[column, row] >= 0:
                self.present[first + self.codes[column, row]] = 1

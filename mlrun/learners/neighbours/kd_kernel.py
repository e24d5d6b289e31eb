# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""A k-d tree of mixed columns. Its points have no NaN; the first `numeric` columns are numeric,
and in the others any two values that differ are 1 apart."""

import cython
import numpy as np


@cython.final
@cython.cclass
class Tree:
    """Node n has the rows `order[spans[n, 0]:spans[n, 1]]`. Its children are `children[n]` and the
    node after that; a leaf has 0 there. `low` and `high` hold the leaves' boxes."""

    points: cython.const[cython.float][:, ::1]
    numeric: cython.Py_ssize_t
    children: cython.longlong[::1]
    columns: cython.longlong[::1]
    cuts: cython.float[::1]
    low: cython.float[:, ::1]
    high: cython.float[:, ::1]
    sample: cython.float[::1]
    size = cython.declare(cython.Py_ssize_t, visibility="readonly")
    order = cython.declare(cython.longlong[::1], visibility="readonly")
    spans = cython.declare(cython.longlong[:, ::1], visibility="readonly")

    def __init__(self, points: np.ndarray, numeric: int, leaf_rows: cython.Py_ssize_t) -> None:
        self.points, self.numeric = points, numeric
        least: cython.Py_ssize_t = max(leaf_rows // 16, 1)
        most = 2 * (len(points) // least) + 1
        self.order = np.arange(len(points))
        self.spans = np.zeros((most, 2), np.int64)
        self.children, self.columns = np.zeros((2, most), np.int64)
        self.cuts = np.zeros(most, np.float32)
        self.sample = np.zeros(min(leaf_rows, 31), np.float32)
        self.spans[0, 1], self.size = len(points), 1
        node: cython.Py_ssize_t = 0
        with cython.nogil:
            while node < self.size:
                if self.spans[node, 1] - self.spans[node, 0] > leaf_rows:
                    self.split(node, least)
                node += 1
        self.low = np.full((self.size, points.shape[1]), np.inf, np.float32)
        self.high = np.full((self.size, points.shape[1]), -np.inf, np.float32)
        with cython.nogil:
            for node in range(self.size):
                if self.children[node] == 0:
                    self.enclose(node)
        self.points = points[:0].copy()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def split(self, node: cython.Py_ssize_t, least: cython.Py_ssize_t) -> cython.void:
        start: cython.Py_ssize_t = self.spans[node, 0]
        stop: cython.Py_ssize_t = self.spans[node, 1]
        column: cython.Py_ssize_t = self.widest_column(start, stop)
        cut: cython.float = self.middle_value(start, stop, column)
        middle: cython.Py_ssize_t = start
        for at in range(start, stop):
            row: cython.longlong = self.order[at]
            self.order[at] = self.order[middle]
            self.order[middle] = row
            middle += 1 if self.points[row, column] <= cut else 0
        if middle == stop:
            middle = (start + stop) // 2
        middle = min(max(middle, start + least), stop - least)
        self.children[node], self.columns[node], self.cuts[node] = self.size, column, cut
        self.spans[self.size, 0], self.spans[self.size, 1] = start, middle
        self.spans[self.size + 1, 0], self.spans[self.size + 1, 1] = middle, stop
        self.size += 2

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def widest_column(self, start: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """The column in which a sample of the rows differs most."""
        step: cython.Py_ssize_t = (stop - start - 1) // self.sample.shape[0]
        best: cython.Py_ssize_t = 0
        widest: cython.double = 0.0
        for column in range(self.points.shape[1]):
            spread: cython.double = 0.0
            for at in range(self.sample.shape[0]):
                a: cython.float = self.points[self.order[start + at * step], column]
                b: cython.float = self.points[self.order[start + (at + 1) * step], column]
                spread += abs(a - b) if column < self.numeric else 1.0 * (a != b)
            if spread > widest:
                best, widest = column, spread
        return best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def middle_value(
        self, start: cython.Py_ssize_t, stop: cython.Py_ssize_t, column: cython.Py_ssize_t
    ) -> cython.float:
        """The sample's median, or the value before it where that is also the greatest."""
        count: cython.Py_ssize_t = self.sample.shape[0]
        for at in range(count):
            row = self.order[start + at * (stop - start) // count]
            value: cython.float = self.points[row, column]
            to: cython.Py_ssize_t = at
            while to > 0 and self.sample[to - 1] > value:
                self.sample[to] = self.sample[to - 1]
                to -= 1
            self.sample[to] = value
        to = count // 2
        while to > 0 and self.sample[to] == self.sample[count - 1]:
            to -= 1
        return self.sample[to]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def enclose(self, leaf: cython.Py_ssize_t) -> cython.void:
        for at in range(self.spans[leaf, 0], self.spans[leaf, 1]):
            row: cython.Py_ssize_t = self.order[at]
            for column in range(self.points.shape[1]):
                value: cython.float = self.points[row, column]
                self.low[leaf, column] = min(self.low[leaf, column], value)
                self.high[leaf, column] = max(self.high[leaf, column], value)

    def own_leaves(self, points: cython.const[cython.float][:, ::1]) -> np.ndarray:
        """The leaf in which each point falls."""
        found = np.empty(points.shape[0], np.int64)
        own_leaves: cython.longlong[::1] = found
        with cython.nogil:
            for at in range(points.shape[0]):
                node: cython.Py_ssize_t = 0
                while self.children[node]:
                    above: cython.bint = points[at, self.columns[node]] > self.cuts[node]
                    node = self.children[node] + above
                own_leaves[at] = node
        return found


@cython.final
@cython.cclass
class Traversal:
    """Visits the leaves, other than a query's own, that may still hold one of its neighbours."""

    tree: Tree
    by_column: cython.const[cython.float][:, ::1]
    low: cython.const[cython.float][::1]
    high: cython.const[cython.float][::1]
    own_leaves: cython.const[cython.longlong][::1]
    reach: cython.const[cython.float][::1]
    gaps: cython.float[::1]
    squares: cython.bint
    leaf = cython.declare(cython.Py_ssize_t, visibility="readonly")

    def __init__(
        self, tree: Tree, points: np.ndarray, own_leaves: object, reach: object, squares: bool
    ) -> None:
        """`reach` is read afresh at every step."""
        self.tree, self.own_leaves, self.reach, self.squares = tree, own_leaves, reach, squares
        self.by_column = np.ascontiguousarray(points.T)
        self.low, self.high = points.min(axis=0), points.max(axis=0)
        self.gaps, self.leaf = np.empty(len(points), np.float32), -1

    def advance(self, slots: cython.longlong[::1]) -> int:
        """Move to the next such leaf, and list the queries that reach it. 0 ends the walk."""
        count: cython.Py_ssize_t = 0
        farthest: cython.float = 0
        with cython.nogil:
            for slot in range(self.gaps.shape[0]):
                farthest = max(farthest, self.reach[slot])
            while count == 0 and self.leaf + 1 < self.tree.size:
                self.leaf += 1
                if self.tree.children[self.leaf] == 0 and self.gap_of_all() <= farthest:
                    self.measure_gaps()
                    for slot in range(self.gaps.shape[0]):
                        slots[count] = slot
                        count += (self.gaps[slot] <= self.reach[slot]) & (
                            self.own_leaves[slot] != self.leaf
                        )
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def gap_of_all(self) -> cython.float:
        """From the box of the queries to that of the leaf."""
        total: cython.float = 0
        for column in range(self.low.shape[0]):
            gap: cython.float = max(
                self.tree.low[self.leaf, column] - self.high[column],
                self.low[column] - self.tree.high[self.leaf, column],
            )
            if gap > 0:
                gap = gap if column < self.tree.numeric else 1
                total += gap * gap if self.squares else gap
        return total

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def measure_gaps(self) -> cython.void:
        count: cython.Py_ssize_t = self.gaps.shape[0]
        one: cython.float = 1
        zero: cython.float = 0
        for slot in range(count):
            self.gaps[slot] = 0
        for column in range(self.low.shape[0]):
            low: cython.float = self.tree.low[self.leaf, column]
            high: cython.float = self.tree.high[self.leaf, column]
            if column >= self.tree.numeric:
                for slot in range(count):
                    value: cython.float = self.by_column[column, slot]
                    self.gaps[slot] += one if value != min(max(value, low), high) else zero
            elif self.squares:
                for slot in range(count):
                    value = self.by_column[column, slot]
                    value -= min(max(value, low), high)
                    self.gaps[slot] += value * value
            else:
                for slot in range(count):
                    value = self.by_column[column, slot]
                    self.gaps[slot] += abs(value - min(max(value, low), high))

# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""Sends rows down trees whose indices `Trees` has checked."""

from typing import Any

import cython
import numpy as np

# The kinds of node, as in `tree.Kind`.
LEAF = cython.declare(cython.int, 0)
AT_MOST = cython.declare(cython.int, 1)
EQUALS = cython.declare(cython.int, 2)

BLOCK = cython.declare(cython.int, 512)  # rows that go down together


@cython.final
@cython.cclass
class Descent:
    roots: cython.const[cython.int][::1]
    kind: cython.const[cython.schar][::1]
    column: cython.const[cython.int][::1]
    value: cython.const[cython.double][::1]
    first_child: cython.const[cython.int][::1]
    child_count: cython.const[cython.int][::1]
    branch: cython.const[cython.int][::1]
    weight: cython.const[cython.double][::1]
    starts: cython.const[cython.int][::1]
    label: cython.const[cython.int][::1]
    amount: cython.const[cython.double][::1]
    least_share: cython.double
    regress: cython.bint
    has_shares: cython.bint
    share: cython.const[cython.double][::1]

    # The rows: dense `values`, or compressed rows with their columns in rising order.
    row_count: cython.Py_ssize_t
    is_sparse: cython.bint
    values: cython.const[cython.double][:, :]
    row_starts: cython.const[cython.longlong][::1]
    cell_columns: cython.const[cython.int][::1]
    cell_values: cython.const[cython.double][::1]

    # The nodes that one row has reached and its share in each: those to visit, and where it ends.
    pending: cython.int[::1]
    pending_share: cython.double[::1]
    ends: cython.int[::1]
    end_share: cython.double[::1]

    # A block of rows, the node that each has reached, and which of them are still moving.
    block: cython.longlong[::1]
    reached: cython.int[::1]
    moving: cython.int[::1]
    next: cython.int[::1]

    def __init__(self, trees: Any, values: Any) -> None:
        self.roots, self.kind, self.column = trees.roots.data, trees.kind.data, trees.column.data
        self.value, self.weight, self.branch = (
            trees.value.data,
            trees.weight.data,
            trees.branch.data,
        )
        self.first_child, self.child_count = trees.first_child.data, trees.child_count.data
        self.starts, self.label, self.amount = (
            trees.starts.data,
            trees.label.data,
            trees.amount.data,
        )
        self.regress, self.least_share = not trees.class_count, trees.least_share
        self.has_shares = trees.share is not None
        if self.has_shares:
            self.share = trees.share.data
        self.row_count, self.is_sparse = values.shape[0], not isinstance(values, np.ndarray)
        if self.is_sparse:
            rows = values if values.has_sorted_indices else values.sorted_indices()
            self.row_starts = np.asarray(rows.indptr, np.int64).data
            self.cell_columns = np.asarray(rows.indices, np.int32).data
            self.cell_values = np.asarray(rows.data, np.float64).data
        else:
            self.values = values.data
        nodes = len(trees.kind)
        self.pending, self.ends = np.empty(nodes, np.int32).data, np.empty(nodes, np.int32).data
        self.pending_share, self.end_share = np.empty(nodes).data, np.empty(nodes).data
        self.block, self.next = np.empty(BLOCK, np.int64).data, np.empty(BLOCK, np.int32).data
        self.reached, self.moving = np.empty(BLOCK, np.int32).data, np.empty(BLOCK, np.int32).data

    def add_predictions(
        self,
        skipped: cython.const[cython.int][:, :],
        part: cython.double,
        laplace: cython.bint,
        predictions: cython.double[:, ::1],
    ) -> None:
        """Add `part` of each tree's prediction for each row, except where `skipped[tree, row]`."""
        rows, labels = predictions.shape[0], predictions.shape[1]
        with cython.nogil:
            for tree in range(len(self.roots)):
                at: cython.Py_ssize_t = 0
                while at < rows:
                    count: cython.int = 0
                    while at < rows and count < BLOCK:
                        self.block[count] = at
                        count += skipped[tree, at] == 0
                        at += 1
                    self._pass_two_way_tests(self.roots[tree], count)
                    for each in range(count):
                        place = self.block[each]
                        if self.has_shares and self.kind[self.reached[each]] != LEAF:
                            visits = self._visit(self.reached[each], place, 1.0, False)
                            for label in range(labels):
                                predictions[place, label] += part * self._combined(visits, label)
                            continue
                        for end in range(self._follow(self.reached[each], place)):
                            node, share = self.ends[end], part * self.end_share[end]
                            total = 1.0 if self.regress else self.weight[node] + laplace * labels
                            for entry in range(self.starts[node], self.starts[node + 1]):
                                amount = self.amount[entry] / total
                                predictions[place, self.label[entry]] += share * amount
                            for label in range(labels if laplace else 0):
                                predictions[place, label] += share / total

    def leaves_of(self, root: cython.int, row: cython.longlong) -> list[tuple[int, float]]:
        """The nodes where a row ends, each with its share of the row."""
        return [(self.ends[end], self.end_share[end]) for end in range(self._follow(root, row))]

    def list_leaves(
        self,
        row: cython.longlong,
        rows: cython.longlong[::1],
        nodes: cython.int[::1],
        shares: cython.double[::1],
    ) -> tuple[int, int]:
        """The first tree's ends for as many rows from this one as fit. Gives the next row, and the
        number of ends."""
        count: cython.Py_ssize_t = 0
        with cython.nogil:
            while row < self.row_count:
                ends = self._follow(self.roots[0], row)
                if count + ends > len(rows):
                    break
                for end in range(ends):
                    rows[count], nodes[count], shares[count] = (
                        row,
                        self.ends[end],
                        self.end_share[end],
                    )
                    count += 1
                row += 1
        return row, count

    def list_visits(self, weights: cython.const[cython.double][::1]) -> Any:
        """As `Trees.all_visits`."""
        counts: cython.longlong[::1] = np.empty(self.row_count, np.int64).data
        with cython.nogil:
            for row in range(self.row_count):
                counts[row] = self._visit(self.roots[0], row, 1.0, True)
        rows = np.arange(self.row_count).repeat(np.asarray(counts))
        found = np.empty(len(rows), np.int64), np.empty(len(rows))
        nodes: cython.longlong[::1] = found[0].data
        parts: cython.double[::1] = found[1].data
        count: cython.Py_ssize_t = 0
        with cython.nogil:
            for row in range(self.row_count):
                for at in range(self._visit(self.roots[0], row, weights[row], True)):
                    nodes[count], parts[count] = self.pending[at], self.pending_share[at]
                    count += 1
        return rows, *found

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _visit(
        self, root: cython.int, row: cython.longlong, weight: cython.double, every: cython.bint
    ) -> cython.int:
        """List in `pending` the nodes that the row reaches, parents first, and give their number.
        Unless `every`, a node that just passes the row on is left out, and `pending_share` has
        a node's own share, not the row's weight. Where a node shares the row, `ends` has the place
        of its first child in the list, and otherwise -1."""
        self.pending[0], self.pending_share[0] = root, weight
        at: cython.int = 0
        count: cython.int = 1
        while at < count:
            node: cython.int = self.pending[at]
            self.ends[at], weight = -1, self.pending_share[at] if every else 1.0
            value = self._value(row, self.column[node]) if self.kind[node] != LEAF else 0.0
            if value != value:
                self.ends[at], first = count, self.first_child[node]
                for other in range(first, first + self.child_count[node]):
                    self.pending[count], self.pending_share[count] = (
                        other,
                        self.share[other] * weight,
                    )
                    count += 1
            elif self.kind[node] != LEAF:
                child = self._child(node, value)
                if child >= 0 and not every:
                    self.pending[at] = child
                    continue
                if child >= 0:
                    self.pending[count], self.pending_share[count] = child, weight
                    count += 1
            at += 1
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _combined(self, visits: cython.int, label: cython.Py_ssize_t) -> cython.double:
        """The visited nodes' answer, summed from the leaves up, so that it rounds as Weka's."""
        for at in range(visits - 1, -1, -1):
            node, first, answer = self.pending[at], self.ends[at], 0.0
            if first >= 0:
                for each in range(first, first + self.child_count[node]):
                    answer += self.pending_share[each] * self.end_share[each]
            else:
                for entry in range(self.starts[node], self.starts[node + 1]):
                    if self.label[entry] == label:
                        answer = self.amount[entry] / (1.0 if self.regress else self.weight[node])
            self.end_share[at] = answer
        return self.end_share[0]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _pass_two_way_tests(self, root: cython.int, count: cython.int) -> cython.void:
        """Move the block down a level at a time while the tests have two branches. No step
        waits for another or branches, which is several times as fast as one row after another."""
        for each in range(count):
            self.reached[each], self.moving[each] = root, each
        if self.kind[root] != AT_MOST and self.kind[root] != EQUALS:
            return
        if self.branch[self.first_child[root]] < 0:  # a stump's branch for missing values
            return
        while count:
            for at in range(count):
                each = self.moving[at]
                node: cython.int = self.reached[each]
                value = self._value(self.block[each], self.column[node])
                self.next[at] = -1
                if value == value and self.child_count[node] == 2:
                    is_other: cython.bint = (self.kind[node] == EQUALS) & (value < self.value[node])
                    self.next[at] = self.first_child[node] + ((value > self.value[node]) | is_other)
            still: cython.int = 0
            for at in range(count):
                each, node = self.moving[at], self.next[at]
                if node >= 0:
                    self.reached[each], self.moving[still] = node, each
                    still += (self.kind[node] == AT_MOST) | (self.kind[node] == EQUALS)
            count = still

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _follow(self, node: cython.int, row: cython.longlong) -> cython.int:
        """Fill `ends`, and give their number. A row that lacks a tested value takes all branches;
        one whose branch had no training rows stops short."""
        share = 1.0
        waiting: cython.int = 0
        ended: cython.int = 0
        while True:
            child: cython.int = -1
            shared: cython.bint = False
            if self.kind[node] != LEAF:
                first = self.first_child[node]
                value = self._value(row, self.column[node])
                if value == value:
                    child = self._child(node, value)
                if child < 0 and self.branch[first] < 0 and (value != value or not self.regress):
                    child = first  # a stump's branch for missing values
                if child < 0 and value != value and share < self.least_share:
                    child = self._any_child(node)
                shared = child < 0 and value != value
                for other in range(first + shared * self.child_count[node] - 1, first - 1, -1):
                    self.pending[waiting] = other
                    part = self.weight[other] / self.weight[node]
                    self.pending_share[waiting] = share * (
                        self.share[other] if self.has_shares else part
                    )
                    waiting += 1
            if child >= 0:
                node = child
                continue
            if not shared:
                self.ends[ended], self.end_share[ended] = node, share
                ended += 1
            if waiting == 0:
                return ended
            waiting -= 1
            node, share = self.pending[waiting], self.pending_share[waiting]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _value(self, row: cython.longlong, column: cython.int) -> cython.double:
        if not self.is_sparse:
            return self.values[row, column]
        cell, count = self.row_starts[row], self.row_starts[row + 1] - self.row_starts[row]
        while count > 1:
            half = count // 2
            cell += half if self.cell_columns[cell + half] <= column else 0
            count -= half
        return self.cell_values[cell] if count and self.cell_columns[cell] == column else 0.0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _any_child(self, node: cython.int) -> cython.int:
        """Always the same child, but over many nodes each is picked as often as its weight says."""
        turns = node * 0.6180339887498949  # multiples of the golden ratio spread evenly
        wanted = (turns - cython.cast(cython.longlong, turns)) * self.weight[node]
        child: cython.int = self.first_child[node]
        last = child + self.child_count[node] - 1
        while child < last and wanted >= self.weight[child]:
            wanted -= self.weight[child]
            child += 1
        return child

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _child(self, node: cython.int, value: cython.double) -> cython.int:
        """The child whose branch takes this value, or -1. The value is never used as an index."""
        if self.kind[node] == AT_MOST:
            value = value > self.value[node]
        elif self.kind[node] == EQUALS:
            value = value != self.value[node]
        low, count = self.first_child[node], self.child_count[node]
        while count > 1:
            half = count // 2
            low += half if self.branch[low + half] <= value else 0
            count -= half
        return low if self.branch[low] == value else -1

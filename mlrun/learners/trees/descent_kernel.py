# cython: infer_types=True, annotation_typing=False
"""Sends rows down trees whose indices `Trees` has checked."""

from typing import Any

import cython
import numpy as np

# The kinds of node, as in `tree.Kind`.
LEAF = cython.declare(cython.int, 0)
AT_MOST = cython.declare(cython.int, 1)
EQUALS = cython.declare(cython.int, 2)

# Which of the nodes that a row reaches are listed.
ENDS = cython.declare(cython.int, 0)
ENDS_AND_FORKS = cython.declare(cython.int, 1)  # a fork shares the row among its children
EVERY_NODE = cython.declare(cython.int, 2)

BLOCK = cython.declare(cython.int, 512)  # rows that go down together


class Descent:
    def __init__(self, trees: Any, values: Any) -> None:
        self.roots, self.kind, self.column = trees.roots.data, trees.kind.data, trees.column.data
        self.first_child, self.child_count = trees.first_child.data, trees.child_count.data
        self.value, self.branch = trees.value.data, trees.branch.data
        self.weight, self.starts = trees.weight.data, trees.starts.data
        self.label, self.amount = trees.label.data, trees.amount.data
        self.regress, self.least_share = not trees.class_count, trees.least_share
        self.has_shares = trees.share is not None
        if self.has_shares:
            self.share = trees.share.data
        self.is_sparse = not isinstance(values, np.ndarray)
        if self.is_sparse:
            rows = values if values.has_sorted_indices else values.sorted_indices()
            self.row_starts = np.asarray(rows.indptr, np.int64).data
            self.cell_columns = np.asarray(rows.indices, np.int32).data
            self.cell_values = np.asarray(rows.data, np.float64).data
        else:
            self.values = values.data
        nodes = len(trees.kind)
        self.pending, self.pending_share = np.empty(nodes, np.int32).data, np.empty(nodes).data
        self.visited, self.visited_share = np.empty(nodes, np.int32).data, np.empty(nodes).data
        self.is_fork = np.empty(nodes, np.uint8).data
        self.block, self.next = np.empty(BLOCK, np.int64).data, np.empty(BLOCK, np.int32).data
        self.reached, self.moving = np.empty(BLOCK, np.int32).data, np.empty(BLOCK, np.int32).data

    def add_predictions(self, skipped: Any, part: float, laplace: bool, predictions: Any) -> None:
        """Add `part` of each tree's prediction for each row, except where `skipped[tree, row]`."""
        rows, labels = predictions.shape[0], predictions.shape[1]
        with cython.nogil:
            for tree in range(len(self.roots)):
                at = 0
                while at < rows:
                    count = 0
                    while at < rows and count < BLOCK:
                        self.block[count] = at
                        count += skipped[tree, at] == 0
                        at += 1
                    self._pass_two_way_tests(self.roots[tree], count)
                    for each in range(count):
                        row, node = self.block[each], self.reached[each]
                        if self.has_shares and self.kind[node] != LEAF:
                            visits = self._follow(node, row, 1.0, ENDS_AND_FORKS)
                            for label in range(labels):
                                predictions[row, label] += part * self._combined(visits, label)
                            continue
                        for end in range(self._follow(node, row, 1.0, ENDS)):
                            node, share = self.visited[end], part * self.visited_share[end]
                            total = 1.0 if self.regress else self.weight[node] + laplace * labels
                            for entry in range(self.starts[node], self.starts[node + 1]):
                                amount = self.amount[entry] / total
                                predictions[row, self.label[entry]] += share * amount
                            for label in range(labels if laplace else 0):
                                predictions[row, label] += share / total

    def list_visits(
        self, root: int, row: int, weights: Any, only_ends: bool, rows: Any, nodes: Any, shares: Any
    ) -> tuple[int, int]:
        """Fill the last three arrays for as many rows from this one on as fit. Gives the next row,
        and the number of visits."""
        count = 0
        with cython.nogil:
            while row < len(weights):
                visits = self._follow(root, row, weights[row], ENDS if only_ends else EVERY_NODE)
                if count + visits > len(rows):
                    break
                for at in range(visits):
                    rows[count + at], nodes[count + at] = row, self.visited[at]
                    shares[count + at] = self.visited_share[at]
                row, count = row + 1, count + visits
        return row, count

    def _pass_two_way_tests(self, root: int, count: int) -> None:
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
                node = self.reached[each]
                value = self._value(self.block[each], self.column[node])
                self.next[at] = -1
                if value == value and self.child_count[node] == 2:
                    is_other = (self.kind[node] == EQUALS) & (value < self.value[node])
                    self.next[at] = self.first_child[node] + ((value > self.value[node]) | is_other)
            still = 0
            for at in range(count):
                each, node = self.moving[at], self.next[at]
                if node >= 0:
                    self.reached[each], self.moving[still] = node, each
                    still += (self.kind[node] == AT_MOST) | (self.kind[node] == EQUALS)
            count = still

    def _follow(self, node: int, row: int, share: float, listed: int) -> int:
        """Fill `visited`, parents first, and give its length. A row that lacks a tested value takes
        all branches; one whose branch had no training rows ends at the test. Shares are parts of
        the row, but with ENDS_AND_FORKS parts of what reached the fork above."""
        waiting, count = 0, 0
        while True:
            child, is_fork = -1, False
            if self.kind[node] != LEAF:
                first, value = self.first_child[node], self._value(row, self.column[node])
                is_missing = value != value
                if not is_missing:
                    child = self._child(node, value)
                if child < 0 and self.branch[first] < 0 and (is_missing or not self.regress):
                    child = first  # a stump's branch for missing values
                if child < 0 and is_missing and share < self.least_share:
                    child = self._any_child(node)
                is_fork = child < 0 and is_missing
            if listed == EVERY_NODE or (child < 0 and (listed != ENDS or not is_fork)):
                self.visited[count], self.visited_share[count] = node, share
                self.is_fork[count] = is_fork
                count += 1
            if child >= 0:
                node = child
                continue
            if is_fork:
                whole = 1.0 if listed == ENDS_AND_FORKS else share
                for child in range(first + self.child_count[node] - 1, first - 1, -1):
                    if self.has_shares:
                        part = self.share[child]
                    else:
                        part = self.weight[child] / self.weight[node]
                    self.pending[waiting], self.pending_share[waiting] = child, whole * part
                    waiting += 1
            if waiting == 0:
                return count
            waiting -= 1
            node, share = self.pending[waiting], self.pending_share[waiting]

    def _combined(self, visits: int, label: int) -> float:
        """The visited nodes' answer, summed from the leaves up, so that it rounds as Weka's.
        `pending_share` is the stack of the answers that their forks have yet to take."""
        top = 0
        for at in range(visits - 1, -1, -1):
            node, answer = self.visited[at], 0.0
            if self.is_fork[at]:
                for _ in range(self.child_count[node]):
                    top -= 1
                    answer += self.pending_share[top]
            else:
                for entry in range(self.starts[node], self.starts[node + 1]):
                    if self.label[entry] == label:
                        answer = self.amount[entry] / (1.0 if self.regress else self.weight[node])
            self.pending_share[top] = self.visited_share[at] * answer
            top += 1
        return self.pending_share[0]

    def _value(self, row: int, column: int) -> float:
        if not self.is_sparse:
            return self.values[row, column]
        cell, count = self.row_starts[row], self.row_starts[row + 1] - self.row_starts[row]
        while count > 1:
            half = count // 2
            cell += half if self.cell_columns[cell + half] <= column else 0
            count -= half
        return self.cell_values[cell] if count and self.cell_columns[cell] == column else 0.0

    def _any_child(self, node: int) -> int:
        """Always the same child, but over many nodes each is picked as often as its weight says."""
        turns = node * 0.6180339887498949  # multiples of the golden ratio spread evenly
        wanted = (turns - cython.cast(cython.longlong, turns)) * self.weight[node]
        child = self.first_child[node]
        last = child + self.child_count[node] - 1
        while child < last and wanted >= self.weight[child]:
            wanted -= self.weight[child]
            child += 1
        return child

    def _child(self, node: int, value: float) -> int:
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

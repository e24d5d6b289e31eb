# cython: infer_types=True, annotation_typing=False
"""Divides a node's rows among its children."""

from typing import Any

import cython
import numpy as np

from mlrun.data.codes_kernel import CodeReader
from mlrun.learners.trees import parameters
from mlrun.learners.trees.nodes_kernel import Nodes, RowStack
from mlrun.learners.trees.parameters import TreeParameters
from mlrun.learners.trees.training_data import TrainingData
from mlrun.learners.trees.tree import Kind
from mlrun.support.weka_sort_kernel import quicksort

LEAF = cython.declare(cython.int, Kind.LEAF)
AT_MOST = cython.declare(cython.int, Kind.AT_MOST)
EQUALS = cython.declare(cython.int, Kind.EQUALS)
EACH_VALUE = cython.declare(cython.int, Kind.EACH_VALUE)
SEARCH = cython.declare(cython.int, parameters.SEARCH)
EPSILON = cython.declare(cython.double, parameters.EPSILON)


class Partitioner:
    """Orders a node's range of the row stack by branch, so that each child's rows are a part of it.
    Only a child that also gets a share of the rows without a value needs a copy of its own."""

    def __init__(
        self, data: TrainingData, settings: TreeParameters, nodes: Nodes, stack: RowStack
    ) -> None:
        self.nodes, self.stack, self.random = nodes, stack, settings.random
        self.reader, self.complete = CodeReader(data.codes), data.complete.data
        self.draws_missing = settings.missing == "draw"
        self.has_missing_branch = settings.missing == "branch"
        rows, groups = len(data.weights), max(data.most_labels, 2) + 1
        self.row, self.codes, self.weight = self.reader.rows, self.reader.found, np.zeros(rows).data
        self.group_of = np.zeros(rows, np.int32).data
        self.group_sizes = np.zeros(groups, np.int32).data
        self.groups = np.zeros(max(rows, groups) + 1, np.int64).data
        self.stops = np.zeros(2 * groups, np.int32).data

    def add_root(self, weights: Any, tree: int) -> int:
        """Start a tree on the rows that have a weight in it. This empties the stack."""
        self.stack.reserve(weights.shape[1])
        top = 0
        for row in range(weights.shape[1]):
            self.stack.row[top], self.stack.weight[top] = row, weights[tree, row]
            top += weights[tree, row] > 0
        return self.nodes.add_root(0, top, SEARCH)

    def partition(self, node: int) -> int:
        """Add a child for each branch of the node's test that has rows, and give their number."""
        if self.nodes.kind[node] == LEAF:
            return 0
        begin, column = self.nodes.begin[node], self.nodes.column[node]
        size = self.nodes.end[node] - begin
        for at in range(size):
            self.row[at] = self.stack.row[begin + at]
        self.reader.read(column, size)
        self.nodes.first_child[node] = self.nodes.count
        if self.nodes.kind[node] != EACH_VALUE and self.complete[column]:
            self._partition_in_two(node)
        else:
            self._partition_in_groups(node)
        if self.nodes.child_count[node] == 0:  # a copied test, and no row has its value
            self.nodes.kind[node] = LEAF
        return self.nodes.child_count[node]

    def _partition_in_two(self, node: int) -> int:
        """The usual case of two branches and no missing value, in one pass."""
        begin, end, most = self.nodes.begin[node], self.nodes.end[node], self.nodes.code[node]
        least, middle = most if self.nodes.kind[node] == EQUALS else 0, begin
        for at in range(begin, end):
            row, weight, code = self.stack.row[at], self.stack.weight[at], self.codes[at - begin]
            self.stack.row[middle] = self.row[at - middle] = row
            self.stack.weight[middle] = self.weight[at - middle] = weight
            middle += (code >= least) & (code <= most)
        for at in range(middle, end):
            self.stack.row[at] = self.row[at - middle]
            self.stack.weight[at] = self.weight[at - middle]
        if middle > begin:
            self.nodes.add_child(node, 0, begin, middle)
        if end > middle:
            self.nodes.add_child(node, 1, middle, end)
        return 0

    def _partition_in_groups(self, node: int) -> int:
        """A counting sort, which puts the rows without a value first."""
        begin = self.nodes.begin[node]
        size = self.nodes.end[node] - begin
        self._find_groups(node, size)
        if self.draws_missing and not self.complete[self.nodes.column[node]]:
            self._draw_missing_groups(size)
        groups, start = self._list_groups(size), 0
        for at in range(groups):
            group = self.groups[at] >> 32
            stop = start + self.group_sizes[group]
            if group or self.has_missing_branch:
                self.nodes.add_child(node, group - 1, begin + start, begin + stop)
            else:
                self.nodes.missing[node] = stop
            self.group_sizes[group], start = start, stop  # from here on, the group's next place
        for at in range(size):
            to = begin + self.group_sizes[self.group_of[at]]
            self.group_sizes[self.group_of[at]] += 1
            self.stack.row[to], self.stack.weight[to] = self.row[at], self.weight[at]
            self.stack.place[to] = at
        for at in range(groups):
            self.group_sizes[self.groups[at] >> 32] = 0
        return 0

    def _find_groups(self, node: int, size: int) -> None:
        """Also copies the rows' weights, and sums those of the rows that have a value."""
        begin, kind, tested = self.nodes.begin[node], self.nodes.kind[node], self.nodes.code[node]
        known_weight = 0.0
        for at in range(size):
            weight = self.weight[at] = self.stack.weight[begin + at]
            branch = self.codes[at]
            known = branch >= 0
            known_weight += weight * known
            if kind != EACH_VALUE:
                branch = branch > tested if kind == AT_MOST else branch != tested
            self.group_of[at] = (branch + 1) * known
        self.nodes.known_weight[node] = known_weight

    def _draw_missing_groups(self, size: int) -> None:
        """Give each row without a value the group of a random row that has one."""
        known, missing = 0, 0
        for at in range(size):
            self.groups[known], self.codes[missing] = self.group_of[at], at
            known, missing = known + (self.group_of[at] > 0), missing + (self.group_of[at] == 0)
        for at in range(missing):
            self.group_of[self.codes[at]] = self.groups[self.random.below(known)]

    def _list_groups(self, size: int) -> int:
        """Fill `group_sizes` and `groups`, and give the number of groups that have rows. The time
        does not grow with the number of labels."""
        count = 0
        for at in range(size):
            group = self.group_of[at]
            self.groups[count] = group << 32
            count += self.group_sizes[group] == 0
            self.group_sizes[group] += 1
        quicksort(self.groups, self.stops, 0, count - 1)
        return count

    def share_missing_rows(self, child: int) -> int:
        """Give the child its share of the rows that lack the value which its parent tests. This
        overwrites the shares of its earlier siblings, so those must be finished.

        The shared rows keep their old places, but come last under a threshold unless the criterion
        has set the share. Sums then mostly round as Weka's do, which decides ties."""
        parent = self.nodes.parent[child]
        top = self.nodes.stack_top[child] = self.nodes.stack_top[parent]
        missing = self.nodes.missing[parent]
        if missing == 0:
            return 0
        at, end, share = self.nodes.begin[child], self.nodes.end[child], 0.0
        for each in range(at, end):
            share += self.stack.weight[each]
        share /= self.nodes.known_weight[parent]
        shared, is_set = self.nodes.begin[parent], self.nodes.share[child] > 0
        shared_end = shared + (missing if is_set or share > EPSILON else 0)
        share = self.nodes.share[child] if is_set else share
        self.nodes.begin[child] = top
        self.stack.reserve(top + end - at + missing)
        while (is_set or self.nodes.kind[parent] != AT_MOST) and at < end and shared < shared_end:
            # Arithmetic in place of a branch, which the processor could not predict.
            is_own = self.stack.place[at] < self.stack.place[shared]
            source = shared + is_own * (at - shared)
            top = self.push(source, source + 1, top, share * (1 - is_own) + is_own)
            at, shared = at + is_own, shared + 1 - is_own
        top = self.push(shared, shared_end, self.push(at, end, top, 1.0), share)
        self.nodes.end[child] = self.nodes.stack_top[child] = top
        return 0

    def push(self, begin: int, end: int, top: int, share: float) -> int:
        """Copy a share of some rows to the top of the stack, and give the new top. A share that
        rounds to nothing is dropped."""
        for at in range(begin, end):
            weight = self.stack.weight[at] * share
            self.stack.row[top], self.stack.weight[top] = self.stack.row[at], weight
            top += weight > 0
        return top

# cython: infer_types=True, annotation_typing=False
"""C4.5's collapsing, pessimistic pruning and subtree raising."""

import cython
from cython.cimports.libc.math import pow, sqrt

from mlrun.learners.trees import parameters
from mlrun.learners.trees.builder_kernel import Pruner
from mlrun.learners.trees.entropy_kernel import Entropy
from mlrun.learners.trees.parameters import C45Parameters
from mlrun.learners.trees.partitioner_kernel import Partitioner
from mlrun.learners.trees.tree import Kind

LEAF = cython.declare(cython.int, Kind.LEAF)
SEARCH = cython.declare(cython.int, parameters.SEARCH)
EPSILON = cython.declare(cython.double, parameters.EPSILON)


class C45Pruner(Pruner):
    """A subtree is raised by building its parent again, with the subtree as the template."""

    def __init__(
        self, settings: C45Parameters, criterion: Entropy, partitioner: Partitioner
    ) -> None:
        self.criterion, self.partitioner = criterion, partitioner
        self.nodes = self.partitioner.nodes
        self.collapses, self.estimates_errors = settings.collapse, settings.prune
        self.raises_subtrees = settings.raise_subtrees
        self.confidence, self.z = settings.confidence, settings.z

    def prune(self, node: int) -> int:
        self._sum_children(node)
        if self.nodes.kind[node] == LEAF:
            return 0
        may_collapse = self.collapses and self.nodes.template[node] == SEARCH
        if may_collapse and self.nodes.grown_error[node] >= self.nodes.error[node] - 1e-3:
            self._make_leaf(node)
        elif self.estimates_errors:
            heaviest, as_tree = self._heaviest_child(node), self.nodes.estimate[node]
            raised, allowance = as_tree + 1, 0.1 + EPSILON
            if self.raises_subtrees and self.nodes.kind[heaviest] != LEAF:
                raised = self._error_if_raised(node, heaviest)
            if self._pessimistic_error(node) < min(as_tree, raised) + allowance:
                self._make_leaf(node)
            elif raised < as_tree + allowance:
                self.nodes.template[node] = heaviest
                return 1
        return 0

    def _sum_children(self, node: int) -> None:
        is_leaf, is_grown = self.nodes.kind[node] == LEAF, self.nodes.template[node] == SEARCH
        estimate = self._pessimistic_error(node) if is_leaf else 0.0
        grown_error = self.nodes.error[node] if is_leaf else 0.0
        self.nodes.fractional[node] = self.nodes.missing[node] > 0 and not is_leaf
        first = self.nodes.first_child[node]
        for child in range(first, first + self.nodes.child_count[node]):
            estimate += self.nodes.estimate[child]
            grown_error += self.nodes.grown_error[child] if is_grown else 0.0
            self.nodes.fractional[node] |= self.nodes.fractional[child]
        self.nodes.estimate[node] = estimate
        if is_grown:
            self.nodes.grown_error[node] = grown_error

    def _heaviest_child(self, node: int) -> int:
        heaviest = first = self.nodes.first_child[node]
        for child in range(first, first + self.nodes.child_count[node]):
            if self.nodes.weight[child] > self.nodes.weight[heaviest] - EPSILON:
                heaviest = child
        return heaviest

    def _make_leaf(self, node: int) -> None:
        self.nodes.kind[node] = LEAF
        self.nodes.child_count[node] = self.nodes.fractional[node] = 0
        self.nodes.estimate[node] = self._pessimistic_error(node)

    def _error_if_raised(self, node: int, child: int) -> float:
        """Sends the node's rows down a temporary copy of the child's subtree. Where no row is
        shared among branches, only the other children's rows need to be sent, and added to the
        subtree's own. That keeps deep trees from taking cubic time."""
        begin, end, top = self.nodes.begin[node], self.nodes.end[node], self.nodes.stack_top[node]
        copy, entry_total = self.nodes.count, self.nodes.entry_total
        is_added = not (self.nodes.missing[node] or self.nodes.fractional[child])
        if is_added:
            self.partitioner.stack.reserve(top + end - begin)
            stop = self.partitioner.push(begin, self.nodes.begin[child], top, 1.0)
            stop = self.partitioner.push(self.nodes.end[child], end, stop, 1.0)
            is_added = self._copy_subtree(self.nodes.add_root(top, stop, child), True)
        if not is_added:
            self.nodes.count = copy
            self.nodes.add_root(begin, end, child)
            self.nodes.stack_top[copy] = top
            self._copy_subtree(copy, False)
        for each in range(self.nodes.count - 1, copy - 1, -1):
            self._sum_children(each)
            template = self.nodes.template[each]
            if is_added and self.nodes.kind[each] == LEAF and template >= 0:
                self.nodes.estimate[each] -= self.nodes.estimate[template]
        self.nodes.count, self.nodes.entry_total = copy, entry_total
        return (self.nodes.estimate[child] if is_added else 0.0) + self.nodes.estimate[copy]

    def _copy_subtree(self, root: int, is_added: bool) -> int:
        """Copy the root's template, and weigh the leaves. Gives 0 if an added row lacks a tested
        value, since the shares of the template's own rows would then change."""
        node = root
        while True:
            self.nodes.copy_test(node)
            children = self.partitioner.partition(node)
            if is_added and self.nodes.missing[node]:
                return 0
            if children:
                node = self.nodes.first_child[node]
            else:
                self.criterion.weigh_classes(node, self.nodes.template[node] if is_added else -1)
                while node != root and self.nodes.is_last_child(node):
                    node = self.nodes.parent[node]
                if node == root:
                    return 1
                node += 1
            self.partitioner.share_missing_rows(node)

    def _pessimistic_error(self, node: int) -> float:
        weight, error = self.nodes.weight[node], self.nodes.error[node]
        if weight < EPSILON or not self.estimates_errors:
            return 0.0
        if error >= 1:
            return error + self._added_error(weight, error)
        flawless = weight * (1 - pow(self.confidence, 1 / weight))
        return error + flawless + error * (self._added_error(weight, 1.0) - flawless)

    def _added_error(self, weight: float, error: float) -> float:
        """How far the upper end of the normal confidence interval lies above the error."""
        if error + 0.5 >= weight:
            return max(weight - error, 0.0)
        rate, pull = (error + 0.5) / weight, self.z * self.z / weight
        reach = self.z * sqrt(rate * (1 - rate) / weight + pull / (4 * weight))
        return weight * (rate + pull / 2 + reach) / (1 + pull) - error

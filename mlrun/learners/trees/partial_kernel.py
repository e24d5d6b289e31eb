# cython: infer_types=True, annotation_typing=False
"""The partial trees of PART (Frank and Witten, 1998)."""

import cython
from cython.cimports.libc.math import log2

from mlrun.learners.trees import parameters
from mlrun.learners.trees.pruning_kernel import C45Pruner
from mlrun.learners.trees.tree import Kind

LEAF = cython.declare(cython.int, Kind.LEAF)
SEARCH = cython.declare(cython.int, parameters.SEARCH)
STOP = cython.declare(cython.int, parameters.STOP)
EPSILON = cython.declare(cython.double, parameters.EPSILON)


class PartialPruner(C45Pruner):
    """Builds a node's purest children first, and none after one that does not end as a leaf. A
    finished test keeps only the branch towards its heaviest leaf, so the tree ends as one rule.

    A child that is not built has the template STOP. `grown_error` holds a child's entropy, and at
    its parent that of the child which was last built.
    """

    def next_child(self, node: int, finished: int) -> int:
        if finished >= 0 and self.nodes.kind[finished] != LEAF:
            return -1
        first = self.nodes.first_child[node]
        stop, best, least = first + self.nodes.child_count[node], -1, 1e308
        for child in range(first, stop if finished < 0 else first):
            self._weigh(child)
        # Of many small children most are equally pure, and those follow one another.
        for child in range(finished + 1 if finished >= 0 else stop, stop):
            if self._waits(child) and self.nodes.grown_error[child] == self.nodes.grown_error[node]:
                best = child
                break
        for child in range(first, stop if best < 0 else first):
            if self._waits(child) and self.nodes.grown_error[child] < least - EPSILON:
                best, least = child, self.nodes.grown_error[child]
        if best >= 0:
            self.nodes.template[best] = SEARCH
            self.nodes.grown_error[node] = self.nodes.grown_error[best]
        return best

    def _waits(self, child: int) -> bool:
        least = self.criterion.min_leaf - EPSILON
        return self.nodes.template[child] == STOP and self.nodes.weight[child] > least

    def prune(self, node: int) -> int:
        first, has_only_leaves = self.nodes.first_child[node], True
        for child in range(first, first + self.nodes.child_count[node]):
            has_only_leaves &= self.nodes.kind[child] == LEAF
        if has_only_leaves:
            C45Pruner.prune(self, node)
        if self.nodes.kind[node] != LEAF:
            self._keep_heaviest_branch(node)
        return 0

    def _keep_heaviest_branch(self, node: int) -> None:
        """The node will not be pruned now, so its `estimate` is free for that leaf's weight."""
        first = best = self.nodes.first_child[node]
        most = 0.0
        for child in range(first, first + self.nodes.child_count[node]):
            is_leaf = self.nodes.kind[child] == LEAF
            weight = self.nodes.weight[child] if is_leaf else self.nodes.estimate[child]
            if self.nodes.template[child] != STOP and weight > most + EPSILON:
                best, most = child, weight
        self.nodes.first_child[node], self.nodes.child_count[node] = best, 1
        self.nodes.share[best] = self.nodes.weight[best] / self.nodes.weight[node]
        self.nodes.estimate[node] = most

    def _weigh(self, child: int) -> int:
        begin, end = self.nodes.begin[child], self.nodes.end[child]
        self.partitioner.share_missing_rows(child)
        self.criterion.node_value(child)
        self.nodes.begin[child], self.nodes.end[child] = begin, end
        first, entropy = self.nodes.first_entry[child], 0.0
        for entry in range(first, first + self.nodes.entry_count[child]):
            share = self.nodes.amount[entry] / self.nodes.weight[child]
            entropy -= share * log2(share) if share > 0 else 0.0
        self.nodes.grown_error[child], self.nodes.template[child] = entropy, STOP
        self.nodes.estimate[child] = self._pessimistic_error(child)
        return 0

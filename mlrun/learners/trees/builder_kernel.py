# cython: infer_types=True, annotation_typing=False
"""Builds a tree from a splitter, a partitioner and a pruner."""

import sys
from typing import Any

import cython

from mlrun.learners.trees import parameters
from mlrun.learners.trees.nodes_kernel import Nodes
from mlrun.learners.trees.partitioner_kernel import Partitioner
from mlrun.learners.trees.splitter_kernel import Splitter

SEARCH = cython.declare(cython.int, parameters.SEARCH)


class Pruner:
    """Decides which nodes are built, and which stay. This base class builds and keeps all."""

    def __init__(self, nodes: Nodes) -> None:
        self.nodes = nodes

    def next_child(self, node: int, finished: int) -> int:
        """The child to build after `finished`, which is -1 at first; -1 if there is none."""
        if finished < 0:
            return self.nodes.first_child[node]
        return -1 if self.nodes.is_last_child(finished) else finished + 1

    def prune(self, node: int) -> int:
        """Called for each node once its children are finished, while its rows are still on the
        stack. Gives 1 if it has set a new template for the node, to be built again from that."""
        return 0


class DepthFirstBuilder:
    """Follows the links between nodes instead of recursing, so depth has no limit."""

    def __init__(
        self, splitter: Splitter, partitioner: Partitioner, pruner: Pruner, max_depth: int | None
    ) -> None:
        self.splitter, self.partitioner, self.pruner = splitter, partitioner, pruner
        self.nodes, self.criterion = self.splitter.nodes, self.splitter.criterion
        self.max_depth = min(max_depth or sys.maxsize, sys.maxsize)

    def build(self, weights: Any, roots: Any) -> None:
        """Build a tree for each row of `weights`, in place of any earlier trees. Fills `roots`."""
        self.nodes.count = self.nodes.entry_total = 0
        with cython.nogil:
            for tree in range(len(roots)):
                self.splitter.start_tree(tree)
                roots[tree] = self.partitioner.add_root(weights, tree)
                self._build_tree(roots[tree])

    def _build_tree(self, root: int) -> int:
        node, children_to_build = root, self._expand(root)
        while True:
            if children_to_build:
                parent, finished = node, -1
            elif self.pruner.prune(node):
                children_to_build = self._expand(node)
                continue
            elif node == root:
                return 0
            else:
                parent, finished = self.nodes.parent[node], node
            node = self.pruner.next_child(parent, finished)
            if node < 0:
                node, children_to_build = parent, 0
                continue
            self.partitioner.share_missing_rows(node)
            children_to_build = self._expand(node)

    def _expand(self, node: int) -> int:
        """Give the node its value, its test and its children, and give their number."""
        self.criterion.node_value(node)
        if self.nodes.template[node] != SEARCH:
            self.nodes.copy_test(node)
        elif self.nodes.depth[node] < self.max_depth and self.criterion.can_split(node):
            self.splitter.node_split(node)
        children = self.partitioner.partition(node)
        if children:
            self.criterion.children_added(node)
        return children

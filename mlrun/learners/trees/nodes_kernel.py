# cython: infer_types=True, annotation_typing=False
"""The arrays of trees that are being built: their nodes, and the rows of the unfinished ones.

The arrays grow, which can raise MemoryError. Cython signals that by a result of -1, so in all these
kernels a method that may add nodes or rows returns an int, even if it is always 0.
"""

from typing import Any

import cython
import numpy as np

from mlrun.learners.trees import parameters
from mlrun.learners.trees.tree import OF_NODES, Kind

LEAF = cython.declare(cython.int, Kind.LEAF)
SEARCH = cython.declare(cython.int, parameters.SEARCH)
STOP = cython.declare(cython.int, parameters.STOP)

_NODE_ARRAYS = {
    **OF_NODES,
    **dict.fromkeys(["first_entry", "entry_count", "parent", "depth", "code"], np.int32),
    **dict.fromkeys(["template", "missing"], np.int32),
    **dict.fromkeys(["begin", "end", "stack_top"], np.int64),
    **dict.fromkeys(["share", "error", "known_weight", "grown_error", "estimate"], np.float64),
    "constant": np.uint64,
    "fractional": np.int8,
}
_ENTRY_ARRAYS = {"label": np.int32, "amount": np.float64}
_STACK_ARRAYS = {"row": np.int32, "weight": np.float64, "place": np.int32}


def _allocate(owner: Any, dtypes: dict[str, Any], room: int, kept: int = 0) -> None:
    """Memoryviews, so that an uncompiled kernel computes with Python's numbers, not numpy's. They
    share one block, which the allocator reuses where it would give smaller ones back."""
    block = np.empty((len(dtypes), room), np.int64)
    for at, (name, dtype) in enumerate(dtypes.items()):
        array = np.ndarray(room, dtype, block[at])
        if kept:
            array[:kept] = getattr(owner, name)
        setattr(owner, name, array.data)


class Nodes:
    """A node's children lie together, after it. The .pxd file describes each array."""

    def __init__(self, room: int) -> None:
        self.count = self.entry_total = 0
        _allocate(self, _NODE_ARRAYS, room)
        _allocate(self, _ENTRY_ARRAYS, 2 * room)

    def add_root(self, begin: int, end: int, template: int) -> int:
        """Add a leaf without a parent, for these rows of the stack."""
        node = self.count
        if node == len(self.kind):
            with cython.gil:
                _allocate(self, _NODE_ARRAYS, 2 * node, node)
        self.count += 1
        self.begin[node], self.end[node], self.stack_top[node] = begin, end, end
        self.kind[node], self.parent[node], self.template[node] = LEAF, -1, template
        self.first_child[node] = self.child_count[node] = self.missing[node] = 0
        self.depth[node] = self.branch[node] = 0
        self.share[node] = 0.0
        return node

    def add_child(self, node: int, branch: int, begin: int, end: int) -> int:
        template = self.template[node]
        if template != SEARCH:
            template = self._child(template, branch)
        child = self.add_root(begin, end, template)
        self.parent[child], self.branch[child] = node, branch
        self.depth[child] = self.depth[node] + 1
        self.child_count[node] += 1
        return child

    def begin_entries(self, node: int, most: int) -> int:
        """Make room for the node's entries, and give the first."""
        room = len(self.label)
        if self.entry_total + most > room:
            with cython.gil:
                _allocate(self, _ENTRY_ARRAYS, 2 * (room + most), room)
        self.first_entry[node] = self.entry_total
        return self.entry_total

    def copy_test(self, node: int) -> None:
        """Replace the node's test and children by its template's test, if that has one."""
        template = self.template[node]
        self.kind[node] = self.kind[template] if template >= 0 else LEAF
        self.first_child[node] = self.child_count[node] = self.missing[node] = 0
        if self.kind[node] != LEAF:
            self.column[node], self.gain[node] = self.column[template], self.gain[template]
            self.code[node], self.value[node] = self.code[template], self.value[template]

    def is_last_child(self, node: int) -> bool:
        parent = self.parent[node]
        return node + 1 == self.first_child[parent] + self.child_count[parent]

    def _child(self, node: int, branch: int) -> int:
        low = self.first_child[node]
        high = low + self.child_count[node] - 1
        while low < high:
            middle = (low + high) // 2
            if self.branch[middle] < branch:
                low = middle + 1
            else:
                high = middle
        return low if self.branch[low] == branch else STOP


class RowStack:
    """Rows with their weights. A row that is shared among branches is here several times."""

    def __init__(self, room: int) -> None:
        _allocate(self, _STACK_ARRAYS, room)

    def reserve(self, room: int) -> int:
        if room > len(self.row):
            with cython.gil:
                _allocate(self, _STACK_ARRAYS, 2 * room, len(self.row))
        return 0

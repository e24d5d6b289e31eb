# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""Checks the indices of a tree, which other kernels then trust."""

from typing import Any

import cython
import numpy as np


def is_well_linked(trees: Any) -> bool:
    """Whether every index is in range and every node but a root has one parent, which comes before
    it. Then a descent ends, and reaches no node twice."""
    roots: cython.const[cython.int][::1] = trees.roots.data
    kind: cython.const[cython.schar][::1] = trees.kind.data
    column: cython.const[cython.int][::1] = trees.column.data
    first_child: cython.const[cython.int][::1] = trees.first_child.data
    child_count: cython.const[cython.int][::1] = trees.child_count.data
    weight: cython.const[cython.double][::1] = trees.weight.data
    starts: cython.const[cython.int][::1] = trees.starts.data
    label: cython.const[cython.int][::1] = trees.label.data
    width: cython.longlong = trees.width
    labels: cython.longlong = trees.class_count or 1
    nodes = len(kind)
    parents: cython.int[::1] = np.zeros(nodes, np.int32).data
    sound: cython.bint = len(roots) > 0 and starts[0] == 0 and starts[nodes] == len(label)
    for entry in range(len(label)):
        sound &= 0 <= label[entry] < labels
    for tree in range(len(roots)):
        if not 0 <= roots[tree] < nodes:
            return False
        parents[roots[tree]] += 1
    for node in range(nodes):
        first: cython.longlong = first_child[node]
        stop = first + child_count[node]
        sound &= parents[node] == 1 and weight[node] > 0 and starts[node] <= starts[node + 1]
        if kind[node]:
            sound &= node < first < stop <= nodes and 0 <= column[node] < width
        else:
            sound &= stop == first
        if not sound:
            return False
        for child in range(first, stop):
            parents[child] += 1
    return bool(sound)

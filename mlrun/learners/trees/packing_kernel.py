# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""Copies the nodes that are still in their trees into the arrays of `tree.Trees`."""

from typing import Any

import cython
import numpy as np

from mlrun.learners.trees.nodes_kernel import Nodes
from mlrun.learners.trees.tree import OF_NODES, Kind

AT_MOST = cython.declare(cython.int, Kind.AT_MOST)
EQUALS = cython.declare(cython.int, Kind.EQUALS)


def packed(nodes: Nodes, roots: Any, lean: cython.bint) -> Any:
    """The arrays of the nodes under the `roots`, and which nodes those are. A node without children
    is a leaf. Two-way tests keep no entries if `lean`: no row ends there, so only printing needs
    them. This closes the gaps in `nodes`, which are of no further use."""
    places = np.full(nodes.count, -1, np.int32)  # each node's new one, or -1 if it is not reached
    places[roots] = 0
    place: cython.int[::1] = places.data
    starts: cython.int[::1] = np.zeros(nodes.count + 1, np.int32).data
    label: cython.int[::1] = np.empty(nodes.entry_total, np.int32).data
    amount: cython.double[::1] = np.empty(nodes.entry_total).data
    kept: cython.int = 0
    with cython.nogil:
        for node in range(nodes.count):
            if place[node] < 0:
                continue
            first, children = nodes.first_child[node], nodes.child_count[node]
            for child in range(first, first + children):
                place[child] = 0
            nodes.first_child[kept], nodes.child_count[kept] = first, children
            kind = nodes.kind[kept] = nodes.kind[node] if children else 0
            nodes.column[kept] = nodes.column[node] if children else 0
            nodes.value[kept] = nodes.value[node] if children else 0.0
            nodes.gain[kept] = nodes.gain[node] if children else 0.0
            nodes.branch[kept], nodes.weight[kept] = nodes.branch[node], nodes.weight[node]
            nodes.share[kept] = nodes.share[node]
            is_two_way: cython.bint = (kind == AT_MOST) | (kind == EQUALS)
            entries = 0 if lean and is_two_way else nodes.entry_count[node]
            for entry in range(entries):
                label[starts[kept] + entry] = nodes.label[nodes.first_entry[node] + entry]
                amount[starts[kept] + entry] = nodes.amount[nodes.first_entry[node] + entry]
            starts[kept + 1] = starts[kept] + entries
            place[node], kept = kept, kept + 1
        for node in range(kept):
            nodes.first_child[node] = place[nodes.first_child[node]] if nodes.kind[node] else 0
    arrays = {name: np.asarray(getattr(nodes, name))[:kept].copy() for name in (*OF_NODES, "share")}
    arrays["roots"], arrays["starts"] = places[roots], np.asarray(starts)[: kept + 1].copy()
    arrays["label"] = np.asarray(label)[: starts[kept]].copy()
    arrays["amount"] = np.asarray(amount)[: starts[kept]].copy()
    return arrays, places >= 0

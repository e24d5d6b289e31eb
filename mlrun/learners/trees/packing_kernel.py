# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""Copies the nodes that are still in their trees into the arrays of `tree.Trees`."""

from typing import Any

import cython
import numpy as np

from mlrun.learners.trees.tree import OF_NODES, Kind

AT_MOST = cython.declare(cython.int, Kind.AT_MOST)
EQUALS = cython.declare(cython.int, Kind.EQUALS)


def packed(nodes: Any, count: cython.int, roots: Any, lean: cython.bint) -> Any:
    """Of the first `count` nodes, those under the `roots`. A node without children is a leaf.
    Two-way tests keep no entries if `lean`: no row ends there, so only printing needs them.
    Gives the arrays, and which nodes they hold."""
    kind: cython.const[cython.schar][::1] = nodes.kind
    column: cython.const[cython.int][::1] = nodes.column
    value: cython.const[cython.double][::1] = nodes.value
    first_child: cython.const[cython.int][::1] = nodes.first_child
    child_count: cython.const[cython.int][::1] = nodes.child_count
    branch: cython.const[cython.int][::1] = nodes.branch
    weight: cython.const[cython.double][::1] = nodes.weight
    gain: cython.const[cython.double][::1] = nodes.gain
    first_entry: cython.const[cython.int][::1] = nodes.first_entry
    entry_count: cython.const[cython.int][::1] = nodes.entry_count
    label: cython.const[cython.int][::1] = nodes.label
    amount: cython.const[cython.double][::1] = nodes.amount

    # Each node's new place, or -1 if it is not reached; and how many entries it keeps.
    places = np.full(count, -1, np.int32)
    places[roots] = 0
    place: cython.int[::1] = places.data
    keeps: cython.int[::1] = np.empty(count, np.int32).data
    kept: cython.int = 0
    kept_entries: cython.longlong = 0
    with cython.nogil:
        for node in range(count):
            if place[node] >= 0:
                place[node], kept = kept, kept + 1
                is_two_way: cython.bint = (kind[node] == AT_MOST) | (kind[node] == EQUALS)
                keeps[node] = entry_count[node] * (not (lean & is_two_way))
                kept_entries += keeps[node]
                for child in range(child_count[node]):
                    place[first_child[node] + child] = 0

    new = {name: np.zeros(kept, dtype) for name, dtype in OF_NODES.items()}
    new["roots"], new["starts"] = places[roots], np.zeros(kept + 1, np.int32)
    new["label"], new["amount"] = np.empty(kept_entries, np.int32), np.empty(kept_entries)
    new_kind: cython.schar[::1] = new["kind"].data
    new_column: cython.int[::1] = new["column"].data
    new_value: cython.double[::1] = new["value"].data
    new_first_child: cython.int[::1] = new["first_child"].data
    new_child_count: cython.int[::1] = new["child_count"].data
    new_branch: cython.int[::1] = new["branch"].data
    new_weight: cython.double[::1] = new["weight"].data
    new_gain: cython.double[::1] = new["gain"].data
    new_starts: cython.int[::1] = new["starts"].data
    new_label: cython.int[::1] = new["label"].data
    new_amount: cython.double[::1] = new["amount"].data
    with cython.nogil:
        for node in range(count):
            to = place[node]
            if to < 0:
                continue
            new_branch[to], new_weight[to] = branch[node], weight[node]
            if child_count[node]:
                new_kind[to], new_column[to], new_value[to] = kind[node], column[node], value[node]
                new_first_child[to] = place[first_child[node]]
                new_child_count[to], new_gain[to] = child_count[node], gain[node]
            start = new_starts[to]
            new_starts[to + 1] = start + keeps[node]
            for entry in range(keeps[node]):
                new_label[start + entry] = label[first_entry[node] + entry]
                new_amount[start + entry] = amount[first_entry[node] + entry]
    return new, places >= 0

# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""Cost-complexity pruning of a regression tree at many complexities at once. They come in
rising order, so each pruned tree is a part of the previous one."""

from typing import Any

import cython
import numpy as np


def complexities_survived(tree: Any, complexities: cython.const[cython.double][::1]) -> np.ndarray:
    """For each node, how many of the complexities keep its test."""
    first_child: cython.const[cython.int][::1] = tree.first_child.data
    child_count: cython.const[cython.int][::1] = tree.child_count.data
    gain: cython.const[cython.double][::1] = (tree.gain * (tree.weight / tree.weight[0])).data
    inner: cython.const[cython.longlong][::1] = np.flatnonzero(tree.child_count).data
    net_gain: cython.double[::1] = np.zeros(len(gain)).data
    survived: cython.int[::1] = np.zeros(len(gain), np.int32).data
    with cython.nogil:
        for step in range(len(complexities)):
            for at in range(len(inner) - 1, -1, -1):
                node = inner[at]
                net = gain[node] - complexities[step] * (child_count[node] - 1)
                for child in range(first_child[node], first_child[node] + child_count[node]):
                    net += net_gain[child]
                net_gain[node] = max(net, 0.0)
                survived[node] += net > 0
        for at in range(len(inner)):
            node = inner[at]
            for child in range(first_child[node], first_child[node] + child_count[node]):
                survived[child] = min(survived[child], survived[node])
    return np.asarray(survived)


def add_predictions(
    parents: cython.const[cython.longlong][::1],
    survived: cython.const[cython.int][::1],
    means: cython.const[cython.double][::1],
    rows: cython.const[cython.longlong][::1],
    ends: cython.const[cython.longlong][::1],
    shares: cython.const[cython.double][::1],
    predictions: cython.double[:, ::1],
) -> None:
    """Add to `predictions[row, complexity]` the mean of each leaf that the row reaches in the
    tree that this complexity leaves, times the row's share in it."""
    with cython.nogil:
        for at in range(len(ends)):
            node: cython.longlong = ends[at]
            for step in range(predictions.shape[1]):
                while parents[node] >= 0 and survived[parents[node]] <= step:
                    node = parents[node]
                predictions[rows[at], step] += shares[at] * means[node]

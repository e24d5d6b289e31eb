# mypy: disable-error-code="valid-type"
"""Ward's linkage from the clusters' centroids, by a chain of nearest neighbours (Murtagh, 1983)."""

import cython
import numpy as np
from cython.cimports.libc.math import sqrt

INFINITE = cython.declare(cython.double, np.inf)


def ward_merges(centroids: cython.double[:, ::1]) -> np.ndarray:
    """A linkage matrix whose merges are not yet sorted by height. `centroids` has a column for
    each point, and is overwritten: the `count` clusters that are left stay in its first columns."""
    rows: cython.Py_ssize_t = centroids.shape[1]
    result = np.empty((rows - 1, 4))
    merges: cython.double[:, ::1] = result
    sizes: cython.double[::1] = np.ones(rows)
    heights: cython.double[::1] = np.zeros(rows)
    costs: cython.double[::1] = np.empty(rows)
    nodes: cython.longlong[::1] = np.arange(rows, dtype=np.int64)
    chain: cython.longlong[::1] = np.zeros(rows, np.int64)
    count: cython.Py_ssize_t = rows
    depth: cython.Py_ssize_t = 0
    at: cython.Py_ssize_t
    axis: cython.Py_ssize_t
    with cython.nogil:
        while count > 1:
            top: cython.Py_ssize_t = chain[depth]
            size: cython.double = sizes[top]
            costs[:count] = 0
            for axis in range(centroids.shape[0]):
                own: cython.double = centroids[axis, top]
                for at in range(count):
                    costs[at] += (centroids[axis, at] - own) * (centroids[axis, at] - own)
            for at in range(count):
                costs[at] *= size * sizes[at] / (size + sizes[at])
            # The previous link wins ties, and no other link is taken again, so the chain ends.
            previous: cython.Py_ssize_t = chain[depth - 1] if depth else -1
            least: cython.double = costs[previous] if depth else INFINITE
            nearest: cython.Py_ssize_t = previous
            for at in range(depth + 1):
                costs[chain[at]] = INFINITE
            for at in range(count):
                if costs[at] < least:
                    nearest, least = at, costs[at]
            if nearest != previous:
                depth += 1
                chain[depth] = nearest
                continue
            merge: cython.Py_ssize_t = rows - count
            kept: cython.Py_ssize_t = min(top, nearest)
            gone: cython.Py_ssize_t = max(top, nearest)
            # Rounding must not put a cluster below one of its parts.
            heights[kept] = max(sqrt(2 * least), heights[kept], heights[gone])
            sizes[kept] += sizes[gone]
            merges[merge, 0], merges[merge, 1] = nodes[kept], nodes[gone]
            merges[merge, 2], merges[merge, 3] = heights[kept], sizes[kept]
            nodes[kept], count = rows + merge, count - 1
            for axis in range(centroids.shape[0]):
                gap: cython.double = centroids[axis, gone] - centroids[axis, kept]
                centroids[axis, kept] += gap * sizes[gone] / sizes[kept]
                centroids[axis, gone] = centroids[axis, count]
            nodes[gone], sizes[gone], heights[gone] = nodes[count], sizes[count], heights[count]
            depth = max(depth - 2, 0)
            for at in range(depth + 1):
                if chain[at] == count:
                    chain[at] = min(gone, count - 1)
    return result

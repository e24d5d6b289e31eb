# mypy: disable-error-code="valid-type"
"""Distances summed by cluster."""

import cython


def add_by_cluster(
    tile: cython.const[cython.double][:, ::1],
    weights: cython.const[cython.double][::1],
    clusters: cython.const[cython.longlong][:, ::1],
    sums: cython.double[:, ::1],
) -> None:
    """Add each row's weighted distances to the sums of each of its clusters."""
    row: cython.Py_ssize_t
    at: cython.Py_ssize_t
    query: cython.Py_ssize_t
    with cython.nogil:
        for row in range(tile.shape[0]):
            weight: cython.double = weights[row]
            for at in range(clusters.shape[1]):
                cluster: cython.Py_ssize_t = clusters[row, at]
                for query in range(tile.shape[1]):
                    sums[cluster, query] += weight * tile[row, query]

# mypy: disable-error-code="valid-type"
"""Distances summed by cluster."""

import cython


def squares_to_centres(
    values: cython.const[cython.double][:, ::1],
    firsts: cython.const[cython.longlong][::1],
    members: cython.const[cython.longlong][::1],
    centres: cython.const[cython.double][:, ::1],
    means: cython.const[cython.double][:, ::1],
    shares: cython.const[cython.double][:, ::1],
    halves: cython.const[cython.double][::1],
    squares: cython.double[:, ::1],
) -> None:
    """To each point's centre, and to its centroid, which has the `means`, and the labels' `shares`
    from `firsts` on. `halves` holds half the sum of each cluster's squared shares."""
    row: cython.Py_ssize_t
    column: cython.Py_ssize_t
    with cython.nogil:
        for row in range(values.shape[0]):
            cluster: cython.Py_ssize_t = members[row]
            to_centre: cython.double = 0.0
            to_centroid: cython.double = halves[cluster]
            for column in range(values.shape[1]):
                gap: cython.double = values[row, column] - centres[cluster, column]
                if firsts[column] < 0:
                    to_centre += gap * gap
                    gap = values[row, column] - means[cluster, column]
                    to_centroid += gap * gap
                else:
                    label: cython.Py_ssize_t = cython.cast(cython.int, values[row, column])
                    to_centre += 1.0 if gap != 0 else 0.0
                    to_centroid += 0.5 - shares[cluster, firsts[column] + label]
            squares[0, row] = to_centre
            squares[1, row] = to_centroid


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

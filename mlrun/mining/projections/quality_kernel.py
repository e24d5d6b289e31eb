# mypy: disable-error-code="valid-type"
"""Sums over tiles of distances, which have a column for each query."""

import cython


def count_nearer(
    tile: cython.const[cython.double][:, ::1],
    limits: cython.const[cython.double][:, ::1],
    counts: cython.double[:, ::1],
) -> None:
    """For each of a query's limits, count the rows that are under it."""
    row: cython.Py_ssize_t
    at: cython.Py_ssize_t
    query: cython.Py_ssize_t
    with cython.nogil:
        for row in range(tile.shape[0]):
            for at in range(limits.shape[0]):
                for query in range(tile.shape[1]):
                    counts[at, query] += 1.0 if tile[row, query] < limits[at, query] else 0.0


def add_products(
    first: cython.const[cython.double][:, ::1],
    second: cython.const[cython.double][:, ::1],
    weights: cython.const[cython.double][::1],
    sums: cython.double[:, ::1],
) -> None:
    """The weighted sums of x, y, x², y² and xy, from two tiles of the same pairs."""
    row: cython.Py_ssize_t
    query: cython.Py_ssize_t
    with cython.nogil:
        for row in range(first.shape[0]):
            weight: cython.double = weights[row]
            # In one loop there would be too many arrays for the compiler to vectorise it.
            for query in range(first.shape[1]):
                x: cython.double = first[row, query]
                sums[0, query] += weight * x
                sums[2, query] += weight * x * x
            for query in range(first.shape[1]):
                y: cython.double = second[row, query]
                sums[1, query] += weight * y
                sums[3, query] += weight * y * y
            for query in range(first.shape[1]):
                sums[4, query] += weight * first[row, query] * second[row, query]

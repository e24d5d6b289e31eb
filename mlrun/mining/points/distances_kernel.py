# mypy: disable-error-code="valid-type"
"""The step after the matrix product that gives squared distances."""

import cython
from cython.cimports.libc.math import sqrt


def finish(
    tile: cython.double[:, ::1],
    values: cython.const[cython.double][:, ::1],
    hashes: cython.const[cython.ulonglong][::1],
    least_trusted: cython.const[cython.double][::1],
    queries: cython.const[cython.double][:, ::1],
    query_hashes: cython.const[cython.ulonglong][::1],
    labels: cython.const[cython.longlong][::1],
    compared: cython.const[cython.longlong][::1],
    codes: cython.const[cython.double][:, ::1],
) -> None:
    """Add the `compared` columns, whose `codes` the queries have; measure again, exactly, the
    squares that are too small to trust; and take the roots."""
    row: cython.Py_ssize_t
    query: cython.Py_ssize_t
    at: cython.Py_ssize_t
    with cython.nogil:
        for row in range(tile.shape[0]):
            for at in range(compared.shape[0]):
                code: cython.double = values[row, compared[at]]
                for query in range(tile.shape[1]):
                    tile[row, query] += 1.0 if codes[at, query] != code else 0.0
            trusted: cython.double = least_trusted[row]
            for query in range(tile.shape[1]):
                if tile[row, query] <= trusted:
                    total: cython.double = 0.0
                    for at in range(0 if hashes[row] == query_hashes[query] else labels.shape[0]):
                        gap: cython.double = values[row, at] - queries[query, at]
                        total += 1.0 if labels[at] and gap != 0 else gap * gap
                    tile[row, query] = total
            for query in range(tile.shape[1]):
                tile[row, query] = sqrt(tile[row, query])

# mypy: disable-error-code="valid-type"
"""The steps before and after the matrix product that gives squared distances."""

import cython
from cython.cimports.libc.math import sqrt


def fill_sides(
    values: cython.const[cython.double][:, ::1],
    centre: cython.const[cython.double][::1],
    numeric: cython.const[cython.longlong][::1],
    nominal: cython.const[cython.longlong][::1],
    labels: cython.const[cython.longlong][::1],
    sides: cython.double[:, ::1],
) -> None:
    """For each row: its centred numbers, its indicators, the numbers' sum of squares, and 1."""
    row: cython.Py_ssize_t
    at: cython.Py_ssize_t
    with cython.nogil:
        for row in range(values.shape[0]):
            squares: cython.double = 0.0
            for at in range(numeric.shape[0]):
                value: cython.double = values[row, numeric[at]] - centre[numeric[at]]
                sides[row, at] = value
                squares += value * value
            place: cython.Py_ssize_t = numeric.shape[0]
            for at in range(nominal.shape[0]):
                sides[row, place + cython.cast(cython.int, values[row, nominal[at]])] = 1.0
                place += labels[nominal[at]]
            sides[row, place] = squares
            sides[row, place + 1] = 1.0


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

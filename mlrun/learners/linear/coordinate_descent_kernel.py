# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""Coordinate descent for the elastic net (Friedman, Hastie and Tibshirani, 2010)."""

import cython


def sweep(
    starts: cython.const[cython.longlong][::1],
    rows: cython.const[cython.int][::1],
    values: cython.const[cython.double][::1],
    centres: cython.const[cython.double][::1],
    sizes: cython.const[cython.double][::1],
    l1: cython.double,
    l2: cython.double,
    columns: cython.const[cython.longlong][::1],
    slopes: cython.double[::1],
    residuals: cython.double[::1],
) -> float:
    """Give each of the `columns` in turn its best slope, and return the largest move of the fit.
    `slopes` has one for each of them, and all others are 0. Without `rows`, a column's values
    start at row 0 and skip none. The residuals leave out the `centres`, which touch every row."""
    is_dense: cython.bint = len(rows) == 0
    shift: cython.double = 0.0
    largest: cython.double = 0.0
    with cython.nogil:
        for at in range(len(columns)):
            shift += centres[columns[at]] * slopes[at]
        for at in range(len(columns)):
            column = columns[at]
            start, end = starts[column], starts[column + 1]
            pull: cython.double = sizes[column] * slopes[at] + centres[column] * shift
            if is_dense:
                pull += _dot(values, start, end - start, residuals)
            else:
                for entry in range(start, end):
                    pull += values[entry] * residuals[rows[entry]]
            slope: cython.double = (pull - max(-l1, min(pull, l1))) / (sizes[column] + l2)
            change: cython.double = slope - slopes[at]
            if change == 0:
                continue
            slopes[at] = slope
            shift += change * centres[column]
            largest = max(largest, change * change * sizes[column])
            if is_dense:
                for row in range(end - start):
                    residuals[row] -= change * values[start + row]
            else:
                for entry in range(start, end):
                    residuals[rows[entry]] -= change * values[entry]
    return largest**0.5


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _dot(
    values: cython.const[cython.double][::1],
    start: cython.Py_ssize_t,
    count: cython.Py_ssize_t,
    residuals: cython.double[::1],
) -> cython.double:
    """In four sums, so that no addition waits for the last."""
    a = b = c = d = 0.0
    for row in range(0, count - 3, 4):
        a += values[start + row] * residuals[row]
        b += values[start + row + 1] * residuals[row + 1]
        c += values[start + row + 2] * residuals[row + 2]
        d += values[start + row + 3] * residuals[row + 3]
    for row in range(count - count % 4, count):
        a += values[start + row] * residuals[row]
    return (a + b) + (c + d)

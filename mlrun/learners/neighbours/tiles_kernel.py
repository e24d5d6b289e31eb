# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""Single-precision copies of rows, and lower bounds of the distances between them."""

import cython


def place(
    values: cython.const[cython.double][:, ::1],
    rows: cython.const[cython.longlong][::1],
    columns: cython.const[cython.longlong][::1],
    centre: cython.const[cython.double][::1],
    scale: cython.const[cython.double][::1],
    farthest: cython.double,
    out: cython.float[:, ::1],
) -> None:
    """Centre, scale and clip these columns into the first ones of `out`. NaN stays NaN."""
    with cython.nogil:
        for i in range(rows.shape[0]):
            row: cython.Py_ssize_t = rows[i]
            for j in range(columns.shape[0]):
                value: cython.double = (values[row, columns[j]] - centre[j]) * scale[j]
                value = farthest if value > farthest else value
                out[i, j] = -farthest if value < -farthest else value


def absolute_bounds(
    queries: cython.const[cython.float][:, ::1],
    by_column: cython.const[cython.float][:, ::1],
    start: cython.Py_ssize_t,
    low: cython.const[cython.float][::1],
    high: cython.const[cython.float][::1],
    out: cython.float[:, ::1],
) -> None:
    """The sums of absolute differences from the rows at `start` and after. They cover the first
    columns, whose ranges are `low` and `high`."""
    with cython.nogil:
        for i in range(queries.shape[0]):
            for j in range(out.shape[1]):
                out[i, j] = 0
            for column in range(low.shape[0]):
                a: cython.float = queries[i, column]
                bottom: cython.float = low[column]
                top: cython.float = high[column]
                if a == a:
                    to_missing: cython.float = max(a - bottom, top - a)
                    for j in range(out.shape[1]):
                        gap: cython.float = abs(a - by_column[column, start + j])
                        # No known value is further away than a missing one can be.
                        out[i, j] += gap if gap < to_missing else to_missing
                else:
                    width: cython.float = top - bottom
                    for j in range(out.shape[1]):
                        b: cython.float = by_column[column, start + j]
                        gap = max(b - bottom, top - b)
                        out[i, j] += gap if gap < width else width


def add_mismatches(
    queries: cython.const[cython.float][:, :],
    by_column: cython.const[cython.float][:, ::1],
    start: cython.Py_ssize_t,
    out: cython.float[:, ::1],
) -> None:
    """Add 1 for each label that differs from that of the rows at `start` and after."""
    one: cython.float = 1
    zero: cython.float = 0
    with cython.nogil:
        for i in range(queries.shape[0]):
            for column in range(queries.shape[1]):
                label: cython.float = queries[i, column]
                for j in range(out.shape[1]):
                    out[i, j] += one if label != by_column[column, start + j] else zero

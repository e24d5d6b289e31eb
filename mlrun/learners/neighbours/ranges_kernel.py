# mypy: disable-error-code="valid-type"
"""The least and greatest values of columns. Missing values change neither."""

import cython


def cover_rows(
    values: cython.const[cython.double][:, ::1],
    rows: cython.const[cython.longlong][::1],
    low: cython.double[::1],
    high: cython.double[::1],
) -> None:
    at: cython.Py_ssize_t
    column: cython.Py_ssize_t
    with cython.nogil:
        for at in range(rows.shape[0]):
            row: cython.Py_ssize_t = rows[at]
            for column in range(values.shape[1]):
                value: cython.double = values[row, column]
                low[column] = value if value < low[column] else low[column]
                high[column] = value if value > high[column] else high[column]


def cover_cells(
    columns: cython.const[cython.longlong][::1],
    values: cython.const[cython.double][::1],
    low: cython.double[::1],
    high: cython.double[::1],
    after: cython.double[:, ::1],
    widened: cython.uchar[::1],
) -> None:
    """Take in the cells one by one, noting which widened their column, and to what."""
    at: cython.Py_ssize_t
    with cython.nogil:
        for at in range(values.shape[0]):
            column: cython.Py_ssize_t = columns[at]
            widened[at] = values[at] < low[column] or values[at] > high[column]
            if widened[at]:
                low[column] = min(low[column], values[at])
                high[column] = max(high[column], values[at])
                after[0, at], after[1, at] = low[column], high[column]

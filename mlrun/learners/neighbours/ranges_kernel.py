# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""The least and greatest values of columns. Missing values change neither."""

import cython


def cover_rows(
    values: cython.const[cython.double][:, ::1],
    rows: cython.const[cython.longlong][::1],
    low: cython.double[::1],
    high: cython.double[::1],
) -> None:
    with cython.nogil:
        for at in range(rows.shape[0]):
            row: cython.Py_ssize_t = rows[at]
            for column in range(values.shape[1]):
                value: cython.double = values[row, column]
                low[column] = value if value < low[column] else low[column]
                high[column] = value if value > high[column] else high[column]

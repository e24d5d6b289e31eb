# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""The cells that are off their column's lowest code, row by row."""

import cython
import numpy as np

BLOCK = cython.declare(cython.int, 256)  # rows whose cells are written while they are in the cache


def cells_by_row(
    codes: cython.const[cython.int][:, ::1], count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Where each row begins, and the `count` cells: a code in the high 32 bits, then a column."""
    columns, rows = codes.shape[0], codes.shape[1]
    starts: cython.longlong[::1] = np.zeros(rows + 2, np.int64).data
    cells: cython.longlong[::1] = np.empty(count, np.int64).data
    filled: cython.longlong[::1] = np.empty(BLOCK, np.int64).data
    with cython.nogil:
        for column in range(columns):
            for row in range(rows):
                starts[row + 2] += codes[column, row] != 0
        for row in range(rows):
            starts[row + 2] += starts[row + 1]
        for block in range((rows + BLOCK - 1) // BLOCK):
            for column in range(columns):
                found: cython.Py_ssize_t = 0
                for row in range(block * BLOCK, min((block + 1) * BLOCK, rows)):
                    filled[found] = row
                    found += codes[column, row] != 0
                for at in range(found):
                    row = filled[at]
                    code: cython.longlong = codes[column, row]
                    cells[starts[row + 1]] = (code << 32) | column
                    starts[row + 1] += 1
    return np.asarray(starts)[: rows + 1], np.asarray(cells)

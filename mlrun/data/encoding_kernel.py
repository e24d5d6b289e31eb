# mypy: disable-error-code="valid-type, index, attr-defined"
"""Passes over some rows of a dense table, a block of rows at a time to suit either layout."""

import cython

Real = cython.fused_type(cython.float, cython.double)


@cython.cfunc
def block_size(cells: cython.const[cython.double][:, :]) -> cython.Py_ssize_t:
    """Long runs down a column suit cells stored column by column, and short ones the rest."""
    return 8192 if cells.strides[0] < cells.strides[1] else 128


def add_ranges(
    cells: cython.const[cython.double][:, :],
    rows: cython.const[cython.longlong][::1],
    weights: cython.const[cython.double][::1],
    found: cython.double[:, ::1],
) -> None:
    """Update each column's low, high, known weight and weighted sum: the rows of `found`."""
    size: cython.Py_ssize_t = block_size(cells)
    block: cython.Py_ssize_t
    column: cython.Py_ssize_t
    at: cython.Py_ssize_t
    with cython.nogil:
        for block in range((rows.shape[0] + size - 1) // size):
            for column in range(cells.shape[1]):
                low: cython.double = found[0, column]
                high: cython.double = found[1, column]
                known: cython.double = 0.0
                total: cython.double = 0.0
                for at in range(block * size, min((block + 1) * size, rows.shape[0])):
                    value: cython.double = cells[rows[at], column]
                    if value == value:
                        low = min(low, value)
                        high = max(high, value)
                        known += weights[at]
                        total += weights[at] * value
                found[0, column] = low
                found[1, column] = high
                found[2, column] += known
                found[3, column] += total


def add_moments(
    cells: cython.const[cython.double][:, :],
    rows: cython.const[cython.longlong][::1],
    weights: cython.const[cython.double][::1],
    means: cython.const[cython.double][::1],
    factors: cython.const[cython.double][::1],
    found: cython.double[:, ::1],
) -> None:
    """Add up the weighted gaps from the mean, times a factor, and their squares."""
    size: cython.Py_ssize_t = block_size(cells)
    block: cython.Py_ssize_t
    column: cython.Py_ssize_t
    at: cython.Py_ssize_t
    with cython.nogil:
        for block in range((rows.shape[0] + size - 1) // size):
            for column in range(cells.shape[1]):
                factor: cython.double = factors[column]
                mean: cython.double = means[column] * factor
                gaps: cython.double = 0.0
                squares: cython.double = 0.0
                for at in range(block * size, min((block + 1) * size, rows.shape[0])):
                    gap: cython.double = cells[rows[at], column] * factor - mean
                    if gap == gap:
                        gaps += weights[at] * gap
                        squares += weights[at] * gap * gap
                found[0, column] += gaps
                found[1, column] += squares


def encode(
    cells: cython.const[cython.double][:, :],
    rows: cython.const[cython.longlong][::1],
    starts: cython.const[cython.longlong][::1],
    first_labels: cython.const[cython.longlong][::1],
    fills: cython.const[cython.double][:],
    offsets: cython.const[cython.double][:],
    spreads: cython.const[cython.double][:],
    limit: cython.double,
    matrix: Real[:, :],
) -> None:
    """Write into a matrix of zeros. A first label of -1 marks a column that is not nominal."""
    size: cython.Py_ssize_t = block_size(cells) if matrix.strides[0] < matrix.strides[1] else 128
    block: cython.Py_ssize_t
    column: cython.Py_ssize_t
    at: cython.Py_ssize_t
    place: cython.Py_ssize_t
    value: cython.double
    with cython.nogil:
        for block in range((rows.shape[0] + size - 1) // size):
            end: cython.Py_ssize_t = min((block + 1) * size, rows.shape[0])
            for column in range(cells.shape[1]):
                start: cython.Py_ssize_t = starts[column]
                width: cython.Py_ssize_t = starts[column + 1] - start
                fill: cython.double = fills[column]
                if first_labels[column] < 0:
                    # Halves keep the difference of two huge values finite.
                    offset: cython.double = 0.5 * offsets[column]
                    spread: cython.double = 0.5 * spreads[column]
                    for at in range(block * size, end):
                        value = cells[rows[at], column]
                        value = (0.5 * (value if value == value else fill) - offset) / spread
                        if value > limit or value < -limit:
                            value = limit if value > 0 else -limit
                        matrix[at, start] = value
                    continue
                for at in range(block * size, end):
                    value = cells[rows[at], column]
                    value = (value if value == value else fill) - first_labels[column]
                    if 0 <= value < width:
                        matrix[at, start + cython.cast(cython.Py_ssize_t, value)] = 1
                    elif value != value:
                        for place in range(start, start + width):
                            matrix[at, place] = value

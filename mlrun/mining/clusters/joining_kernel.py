# mypy: disable-error-code="valid-type, index, attr-defined"
"""The search for the next pair in neighbour joining."""

import cython


def closest_pair(
    distances: cython.const[cython.double][:, ::1], remoteness: cython.const[cython.double][::1]
) -> tuple[int, int]:
    """Among the first `len(remoteness)` nodes, the pair whose distance is least after each one's
    remoteness is taken off. The lower position comes first."""
    row: cython.Py_ssize_t
    column: cython.Py_ssize_t
    first: cython.Py_ssize_t = 0
    second: cython.Py_ssize_t = 1
    least: cython.double = distances[1, 0] - remoteness[0] - remoteness[1]
    with cython.nogil:
        for row in range(2, remoteness.shape[0]):
            bound: cython.double = least + remoteness[row]
            for column in range(row):
                if distances[row, column] - remoteness[column] < bound:
                    bound = distances[row, column] - remoteness[column]
                    least, first, second = bound - remoteness[row], column, row
    return first, second

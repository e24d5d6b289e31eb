# mypy: disable-error-code="valid-type"
"""The symmetric uncertainty between one column of codes and each of many."""

import cython
import numpy as np
from cython.cimports.libc.math import log2


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def information(share: cython.double) -> cython.double:
    return -share * log2(share) if share > 0 else 0


def uncertainties(
    own: cython.const[cython.int][::1],
    size: cython.Py_ssize_t,
    others: cython.const[cython.int][:, ::1],
    sizes: cython.const[cython.int][::1],
    weights: cython.const[cython.double][::1],
) -> np.ndarray:
    """A column's code `size` stands for a missing value, and the weights sum to 1. A row that
    lacks one value is spread by that column's known shares, and one that lacks both like the
    complete rows."""
    result = np.zeros(others.shape[0])
    found: cython.double[::1] = result
    widest: cython.Py_ssize_t = np.max(sizes, initial=0) + 1
    table: cython.double[:, ::1] = np.empty((size + 1, widest))
    own_shares: cython.double[::1] = np.empty(size + 1)
    shares: cython.double[::1] = np.empty(widest)
    margin: cython.double[::1] = np.empty(widest)
    column: cython.Py_ssize_t
    row: cython.Py_ssize_t
    i: cython.Py_ssize_t
    j: cython.Py_ssize_t
    with cython.nogil:
        for column in range(others.shape[0]):
            last: cython.Py_ssize_t = sizes[column]
            if last < 2 or size < 2:
                continue
            table[:, : last + 1] = 0
            for row in range(own.shape[0]):
                table[own[row], others[column, row]] += weights[row]
            own_shares[:] = 0
            shares[: last + 1] = 0
            margin[: last + 1] = 0
            complete: cython.double = 0
            for i in range(size + 1):
                for j in range(last + 1):
                    own_shares[i] += table[i, j]
                    shares[j] += table[i, j]
                    complete += table[i, j] if i < size and j < last else 0
            if complete <= 0:
                continue
            own_known: cython.double = 1 - own_shares[size]
            known: cython.double = 1 - shares[last]
            joint: cython.double = 0
            apart: cython.double = 0
            for i in range(size):
                total: cython.double = 0
                for j in range(last):
                    cell: cython.double = table[i, j] * (1 + table[size, last] / complete)
                    cell += table[size, j] * own_shares[i] / own_known
                    cell += table[i, last] * shares[j] / known
                    joint += information(cell)
                    total += cell
                    margin[j] += cell
                apart += information(total)
            for j in range(last):
                apart += information(margin[j])
            found[column] = 2 * (apart - joint) / apart if apart > 1e-12 else 0
    return result

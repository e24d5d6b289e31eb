"""The cross-entropy of a softmax of piecewise linear scores, and its gradient."""

import cython
from cython.cimports.libc.math import exp, log


def cross_entropy(
    pieces: cython.longlong[:, ::1],
    offsets: cython.double[:, ::1],
    targets: cython.double[:, ::1],
    weights: cython.double[::1],
    lines: cython.double[:, :, ::1],
    gradient: cython.double[:, :, ::1],
    odds: cython.double[::1],
) -> cython.double:
    """The first three are by row and class: a cell lies `offset` into its piece. `lines` has the
    start and the slope for each class and piece, and their gradient is added to `gradient`.
    `odds` is room for a row."""
    row: cython.Py_ssize_t
    code: cython.Py_ssize_t
    piece: cython.Py_ssize_t
    loss: cython.double = 0
    with cython.nogil:
        for row in range(pieces.shape[0]):
            highest: cython.double = -1e300
            for code in range(pieces.shape[1]):
                piece = pieces[row, code]
                odds[code] = lines[code, piece, 0] + lines[code, piece, 1] * offsets[row, code]
                highest = max(highest, odds[code])
            total: cython.double = 0
            expected: cython.double = 0
            for code in range(pieces.shape[1]):
                expected += targets[row, code] * (odds[code] - highest)
                odds[code] = exp(odds[code] - highest)
                total += odds[code]
            loss += weights[row] * (log(total) - expected)
            for code in range(pieces.shape[1]):
                error: cython.double = weights[row] * (odds[code] / total - targets[row, code])
                gradient[code, pieces[row, code], 0] += error
                gradient[code, pieces[row, code], 1] += error * offsets[row, code]
    return loss

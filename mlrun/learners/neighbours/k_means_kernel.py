# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""The steps of k-means on scaled points without missing values."""

import cython
import numpy as np
from cython.cimports.libc.math import sqrt


def assign(
    points: cython.const[cython.double][:, ::1],
    by_column: cython.const[cython.double][:, ::1],
    firsts: cython.const[cython.longlong][::1],
    clusters: cython.longlong[::1],
    upper: cython.double[::1],
    lower: cython.double[::1],
) -> int:
    """Move points to their nearest centre, the first on a tie, and count the moves. A column is
    nominal where `firsts` is not negative. A point is skipped where the `upper` bound of the
    distance to its own centre is under the `lower` bound of that to any other (Hamerly, 2010)."""
    totals: cython.double[::1] = np.empty(by_column.shape[1])
    moves: cython.Py_ssize_t = 0
    with cython.nogil:
        for at in range(points.shape[0]):
            if upper[at] * (1 + 1e-9) + 1e-12 < lower[at]:
                continue
            for centre in range(totals.shape[0]):
                totals[centre] = 0.0
            for column in range(points.shape[1]):
                value: cython.double = points[at, column]
                if firsts[column] < 0:
                    for centre in range(totals.shape[0]):
                        gap: cython.double = value - by_column[column, centre]
                        totals[centre] += gap * gap
                else:
                    for centre in range(totals.shape[0]):
                        totals[centre] += 1.0 if value != by_column[column, centre] else 0.0
            best: cython.Py_ssize_t = 0
            least: cython.double = totals[0]
            second: cython.double = 1e308
            for centre in range(1, totals.shape[0]):
                second = min(second, max(totals[centre], least))
                if totals[centre] < least:
                    best, least = centre, totals[centre]
            moves += clusters[at] != best
            clusters[at], upper[at], lower[at] = best, sqrt(least), sqrt(second)
    return moves


def sum_by_cluster(
    points: cython.const[cython.double][:, ::1],
    weights: cython.const[cython.double][::1],
    firsts: cython.const[cython.longlong][::1],
    clusters: cython.const[cython.longlong][::1],
    sums: cython.double[:, ::1],
    label_weights: cython.double[:, ::1],
) -> None:
    """For each cluster, the weighted sums of its columns and the weight of each label. A nominal
    column's labels begin at `firsts`."""
    with cython.nogil:
        for at in range(points.shape[0]):
            cluster: cython.Py_ssize_t = clusters[at]
            weight: cython.double = weights[at]
            for column in range(points.shape[1]):
                if firsts[column] < 0:
                    sums[cluster, column] += weight * points[at, column]
                else:
                    label: cython.Py_ssize_t = cython.cast(cython.int, points[at, column])
                    label_weights[cluster, firsts[column] + label] += weight

# mypy: disable-error-code="valid-type"
"""The rows nearest to one row in each class, as ReliefF measures and chooses them."""

import cython
import numpy as np
from cython.cimports.libc.math import fabs, isnan


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def difference(one: cython.double, other: cython.double, labels: cython.int) -> cython.double:
    """Of two numbers between 0 and 1, or of two codes where the column has `labels`."""
    if isnan(one) or isnan(other):
        known: cython.double = other if isnan(one) else one
        if labels:
            return 1 - 1.0 / labels
        return 1 if isnan(known) else max(known, 1 - known)
    return min(fabs(one - other), 1.0)


def neighbour_differences(
    columns: cython.const[cython.double][:, ::1],
    labels: cython.const[cython.int][::1],
    has_gaps: cython.const[cython.uchar][::1],
    groups: cython.const[cython.int][::1],
    queries: cython.const[cython.longlong][::1],
    shares: cython.const[cython.double][:, ::1],
    outcomes: cython.const[cython.double][::1],
    k: cython.Py_ssize_t,
) -> np.ndarray:
    """Sums, over the query rows, of each column's mean difference to the k nearest rows of each
    group, weighted by `shares[own group, group]`. The second row of the result has the same times
    the difference in `outcomes`, and ends with the sum for the outcomes alone."""
    width: cython.Py_ssize_t = columns.shape[0]
    count: cython.Py_ssize_t = groups.shape[0]
    result = np.zeros((2, width + 1))
    sums: cython.double[:, ::1] = result
    distances: cython.double[::1] = np.empty(count)
    slots: cython.longlong[:, ::1] = np.empty((shares.shape[0], k), np.int64)
    filled: cython.longlong[::1] = np.empty(shares.shape[0], np.int64)
    farthest: cython.longlong[::1] = np.empty(shares.shape[0], np.int64)
    at: cython.Py_ssize_t
    row: cython.Py_ssize_t
    column: cython.Py_ssize_t
    group: cython.Py_ssize_t
    slot: cython.Py_ssize_t
    with cython.nogil:
        for at in range(queries.shape[0]):
            query: cython.Py_ssize_t = queries[at]
            distances[:] = 0
            for column in range(width):
                own: cython.double = columns[column, query]
                if has_gaps[column]:
                    for row in range(count):
                        distances[row] += difference(own, columns[column, row], labels[column])
                elif labels[column]:
                    for row in range(count):
                        distances[row] += 1.0 if own != columns[column, row] else 0.0
                else:
                    for row in range(count):
                        distances[row] += fabs(own - columns[column, row])
            filled[:] = 0
            for row in range(count):
                group = groups[row]
                if row == query:
                    continue
                if filled[group] < k:
                    slots[group, filled[group]] = row
                    filled[group] += 1
                elif distances[row] < distances[slots[group, farthest[group]]]:
                    slots[group, farthest[group]] = row
                else:
                    continue
                farthest[group] = 0
                for slot in range(1, filled[group]):
                    if distances[slots[group, slot]] > distances[slots[group, farthest[group]]]:
                        farthest[group] = slot
            for group in range(shares.shape[0]):
                for slot in range(filled[group]):
                    row = slots[group, slot]
                    share: cython.double = shares[groups[query], group] / filled[group]
                    apart: cython.double = share * fabs(outcomes[query] - outcomes[row])
                    sums[1, width] += apart
                    for column in range(width):
                        gap: cython.double = difference(
                            columns[column, query], columns[column, row], labels[column]
                        )
                        sums[0, column] += share * gap
                        sums[1, column] += apart * gap
    return result

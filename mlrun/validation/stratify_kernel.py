"""Spreading the classes evenly over the folds."""

import cython


def group_by_class(rows: cython.longlong[::1], classes: cython.int[::1]) -> None:
    """Reorder both arrays alike, in Weka's way, which is not a stable sort. The first unsettled
    row names the next class."""
    settled: cython.Py_ssize_t = 0
    later: cython.Py_ssize_t
    current: cython.int
    with cython.nogil:
        while settled < rows.shape[0]:
            current = classes[settled]
            settled += 1
            for later in range(settled, rows.shape[0]):
                if classes[later] == current:
                    rows[settled], rows[later] = rows[later], rows[settled]
                    classes[later] = classes[settled]
                    classes[settled] = current
                    settled += 1


def assign_groups(
    shares: cython.double[:, ::1],
    tie_breaker: cython.double,
    loads: cython.double[:, ::1],
    folds: cython.longlong[::1],
) -> None:
    """Give each group in turn the fold that has least of its classes. `shares` is each group's
    part of each class, and `loads`, which starts at 0, each fold's."""
    group: cython.Py_ssize_t
    fold: cython.Py_ssize_t
    code: cython.Py_ssize_t
    with cython.nogil:
        for group in range(shares.shape[0]):
            least: cython.double = 1e300
            for fold in range(loads.shape[0]):
                overlap: cython.double = 0
                for code in range(shares.shape[1]):
                    overlap += loads[fold, code] * (shares[group, code] + tie_breaker)
                if overlap < least:
                    least, folds[group] = overlap, fold
            for code in range(shares.shape[1]):
                loads[folds[group], code] += shares[group, code]

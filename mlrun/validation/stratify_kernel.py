"""Weka's way of grouping rows by class, which is not a stable sort."""

import cython


def group_by_class(rows: cython.longlong[::1], classes: cython.int[::1]) -> None:
    """Reorder both arrays alike. The first unsettled row names the next class."""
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

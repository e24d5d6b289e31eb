# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""Putting neighbours in order, which takes numpy's lexsort longer than finding them."""

import cython


def nearest_first(
    starts: cython.const[cython.longlong][::1],
    rows: cython.longlong[::1],
    totals: cython.double[::1],
) -> None:
    """Shell sort within each slot, by total and then by row."""
    with cython.nogil:
        for slot in range(starts.shape[0] - 1):
            start: cython.Py_ssize_t = starts[slot]
            step: cython.Py_ssize_t = 1
            while 32 * step < starts[slot + 1] - start:
                step = 3 * step + 1
            while step > 0:
                for at in range(start + step, starts[slot + 1]):
                    row: cython.longlong = rows[at]
                    total: cython.double = totals[at]
                    to: cython.Py_ssize_t = at
                    while to - step >= start and (
                        totals[to - step] > total
                        or (totals[to - step] == total and rows[to - step] > row)
                    ):
                        rows[to], totals[to] = rows[to - step], totals[to - step]
                        to -= step
                    rows[to], totals[to] = row, total
                step //= 3

# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""Sums the leaves that rows reach in boosted trees, whose indices `BoostedTrees` has checked."""

import cython
import numpy as np


def add_leaves(
    rows: cython.const[cython.double][:, ::1],
    roots: cython.const[cython.int][:, ::1],
    columns: cython.const[cython.int][::1],
    values: cython.const[cython.double][::1],
    children: cython.const[cython.int][:, ::1],
    is_nominal: cython.const[cython.uchar][::1],
    set_starts: cython.const[cython.int][::1],
    set_words: cython.const[cython.uint][::1],
    scores: cython.double[:, ::1],
) -> None:
    """The rows go down a tree together, a level at a time. No step then waits for another or
    branches on a number, which is several times as fast as one row after another."""
    reached: cython.int[::1] = np.empty(len(rows), np.int32)
    moving: cython.int[::1] = np.empty(len(rows), np.int32)
    count: cython.Py_ssize_t
    still: cython.Py_ssize_t
    node: cython.int
    side: cython.int
    with cython.nogil:
        for tree in range(roots.shape[0] * roots.shape[1]):
            score = tree % roots.shape[1]
            node = roots[tree // roots.shape[1], score]
            for row in range(len(rows)):
                reached[row], moving[row] = node, row
            count = len(rows) if columns[node] >= 0 else 0
            while count:
                for at in range(count):
                    node = reached[moving[at]]
                    cell: cython.double = rows[moving[at], columns[node]]
                    side = cell > values[node]
                    if is_nominal[columns[node]]:
                        chosen, side = cython.cast(cython.int, values[node]), 1
                        if 0 <= cell < 32.0 * (set_starts[chosen + 1] - set_starts[chosen]):
                            label = cython.cast(cython.int, cell)
                            word = set_words[set_starts[chosen] + (label >> 5)]
                            side = 1 - (word >> (label & 31) & 1)
                    is_missing: cython.int = cell != cell
                    reached[moving[at]] = children[node, max(side, 2 * is_missing)]
                still = 0
                for at in range(count):
                    moving[still] = moving[at]
                    still += columns[reached[moving[at]]] >= 0
                count = still
            for row in range(len(rows)):
                scores[row, score] += values[reached[row]]

# mypy: disable-error-code="valid-type"
"""Sums the leaves that rows reach in boosted trees, whose indices `BoostedModel` has checked."""

import cython


def add_leaves(
    rows: cython.const[cython.double][:, ::1],
    roots: cython.const[cython.int][:, ::1],
    columns: cython.const[cython.int][::1],
    values: cython.const[cython.double][::1],
    children: cython.const[cython.int][:, ::1],
    categorical: cython.int,
    left_sets: cython.const[cython.uint][:, ::1],
    scores: cython.double[:, ::1],
) -> None:
    """The first `categorical` columns hold categories."""
    step: cython.Py_ssize_t
    score: cython.Py_ssize_t
    row: cython.Py_ssize_t
    node: cython.int
    cell: cython.double
    side: cython.int
    category: cython.int
    word: cython.uint
    with cython.nogil:
        for step in range(roots.shape[0]):
            for score in range(roots.shape[1]):
                for row in range(rows.shape[0]):
                    node = roots[step, score]
                    while columns[node] >= 0:
                        cell = rows[row, columns[node]]
                        if cell != cell:
                            side = 2
                        elif columns[node] < categorical:
                            category = cython.cast(cython.int, cell)
                            word = left_sets[cython.cast(cython.int, values[node]), category >> 5]
                            side = 0 if word >> (category & 31) & 1 else 1
                        else:
                            side = 1 if cell > values[node] else 0
                        node = children[node, side]
                    scores[row, score] += values[node]

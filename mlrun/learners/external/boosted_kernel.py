# mypy: disable-error-code="valid-type"
"""Sums the leaves that rows reach in boosted trees, whose indices `BoostedModel` has checked."""

import cython


def add_leaves(
    rows: cython.const[cython.double][:, ::1],
    roots: cython.const[cython.int][:, ::1],
    columns: cython.const[cython.int][::1],
    values: cython.const[cython.double][::1],
    children: cython.const[cython.int][:, ::1],
    scores: cython.double[:, ::1],
) -> None:
    step: cython.Py_ssize_t
    score: cython.Py_ssize_t
    row: cython.Py_ssize_t
    node: cython.int
    cell: cython.double
    with cython.nogil:
        for step in range(roots.shape[0]):
            for score in range(roots.shape[1]):
                for row in range(rows.shape[0]):
                    node = roots[step, score]
                    while columns[node] >= 0:
                        cell = rows[row, columns[node]]
                        node = children[
                            node, 2 if cell != cell else 1 if cell > values[node] else 0
                        ]
                    scores[row, score] += values[node]

# mypy: disable-error-code="valid-type"
"""Sums the leaves that rows reach in boosted trees, whose indices `BoostedTrees` has checked."""

import cython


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
    step: cython.Py_ssize_t
    score: cython.Py_ssize_t
    row: cython.Py_ssize_t
    node: cython.int
    cell: cython.double
    side: cython.int
    label: cython.int
    chosen: cython.int
    with cython.nogil:
        for step in range(roots.shape[0]):
            for score in range(roots.shape[1]):
                for row in range(rows.shape[0]):
                    node = roots[step, score]
                    while columns[node] >= 0:
                        cell = rows[row, columns[node]]
                        if cell != cell:
                            side = 2
                        elif is_nominal[columns[node]]:
                            chosen, side = cython.cast(cython.int, values[node]), 1
                            if 0 <= cell < 32.0 * (set_starts[chosen + 1] - set_starts[chosen]):
                                label = cython.cast(cython.int, cell)
                                if set_words[set_starts[chosen] + (label >> 5)] >> (label & 31) & 1:
                                    side = 0
                        else:
                            side = 1 if cell > values[node] else 0
                        node = children[node, side]
                    scores[row, score] += values[node]

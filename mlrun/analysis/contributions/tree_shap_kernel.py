# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""TreeSHAP (Lundberg et al., 2020) for a block of rows, in one pass over each tree.

Suppose that each column is known with probability t. A row then reaches a leaf with a probability
that is the product of `share * (1 - t) + passes * t` over the columns on the leaf's path, where
`share` of the training weight passes that column's tests, and `passes` says whether the row does.
A Shapley value is the integral of the derivative for its column over t from 0 to 1, and since that
is a polynomial, Gaussian quadrature gives it exactly.
"""

from typing import Any

import cython
import numpy as np

# As in `tree_shap.Test` and `tree_shap.IfMissing`.
AT_MOST = cython.declare(cython.int, 0)
EQUALS = cython.declare(cython.int, 1)
IN_SET = cython.declare(cython.int, 2)
ENTERS = cython.declare(cython.int, 1)
IS_SHARED = cython.declare(cython.int, 2)


def add_contributions(
    trees: Any,
    cells: cython.const[cython.double][:, ::1],
    mix: cython.const[cython.double][:, ::1],
    contributions: cython.double[:, ::1],
) -> None:
    """`trees` is a `TreeShap`. The last axis of each array is the rows'."""
    roots: cython.const[cython.int][::1] = trees.roots
    first_child: cython.const[cython.int][::1] = trees.first_child
    next_sibling: cython.const[cython.int][::1] = trees.next_sibling
    column: cython.const[cython.int][::1] = trees.column
    test: cython.const[cython.schar][::1] = trees.test
    value: cython.const[cython.double][::1] = trees.value
    if_missing: cython.const[cython.schar][::1] = trees.if_missing
    ratio: cython.const[cython.double][::1] = trees.ratio
    set_starts: cython.const[cython.int][::1] = trees.set_starts
    set_words: cython.const[cython.uint][::1] = trees.set_words
    entries: cython.const[cython.int][:, ::1] = trees.entries
    output: cython.const[cython.int][::1] = trees.output
    amount: cython.const[cython.double][::1] = trees.amount
    point_counts: cython.const[cython.int][::1] = trees.point_counts
    rules: cython.const[cython.double][:, :, ::1] = trees.rules

    # What is kept for each node on the current path.
    rows, levels = cells.shape[1], trees.depth + 2
    path: cython.int[::1] = np.zeros(levels, np.int32)
    earlier: cython.int[::1] = np.zeros(levels, np.int32)  # the last level with the same column
    share: cython.double[::1] = np.ones(levels)
    passed: cython.double[:, ::1] = np.ones((levels, rows))  # the column's earlier tests
    passes: cython.double[:, ::1] = np.ones((levels, rows))  # those and this one
    untaken: cython.double[:, ::1] = np.ones((levels, rows))  # by any sibling so far
    reach: cython.double[:, :, ::1] = np.ones((levels, rules.shape[2], rows))
    below: cython.double[:, :, ::1] = np.zeros((levels, rules.shape[2], rows))
    leaf: cython.double[::1] = np.zeros(rows)

    depth: cython.Py_ssize_t
    last: cython.Py_ssize_t
    row: cython.Py_ssize_t
    point: cython.Py_ssize_t
    entry: cython.Py_ssize_t
    node: cython.int
    before: cython.double
    enters: cython.double
    with cython.nogil:
        for tree in range(roots.shape[0]):
            points, node, depth = point_counts[tree], first_child[roots[tree]], 1
            is_first: cython.bint = True
            while node >= 0:
                tested, kind, bound = column[node], test[node], value[node]
                last = depth - 1
                while last and column[path[last]] != tested:
                    last -= 1
                path[depth], earlier[depth], share[depth] = node, last, share[last] * ratio[node]
                for row in range(rows):
                    cell, before = cells[tested, row], passes[last, row]
                    free = 1.0 if is_first else untaken[depth, row]
                    if cell != cell:
                        enters = if_missing[node] == ENTERS
                        before *= if_missing[node] != IS_SHARED
                    elif kind == AT_MOST:
                        enters = cell <= bound
                    elif kind == EQUALS:
                        enters = cell == bound
                    elif kind == IN_SET:
                        enters, chosen = 0, cython.cast(cython.int, bound)
                        if 0 <= cell < 32.0 * (set_starts[chosen + 1] - set_starts[chosen]):
                            label = cython.cast(cython.int, cell)
                            word = set_words[set_starts[chosen] + (label >> 5)]
                            enters = word >> (label & 31) & 1
                    else:
                        enters = free
                    untaken[depth, row] = free - enters
                    passed[depth, row], passes[depth, row] = before, before * enters
                for point in range(points):
                    t, always = rules[points, 0, point], ratio[node]
                    replaced = share[last] * (1 - t) + t
                    if_passed, if_passes = share[depth] * (1 - t) / replaced - always, t / replaced
                    for row in range(rows):
                        reach[depth, point, row] = reach[depth - 1, point, row] * (
                            always + if_passed * passed[depth, row] + if_passes * passes[depth, row]
                        )
                if first_child[node] >= 0:
                    for point in range(points):
                        for row in range(rows):
                            below[depth, point, row] = 0
                    node, depth, is_first = first_child[node], depth + 1, True
                    continue

                for row in range(rows):
                    leaf[row] = 0
                for entry in range(entries[node, 0], entries[node, 1]):
                    added, to = amount[entry], output[entry]
                    for row in range(rows):
                        leaf[row] += added * mix[to, row]
                for point in range(points):
                    for row in range(rows):
                        below[depth, point, row] = reach[depth, point, row] * leaf[row]

                # Each test's derivative replaces that of the earlier test of the same column.
                node, is_first = -1, False
                while depth and node < 0:
                    tested, old, new = column[path[depth]], share[earlier[depth]], share[depth]
                    for point in range(points):
                        t, weight = rules[points, 0, point], rules[points, 1, point]
                        if_passed = weight * (-1 / (1 - t) - (1 - old) / (old * (1 - t) + t))
                        if_passes = weight * (1 / (1 - t) + (1 - new) / (new * (1 - t) + t))
                        for row in range(rows):
                            contributions[tested, row] += below[depth, point, row] * (
                                if_passed * passed[depth, row] + if_passes * passes[depth, row]
                            )
                        for row in range(rows):
                            below[depth - 1, point, row] += below[depth, point, row]
                    node = next_sibling[path[depth]]
                    depth -= node < 0

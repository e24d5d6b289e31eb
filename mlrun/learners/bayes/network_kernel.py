# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""Learning and using a tree of attributes. `codes[node, row]` is -1 for a missing cell."""

import cython
import numpy as np
from cython.cimports.libc.math import log


def pair_information(
    codes: cython.const[cython.int][:, ::1],
    sizes: cython.const[cython.longlong][::1],
    class_starts: cython.const[cython.longlong][::1],
    weights: cython.const[cython.double][::1],
    first: cython.Py_ssize_t,
) -> np.ndarray:
    """The mutual information, given the class, of node `first` with each earlier node, times the
    weight of the rows that have both. Rows are grouped by class."""
    height: cython.Py_ssize_t = sizes[first] + 1
    room: cython.Py_ssize_t = np.max(sizes) + 1
    joint: cython.double[::1] = np.zeros(height * room)
    of_a: cython.double[::1] = np.zeros(height)
    of_b: cython.double[::1] = np.zeros(room)
    information: cython.double[::1] = np.zeros(first)
    with cython.nogil:
        for second in range(first):
            width: cython.Py_ssize_t = sizes[second] + 1
            for label in range(class_starts.shape[0] - 1):
                joint[: height * width] = 0
                for row in range(class_starts[label], class_starts[label + 1]):
                    joint[(codes[first, row] + 1) * width + codes[second, row] + 1] += weights[row]
                of_a[:] = 0
                of_b[:width] = 0
                total: cython.double = 0
                for a in range(1, height):
                    for b in range(1, width):
                        of_a[a] += joint[a * width + b]
                        of_b[b] += joint[a * width + b]
                    total += of_a[a]
                for a in range(1, height):
                    for b in range(1, width):
                        weight: cython.double = joint[a * width + b]
                        if weight > 0:
                            information[second] += weight * log(
                                max(weight / of_a[a], 1e-150) / max(of_b[b] / total, 1e-150)
                            )
    return np.asarray(information)


def add_log_likelihoods(
    codes: cython.const[cython.int][:, :],
    parents: cython.const[cython.longlong][::1],
    sizes: cython.const[cython.longlong][::1],
    table_starts: cython.const[cython.longlong][::1],
    tables: cython.const[cython.double][:, ::1],
    scores: cython.double[:, ::1],
) -> None:
    """Add the logarithm of the probability of each row's known cells in each class.

    A parent comes before its children, and -1 is none. A node's table starts in `tables[class]`
    and has a row for each value of its parent. Missing cells are summed out from the leaves up.
    """
    firsts: cython.longlong[::1] = np.cumsum(sizes) - sizes
    # For a missing cell with known cells below it: how likely they are for each of its values.
    evidence: cython.double[::1] = np.empty(np.sum(sizes))
    has_evidence: cython.uchar[::1] = np.zeros(sizes.shape[0], np.uint8)
    with cython.nogil:
        for row in range(scores.shape[0]):
            for label in range(scores.shape[1]):
                product: cython.double = 1
                for node in range(sizes.shape[0] - 1, -1, -1):
                    if codes[node, row] < 0 and not has_evidence[node]:
                        continue
                    parent: cython.Py_ssize_t = parents[node]
                    seen: cython.Py_ssize_t = codes[parent, row] if parent >= 0 else 0
                    is_open: cython.bint = seen < 0
                    largest: cython.double = 0
                    for given in range(max(seen, 0), sizes[parent] if is_open else seen + 1):
                        at: cython.Py_ssize_t = table_starts[node] + given * sizes[node]
                        if codes[node, row] >= 0:
                            message: cython.double = tables[label, at + codes[node, row]]
                        else:
                            message = 0
                            for value in range(sizes[node]):
                                message += (
                                    tables[label, at + value] * evidence[firsts[node] + value]
                                )
                        if is_open:
                            if has_evidence[parent]:
                                message *= evidence[firsts[parent] + given]
                            evidence[firsts[parent] + given] = message
                        largest = max(largest, message)
                    largest = max(largest, 1e-150)
                    if is_open:
                        has_evidence[parent] = 1
                        for value in range(sizes[parent]):
                            evidence[firsts[parent] + value] /= largest
                    has_evidence[node] = 0
                    product *= largest
                    if product < 1e-150:
                        scores[row, label] += log(product)
                        product = 1
                scores[row, label] += log(product)

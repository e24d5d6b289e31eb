# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""OneR's intervals of one column, each with its commonest class."""

import cython
import numpy as np


def find_buckets(
    codes: cython.const[cython.int][::1],
    level_count: cython.Py_ssize_t,
    rows: cython.const[cython.longlong][::1],
    classes: cython.const[cython.int][::1],
    weights: cython.const[cython.double][::1],
    class_count: cython.Py_ssize_t,
    min_bucket: cython.double,
) -> tuple[np.ndarray, np.ndarray]:
    """For each bucket: its first level, last level and class, and that class's weight. The rows
    without a value, if there are any, make the first bucket, at level -1. A `min_bucket` below 0
    keeps every level apart."""
    count: cython.Py_ssize_t = 0
    start: cython.Py_ssize_t = 0
    ends: cython.longlong[::1] = np.zeros(level_count + 2, np.int64)
    sorted_classes: cython.int[::1] = np.empty(rows.shape[0], np.int32)
    sorted_weights: cython.double[::1] = np.empty(rows.shape[0])
    in_level: cython.double[::1] = np.zeros(class_count)
    in_bucket: cython.double[::1] = np.zeros(class_count)
    buckets: cython.longlong[:, ::1] = np.empty((level_count + 1, 3), np.int64)
    right: cython.double[::1] = np.empty(level_count + 1)
    with cython.nogil:
        for at in range(rows.shape[0]):
            ends[codes[rows[at]] + 2] += 1
        for slot in range(level_count + 1):
            ends[slot + 1] += ends[slot]
        for at in range(rows.shape[0]):
            slot = codes[rows[at]] + 1
            sorted_classes[ends[slot]], sorted_weights[ends[slot]] = classes[at], weights[at]
            ends[slot] += 1

        for slot in range(level_count + 1):
            if ends[slot] == start:
                continue
            best = sorted_classes[start]
            for at in range(start, ends[slot]):
                label = sorted_classes[at]
                in_level[label] += sorted_weights[at]
                if beats(in_level[label], label, in_level[best], best):
                    best = label
            if (
                count == 0
                or min_bucket < 0
                or buckets[count - 1, 0] < 0
                or (right[count - 1] >= min_bucket and best != buckets[count - 1, 2])
            ):
                buckets[count, 0], buckets[count, 2] = slot - 1, best
                in_bucket[:] = 0
                count += 1
            best = buckets[count - 1, 2]
            for at in range(start, ends[slot]):
                label = sorted_classes[at]
                in_bucket[label] += in_level[label]
                in_level[label] = 0
                if beats(in_bucket[label], label, in_bucket[best], best):
                    best = label
            buckets[count - 1, 1], buckets[count - 1, 2] = slot - 1, best
            right[count - 1] = in_bucket[best]
            start = ends[slot]
    return np.asarray(buckets)[:count], np.asarray(right)[:count]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def beats(
    weight: cython.double, label: cython.int, best_weight: cython.double, best: cython.int
) -> cython.bint:
    return weight > best_weight or (weight == best_weight and label < best)

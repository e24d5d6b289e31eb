# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""Multinomial naive Bayes where each row is scored by a model of its own."""

import cython
import numpy as np
from cython.cimports.libc.math import log


def add_scores(
    starts: cython.const[cython.longlong][::1],
    words: cython.const[cython.int][::1],
    counts: cython.const[cython.double][::1],
    classes: cython.const[cython.int][::1],
    row_weights: cython.const[cython.double][::1],
    weights: cython.double[:, ::1],
    leave_out: cython.bint,
    scores: cython.double[:, ::1],
) -> None:
    """Score each row and then add it to `weights`; or score it as if taken out of them.
    `weights[word, class]` is 1 plus the weighted count."""
    totals: cython.double[::1] = np.sum(weights, axis=0)
    with cython.nogil:
        for row in range(scores.shape[0]):
            length: cython.double = 0
            for at in range(starts[row], starts[row + 1]):
                length += counts[at]
            for label in range(scores.shape[1]):
                own: cython.double = row_weights[row] if leave_out and label == classes[row] else 0
                total: cython.double = max(totals[label] - own * length, weights.shape[0])
                for at in range(starts[row], starts[row + 1]):
                    weight: cython.double = max(weights[words[at], label] - own * counts[at], 1)
                    scores[row, label] += counts[at] * log(weight / total)
            if not leave_out:
                totals[classes[row]] += row_weights[row] * length
                for at in range(starts[row], starts[row + 1]):
                    weights[words[at], classes[row]] += row_weights[row] * counts[at]

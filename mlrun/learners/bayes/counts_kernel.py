# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""Multinomial naive Bayes over rows that store only their counts above 0."""

import cython
import numpy as np
from cython.cimports.libc.math import log


@cython.final
@cython.cclass
class Documents:
    """The rows `rows` of a table in which row i has the cells `starts[i]:starts[i + 1]`.

    `weights[word, class]` is 1 plus the weighted count; `scores[row, class]` is added to.
    """

    starts: cython.const[cython.longlong][::1]
    words: cython.const[cython.int][::1]
    counts: cython.const[cython.double][::1]
    rows: cython.const[cython.longlong][::1]

    def __init__(
        self, starts: np.ndarray, words: np.ndarray, counts: np.ndarray, rows: np.ndarray
    ) -> None:
        self.starts, self.words, self.counts, self.rows = starts, words, counts, rows

    def learn(
        self,
        classes: cython.const[cython.int][::1],
        row_weights: cython.const[cython.double][::1],
        weights: cython.double[:, ::1],
    ) -> None:
        with cython.nogil:
            for row in range(self.rows.shape[0]):
                for at in range(self.starts[self.rows[row]], self.starts[self.rows[row] + 1]):
                    weights[self.words[at], classes[row]] += row_weights[row] * self.counts[at]

    def score(
        self, logs: cython.const[cython.double][:, ::1], scores: cython.double[:, ::1]
    ) -> None:
        with cython.nogil:
            for row in range(self.rows.shape[0]):
                for at in range(self.starts[self.rows[row]], self.starts[self.rows[row] + 1]):
                    for label in range(scores.shape[1]):
                        scores[row, label] += self.counts[at] * logs[self.words[at], label]

    def score_while_changing(
        self,
        classes: cython.const[cython.int][::1],
        row_weights: cython.const[cython.double][::1],
        weights: cython.double[:, ::1],
        leave_out: cython.bint,
        scores: cython.double[:, ::1],
    ) -> None:
        """Score each row and then add it to `weights`; or score it as if taken out of them."""
        start: cython.Py_ssize_t
        end: cython.Py_ssize_t
        own: cython.double
        totals: cython.double[::1] = np.sum(weights, axis=0)
        with cython.nogil:
            for row in range(self.rows.shape[0]):
                start, end = self.starts[self.rows[row]], self.starts[self.rows[row] + 1]
                length: cython.double = 0
                for at in range(start, end):
                    length += self.counts[at]
                for label in range(scores.shape[1]):
                    own = row_weights[row] if leave_out and label == classes[row] else 0
                    total: cython.double = max(totals[label] - own * length, weights.shape[0])
                    for at in range(start, end):
                        scores[row, label] += self.counts[at] * log(
                            max(weights[self.words[at], label] - own * self.counts[at], 1) / total
                        )
                if not leave_out:
                    totals[classes[row]] += row_weights[row] * length
                    for at in range(start, end):
                        weights[self.words[at], classes[row]] += row_weights[row] * self.counts[at]

# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""Naive Bayes's estimates for one column at a time: label weights, or precision and moments."""

import cython
import numpy as np
from cython.cimports.libc.math import copysign, fmod, sqrt

from mlrun.learners.bayes import scores

LEAST_DEVIATION = cython.declare(cython.double, scores.LEAST_DEVIATION)
LARGEST = cython.declare(cython.double, 1e308)
SMALLEST = cython.declare(cython.double, 5e-324)
WHOLE = cython.declare(cython.double, 2.0**52)
FARTHEST_STEP = cython.declare(cython.double, scores.FARTHEST_STEP)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def nearest_step(value: cython.double, precision: cython.double) -> cython.double:
    """Halves go to even."""
    exact: cython.double = max(-FARTHEST_STEP, min(value / precision, FARTHEST_STEP))
    if abs(exact) >= WHOLE:
        return exact
    # The sum has no bits left for a fraction. This is much faster than libc's rounding.
    return copysign((abs(exact) + WHOLE) - WHOLE, exact)


@cython.final
@cython.cclass
class ColumnEstimator:
    """Fills `precisions`, and `moments[column, 0:3, class]` with weight, mean and deviation, the
    last two in steps of the precision. A nominal column adds to `counts[first label + code]`."""

    firsts: cython.const[cython.longlong][::1]
    counts: cython.double[:, ::1]
    precisions: cython.double[::1]
    moments: cython.double[:, :, ::1]
    weka: cython.bint
    # The entries of the column at hand.
    values: cython.double[::1]
    classes: cython.int[::1]
    weights: cython.double[::1]

    def __init__(
        self,
        firsts: np.ndarray,
        counts: np.ndarray,
        precisions: np.ndarray,
        moments: np.ndarray,
        weka: bool,
    ) -> None:
        self.firsts, self.counts, self.precisions = firsts, counts, precisions
        self.moments, self.weka = moments, weka

    def from_entries(
        self,
        starts: cython.const[cython.longlong][::1],
        values: np.ndarray,
        classes: np.ndarray,
        weights: np.ndarray,
    ) -> None:
        """Column j has the known cells `starts[j]:starts[j + 1]`, rising. They are overwritten."""
        self.values, self.classes, self.weights = values, classes, weights
        with cython.nogil:
            for column in range(starts.shape[0] - 1):
                self.find_precision(column, starts[column], starts[column + 1])
                self.estimate(column, starts[column], starts[column + 1])

    def from_ranks(
        self,
        codes: cython.const[cython.int][:, ::1],
        levels: cython.const[cython.double][::1],
        starts: cython.const[cython.longlong][::1],
        rows: cython.const[cython.longlong][::1],
        classes: cython.const[cython.int][::1],
        weights: cython.const[cython.double][::1],
    ) -> None:
        level: cython.Py_ssize_t
        class_count: cython.Py_ssize_t = self.counts.shape[1]
        row_count: cython.Py_ssize_t = rows.shape[0]
        most_levels = int(np.diff(starts).max(initial=0))
        room = max(most_levels, min(most_levels * class_count, row_count)) + 1
        tally: cython.double[::1] = np.empty(room + class_count)
        self.values, self.weights = np.empty(room), np.empty(room)
        self.classes = np.empty(room, np.int32)
        with cython.nogil:
            for column in range(codes.shape[0]):
                # Where values repeat, an entry stands for all the rows of one value and class.
                size: cython.Py_ssize_t = starts[column + 1] - starts[column]
                width: cython.Py_ssize_t = class_count if size * class_count <= row_count else 1
                tally[: (size + 1) * width] = 0
                if width == class_count:
                    for at in range(row_count):
                        tally[(codes[column, rows[at]] + 1) * width + classes[at]] += weights[at]
                else:
                    for at in range(row_count):
                        tally[codes[column, rows[at]] + 1] = 1
                count: cython.Py_ssize_t = 0
                for level in range(size):
                    for label in range(width):
                        self.values[count] = levels[starts[column] + level]
                        self.classes[count] = label
                        self.weights[count] = tally[(level + 1) * width + label]
                        count += self.weights[count] > 0  # a branch would be hard to predict
                self.find_precision(column, 0, count)
                if width != class_count:
                    count = 0
                    for at in range(row_count):
                        level = codes[column, rows[at]]
                        if level >= 0:
                            self.values[count] = levels[starts[column] + level]
                            self.classes[count] = classes[at]
                            self.weights[count] = weights[at]
                            count += 1
                self.estimate(column, 0, count)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def find_precision(
        self, column: cython.Py_ssize_t, start: cython.Py_ssize_t, end: cython.Py_ssize_t
    ) -> cython.void:
        """The mean gap between distinct values, added in rising order as Weka does."""
        gaps: cython.Py_ssize_t = 0
        half_total: cython.double = 0  # the whole may overflow
        precision: cython.double = 0.01
        for at in range(start + 1, end):
            if self.values[at] != self.values[at - 1]:
                half_total += float(self.values[at]) / 2 - float(self.values[at - 1]) / 2
                gaps += 1
        if gaps:
            precision = half_total / gaps * 2
        elif not self.weka and end > start and self.values[start] != 0:
            precision *= abs(float(self.values[start]))
        precision = max(SMALLEST, min(precision, LARGEST))
        self.precisions[column] = precision
        if gaps and not self.weka:
            # Where all values are halves, such as -1 and 1, rounding would merge them in pairs.
            for at in range(start, end):
                if abs(abs(fmod(self.values[at], precision)) / precision - 0.5) > 1e-9:
                    return
            self.precisions[column] = precision / 2

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def estimate(
        self, column: cython.Py_ssize_t, start: cython.Py_ssize_t, end: cython.Py_ssize_t
    ) -> cython.void:
        code: cython.Py_ssize_t
        precision: cython.double = float(self.precisions[column])
        if self.firsts[column] >= 0:
            for at in range(start, end):
                code = self.firsts[column] + cython.cast(cython.Py_ssize_t, self.values[at])
                self.counts[code, self.classes[at]] += self.weights[at]
            return
        for at in range(start, end):
            step: cython.double = nearest_step(float(self.values[at]), precision)
            self.values[at] = step
            self.moments[column, 0, self.classes[at]] += self.weights[at]
            self.moments[column, 1, self.classes[at]] += self.weights[at] * step
        for label in range(self.moments.shape[2]):
            if self.moments[column, 0, label] > 0:
                self.moments[column, 1, label] /= self.moments[column, 0, label]
        for at in range(start, end):
            step = self.values[at] - self.moments[column, 1, self.classes[at]]
            self.moments[column, 2, self.classes[at]] += self.weights[at] * step * step
        for label in range(self.moments.shape[2]):
            if self.moments[column, 0, label] > 0:
                self.moments[column, 2, label] /= self.moments[column, 0, label]
            self.moments[column, 2, label] = max(
                sqrt(self.moments[column, 2, label]), LEAST_DEVIATION
            )

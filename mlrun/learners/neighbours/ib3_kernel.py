# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""IB3's records of how often each kept row has predicted the class of a new one."""

import cython
import numpy as np
from cython.cimports.libc.math import sqrt


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def wilson(hits: cython.double, tries: cython.double, z: cython.double) -> cython.double:
    """The upper end of Wilson's interval for a rate, or with a negative z the lower."""
    if tries == 0:
        return 1.0 * (z > 0)
    spread: cython.double = sqrt(max(hits * (tries - hits) / tries, 0.0) + z * z / 4)
    return (hits + z * z / 2 + z * spread) / (tries + z * z)


@cython.final
@cython.cclass
class AccuracyRecords:
    classes: cython.const[cython.int][::1]
    weights: cython.const[cython.double][::1]
    is_kept: cython.uchar[::1]
    hits: cython.double[::1]
    tries: cython.double[::1]
    lower: cython.double[::1]
    class_hits: cython.double[::1]
    class_lower: cython.double[::1]
    class_upper: cython.double[::1]
    seen: cython.double
    z_accept: cython.double
    z_drop: cython.double

    def __init__(
        self, classes: np.ndarray, weights: object, is_kept: object, z_accept: float, z_drop: float
    ) -> None:
        self.classes, self.weights, self.is_kept = classes, weights, is_kept
        self.hits, self.tries, self.lower = np.zeros((3, len(classes)))
        self.class_hits, self.class_lower, self.class_upper = np.zeros((3, classes.max() + 1))
        self.seen, self.z_accept, self.z_drop = 0.0, z_accept, z_drop

    def accepted(self, rows: cython.const[cython.longlong][::1]) -> np.ndarray:
        found: cython.uchar[::1] = np.empty(rows.shape[0], np.uint8)
        for at in range(rows.shape[0]):
            found[at] = self.is_accepted(rows[at])
        return np.asarray(found).view(bool)

    def judge_in_turn(self, candidates: tuple, turn: cython.Py_ssize_t) -> int:
        """Take in the arrivals from this turn on. Stops at the turn of one that has no accepted
        candidate, with its class already counted."""
        arrivals: cython.const[cython.longlong][::1] = candidates[0]
        starts: cython.const[cython.longlong][::1] = candidates[1]
        ends: cython.const[cython.longlong][::1] = candidates[2]
        rows: cython.const[cython.longlong][::1] = candidates[3]
        totals: cython.const[cython.double][::1] = candidates[4]
        judge: cython.Py_ssize_t
        with cython.nogil:
            while turn < arrivals.shape[0]:
                self.count_class(arrivals[turn])
                judge = self.nearest_accepted(rows, totals, starts[turn], ends[turn])
                if judge < 0:
                    break
                self.judge_by(judge, arrivals[turn], rows, totals, starts[turn], ends[turn])
                turn += 1
        return turn

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def count_class(self, row: cython.Py_ssize_t) -> cython.void:
        self.class_hits[self.classes[row]] += self.weights[row]
        self.seen += self.weights[row]
        for label in range(self.class_hits.shape[0]):
            self.class_upper[label] = wilson(self.class_hits[label], self.seen, self.z_accept)
            self.class_lower[label] = wilson(self.class_hits[label], self.seen, -self.z_drop)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def is_accepted(self, row: cython.Py_ssize_t) -> cython.bint:
        """Whether it is kept, and right significantly more often than its class occurs."""
        return self.is_kept[row] != 0 and self.lower[row] > self.class_upper[self.classes[row]]

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def nearest_accepted(
        self,
        rows: cython.const[cython.longlong][::1],
        totals: cython.const[cython.double][::1],
        start: cython.Py_ssize_t,
        end: cython.Py_ssize_t,
    ) -> cython.Py_ssize_t:
        """Its place in `rows`, the earliest row on a tie; -1 if there is none."""
        best: cython.Py_ssize_t = -1
        for at in range(start, end):
            nearer: cython.bint = best < 0 or totals[at] < totals[best]
            ties: cython.bint = not nearer and totals[at] == totals[best] and rows[at] < rows[best]
            if (nearer or ties) and self.is_accepted(rows[at]):
                best = at
        return best

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def judge_by(
        self,
        judge: cython.Py_ssize_t,
        new: cython.Py_ssize_t,
        rows: cython.const[cython.longlong][::1],
        totals: cython.const[cython.double][::1],
        start: cython.Py_ssize_t,
        end: cython.Py_ssize_t,
    ) -> cython.void:
        """Count the new row in the records of those as near as the one at `judge`, and drop the
        poor ones. Keep the new row unless that one predicts it."""
        for at in range(start, end):
            row: cython.Py_ssize_t = rows[at]
            if totals[at] <= totals[judge] and self.is_kept[row]:
                label: cython.Py_ssize_t = self.classes[row]
                self.tries[row] += self.weights[new]
                self.hits[row] += self.weights[new] if label == self.classes[new] else 0.0
                self.lower[row] = wilson(self.hits[row], self.tries[row], -self.z_accept)
                if wilson(self.hits[row], self.tries[row], self.z_drop) < self.class_lower[label]:
                    self.is_kept[row] = 0
        self.is_kept[new] = judge < 0 or self.classes[rows[judge]] != self.classes[new]

# mypy: disable-error-code="valid-type"
"""IB3's records of how often each kept row has predicted the class of a new one."""

import cython
import numpy as np
from cython.cimports.libc.math import sqrt


@cython.cfunc
@cython.exceptval(check=False)
def wilson(hits: cython.double, tries: cython.double, z: cython.double) -> cython.double:
    """The upper end of Wilson's interval for a rate, or with a negative z the lower."""
    if tries == 0:
        return 1.0 * (z > 0)
    spread: cython.double = sqrt(max(hits * (tries - hits) / tries, 0.0) + z * z / 4)
    return (hits + z * z / 2 + z * spread) / (tries + z * z)


@cython.final
@cython.cclass
class Records:
    classes: cython.const[cython.int][::1]
    weights: cython.const[cython.double][::1]
    is_kept: cython.uchar[::1]
    hits: cython.double[::1]
    tries: cython.double[::1]
    lower: cython.double[::1]
    class_hits: cython.double[::1]
    class_upper: cython.double[::1]
    seen: cython.double
    z_accept: cython.double
    z_drop: cython.double

    def __init__(
        self, classes: np.ndarray, weights: object, is_kept: object, z_accept: float, z_drop: float
    ) -> None:
        self.classes, self.weights, self.is_kept = classes, weights, is_kept
        self.hits, self.tries, self.lower = np.zeros((3, len(classes)))
        self.class_hits, self.class_upper = np.zeros((2, classes.max() + 1))
        self.seen, self.z_accept, self.z_drop = 0.0, z_accept, z_drop

    def count_class(self, row: cython.Py_ssize_t) -> None:
        label: cython.Py_ssize_t
        self.class_hits[self.classes[row]] += self.weights[row]
        self.seen += self.weights[row]
        for label in range(self.class_hits.shape[0]):
            self.class_upper[label] = wilson(self.class_hits[label], self.seen, self.z_accept)

    @cython.ccall
    @cython.exceptval(check=False)
    def is_accepted(self, row: cython.Py_ssize_t) -> cython.bint:
        """Whether it is kept, and right significantly more often than its class occurs."""
        return self.is_kept[row] != 0 and self.lower[row] > self.class_upper[self.classes[row]]

    def nearest_accepted(
        self, rows: cython.const[cython.longlong][::1], totals: cython.const[cython.double][::1]
    ) -> int:
        """Its place in `rows`, the earliest row on a tie; -1 if there is none."""
        best: cython.Py_ssize_t = -1
        at: cython.Py_ssize_t
        for at in range(rows.shape[0]):
            nearer: cython.bint = best < 0 or totals[at] < totals[best]
            ties: cython.bint = not nearer and totals[at] == totals[best] and rows[at] < rows[best]
            if (nearer or ties) and self.is_accepted(rows[at]):
                best = at
        return best

    def score(
        self,
        new: cython.Py_ssize_t,
        rows: cython.const[cython.longlong][::1],
        totals: cython.const[cython.double][::1],
        radius: cython.double,
    ) -> None:
        """Count the new row in the records of those within the radius, and drop the poor ones."""
        at: cython.Py_ssize_t
        for at in range(rows.shape[0]):
            row: cython.Py_ssize_t = rows[at]
            if totals[at] <= radius and self.is_kept[row]:
                label: cython.Py_ssize_t = self.classes[row]
                self.tries[row] += self.weights[new]
                self.hits[row] += self.weights[new] if label == self.classes[new] else 0.0
                self.lower[row] = wilson(self.hits[row], self.tries[row], -self.z_accept)
                best: cython.double = wilson(self.hits[row], self.tries[row], self.z_drop)
                if best < wilson(self.class_hits[label], self.seen, -self.z_drop):
                    self.is_kept[row] = 0

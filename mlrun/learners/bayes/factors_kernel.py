# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""What each cell multiplies naive Bayes's class scores by. Numbers come in steps of the precision,
and `products` has a row of scores for each row of data."""

import cython
import numpy as np
from cython.cimports.libc.math import erfc, exp, hypot, sqrt

from mlrun.learners.bayes import scores

FLOOR = cython.declare(cython.double, 1e-75)
LEAST_DEVIATION = cython.declare(cython.double, scores.LEAST_DEVIATION)
ROOT_HALF = cython.declare(cython.double, 0.7071067811865476)
PEAK = cython.declare(cython.double, 0.3989422804014327)
FACTORS_REMEMBERED = cython.declare(cython.int, 2**18)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def tail(z: cython.double) -> cython.double:
    return 0.5 * erfc(abs(z) * ROOT_HALF) if abs(z) < 38 else 0.0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def step_mass(offset: cython.double, deviation: cython.double, weka: cython.bint) -> cython.double:
    """The normal probability of the step whose middle is `offset` above the mean."""
    width: cython.double = 1 / deviation
    z: cython.double = offset * width
    square: cython.double = z * z
    if width * (abs(z) + 3) < 0.5 and not (weka and z > 5):
        # Across a narrow step the Hermite series is exact to the last digit, and much faster.
        area: cython.double = width * width
        bend: cython.double = 0
        if width * (abs(z) + 1) >= 0.02:
            bend = ((((square - 45) * square + 630) * square - 3150) * square + 4725) * square - 945
            bend *= area * (1.0 / 440)
            bend += (((square - 28) * square + 210) * square - 420) * square + 105
            bend *= area * (1.0 / 288)
            bend += ((square - 15) * square + 45) * square - 15
            bend *= area * (1.0 / 168)
        bend = (bend + (square - 6) * square + 3) * (area * (1.0 / 80))
        bend = (bend + square - 1) * (area * (1.0 / 24))
        return PEAK * width * exp(-0.5 * square) * (1 + bend)
    near: cython.double = (abs(offset) - 0.5) * width
    far: cython.double = (abs(offset) + 0.5) * width
    if near < 0:
        return 1 - tail(near) - tail(far)
    if weka and offset > 0:
        return (1 - tail(far)) - (1 - tail(near))
    return tail(near) - tail(far)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def factor(
    offset: cython.double, deviation: cython.double, precision: cython.double, weka: cython.bint
) -> cython.double:
    mass: cython.double = step_mass(offset, deviation, weka)
    # Weka floors the density, which has units; we floor the probability.
    return max(mass / max(precision, FLOOR) if weka else mass, FLOOR)


@cython.final
@cython.cclass
class Products:
    products: cython.double[:, ::1]
    weka: cython.bint
    factors: cython.double[:, ::1]
    """Rows of factors, one for each class, that are worked out before they are used."""

    def __init__(self, products: np.ndarray, weka: bool) -> None:
        self.products, self.weka = products, weka

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def multiply(self, row: cython.Py_ssize_t, slot: cython.Py_ssize_t) -> cython.void:
        largest: cython.double = 0
        for label in range(self.products.shape[1]):
            product: cython.double = self.products[row, label] * self.factors[slot, label]
            self.products[row, label] = product
            largest = max(largest, product)
        if not FLOOR <= largest <= 1e150:
            for label in range(self.products.shape[1]):
                self.products[row, label] *= 1e75 if largest < FLOOR else FLOOR

    def by_labels(self, codes: cython.const[cython.double][:], shares: np.ndarray) -> None:
        """`shares` has a row for each label."""
        self.factors = np.maximum(shares, FLOOR, order="C")
        with cython.nogil:
            for row in range(codes.shape[0]):
                if 0 <= codes[row] < self.factors.shape[0]:
                    self.multiply(row, cython.cast(cython.Py_ssize_t, codes[row]))

    def by_steps(
        self,
        steps: cython.const[cython.double][::1],
        moments: cython.const[cython.double][:, :],
        precision: cython.double,
    ) -> None:
        """The factors of recent steps are remembered, as values often repeat."""
        last: cython.Py_ssize_t = 0
        while last < steps.shape[0] and last * moments.shape[1] < FACTORS_REMEMBERED:
            last = 2 * last + 1
        remembered: cython.double[::1] = np.full(last + 1, np.nan)
        self.factors = np.empty((last + 1, moments.shape[1]))
        with cython.nogil:
            for row in range(steps.shape[0]):
                step: cython.double = steps[row]
                if step != step:
                    continue
                slot: cython.Py_ssize_t = last
                slot &= cython.cast(cython.Py_ssize_t, step) if abs(step) < 1e9 else 0
                if remembered[slot] != step:
                    remembered[slot] = step
                    for label in range(moments.shape[1]):
                        self.factors[slot, label] = factor(
                            step - moments[1, label], moments[2, label], precision, self.weka
                        )
                self.multiply(row, slot)

    def by_earlier_labels(
        self,
        codes: cython.const[cython.double][:],
        size: cython.Py_ssize_t,
        classes: cython.const[cython.int][::1],
        weights: cython.const[cython.double][::1],
    ) -> None:
        class_count: cython.Py_ssize_t = self.products.shape[1]
        counts: cython.double[:, ::1] = np.ones((size, class_count))
        totals: cython.double[::1] = np.full(class_count, float(size))
        self.factors = np.empty((1, class_count))
        with cython.nogil:
            for row in range(codes.shape[0]):
                if 0 <= codes[row] < size:
                    code: cython.Py_ssize_t = cython.cast(cython.Py_ssize_t, codes[row])
                    for label in range(class_count):
                        self.factors[0, label] = max(counts[code, label] / totals[label], FLOOR)
                    self.multiply(row, 0)
                    counts[code, classes[row]] += weights[row]
                    totals[classes[row]] += weights[row]

    def by_earlier_values(
        self,
        values: cython.const[cython.double][:],
        is_new: cython.const[cython.uchar][::1],
        classes: cython.const[cython.int][::1],
        weights: cython.const[cython.double][::1],
    ) -> None:
        """Running moments of the unrounded values. `is_new` marks each value's first row."""
        label: cython.Py_ssize_t
        distinct: cython.Py_ssize_t = 0
        deviation: cython.double
        precision: cython.double = 0
        lowest: cython.double = 0
        highest: cython.double = 0
        class_count: cython.Py_ssize_t = self.products.shape[1]
        totals: cython.double[::1] = np.zeros(class_count)
        means: cython.double[::1] = np.zeros(class_count)
        deviations: cython.double[::1] = np.zeros(class_count)
        self.factors = np.empty((1, class_count))
        with cython.nogil:
            for row in range(values.shape[0]):
                value: cython.double = float(values[row]) / 2  # so that no difference overflows
                if value != value:
                    continue
                if precision > 0:
                    for label in range(class_count):
                        offset: cython.double = (value - float(means[label])) / precision
                        deviation = max(float(deviations[label]) / precision, LEAST_DEVIATION)
                        self.factors[0, label] = factor(offset, deviation, 2 * precision, self.weka)
                    self.multiply(row, 0)
                if is_new[row]:
                    lowest = min(lowest, value) if distinct else value
                    highest = max(highest, value) if distinct else value
                    precision = (highest - lowest) / distinct if distinct else 0
                    distinct += 1
                label = classes[row]
                totals[label] += weights[row]
                share: cython.double = weights[row] / totals[label]
                offset = value - means[label]
                means[label] += share * offset
                deviations[label] = sqrt(1 - share) * hypot(deviations[label], sqrt(share) * offset)


def step_factors(
    steps: cython.const[cython.double][::1],
    columns: cython.const[cython.longlong][::1],
    moments: cython.const[cython.double][:, :, :],
    precisions: cython.const[cython.double][:],
    weka: cython.bint,
    out: cython.double[:, ::1],
) -> None:
    """The factors of single cells, each in its own column."""
    with cython.nogil:
        for at in range(steps.shape[0]):
            column: cython.Py_ssize_t = columns[at]
            for label in range(out.shape[1]):
                out[at, label] = factor(
                    steps[at] - moments[column, 1, label],
                    moments[column, 2, label],
                    precisions[column],
                    weka,
                )


def kernel_factors(
    values: cython.const[cython.double][::1],
    steps: cython.const[cython.double][::1],
    weights: cython.const[cython.double][::1],
    starts: cython.const[cython.longlong][::1],
    deviations: cython.const[cython.double][::1],
    precision: cython.double,
    weka: cython.bint,
) -> np.ndarray:
    """[value, class], for rising values. The sum over a class's kernels runs up from the value and
    then down, each way until the rest can add no more than a hundredth."""
    result = np.ones((values.shape[0], deviations.shape[0]))
    out: cython.double[:, ::1] = result
    # Offsets are whole numbers, so the masses of the near ones are worked out once for a class.
    near: cython.Py_ssize_t = min(16 * values.shape[0], 2**15)
    masses: cython.double[::1] = np.empty(2 * near + 1)
    at: cython.Py_ssize_t
    with cython.nogil:
        for label in range(deviations.shape[0]):
            first: cython.Py_ssize_t = starts[label]
            end: cython.Py_ssize_t = starts[label + 1]
            above: cython.Py_ssize_t = first
            total: cython.double = 0
            masses[:] = -1
            for at in range(first, end):
                total += weights[at]
            for row in range(values.shape[0]):
                step: cython.double = values[row]
                while above < end and steps[above] < step:
                    above += 1
                mass: cython.double = 0
                rest: cython.double = total
                for way in range(2):
                    at = above - way
                    while first <= at < end:
                        offset: cython.double = steps[at] - step
                        slot: cython.Py_ssize_t = 0  # shared by all far offsets
                        if abs(offset) < near:
                            slot = near + cython.cast(cython.Py_ssize_t, offset)
                        if slot == 0 or masses[slot] < 0:
                            masses[slot] = step_mass(offset, deviations[label], weka)
                        share: cython.double = masses[slot]
                        mass += share * weights[at]
                        rest -= weights[at]
                        if share == 0 or share * rest < 0.01 * mass:
                            break
                        at += 1 - 2 * way
                if first == end:
                    mass = step_mass(step, deviations[label], weka)
                else:
                    mass /= total * (precision if weka else 1)
                out[row, label] = max(FLOOR, mass)
    return result

# mypy: disable-error-code="valid-type"
"""Bins of equal frequency, the cuts between bins, and the bin that a value falls in."""

import cython
import numpy as np
from cython.cimports.libc.math import isnan


def equal_frequency_cuts(
    values: cython.const[cython.double][::1],
    weights: cython.const[cython.double][::1],
    bins: cython.int,
) -> np.ndarray:
    """Each bin of the sorted values ends where it comes closest to an equal share of the weight
    that is left."""
    ends_bin: cython.uchar[::1] = np.zeros(values.shape[0], np.uint8)
    at: cython.Py_ssize_t
    rest: cython.double = 0
    held: cython.double = 0
    held_before: cython.double = 0
    before: cython.Py_ssize_t = -1
    with cython.nogil:
        for at in range(values.shape[0]):
            rest += weights[at]
        for at in range(values.shape[0] - 1):
            held += weights[at]
            if bins == 1 or values[at] == values[at + 1]:
                continue
            share: cython.double = rest / bins
            if held >= share:
                if before < 0 or held - share <= share - held_before:
                    before, held_before = at, held
                ends_bin[before] = 1
                rest -= held_before
                held -= held_before
                bins -= 1
            before, held_before = -1 if ends_bin[at] else at, held
        if bins > 1 and before >= 0:
            ends_bin[before] = 1
    return cuts_after(values, ends_bin)


def cuts_after(
    values: cython.const[cython.double][::1], ends_bin: cython.const[cython.uchar][::1]
) -> np.ndarray:
    """Halfway from each marked value to the next, unless no float lies between them."""
    at: cython.Py_ssize_t
    cuts = []
    for at in range(ends_bin.shape[0] - 1):
        if ends_bin[at]:
            middle: cython.double = values[at] / 2 + values[at + 1] / 2
            cuts.append(middle if middle < values[at + 1] else values[at])
    return np.array(cuts, np.float64)


def find_bins(
    values: cython.const[cython.double][:, :],
    places: np.ndarray,
    cuts: cython.const[cython.double][::1],
    starts: cython.const[cython.longlong][::1],
) -> np.ndarray:
    """A `CellMap`: how many cuts lie below each value. Those of the column at place j are
    `cuts[starts[j]:starts[j + 1]]`."""
    result = np.empty((values.shape[0], values.shape[1]), order="F")
    bins: cython.double[::1, :] = result
    columns: cython.const[cython.longlong][:, :] = np.broadcast_to(places, result.shape)
    row: cython.Py_ssize_t
    at: cython.Py_ssize_t
    with cython.nogil:
        for at in range(values.shape[1]):
            for row in range(values.shape[0]):
                value: cython.double = values[row, at]
                first: cython.Py_ssize_t = starts[columns[row, at]]
                count: cython.Py_ssize_t = starts[columns[row, at] + 1] - first
                low: cython.Py_ssize_t = first
                while count > 1:
                    half: cython.Py_ssize_t = count >> 1
                    low += half * (cuts[low + half - 1] < value)
                    count -= half
                if count:
                    low += cuts[low] < value
                bins[row, at] = value if isnan(value) else low - first
    return result

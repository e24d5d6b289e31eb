# mypy: disable-error-code="valid-type"
"""Finding each cell among its column's levels by hashing, which is much faster than an argsort."""

import cython
import numpy as np


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def scattered(bits: cython.ulonglong, shift: cython.int) -> cython.Py_ssize_t:
    golden: cython.ulonglong = 0x9E3779B97F4A7C15
    word: cython.ulonglong = 0xFFFFFFFFFFFFFFFF
    return (((bits ^ (bits >> 32)) * golden) & word) >> shift


def find_codes(column: np.ndarray, levels: np.ndarray, codes: cython.int[::1]) -> None:
    """Each cell's position in `levels`, or -1 where it has none. Neither may hold -0.0."""
    at: cython.Py_ssize_t
    slot: cython.Py_ssize_t
    # Python's own integers, because numpy's warn of overflow when this runs uncompiled.
    cells: cython.const[cython.ulonglong][::1] = column.view(np.ulonglong).data
    keys: cython.const[cython.ulonglong][::1] = levels.view(np.ulonglong).data
    size_bits = (4 * len(levels) + 1).bit_length()
    shift: cython.int = 64 - size_bits
    last: cython.Py_ssize_t = (1 << size_bits) - 1
    slots: cython.int[::1] = np.full(last + 1, -1, np.int32)
    with cython.nogil:
        for at in range(keys.shape[0]):
            slot = scattered(keys[at], shift)
            while slots[slot] >= 0:
                slot = (slot + 1) & last
            slots[slot] = at
        for at in range(cells.shape[0]):
            slot = scattered(cells[at], shift)
            while slots[slot] >= 0 and keys[slots[slot]] != cells[at]:
                slot = (slot + 1) & last
            codes[at] = slots[slot]

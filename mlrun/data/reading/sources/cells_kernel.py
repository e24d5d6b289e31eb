# mypy: disable-error-code="valid-type"
"""Numbering the different texts, or the different shapes, among the cells of a column.

Cell i is `data[starts[i]:ends[i]]`. Both functions give each cell a code, in order of first
appearance, and put each code's number of cells in `counts`. `slots` and `counts` are all 0, and the
slots are a power of two in number.
"""

import cython

LONGEST_SHAPE = cython.declare(cython.int, 64)


def number_texts(
    data: cython.const[cython.uchar][::1],
    starts: cython.const[cython.int][::1],
    ends: cython.const[cython.int][::1],
    codes: cython.int[::1],
    firsts: cython.int[::1],
    counts: cython.int[::1],
    keys: cython.longlong[::1],
    slots: cython.int[::1],
) -> int:
    """Puts each code's first cell in `firsts`, and gives the number of codes."""
    count: cython.int = 0
    cell: cython.Py_ssize_t
    at: cython.Py_ssize_t
    mask: cython.Py_ssize_t = len(slots) - 1
    with cython.nogil:
        for cell in range(len(codes)):
            start: cython.Py_ssize_t = starts[cell]
            size: cython.Py_ssize_t = ends[cell] - start
            key: cython.longlong = size
            for at in range(start, start + size):
                key = extended(key, data[at])
            slot: cython.Py_ssize_t = mixed(key) & mask
            while slots[slot]:
                other: cython.Py_ssize_t = slots[slot] - 1
                if keys[other] == key and ends[firsts[other]] - starts[firsts[other]] == size:
                    at = 6  # the key settles any six bytes
                    other = starts[firsts[other]]
                    while at < size and data[start + at] == data[other + at]:
                        at += 1
                    if at >= size:
                        break
                slot = (slot + 1) & mask
            if not slots[slot]:
                keys[count], firsts[count] = key, cell
                count += 1
                slots[slot] = count
            codes[cell] = slots[slot] - 1
            counts[slots[slot] - 1] += 1
    return count


def number_shapes(
    data: cython.const[cython.uchar][::1],
    starts: cython.const[cython.int][::1],
    ends: cython.const[cython.int][::1],
    codes: cython.short[::1],
    shapes: cython.uchar[::1],
    counts: cython.int[::1],
    keys: cython.longlong[::1],
    slots: cython.short[::1],
    significands: cython.longlong[::1],
) -> int:
    """A cell's shape has a 1 for each significant digit: -$0.11 for -$0.50. The digits of an
    exponent, or after a slash and a space, stay as they are. The first 18 significant digits go to
    `significands`, which starts as 0, as one whole number.

    Writes the shapes to `shapes`, each followed by the byte 255, and gives their length. Long
    cells, and shapes for which `keys` has no room, share the code `len(keys)`."""
    count: cython.int = 0
    most: cython.int = len(keys)
    used: cython.Py_ssize_t = 0
    full: cython.longlong = 100000000000000000
    cell: cython.Py_ssize_t
    mask: cython.Py_ssize_t = len(slots) - 1
    with cython.nogil:
        for cell in range(len(codes)):
            at: cython.Py_ssize_t = starts[cell]
            end: cython.Py_ssize_t = ends[cell]
            shift: cython.Py_ssize_t = used - at
            code: cython.int = most
            significand: cython.longlong = 0
            if end - at <= LONGEST_SHAPE:
                key: cython.longlong = 1
                before: cython.int = 0
                while at < end:
                    byte: cython.int = data[at]
                    if 48 <= byte <= 57:
                        if significand < full:
                            significand = 10 * significand + (byte - 48)
                        byte = 48 + (significand > 0)
                    elif (byte | 32 == 101 and before | 1 == 49) or (byte == 32 and before == 47):
                        break
                    key, before, shapes[at + shift] = extended(key, byte), byte, byte
                    at += 1
                while at < end:
                    key, shapes[at + shift] = extended(key, data[at]), data[at]
                    at += 1
                slot: cython.Py_ssize_t = mixed(key) & mask
                while slots[slot] and keys[slots[slot] - 1] != key:
                    slot = (slot + 1) & mask
                if slots[slot]:
                    code = slots[slot] - 1
                elif count < most:
                    keys[count], code, shapes[end + shift] = key, count, 255
                    count, used = count + 1, end + shift + 1
                    slots[slot] = count
            codes[cell] = code
            if significand:  # which leaves the pages of a column of words untouched
                significands[cell] = significand
            counts[code] += 1
    return used


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def extended(key: cython.longlong, byte: cython.int) -> cython.longlong:
    """The bytes as digits in base 257, modulo 2^54."""
    mask: cython.longlong = 0x3FFFFFFFFFFFFF
    return (key * 257 + byte) & mask


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def mixed(key: cython.longlong) -> cython.longlong:
    mask: cython.longlong = 0x7FFFFFFF
    spread: cython.longlong = ((key + (key >> 27) * 40503) & mask) * 1540483477
    return spread ^ (spread >> 31)

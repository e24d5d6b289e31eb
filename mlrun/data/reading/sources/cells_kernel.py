# mypy: disable-error-code="valid-type"
"""Splitting cells into shapes and digits, joining these again, and numbering different cells.

Codes count from 0 in order of first appearance. `slots` is an empty hash table, whose length is a
power of two."""

import cython


def split_cells(
    data: cython.const[cython.uchar][::1],
    offsets: cython.const[cython.int][::1],
    codes: cython.int[::1],
    digits: cython.longlong[::1],
    shapes: cython.uchar[::1],
    known: cython.longlong[:, ::1],
    recent: cython.ulonglong[:, ::1],
    slots: cython.int[::1],
) -> int:
    """Cell i runs from `offsets[i]` to `offsets[i + 1]`. Its first 18 significant digits become one
    whole number, and are 1s in its shape. An exponent, or what follows "/ ", stays in the shape.

    Writes the different shapes to `shapes`, each followed by a NUL, and gives their length. `known`
    has room for each shape's key and start, and `recent` for 32,749 short cells."""
    count: cython.int = 0
    used: cython.Py_ssize_t = 0
    full: cython.longlong = 100000000000000000
    one: cython.ulonglong = 1
    cell: cython.Py_ssize_t
    byte: cython.int
    with cython.nogil:
        for cell in range(len(codes)):
            at: cython.Py_ssize_t = offsets[cell]
            end: cython.Py_ssize_t = offsets[cell + 1]
            # Most cells are short and recur. They are looked up by their bytes, read as one word.
            word: cython.ulonglong = 0
            if end - at < 8 and at + 8 <= len(data):
                for byte in range(8):
                    word |= (one * data[at + byte]) << (8 * byte)
                top: cython.ulonglong = one << (8 * (end - at))
                word = word & (top - 1) | top
            place: cython.Py_ssize_t = word % 32749
            if word and recent[place, 0] == word:
                codes[cell], digits[cell] = recent[place, 1] >> 32, recent[place, 1] & 0x7FFFFFFF
                continue

            shift: cython.Py_ssize_t = used - at
            key: cython.longlong = 0
            number: cython.longlong = 0
            byte = 0
            while at < end and number < full:
                if 48 <= data[at] <= 57:
                    number = 10 * number + (data[at] - 48)
                    byte = 48 + (number > 0)
                elif (byte | 1 == 49 and data[at] | 32 == 101) or (
                    byte == 47 and not 32 < data[at] < 128
                ):
                    break
                else:
                    byte = data[at]
                key, shapes[at + shift] = extended(key, byte), byte
                at += 1
            while at < end:
                key, shapes[at + shift] = extended(key, data[at]), data[at]
                at += 1
            size: cython.Py_ssize_t = end + shift - used + 1
            shapes[used + size - 1] = 0

            slot: cython.Py_ssize_t = mixed(key) & (len(slots) - 1)
            while slots[slot]:
                if known[slots[slot] - 1, 0] == key:
                    other: cython.Py_ssize_t = known[slots[slot] - 1, 1]
                    at = 0
                    while at < size and shapes[used + at] == shapes[other + at]:
                        at += 1
                    if at == size:
                        break
                slot = (slot + 1) & (len(slots) - 1)
            if not slots[slot]:
                known[count, 0], known[count, 1] = key, used
                count, used = count + 1, used + size
                slots[slot] = count
            codes[cell], digits[cell] = slots[slot] - 1, number
            recent[place, 0], recent[place, 1] = word, (one * codes[cell]) << 32 | number
    return used


def fill_in_digits(text: cython.uchar[::1], digits: cython.const[cython.longlong][::1]) -> None:
    """Turns shapes, each followed by a NUL, into their cells."""
    at: cython.Py_ssize_t = 0
    cell: cython.Py_ssize_t
    for cell in range(len(digits)):
        number: cython.longlong = digits[cell]
        unit: cython.longlong = number > 0
        while unit and unit * 10 <= number:
            unit *= 10
        while text[at]:
            if unit and text[at] == 49:
                text[at] = 48 + number // unit % 10
                unit //= 10
            at += 1
        at += 1


def number_cells(
    shapes: cython.const[cython.int][::1],
    digits: cython.const[cython.longlong][::1],
    codes: cython.int[::1],
    firsts: cython.int[::1],
    counts: cython.int[::1],
    slots: cython.int[::1],
) -> int:
    """Cells are alike if they have the same shape, and the same `digits` unless those are empty.
    Puts each code's first cell in `firsts` and adds up `counts`; gives the number of codes."""
    count: cython.int = 0
    has_digits: cython.bint = len(digits) > 0
    cell: cython.Py_ssize_t
    with cython.nogil:
        for cell in range(len(codes)):
            slot: cython.Py_ssize_t = shapes[cell]
            if has_digits:
                slot = mixed(digits[cell] + 40503001 * slot)
            slot &= len(slots) - 1
            while slots[slot]:
                first: cython.int = firsts[slots[slot] - 1]
                if shapes[first] == shapes[cell] and not (
                    has_digits and digits[first] != digits[cell]
                ):
                    break
                slot = (slot + 1) & (len(slots) - 1)
            if not slots[slot]:
                firsts[count] = cell
                count += 1
                slots[slot] = count
            codes[cell] = slots[slot] - 1
            counts[codes[cell]] += 1
    return count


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

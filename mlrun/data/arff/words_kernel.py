# mypy: disable-error-code="valid-type"
"""Spans of ARFF text as strings: escapes resolved, and each different one made only once."""

import cython


def unescaped(quoted: bytes) -> str:
    plain = bytearray(len(quoted))
    return plain[: copy(quoted, plain, 0, len(quoted), 0, True)].decode()


def number_words(
    text: cython.const[cython.uchar][::1],
    spans: cython.int[:, :],
    codes: cython.int[::1],
    room: bytearray,
    ends: cython.int[::1],
    hashes: cython.longlong[::1],
    slots: cython.int[::1],
    has_backslashes: cython.bint,
) -> int:
    """Put the different words in `room` in order of appearance, with their `ends` and `hashes`,
    and each span's position among them in `codes`. Gives their number. A span that starts with a
    quote has escapes. `slots` is all 0, a power of two in number, and more than the spans."""
    plain: cython.uchar[::1] = room
    count: cython.Py_ssize_t = 0
    span: cython.Py_ssize_t
    mask: cython.Py_ssize_t = len(slots) - 1
    with cython.nogil:
        for span in range(len(codes)):
            start: cython.Py_ssize_t = spans[span, 0]
            is_quoted: cython.bint = text[start] == 34 or text[start] == 39
            first: cython.Py_ssize_t = ends[count]
            end: cython.Py_ssize_t = copy(
                text, plain, start + is_quoted, spans[span, 1], first, is_quoted and has_backslashes
            )
            hashed: cython.longlong = hash_of(plain, first, end)
            slot: cython.Py_ssize_t = hashed & mask
            while slots[slot] and not (
                hashes[slots[slot] - 1] == hashed
                and equal(plain, ends[slots[slot] - 1], ends[slots[slot]], first, end)
            ):
                slot = (slot + 1) & mask
            if not slots[slot]:
                hashes[count] = hashed
                count += 1
                slots[slot], ends[count] = count, end
            codes[span] = slots[slot] - 1
    return count


def decoded(words: bytes, ends: cython.int[::1]) -> list[str]:
    return [words[ends[at] : ends[at + 1]].decode() for at in range(len(ends) - 1)]


def hash_of_word(word: bytes) -> int:
    return hash_of(bytearray(word), 0, len(word))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def control_character(letter: cython.int) -> cython.int:
    """What a byte stands for after a backslash."""
    if letter == 97 or letter == 98:  # a, b
        return letter - 90
    if letter == 116:  # t
        return 9
    if letter == 110:  # n
        return 10
    if letter == 118:  # v
        return 11
    if letter == 102:  # f
        return 12
    return 13 if letter == 114 else letter  # r


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def copy(
    text: cython.const[cython.uchar][::1],
    plain: cython.uchar[::1],
    at: cython.Py_ssize_t,
    end: cython.Py_ssize_t,
    to: cython.Py_ssize_t,
    has_escapes: cython.bint,
) -> cython.Py_ssize_t:
    step: cython.Py_ssize_t
    if not has_escapes:
        for step in range(end - at):
            plain[to + step] = text[at + step]
        return to + end - at
    while at < end:
        byte: cython.int = text[at]
        at += 1
        if byte == 92:
            byte = control_character(text[at])
            at += 1
            if 48 <= byte <= 55:  # octal, up to \377
                byte -= 48
                last: cython.Py_ssize_t = min(end, at + 1 + (byte < 4))
                while at < last and 48 <= text[at] <= 55:
                    byte = 8 * byte + text[at] - 48
                    at += 1
                if byte >= 128:  # takes two bytes in UTF-8
                    plain[to] = 192 + (byte >> 6)
                    to += 1
                    byte = 128 + (byte & 63)
        plain[to] = byte
        to += 1
    return to


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def hash_of(
    plain: cython.uchar[::1], at: cython.Py_ssize_t, end: cython.Py_ssize_t
) -> cython.longlong:
    mask: cython.longlong = 0x7FFFFFFF
    hashed: cython.longlong = 1
    upper: cython.longlong = 0
    while at < end:
        part: cython.longlong = plain[at]
        if at + 3 < end:  # four bytes a step, since each step waits for the one before
            part |= plain[at + 1] << 8 | plain[at + 2] << 16
            part |= cython.cast(cython.longlong, plain[at + 3]) << 24
            at += 3
        at += 1
        hashed = (hashed ^ part) * 1540483477
        upper = (upper * 1103515245 + (hashed >> 29)) & mask
        hashed = (hashed ^ (hashed >> 31)) & mask
    return upper << 31 | hashed


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def equal(
    plain: cython.uchar[::1],
    at: cython.Py_ssize_t,
    end: cython.Py_ssize_t,
    other: cython.Py_ssize_t,
    other_end: cython.Py_ssize_t,
) -> cython.bint:
    if end - at != other_end - other:
        return False
    while at < end and plain[at] == plain[other]:
        at, other = at + 1, other + 1
    return at == end

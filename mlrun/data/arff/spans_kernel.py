# mypy: disable-error-code="valid-type"
"""Many spans of a text at once, as strings or as dates."""

import cython

FIELDS = ("yyyy", "MM", "dd", "HH", "mm", "ss", "SSS")


def words(text: bytes, starts: cython.int[::1], ends: cython.int[::1]) -> list[str]:
    found: list[str] = []
    at: cython.Py_ssize_t
    for at in range(len(starts)):
        found.append(text[starts[at] : ends[at]].decode())
    return found


def padded_moments(
    text: cython.const[cython.uchar][::1],
    starts: cython.longlong[::1],
    ends: cython.longlong[::1],
    template: cython.int[::1],
    fields: cython.longlong[::1],
    moments: cython.double[::1],
) -> None:
    """Fill in the milliseconds since 1970 of the spans that fit. `template` has each byte of a
    date, or ~n for a digit of the n-th of FIELDS. `fields` is room for their values."""
    span: cython.Py_ssize_t
    at: cython.Py_ssize_t
    with cython.nogil:
        for span in range(len(starts)):
            fits: cython.bint = ends[span] - starts[span] == len(template)
            fields[0], fields[1], fields[2] = 1970, 1, 1
            fields[3] = fields[4] = fields[5] = fields[6] = 0
            previous: cython.int = 0
            number: cython.longlong = 0
            for at in range(len(template) if fits else 0):
                byte: cython.int = text[starts[span] + at]
                expected: cython.int = template[at]
                if expected >= 0:
                    fits &= byte == expected
                else:
                    fits &= 48 <= byte <= 57
                    number = (10 * number if expected == previous else 0) + byte - 48
                    fields[~expected] = number
                previous = expected
            year: cython.longlong = fields[0]
            month: cython.longlong = fields[1]
            if fits and year >= 1 and 1 <= month <= 12 and fields[2] >= 1:
                day: cython.longlong = first_day(year, month) + fields[2] - 1
                is_time: cython.bint = fields[3] < 24 and fields[4] < 60 and fields[5] < 60
                if is_time and day < first_day(year, month + 1):
                    minutes: cython.longlong = (day * 24 + fields[3]) * 60 + fields[4]
                    moments[span] = (minutes * 60 + fields[5]) * 1000 + fields[6]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def first_day(year: cython.longlong, month: cython.longlong) -> cython.longlong:
    """In days since 1970. Years are counted from March, which puts the leap day last."""
    if month <= 2:
        year, month = year - 1, month + 12
    leap_days: cython.longlong = year // 4 - year // 100 + year // 400
    return 365 * year + leap_days + (153 * (month - 3) + 2) // 5 - 719_468

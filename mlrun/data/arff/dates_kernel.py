# mypy: disable-error-code="valid-type"
"""Reading spans of a text as dates, by the steps of a pattern."""

import cython

FIELDS = "yMdmsSDHkKhaz_"
"""Their letters in a pattern. The last takes what says nothing more, such as the weekday."""
ACTIONS = ("literal", "number", "year", "word", "letters", "zone")

LITERAL = cython.declare(cython.int, 0)
SHORT_YEAR = cython.declare(cython.int, 2)
WORD = cython.declare(cython.int, 3)
LETTERS = cython.declare(cython.int, 4)
ABSENT = cython.declare(cython.int, -1)
LONGEST_WORD = cython.declare(cython.int, 9)


@cython.final
@cython.cclass
class Dates:
    """A row of `steps` is one of ACTIONS, one of FIELDS, and two numbers: a literal's byte in
    either case, the fewest and most digits or letters, or a range of `words`. A row of `words` is
    its letters in five bits each, their number, and its value. `fields` is room for FIELDS."""

    text: cython.const[cython.uchar][::1]
    steps: cython.int[:, ::1]
    words: cython.longlong[:, ::1]
    fields: cython.longlong[::1]
    skips_spaces: cython.bint
    at: cython.Py_ssize_t
    end: cython.Py_ssize_t

    def __init__(
        self, text: bytes, steps: object, words: object, fields: object, skips_spaces: bool
    ) -> None:
        self.text, self.steps, self.words, self.fields = text, steps, words, fields
        self.skips_spaces = skips_spaces
        self.at = self.end = 0

    def read(
        self,
        starts: cython.longlong[::1],
        ends: cython.longlong[::1],
        timestamps: cython.double[::1],
    ) -> None:
        """Fill in the milliseconds since 1970 of the spans that are dates."""
        span: cython.Py_ssize_t
        with cython.nogil:
            for span in range(len(starts)):
                self.at, self.end = starts[span], ends[span]
                if self.fits():
                    day: cython.longlong = self.day()
                    hour: cython.longlong = self.hour()
                    minute: cython.longlong = self.fields[3]
                    if day >= 0 and hour >= 0 and minute < 60 and self.fields[4] < 60:
                        minute += ((day - 719_468) * 24 + hour) * 60 - self.fields[12]
                        if self.fields[5] < 1000:
                            timestamps[span] = (minute * 60 + self.fields[4]) * 1000 + self.fields[
                                5
                            ]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def fits(self) -> cython.bint:
        step: cython.Py_ssize_t
        while self.at < self.end and self.text[self.at] <= 32:
            self.at += 1
        while self.at < self.end and self.text[self.end - 1] <= 32:
            self.end -= 1
        self.fields[0], self.fields[1], self.fields[2] = 1970, 1, 1
        self.fields[3] = self.fields[4] = self.fields[5] = self.fields[12] = 0
        for step in range(6, 12):
            self.fields[step] = ABSENT
        for step in range(self.steps.shape[0]):
            action: cython.int = self.steps[step, 0]
            low: cython.int = self.steps[step, 2]
            high: cython.int = self.steps[step, 3]
            if action == LITERAL:
                if self.peek(0) != low and self.peek(0) != high:
                    return False
                self.at += 1
                continue
            while action <= SHORT_YEAR and self.peek(0) == 32 and self.skips_spaces:
                self.at += 1
            start: cython.Py_ssize_t = self.at
            value: cython.longlong = 0
            if action <= SHORT_YEAR:
                value = self.number(high)
                if action == SHORT_YEAR and self.at == start + 2:
                    value += 1900 if value >= 69 else 2000
            elif action == LETTERS:
                while self.at < start + high and 97 <= self.peek(0) | 32 <= 122:
                    self.at += 1
            else:
                value = self.word(low, high) if action == WORD else self.zone(low, high)
                low = 1
            if self.at < start + low:
                return False
            self.fields[self.steps[step, 1]] = value
        return self.at == self.end

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def peek(self, ahead: cython.Py_ssize_t) -> cython.int:
        return self.text[self.at + ahead] if self.at + ahead < self.end else -1

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def number(self, most_digits: cython.int) -> cython.longlong:
        value: cython.longlong = 0
        at: cython.Py_ssize_t = self.at
        end: cython.Py_ssize_t = min(self.end, at + most_digits)
        while at < end and 48 <= self.text[at] <= 57:
            value = 10 * value + (self.text[at] - 48)
            at += 1
        self.at = at
        return value

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def word(self, first: cython.int, end: cython.int) -> cython.longlong:
        """Pass the first of these words that stands here, if any does, and give its value."""
        letters: cython.longlong = 0
        count: cython.Py_ssize_t = 0
        row: cython.Py_ssize_t
        while count < LONGEST_WORD and 97 <= self.peek(count) | 32 <= 122:
            letters = letters << 5 | self.peek(count) & 31
            count += 1
        for row in range(first, end if count else first):
            surplus: cython.longlong = count - self.words[row, 1]
            if surplus >= 0 and letters >> 5 * surplus == self.words[row, 0]:
                self.at += self.words[row, 1]
                return self.words[row, 2]
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def zone(self, first: cython.int, end: cython.int) -> cython.longlong:
        """Pass a zone's name or offset, if one stands here, and give its minutes ahead of UTC."""
        start: cython.Py_ssize_t = self.at
        minutes: cython.longlong = self.word(first, end)
        sign: cython.int = self.peek(0)
        may_go_on: cython.bint = self.at == start or (self.at == start + 3 and minutes == 0)
        if not (may_go_on and (sign == 43 or sign == 45) and 48 <= self.peek(1) <= 57):
            return minutes
        self.at += 1
        hours: cython.longlong = self.number(2)
        colon: cython.int = self.peek(0) == 58
        if 48 <= self.peek(colon) <= 57 and 48 <= self.peek(colon + 1) <= 57:
            self.at += colon
            minutes = self.number(2)
        if hours > 23 or minutes > 59:
            self.at = start
        return (60 * hours + minutes) * (1 if sign == 43 else -1)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def day(self) -> cython.longlong:
        """As `first_day` counts, or -1."""
        year: cython.longlong = self.fields[0]
        month: cython.longlong = self.fields[1]
        if not (1 <= year <= 9999 and 1 <= month <= 12 and self.fields[2] >= 1):
            return -1
        day: cython.longlong = first_day(year, month) + self.fields[2] - 1
        if self.fields[2] > 28 and day >= first_day(year, month + 1):
            return -1
        if self.fields[6] == ABSENT:
            return day
        day = first_day(year, 1) + self.fields[6] - 1
        return day if self.fields[6] and day < first_day(year, 13) else -1

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def hour(self) -> cython.longlong:
        """From the first of H (0-23), k (1-24), K (0-11) and h (1-12) that is there, or -1."""
        afternoon: cython.longlong = max(self.fields[11], 0)
        way: cython.Py_ssize_t
        for way in range(4):
            hour: cython.longlong = self.fields[7 + way]
            if hour != ABSENT:
                count: cython.longlong = 24 if way < 2 else 12
                if not 0 <= hour - (way & 1) < count:
                    return -1
                hour = 0 if hour == count else hour
                if count == 12:
                    return hour + afternoon
                return hour if self.fields[11] == ABSENT or 0 <= hour - afternoon < 12 else -1
        return afternoon


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def first_day(year: cython.longlong, month: cython.longlong) -> cython.longlong:
    """In days since March of the year 0. Counting from March puts the leap day last."""
    if month <= 2:
        year, month = year - 1, month + 12
    leap_days: cython.longlong = year // 4 - year // 100 + year // 400
    return 365 * year + leap_days + (153 * (month - 3) + 2) // 5

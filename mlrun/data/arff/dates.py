"""Dates by the patterns of Java's SimpleDateFormat, in English and in UTC."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from mlrun.data.texts import shown
from mlrun.data.timestamps import MONTH_NUMBERS, ZONE_HOURS, days_since_1970
from mlrun.support.errors import MlrunError

LONGEST_PATTERN = 200

_LONGEST_DATE = 2000
_MOST_DIGITS = 9
_LONGEST_WORD = 9
_NUMBER_FIELDS = "yMLdDHkKhmsSu"
_SAME_FIELDS = {"L": "M", "Z": "z", "X": "z"}
_WORDS = {"M": MONTH_NUMBERS, "a": {"am": 0, "pm": 12}, "G": {"ad": 0}}
_DEFAULTS = {"y": 1970, "M": 1, "d": 1, "m": 0, "s": 0, "S": 0, "z": 0}
_HOUR_RANGES = {"H": (0, 23), "k": (1, 24), "K": (0, 11), "h": (1, 12)}


class DatePattern:
    def __init__(self, text: str) -> None:
        if len(text) > LONGEST_PATTERN:
            raise MlrunError(f"a date pattern may have at most {LONGEST_PATTERN} characters.")
        self.text = text
        parts = re.finditer(r"(?s)([a-zA-Z])\1*|''|'(?:[^']|'')*'|.", text)
        self._parts = [match[0] for match in parts]
        for part in self._parts:
            if part == "'":
                raise MlrunError(f"the date pattern {shown(text)} has an unclosed quote.")
            if _is_field(part) and part[0] not in f"{_NUMBER_FIELDS}aGEzZX":
                raise MlrunError(
                    f"mlrun does not read '{part[0]}' in the date pattern {shown(text)}.",
                    'A pattern looks like "yyyy-MM-dd HH:mm:ss". '
                    "Other letters go in single quotes.",
                )

    def parse(self, texts: Sequence[str]) -> np.ndarray:
        """Milliseconds since 1970, and NaN for a text that is not such a date."""
        joined = "\n".join([*texts, ""])
        encoded = texts if joined.isascii() else [text.encode(errors="replace") for text in texts]
        sizes = np.fromiter(map(len, encoded), np.int64, len(texts))
        ends = (sizes + 1).cumsum() - 1
        return self.parse_spans(joined.encode(errors="replace"), ends - sizes, ends)

    def parse_spans(self, text: bytes, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """As `parse`, for parts of a text. The byte after each must be no letter or digit."""
        cursor, fields = _Cursor(text, starts, ends), {}
        cursor.skip_blanks()
        for part, following in zip(self._parts, [*self._parts[1:], ""], strict=False):
            field = _SAME_FIELDS.get(part[0], part[0])
            if not _is_field(part):
                cursor.literal(_literal(part))
            elif _is_number(part):
                fields[field] = _number(cursor, part, has_fixed_width=_is_number(following))
            elif field == "E":
                cursor.weekday()
            else:
                fields[field] = cursor.zone() if field == "z" else cursor.word(_WORDS[field])
        cursor.skip_blanks()
        return np.where(cursor.fits & (cursor.at == ends), _milliseconds(fields), np.nan)


class _Cursor:
    """Reads all spans side by side. Each method passes one part of the pattern in each span, and
    clears `fits` for those that lack it."""

    def __init__(self, text: bytes, starts: np.ndarray, ends: np.ndarray) -> None:
        self.text = np.frombuffer(text, np.uint8)
        self.at = starts.astype(np.intp)
        self.fits = ends - starts <= _LONGEST_DATE
        self.ends = np.where(self.fits, ends, starts)

    def peek(self, ahead: int | np.ndarray = 0) -> np.ndarray:
        return self.text.take(self.at + ahead, mode="clip")

    def skip_blanks(self) -> None:
        while (is_blank := (self.peek() <= ord(" ")) & (self.at < self.ends)).any():
            self.at += is_blank

    def literal(self, text: str) -> None:
        encoded = text.encode(errors="replace")
        for lower, upper in zip(encoded.lower(), encoded.upper(), strict=True):
            found = self.peek()
            self.fits &= (found == lower) | (found == upper)
            self.at += 1

    def digits(self, most: int, where: bool | np.ndarray = True) -> tuple[np.ndarray, np.ndarray]:
        """The number, and how many digits it has."""
        starts, values = self.at.copy(), np.zeros(len(self.at), np.int64)
        for _ in range(most):
            digits = self.peek() - ord("0")  # unsigned, so other bytes are 10 or more
            if not (is_digit := (digits < 10) & where).any():
                break
            values = np.where(is_digit, 10 * values + digits, values)
            self.at += is_digit
        return values, self.at - starts

    def word(self, values: Mapping[str, int]) -> np.ndarray:
        found, lengths = self._first_of(values)
        self.fits &= lengths > 0
        return found

    def weekday(self) -> None:
        starts = self.at.copy()
        for _ in range(_LONGEST_WORD):
            self.at += (self.peek() | 32) - ord("a") < 26
        self.fits &= self.at - starts >= 3

    def zone(self) -> np.ndarray:
        """The minutes ahead of UTC, from a name, an offset, or both as in GMT+1."""
        named, lengths = self._first_of(ZONE_HOURS)
        is_behind = self.peek() == ord("-")
        has_offset = (is_behind | (self.peek() == ord("+"))) & self._has_digit(1)
        has_offset &= (lengths == 0) | ((lengths == 3) & (named == 0))
        self.at += has_offset
        hours, _ = self.digits(2, has_offset)
        colon = self.peek() == ord(":")
        has_minutes = has_offset & self._has_digit(colon) & self._has_digit(colon + 1)
        self.at += colon & has_minutes
        minutes, _ = self.digits(2, has_minutes)
        self.fits &= ((lengths > 0) | has_offset) & (hours < 24) & (minutes < 60)
        return 60 * named + np.where(is_behind, -1, 1) * (60 * hours + minutes)

    def _has_digit(self, ahead: int | np.ndarray) -> np.ndarray:
        return self.peek(ahead) - ord("0") < 10

    def _first_of(self, values: Mapping[str, int]) -> tuple[np.ndarray, np.ndarray]:
        """Pass the first of these words that stands here. Gives its value and length, or zeros."""
        lowered = np.column_stack([self.peek(ahead) | 32 for ahead in range(_LONGEST_WORD)])
        ahead = lowered.view(f"S{_LONGEST_WORD}")[:, 0]
        stands = [np.strings.startswith(ahead, word.encode()) for word in values]
        lengths = np.select(stands, list(map(len, values)))
        self.at += lengths
        return np.select(stands, list(values.values())), lengths


def _number(cursor: _Cursor, part: str, has_fixed_width: bool) -> np.ndarray:
    """A number that runs into the next has as many digits as its part has letters."""
    fewest, most = (len(part), min(len(part), 18)) if has_fixed_width else (1, _MOST_DIGITS)
    cursor.skip_blanks()
    values, lengths = cursor.digits(most)
    cursor.fits &= lengths >= fewest
    if part in ("y", "yy"):
        values += (lengths == 2) * np.where(values >= 69, 1900, 2000)
    return values


def _milliseconds(given: Mapping[str, np.ndarray]) -> np.ndarray:
    """NaN where a field is out of its range."""
    year, month, day, minute, second, thousandths, zone = (
        np.atleast_1d(given.get(field, default)) for field, default in _DEFAULTS.items()
    )
    days = days_since_1970(year, month, day)
    if "D" in given:
        in_year = days_since_1970(year, 1, 1) + given["D"] - 1
        is_day = ~np.isnan(days) & (given["D"] >= 1) & (in_year <= days_since_1970(year, 12, 31))
        days = np.where(is_day, in_year, np.nan)
    is_valid = (minute < 60) & (second < 60) & (thousandths < 1000)
    minutes = (days * 24 + _hours(given)) * 60 + minute - zone
    return np.where(is_valid, (minutes * 60 + second) * 1000 + thousandths, np.nan)


def _hours(given: Mapping[str, np.ndarray]) -> np.ndarray:
    """From 0 to 23, or NaN if out of range or at odds with am or pm."""
    afternoon = np.asarray(given.get("a", 0))
    for field, (lowest, highest) in _HOUR_RANGES.items():
        if field in given:
            is_valid = (given[field] >= lowest) & (given[field] <= highest)
            hours = given[field] % 24 if field in "Hk" else given[field] % 12 + afternoon
            if "a" in given:
                is_valid &= hours // 12 == afternoon // 12
            return np.where(is_valid, hours, np.nan)
    return afternoon


def _is_field(part: str) -> bool:
    return part.isascii() and part.isalpha()


def _literal(part: str) -> str:
    return (part[1:-1] if part[0] == "'" and part != "''" else part).replace("''", "'")


def _is_number(part: str) -> bool:
    return _is_field(part) and part[0] in _NUMBER_FIELDS and not part.startswith(("MMM", "LLL"))

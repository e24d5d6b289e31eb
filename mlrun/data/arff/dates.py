"""Dates by the patterns of Java's SimpleDateFormat, in English and in UTC."""

import re
from datetime import datetime, timedelta

import numpy as np

from mlrun.data.arff.spans_kernel import FIELDS, padded_moments
from mlrun.data.moments import MONTH_NUMBERS, ZONE, full_year, milliseconds, zone_milliseconds
from mlrun.data.texts import shown
from mlrun.support.errors import MlrunError

LONGEST_PATTERN = 200

_WORD_FIELDS = {"E": "[a-z]{3,9}", "a": "am|pm", "G": "ad", "z": ZONE, "Z": ZONE, "X": ZONE}
_NUMBER_FIELDS = "yMLdDHkKhmsSu"
_HOUR_FIELDS = {"H": (0, 24), "k": (1, 24), "K": (0, 12), "h": (1, 12)}
"""The lowest value of each way to write the hour, and how many values it has."""


class DatePattern:
    def __init__(self, text: str) -> None:
        if len(text) > LONGEST_PATTERN:
            raise MlrunError(f"a date pattern may have at most {LONGEST_PATTERN} characters.")
        self.text = text
        parts = [match[0] for match in re.finditer(r"(?s)([a-zA-Z])\1*|''|'(?:[^']|'')*'|.", text)]
        self._parts = parts
        self._letters = [part[0].replace("L", "M") for part in parts if _is_field(part)]
        self._has_short_year = "y" in parts or "yy" in parts
        expression = "".join(map(self._expression, parts, [*parts[1:], ""]))
        self._match = re.compile(expression, re.IGNORECASE | re.ASCII).fullmatch

    def parse(self, text: str) -> float | None:
        """Milliseconds since 1970, or None if the text is not such a date."""
        match = self._match(text.strip())
        if match is None:
            return None
        try:
            return self._moment(dict(zip(self._letters, match.groups(), strict=True)))
        except (ValueError, KeyError, OverflowError):
            return None

    def parse_padded(self, text: bytes, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """Many dates at once, from spans of bytes, where every field is a number of full width.
        The others are NaN, and left to `parse`."""
        moments = np.full(len(starts), np.nan)
        template: list[int] = []
        for part in self._parts:
            if part in FIELDS:
                template += [~FIELDS.index(part)] * len(part)
            elif _is_field(part):
                return moments
            else:
                template += _literal(part).encode()
        spans = starts.astype(np.int64), ends.astype(np.int64)
        fields = np.empty(len(FIELDS), np.int64).data
        padded_moments(text, *spans, np.array(template, np.int32).data, fields, moments)
        return moments

    def _expression(self, part: str, following: str) -> str:
        if part == "'":
            raise MlrunError(f"the date pattern {shown(self.text)} has an unclosed quote.")
        if not _is_field(part):
            return re.escape(_literal(part))
        if _is_number(part):
            # Only a number that runs into the next has a fixed width.
            return rf" *+(\d{{{len(part)}}})" if _is_number(following) else r" *+(\d{1,9}+)"
        if part[0] in "ML":
            return f"((?>{'|'.join(MONTH_NUMBERS)}))"
        if part[0] in _WORD_FIELDS:
            return f"((?>{_WORD_FIELDS[part[0]]}))"
        raise MlrunError(
            f"mlrun does not read '{part[0]}' in the date pattern {shown(self.text)}.",
            'A pattern looks like "yyyy-MM-dd HH:mm:ss". Other letters go in single quotes.',
        )

    def _moment(self, fields: dict[str, str]) -> float | None:
        get = fields.get
        year = int(get("y", 1970))
        if self._has_short_year and len(fields["y"]) == 2:
            year = full_year(year)
        month = get("M", "1")
        moment = datetime(
            year,
            int(month) if month.isdigit() else MONTH_NUMBERS[month.lower()],
            int(get("d", 1)),
            _hour(fields),
            int(get("m", 0)),
            int(get("s", 0)),
            1000 * int(get("S", 0)),
        )
        if "D" in fields:
            moment = moment.replace(month=1, day=1) + timedelta(int(fields["D"]) - 1)
            if moment.year != year:
                raise ValueError
        offset = zone_milliseconds(get("z") or get("Z") or get("X") or "z")
        return None if offset is None else milliseconds(moment) - offset


def _is_field(part: str) -> bool:
    return part.isascii() and part.isalpha()


def _literal(part: str) -> str:
    return (part[1:-1] if part[0] == "'" and part != "''" else part).replace("''", "'")


def _is_number(part: str) -> bool:
    return _is_field(part) and part[0] in _NUMBER_FIELDS and not part.startswith(("MMM", "LLL"))


def _hour(fields: dict[str, str]) -> int:
    afternoon = 12 * (fields.get("a", "").lower() == "pm")
    for letter, (lowest, count) in _HOUR_FIELDS.items():
        if letter in fields:
            if not lowest <= (hour := int(fields[letter])) < lowest + count:
                raise ValueError
            if count == 24 and "a" in fields and (hour % 24 >= 12) != bool(afternoon):
                raise ValueError
            return hour % count + (afternoon if count == 12 else 0)
    return afternoon

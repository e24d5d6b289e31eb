"""Dates by the patterns of Java's SimpleDateFormat, in English and in UTC."""

import re
from collections.abc import Sequence
from functools import reduce

import numpy as np

from mlrun.data.arff.dates_kernel import ACTIONS, FIELDS, Dates
from mlrun.data.texts import shown
from mlrun.data.timestamps import MONTH_NUMBERS, ZONE_HOURS
from mlrun.support.errors import MlrunError

LONGEST_PATTERN = 200

_NUMBER_FIELDS = "yMLdDHkKhmsSu"
_SAME_FIELDS = {"L": "M", "Z": "z", "X": "z"}
_MOST_DIGITS = 9
_WEEKDAY_LETTERS = 3, 9
_WORDS = {
    "M": MONTH_NUMBERS,
    "a": {"am": 0, "pm": 12},
    "G": {"ad": 0},
    "z": {name: 60 * hours for name, hours in ZONE_HOURS.items()},
}


class DatePattern:
    def __init__(self, text: str, is_padded: bool = False) -> None:
        """If it `is_padded`, a number must have just as many digits as its field has letters."""
        if len(text) > LONGEST_PATTERN:
            raise MlrunError(f"a date pattern may have at most {LONGEST_PATTERN} characters.")
        self.text = text
        self._is_padded = is_padded
        parts = [match[0] for match in re.finditer(r"(?s)([a-zA-Z])\1*|''|'(?:[^']|'')*'|.", text)]
        words: list[tuple[int, int, int]] = []
        steps = [
            (ACTIONS.index(action), FIELDS.index(field if field in FIELDS else "_"), low, high)
            for part, following in zip(parts, [*parts[1:], ""], strict=False)
            for action, field, low, high in self._steps_of(part, following, words)
        ]
        self._steps = np.array(steps, np.int32).reshape(-1, 4)
        self._words = np.array(words, np.int64).reshape(-1, 3)

    def parse(self, texts: Sequence[str]) -> np.ndarray:
        """Milliseconds since 1970, and NaN for a text that is not such a date."""
        joined = "".join(texts)
        encoded = texts if joined.isascii() else [text.encode(errors="replace") for text in texts]
        sizes = np.fromiter(map(len, encoded), np.int64, len(texts))
        ends = sizes.cumsum()
        return self.parse_spans(joined.encode(errors="replace"), ends - sizes, ends)

    def parse_spans(self, text: bytes, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        timestamps, fields = np.full(len(starts), np.nan), np.empty(len(FIELDS), np.int64)
        dates = Dates(text, self._steps.data, self._words.data, fields.data, not self._is_padded)
        dates.read(starts.astype(np.int64).data, ends.astype(np.int64).data, timestamps)
        return timestamps

    def _steps_of(
        self, part: str, following: str, words: list[tuple[int, int, int]]
    ) -> list[tuple[str, str, int, int]]:
        """The kernel's steps for a part of the pattern. Adds the `words` that they name."""
        if part == "'":
            raise MlrunError(f"the date pattern {shown(self.text)} has an unclosed quote.")
        if not _is_field(part):
            literal = _literal(part).encode(errors="replace")
            cases = zip(literal.lower(), literal.upper(), strict=True)
            return [("literal", "_", lower, upper) for lower, upper in cases]
        field = _SAME_FIELDS.get(part[0], part[0])
        if _is_number(part):
            # A number that runs into the next has a fixed width.
            is_fixed = self._is_padded or _is_number(following)
            fewest, most = (len(part), min(len(part), 18)) if is_fixed else (1, _MOST_DIGITS)
            return [("year" if part in ("y", "yy") else "number", field, fewest, most)]
        if field == "E":
            return [("letters", field, *_WEEKDAY_LETTERS)]
        if field in _WORDS:
            first = len(words)
            words += [(_packed(word), len(word), value) for word, value in _WORDS[field].items()]
            return [("zone" if field == "z" else "word", field, first, len(words))]
        raise MlrunError(
            f"mlrun does not read '{part[0]}' in the date pattern {shown(self.text)}.",
            'A pattern looks like "yyyy-MM-dd HH:mm:ss". Other letters go in single quotes.',
        )


def _packed(word: str) -> int:
    return reduce(lambda letters, byte: letters << 5 | byte & 31, word.encode(), 0)


def _is_field(part: str) -> bool:
    return part.isascii() and part.isalpha()


def _literal(part: str) -> str:
    return (part[1:-1] if part[0] == "'" and part != "''" else part).replace("''", "'")


def _is_number(part: str) -> bool:
    return _is_field(part) and part[0] in _NUMBER_FIELDS and not part.startswith(("MMM", "LLL"))

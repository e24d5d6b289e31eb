"""A column of texts, and what they could be read as."""

import re
from collections.abc import Callable
from functools import cached_property
from itertools import chain, compress, count

import numpy as np

from mlrun.data.columns import name_words
from mlrun.data.table import spread
from mlrun.data.tabular.dates import date_readings, padded_readings
from mlrun.data.tabular.grid import Grid
from mlrun.data.tabular.number_shapes import readings_by_shape
from mlrun.data.tabular.numbers import Readings, is_code, is_number, number_readings
from mlrun.data.texts import shown
from mlrun.data.units import unit_key
from mlrun.support.errors import MlrunError

_TRIED_FIRST = 200
_RARE_SHARE = 0.02
FEW_WORDS = 10
_COMMON_WORDS = 3
"""So many, like <0.8, may fill any share of a column of many numbers."""
_WORDS_IN_FREE_TEXT = 5
_SEASON_OR_DURATION = r"\d{4}[-/]\d\d|\d+(:\d\d){1,2}"
_UNIT_WORD = r"(?:[^\W\d_]|[µ°/])[\w/²³. ]{0,11}(?<![\d ])"
_FULL_MARKS = r"(?<= )/ \d+"
_suffixed = re.compile(rf"([-+\d.,]*\d) ?({_UNIT_WORD}|{_FULL_MARKS})").fullmatch
_TEXT_NAME = (
    r"\b(text|review|comment|message|description|tweet|body|content|sentence|summary|abstract"
    r"|headline|feedback|note)s?\b"
)


class TextColumn:
    def __init__(self, grid: Grid, position: int, markers: frozenset[str]) -> None:
        self.name = grid.names[position]
        texts, merged = grid.texts[position].merged()
        self.texts = texts()
        codes = grid.cells[:, position].astype(np.min_scalar_type(len(grid.texts[position])))
        self.codes = codes if merged is None else merged[codes]
        self.counts = np.bincount(self.codes, minlength=len(self.texts))
        self.known = ~self.is_among({"", *markers})
        """Which texts would have to be read if this were a column of numbers or dates."""
        self.unit = ""
        self._grid = grid

    def set_suffix_aside(self, is_numeric: bool) -> None:
        """Take off a word that follows every number, as in `36 months` or `8 / 15`. A few such
        texts could as well be labels, unless the column is known to be numeric."""
        if self.known.sum() <= (0 if is_numeric else FEW_WORDS):
            return
        if not is_numeric and self.counts.max() == 1 and " " not in self.texts[0]:
            return  # as likely identifiers: 1001A, 1002A
        numbers, units = list(self.texts), set()
        for at in compress(count(), self.known):
            match = _suffixed(numbers[at])
            if match is None or is_number(numbers[at]) or not is_number(match[1]):
                return
            numbers[at] = match[1]
            units.add(match[2])
        if len(set(map(unit_key, units))) == 1:
            self.texts, self.unit = tuple(numbers), max(units)

    @property
    def padding(self) -> int:
        """The width of whole numbers like 01, or 0 if they are not padded."""
        if len(self.texts) > _TRIED_FIRST:
            return 0
        known = list(compress(self.texts, self.known))
        is_even = all(len(text) == 2 and text.isdigit() for text in known)
        return 2 if is_even and any(text[0] == "0" for text in known) else 0

    @cached_property
    def numbers(self) -> np.ndarray:
        if len(self.texts) <= _TRIED_FIRST:
            return self.readings(number_readings)
        return self._completed(readings_by_shape(self.texts), number_readings)

    @cached_property
    def dates(self) -> np.ndarray:
        if len(self.texts) <= _TRIED_FIRST:
            return self.readings(date_readings)
        example = self.texts[self.known.argmax()]
        return self._completed(padded_readings(self.texts, example), date_readings)

    def _completed(self, readings: np.ndarray, read: Callable[[str], Readings]) -> np.ndarray:
        """What a quick way has left is read text by text."""
        readings[~self.known] = np.nan
        rest = self.unread(readings)
        readings[rest] = self.readings(read, rest)[rest]
        return readings

    def is_among(self, texts: set[str]) -> np.ndarray:
        if texts.isdisjoint(self.texts):  # several times as quick to find out
            return np.zeros(len(self.texts), bool)
        return np.fromiter(map(texts.__contains__, self.texts), bool, len(self.texts))

    def readings(
        self, read: Callable[[str], Readings], which: np.ndarray | None = None
    ) -> np.ndarray:
        """Two values for each text. Only the known ones are read, or those in the mask `which`."""
        which = self.known if which is None else which
        values = chain.from_iterable(map(read, compress(self.texts, which.tolist())))
        readings = np.full((len(self.texts), 2), np.nan)
        readings[which] = np.fromiter(values, np.float64).reshape(-1, 2)
        return readings

    def could_hold(self, read: Callable[[str], Readings]) -> bool:
        """A quick look, which spares reading every text of a long column of words."""
        sample = spread(self.texts, _TRIED_FIRST)
        return any(first == first or second == second for first, second in map(read, sample))

    def unread(self, readings: np.ndarray) -> np.ndarray:
        return self.known & np.isnan(readings[:, 0]) & np.isnan(readings[:, 1])

    def is_mostly(self, readings: np.ndarray) -> bool:
        """Whether the texts that cannot be read so are slips, rather than labels like `5more`."""
        words = self.unread(readings)
        values = self.known & ~words
        word_rows, value_rows = self.counts[words].sum(), self.counts[values].sum()
        if word_rows == 0:
            return bool(value_rows)
        if value_rows <= 2 * word_rows:
            return bool(words.sum() <= _COMMON_WORDS and values.sum() > 2 * FEW_WORDS)
        is_rare = word_rows <= max(1, _RARE_SHARE * value_rows)
        return bool(is_rare or words.sum() <= FEW_WORDS < values.sum())

    def holds_dates(self) -> bool:
        if not (self.could_hold(date_readings) and self.is_mostly(self.dates)):
            return False
        # 2011-12 beside 2012-13 is a season, and 10:30 beside 25:10 a duration.
        unread = np.flatnonzero(self.unread(self.dates))
        return not any(re.fullmatch(_SEASON_OR_DURATION, self.texts[at]) for at in unread)

    def holds_codes(self) -> bool:
        """Whether all are digits and some would not survive as numbers: 007, 02134."""
        known = compress(self.texts, self.known)
        return not self.unit and all(map(str.isdigit, known)) and any(map(is_code, self.texts))

    def holds_bands(self) -> bool:
        """Whether all are like the age group `65-`, which beside other numbers would be -65."""
        return all(re.search(r"\d-$", text) for text in compress(self.texts, self.known))

    def is_free_text(self, is_one_of_two: bool) -> bool:
        texts = [text for text in self.texts[:_TRIED_FIRST] if text]
        words = sum(len(text.split()) for text in texts) / max(len(texts), 1)
        names = name_words(self.name)
        if re.search(_TEXT_NAME, " ".join(names)):
            return words >= 2 and len(self.texts) > min(FEW_WORDS, len(self.codes) / 2)
        is_varied = 2 * len(self.texts) > self.counts[self.known].sum() and len(texts) > 2
        is_long = words >= (2.5 if is_one_of_two else _WORDS_IN_FREE_TEXT)
        return bool(is_varied and is_long and "name" not in names)

    def fault(self, which: np.ndarray, problem: str, advice: str) -> MlrunError:
        """An error at the first row that has one of these texts."""
        row = int(which[self.codes].argmax())
        text = shown(self.texts[self.codes[row]])
        return MlrunError(
            f"{text} in the column '{self.name}' {problem}.", advice, self._grid.place(row)
        )

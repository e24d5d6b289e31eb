"""Reading a column of texts as the type that was chosen for it."""

import re
from dataclasses import replace
from math import nan

import numpy as np

from mlrun.data.attribute import Attribute, Spelling
from mlrun.data.read_options import ReadOptions
from mlrun.data.retyping import number_in
from mlrun.data.tabular.centuries import in_own_century, in_trained_century, refuse_year_first
from mlrun.data.tabular.conventions import Convention
from mlrun.data.tabular.date_patterns import (
    DATE_ORDERS,
    PATTERN_OF_ORDER,
    given_pattern,
    pattern_readings,
    with_trained_pattern,
)
from mlrun.data.tabular.labels import Habits, doubtful_labels, label_codes
from mlrun.data.tabular.text_column import TextColumn
from mlrun.data.tabular.unit_checks import check_units
from mlrun.data.units import DURATIONS
from mlrun.support.text import counted, listed

DECIMAL_COMMA_NOTE = "Read with a decimal comma: {}; --decimal says otherwise."
_READINGS_OF_UNITS = {
    "%": "as fractions (50% is 0.5)",
    **dict.fromkeys(DURATIONS, "as durations in their last unit (1:30 is 90)"),
}


class ColumnValues:
    """Keeps one file's conventions for numbers and dates, and notes on how it read each column."""

    def __init__(
        self,
        options: ReadOptions,
        trained: Spelling,
        usual_decimal: str,
        habits: Habits,
        is_guessing: bool,
    ) -> None:
        self._options = options
        self._usual_decimal = usual_decimal
        self._habits = habits
        self._is_guessing = is_guessing
        self.numbers = Convention(
            ("a decimal point", "a decimal comma"),
            "Say which with --decimal point or --decimal comma.",
            {"point": 0, "comma": 1}.get(options.decimal or ""),
            # Another kind of file comes from another program, whose habits may differ.
            {".": 0, ",": 1}.get(trained.decimal)
            if trained.usual_decimal == usual_decimal
            else None,
        )
        self.dates = Convention(
            ("the day first", "the month first"),
            "Say which with --date-format day-first or --date-format month-first.",
            DATE_ORDERS.get(options.date_format or ""),
        )
        self.pattern = given_pattern(options.date_format)
        self._said: dict[str, list[str]] = {}

    def take_notes(self) -> list[str]:
        said, self._said = self._said, {}
        return [note.format(listed(names)) for note, names in said.items()]

    def say(self, note: str, name: str) -> None:
        self._said.setdefault(note, []).append(f"'{name}'")

    def say_missing(self, markers: set[str], name: str) -> None:
        if markers := markers - {"", "?"}:
            spelt = listed(sorted(markers)).replace("{", "{{").replace("}", "}}")
            self.say(f"Read {spelt} as missing in {{}}; --missing names the marks.", name)

    def read(self, column: TextColumn, wanted: Attribute) -> tuple[Attribute, np.ndarray]:
        """The attribute, and the value of each text."""
        if wanted.type == "numeric":
            attribute, values = wanted, self._as_numbers(column, wanted.spelling or Spelling())
        elif wanted.type == "date":
            attribute, values = self._as_dates(column, wanted)
        else:
            known = wanted.labels if wanted.is_nominal else ()
            labels, values = label_codes(column, known, self._options.missing, self._habits)
            attribute = replace(wanted, labels=labels)
            if self._is_guessing and wanted.is_nominal:
                for label in sorted(doubtful_labels(labels)):
                    note = f"Read {label} as a label in {{}}; --missing names the marks."
                    self.say(note, column.name)
        self.say_missing({column.texts[at] for at in np.flatnonzero(np.isnan(values))}, column.name)
        return attribute, values

    def _as_numbers(self, column: TextColumn, trained: Spelling) -> np.ndarray:
        readings = column.numbers
        self._refuse_unread(column, readings, "number")
        if (infinite := np.isinf(readings).any(axis=1)).any():
            advice = "Put a number in its place, or make it a missing value with --missing."
            raise column.fault(infinite, "is infinite", advice)
        joined = "".join(column.texts)
        marks = "".join(mark for mark in ".," if mark in joined)
        usual = {".": 0, ",": 1}.get(marks) if marks == self._usual_decimal else None
        # The training data's decimal point must not make thousands of what it had as small numbers.
        is_in_doubt = trained.is_small and marks == "," and self.numbers.assumed == 0
        numbers = replace(self.numbers, assumed=None) if is_in_doubt else self.numbers
        way = numbers.way_of(column, readings, usual)
        if way == 1:
            self.say(DECIMAL_COMMA_NOTE, column.name)
        elif "," in joined:
            self.say(
                "Read with commas between thousands: {}; --decimal says otherwise.", column.name
            )
        if joined.strip("0123456789.,+-eE?"):
            check_units(column, trained.unit)
        if "-" in joined and re.search(r"\d-\n", "\n".join([*column.texts, ""])):
            self.say("Read 3- as -3 in {}; --nominal-columns reads labels.", column.name)
        if unit := column.unit:
            how = _READINGS_OF_UNITS.get(unit, f"as numbers, without the {unit}")
            self.say(f"Read {how}: {{}}.", column.name)
        values = readings[:, way or 0]
        return np.where(np.isin(values, list(map(number_in, self._options.missing))), nan, values)

    def _as_dates(self, column: TextColumn, wanted: Attribute) -> tuple[Attribute, np.ndarray]:
        readings = column.dates
        if self.pattern is not None:
            exact = pattern_readings(column, self.pattern)
            readings = np.where(np.isnan(exact), readings, exact)
        elif wanted.date_format:
            readings = with_trained_pattern(column, wanted.date_format)
        self._refuse_unread(column, readings, "date")
        way = self.dates.way_of(column, readings, {"d": 0, "M": 1}.get(wanted.date_format[:1]))
        if way is not None:
            order = self.dates.ways[way]
            self.say(
                f"Read as dates with {order}: {{}}; --date-format says otherwise.", column.name
            )
        date_format = self.pattern.text if self.pattern else PATTERN_OF_ORDER[way]
        moments = readings[:, way or 0]
        if self.pattern is None and self.dates.given is None:
            refuse_year_first(column, moments, wanted)
        if self._is_guessing:
            moments = in_own_century(column, moments)
        else:
            moments = in_trained_century(column, moments, wanted)
        if (moments < readings[:, way or 0]).any():
            self.say(
                "Read some years of two digits as before 1969 in {}; four digits avoid that.",
                column.name,
            )
        return replace(wanted, date_format=wanted.date_format or date_format), moments

    def _refuse_unread(self, column: TextColumn, readings: np.ndarray, noun: str) -> None:
        unread = column.unread(readings)
        if not unread.any():
            return
        more = column.counts[unread].sum() - 1
        advice = (
            "Correct it, or make it a missing value with --missing, which replaces the usual marks."
        )
        if noun == "date":
            advice += " --date-format takes a pattern such as dd/MM/yyyy."
        if self._is_guessing:
            advice += " If the column holds labels, name it in --nominal-columns."
        others = f", nor {'is' if more == 1 else 'are'} {counted(more, 'other')}" if more else ""
        raise column.fault(unread, f"is not a {noun}{others}", advice)

"""The signs of how a column's numbers or dates are written.

They are gathered from every row before anything is decided, so it does not matter where in the
file they stand."""

import re
from collections import Counter
from functools import lru_cache
from typing import TypeVar

import numpy as np

from mlrun.data.reading.plan import Column, Doubt
from mlrun.data.reading.sources.cells import Cells
from mlrun.data.reading.values.dates import date_form, date_readings, pattern_values
from mlrun.data.reading.values.durations import (
    THREE_PARTS,
    TWO_PARTS,
    duration_unit,
    duration_values,
)
from mlrun.data.reading.values.missing import known_shapes, rows_marked
from mlrun.data.reading.values.numbers import parse_number
from mlrun.data.texts import shown

Way = TypeVar("Way", bound=str)


class Evidence:
    """How many cells show each sign. A way, such as `comma` or `day-first`, is the sign of a cell
    that can be read only in that way."""

    def __init__(self, column: Column, marks: frozenset[str]) -> None:
        self.column, self._marks = column, marks
        self.signs = Counter[str]()
        self.units = Counter[tuple[str, bool]]()
        """Each unit, with whether it is a usual one."""
        self._examples: dict[str, tuple[Cells, np.ndarray, str | np.ndarray]] = {}
        """The first batch that shows each sign, and the shape or the rows that do."""

    def add(self, cells: Cells, lines: np.ndarray) -> None:
        is_date = self.column.type == "date"
        for shape, count in known_shapes(cells, self._marks).items():
            signs, unit = (_date_signs(shape), None) if is_date else _number_signs(shape)
            for sign in signs:
                self.signs[sign] += count
                if sign not in self._examples:
                    self._examples[sign] = cells, lines, shape
            if unit:
                self.units[unit] += count
        if is_date:
            self._add_dates(cells, lines)
        elif self.signs[THREE_PARTS]:
            is_long = np.isnan(duration_values(cells, TWO_PARTS))
            self._count(
                "true seconds",
                is_long > np.isnan(duration_values(cells, THREE_PARTS)),
                cells,
                lines,
            )

    def way(self, *ways: Way) -> Way | None:
        """The one that the most cells show, if any does."""
        return max(ways, key=self.signs.__getitem__) if any(map(self.signs.get, ways)) else None

    def doubt(self, sign: str, fault: str, advice: str) -> Doubt:
        (cells, lines, shows), name = self._examples[sign], self.column.name
        if isinstance(shows, str):
            shows = cells.shapes.codes == cells.shapes.texts.index(shows)
        row = int(shows.argmax())
        message = f"{shown(cells.texts([row])[0])} in the column '{name}' {fault}."
        return Doubt(message, advice, int(lines[row]), name)

    def _add_dates(self, cells: Cells, lines: np.ndarray) -> None:
        pattern = self.column.date_pattern
        day_first, month_first = date_readings(cells, pattern, self.column.first_year)
        if day_first is not month_first:
            self._count("day-first", np.isnan(month_first) > np.isnan(day_first), cells, lines)
            self._count("month-first", np.isnan(day_first) > np.isnan(month_first), cells, lines)
            self._count("either", np.abs(day_first - month_first) > 0, cells, lines)
        if pattern:
            misfits = np.isnan(pattern_values(cells, pattern))
            misfits[rows_marked(cells, self._marks)[0]] = False
            self._count("off pattern", misfits, cells, lines)

    def _count(self, sign: str, shows: np.ndarray, cells: Cells, lines: np.ndarray) -> None:
        if count := int(np.count_nonzero(shows)):
            self.signs[sign] += count
            self._examples.setdefault(sign, (cells, lines, shows))


@lru_cache(2**12)
def _number_signs(shape: str) -> tuple[list[str], tuple[str, bool] | None]:
    if (number := parse_number(shape)) is None:
        return list(filter(None, [duration_unit(shape)])), None
    signs = {
        "number": True,
        "point": number.comma is None,
        "comma": number.point is None,
        "grouped": "," in shape and number.point is not None,
        "late minus": re.search(r"\d-\s*$", shape) is not None,
        "bare": not number.unit and not re.match(r"\W*0", shape),
    }
    if None not in (number.point, number.comma) and number.point != number.comma:
        signs["either ," if "," in shape else "either ."] = True
    unit = (number.unit, number.is_unit_usual) if number.unit else None
    return [sign for sign, is_shown in signs.items() if is_shown], unit


def _date_signs(shape: str) -> list[str]:
    form = date_form(shape)
    if form is None or not form.day_first:
        return ["time alone"] * bool(form)
    signs = ["year first" if form.day_first[0] == "a" else "year last"]
    return signs + ["three pairs"] * bool(re.match(r"\s*\d\d-\d\d-\d\d(?!\d)", shape))

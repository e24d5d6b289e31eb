"""The order of day and month, and the century, of each column of dates."""

import re
from collections.abc import Iterator
from dataclasses import replace
from math import isnan

import numpy as np

from mlrun.data.reading.plan import USUAL_FIRST_YEAR, Column, DateOrder, Diagnostics, Doubt
from mlrun.data.reading.schema import Profile
from mlrun.data.reading.sniff.evidence import Evidence
from mlrun.data.reading.sources.cells import Cells
from mlrun.data.reading.stated import Stated
from mlrun.data.reading.values.dates import date_form, date_readings, pattern_values

_DECADE = 10
_CLEAR_RATIO = 3
_MONTHS = 12


class DateEvidence(Evidence):
    ways = ("day-first", "month-first")

    def signs_of_shape(self, shape: str) -> list[str]:
        if (form := date_form(shape)) is None or not form.year_digits:
            return ["time alone"] if form else []
        signs = ["year first" if form.starts_with_year else "year last"]
        return [*signs, "three pairs"] if re.match(r"\d\d-\d\d-\d\d(?!\d)", shape) else signs

    def signs_of_cells(self, cells: Cells) -> dict[str, np.ndarray]:
        pattern = self.column.date_pattern
        signs = {"off pattern": np.isnan(pattern_values(cells, pattern))} if pattern else {}
        day_first, month_first = date_readings(cells, pattern, self.column.first_year)
        if day_first is not month_first:
            signs["day-first"] = np.isnan(month_first) > np.isnan(day_first)
            signs["month-first"] = np.isnan(day_first) > np.isnan(month_first)
            signs["either"] = np.abs(day_first - month_first) > 0
        return signs


def with_date_spelling(
    evidence: Evidence, of_file: DateOrder | None, stated: Stated, diagnostics: Diagnostics
) -> Column:
    """By the option, else the column's own dates, else the other columns', else as in training."""
    column, signs, own = evidence.column, evidence.signs, evidence.way
    trained = stated.trained_columns.get(column.name)
    if own and trained and trained.date_order and signs[own] == 1 and signs["either"]:
        own = trained.date_order  # so that one slip cannot turn the other dates round
    order = column.date_order or own or of_file or (trained and trained.date_order) or None
    if not (own or signs["either"]):
        order = column.date_order
    elif order is None:
        ways = "with the day first or with the month first"
        diagnostics.doubts.append(evidence.ambiguity("either", ways, "--date-format"))
    else:
        note = f"Read as dates with the {order.replace('-', ' ')}: COLUMNS"
        diagnostics.note_column(f"{note}; --date-format says otherwise.", column.name)
    if trained:
        diagnostics.doubts += _doubts_beside(trained, evidence)
    if signs["time alone"] and (signs["year first"] or signs["year last"]):
        advice = "Add its date. A workbook cannot store dates before 1900; write those as text."
        diagnostics.doubts.append(evidence.doubt("time alone", "is a time among dates", advice))
    if signs["year first"] and signs["year last"]:
        diagnostics.warn(
            f"'{column.name}' mixes dates that start with the year and dates that end with it. A "
            "spreadsheet does so when it converts only some typed dates, and may have swapped "
            "their day and month.",
            column=column.name,
        )
    return replace(column, date_order=order)


def _doubts_beside(trained: Column, evidence: Evidence) -> Iterator[Doubt]:
    column, signs = evidence.column, evidence.signs
    was_year_first = not (trained.date_order or trained.date_pattern or trained.first_year)
    if signs["three pairs"] and was_year_first and not (column.date_order or column.date_pattern):
        yield evidence.doubt("three pairs", "seems to start with its year", _year_advice("-"))
    if (
        trained.date_pattern == column.date_pattern
        and 0 < signs["off pattern"] < signs["year last"]
    ):
        fault = f"does not fit the training data's pattern, {column.date_pattern}, as others do"
        yield evidence.doubt(
            "off pattern", fault, "Say how this file writes its dates with --date-format."
        )


def with_century(
    column: Column, cells: Cells, lines: np.ndarray, diagnostics: Diagnostics
) -> Column:
    """Births in 40 to 99 and 00 to 04 run on from 68 to 69, and have their gap elsewhere."""
    year_digits = {form.year_digits for form in map(date_form, cells.shapes) if form}
    if column.first_year or column.date_pattern or 2 not in year_digits:
        return column
    if column.date_order is None:
        diagnostics.doubts += _year_first_doubts(column.name, cells, lines)
    dates = np.fmax(*date_readings(cells))
    years = np.unique(_years(dates[~np.isnan(dates)]))
    gaps = np.diff(years, append=years[:1] + 100)
    if len(year_digits) > 1 or not len(gaps) or gaps[-1] > min(_DECADE, gaps.max() / _CLEAR_RATIO):
        return replace(column, first_year=USUAL_FIRST_YEAR)
    note = "Read some years of two digits as before 1969 in COLUMNS; four digits avoid that."
    diagnostics.note_column(note, column.name)
    widest = gaps.argmax()
    return replace(column, first_year=int(years[widest] + gaps[widest] * 2 // 3 - 99))


def trained_first_year(trained: Column, profile: Profile) -> int | None:
    """As in training, or else early enough for the decade before the training data."""
    if trained.first_year or isnan(profile.low):
        return trained.first_year
    first, last = _years(np.array([profile.low, profile.high])).tolist()
    return max(min(USUAL_FIRST_YEAR, max(first - _DECADE, last + _DECADE - 99)), 1)


def _year_first_doubts(name: str, cells: Cells, lines: np.ndarray) -> list[Doubt]:
    """23-03-04 is taken to end with its year, unless its first part varies as little as years do
    and its last as much as days."""
    texts = [text for text in cells.distinct[1].texts() if re.match(r"\d\d(.)..\1", text)]
    firsts, lasts = ({text[at : at + 2] for text in texts} for at in (0, 6))
    if len(firsts) >= _MONTHS or len(lasts) <= 2 * _MONTHS or max(lasts) not in ("30", "31"):
        return []
    fault = f"'{texts[0]}' in the column '{name}' seems to start with its year."
    return [Doubt(fault, _year_advice(texts[0][2]), int(lines[0]), name)]


def _year_advice(mark: str) -> str:
    return f"If so, add --date-format yy{mark}MM{mark}dd; if not, day-first or month-first."


def _years(milliseconds: np.ndarray) -> np.ndarray:
    return milliseconds.astype("datetime64[ms]").astype("datetime64[Y]").astype(int) + 1970

"""The order of day and month, and the century, of each column of dates."""

from collections.abc import Sequence
from dataclasses import replace
from math import isnan
from typing import cast

import numpy as np

from mlrun.data.reading.plan import USUAL_FIRST_YEAR, Column, DateOrder, Doubt, Remarks
from mlrun.data.reading.schema import Profile
from mlrun.data.reading.sniff.evidence import Evidence
from mlrun.data.reading.sources.cells import Cells
from mlrun.data.reading.stated import Stated
from mlrun.data.reading.values.dates import date_form, date_readings

_DECADE = 10
_CLEAR_RATIO = 3
_MONTHS = 12


def file_date_order(evidence: Sequence[Evidence]) -> DateOrder | None:
    shown = {each.way("day-first", "month-first") for each in evidence} - {None}
    return cast(DateOrder, shown.pop()) if len(shown) == 1 else None


def with_date_spelling(
    evidence: Evidence, of_file: DateOrder | None, stated: Stated, remarks: Remarks
) -> Column:
    """By the option, else the column's own dates, else the other columns', else as in training."""
    column, signs = evidence.column, evidence.signs
    trained = stated.trained_columns.get(column.name)
    own = cast(DateOrder | None, evidence.way("day-first", "month-first"))
    if own and trained and trained.date_order and signs[own] == 1 and signs["either"]:
        own = trained.date_order  # so that one slip cannot turn the other dates round
    order = column.date_order or own or of_file or (trained and trained.date_order) or None
    if not (own or signs["either"]):
        order = column.date_order
    elif order is None:
        remarks.doubts.append(
            evidence.doubt(
                "either",
                "could be written with the day first or with the month first, and nothing else in "
                "the file tells which",
                "Say which with --date-format day-first or --date-format month-first.",
            )
        )
    else:
        note = f"Read as dates with the {order.replace('-', ' ')}: COLUMNS"
        remarks.note_column(f"{note}; --date-format says otherwise.", column.name)
    was_year_first = trained and not (
        trained.date_order or trained.date_pattern or trained.first_year
    )
    if signs["three pairs"] and was_year_first and not (column.date_order or column.date_pattern):
        remarks.doubts.append(
            evidence.doubt("three pairs", "seems to start with its year", _year_advice("-"))
        )
    if (
        trained
        and trained.date_pattern == column.date_pattern
        and 0 < signs["off pattern"] < signs["year last"]
    ):
        fault = f"does not fit the training data's pattern, {column.date_pattern}, as others do"
        remarks.doubts.append(
            evidence.doubt(
                "off pattern", fault, "Say how this file writes its dates with --date-format."
            )
        )
    if signs["time alone"] and (signs["year first"] or signs["year last"]):
        advice = "Add its date. A workbook cannot store dates before 1900; write those as text."
        remarks.doubts.append(evidence.doubt("time alone", "is a time among dates", advice))
    if signs["year first"] and signs["year last"]:
        warning = (
            f"'{column.name}' mixes dates that start with the year and dates that end with it. A "
            "spreadsheet does so when it converts only some typed dates, and may have swapped "
            "their day and month."
        )
        remarks.doubts.append(Doubt(warning, "", column=column.name, is_warning=True))
    return replace(column, date_order=order)


def with_century(column: Column, cells: Cells, lines: np.ndarray, remarks: Remarks) -> Column:
    """Births in 40 to 99 and 00 to 04 run on from 68 to 69, and have their gap elsewhere."""
    forms = list(filter(None, map(date_form, cells.shapes.texts)))
    if column.first_year or column.date_pattern or not any(each.has_short_year for each in forms):
        return column
    if column.date_order is None:
        remarks.doubts += _year_first_doubts(column.name, cells, lines)
    dates = np.fmax(*date_readings(cells))
    years = np.unique(_years(dates[~np.isnan(dates)]))
    gaps = np.diff(years, append=years[:1] + 100)
    if not len(gaps) or not all(each.has_short_year for each in forms):
        return replace(column, first_year=USUAL_FIRST_YEAR)
    if gaps[-1] > _DECADE or gaps.max() < _CLEAR_RATIO * gaps[-1]:
        return replace(column, first_year=USUAL_FIRST_YEAR)
    note = "Read some years of two digits as before 1969 in COLUMNS; four digits avoid that."
    remarks.note_column(note, column.name)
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
    texts = [
        text
        for text in cells.distinct.cells.texts()
        if text[2:3] == text[5:6] != "" and text[:2].isdigit()
    ]
    firsts, lasts = ({text[at : at + 2] for text in texts} for at in (0, 6))
    if len(firsts) >= _MONTHS or len(lasts) <= 2 * _MONTHS or max(lasts) not in ("30", "31"):
        return []
    fault = f"'{texts[0]}' in the column '{name}' seems to start with its year."
    return [Doubt(fault, _year_advice(texts[0][2]), int(lines[0]), name)]


def _year_advice(mark: str) -> str:
    return f"If so, add --date-format yy{mark}MM{mark}dd; if not, day-first or month-first."


def _years(milliseconds: np.ndarray) -> np.ndarray:
    return milliseconds.astype("datetime64[ms]").astype("datetime64[Y]").astype(int) + 1970

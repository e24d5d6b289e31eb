"""Dates and times of day as people write them."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from mlrun.data.arff.dates import DatePattern
from mlrun.data.reading.plan import USUAL_FIRST_YEAR
from mlrun.data.reading.sources.cells import Cells, Span
from mlrun.data.timestamps import MONTH_NUMBERS, ZONE_HOURS, days_since_1970

_MONTHS = MONTH_NUMBERS | {"sept": 9}
_TIME = (
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d{1,6})\d*)?)?"
    r"(?: ?(?P<half>[ap])\.?m\.?)?(?: ?(?:(?:(?:utc|gmt) ?)?(?P<sign>[-+])(?P<zone_hour>\d\d??)"
    r"(?::?(?P<zone_minute>\d\d))?|(?P<zone>[a-z]{1,4})))?"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)?"
_PART = r"(?P<{}>\d{{4}}|\d\d?|[a-z]{{3,9}})(?:(?<=\d)(?:st|nd|rd|th))?"
_FORMS = (
    rf"{_WEEKDAY}{_PART.format('a')}(?P<mark>[-/ ]|[.,] ?){_PART.format('b')}"
    rf"(?:(?P<other_mark>[-/ ]|[.,] ?){_PART.format('c')})?(?:(?:t|,? +| at ){_TIME})?",
    rf"(?P<a>\d\d?)(?P<b>[a-z]{{3}})(?P<c>\d{{4}}|\d\d)(?:[: ]{_TIME})?",  # 01JAN2020:10:00
    rf"{_WEEKDAY}(?P<a>[a-z]{{3}}) +(?P<b>\d\d?) {_TIME} (?P<c>\d{{4}})",  # Apr 5 13:34 2023
    _TIME,
)
_PARTS_OF_A_TIME = ("hour", "minute", "second", "fraction", "zone_hour", "zone_minute")
_LONGEST = 64
_DAY = 86_400_000
_YEAR_100 = np.datetime64("0100-01-01", "ms").astype(float)


class DateForm(NamedTuple):
    """What all dates of one shape share."""

    spans: Mapping[str, Span] = {}
    """Where the parts stand that are written in digits, if the day comes before the month."""
    is_ambiguous: bool = False
    """Whether the day and the month may be the other way round."""
    starts_with_year: bool = False
    year_digits: int = 0
    """0 for a time alone."""
    named_month: int = 0
    half: int = -1
    """The hour at which a clock of 12 hours starts: 0 for a.m. and 12 for p.m."""
    zone_sign: int = 0
    named_zone: int = 0
    fraction_unit: float = 0
    """In milliseconds."""


@lru_cache(2**14)
def date_form(text: str) -> DateForm | None:
    """None unless the text has the shape of a date, which 31/31/2024 has too."""
    if len(text) > _LONGEST or len(re.findall(r"\d", text)) < 3:
        return None
    matches = (re.fullmatch(f"(?ai){form}", text.replace("\t", " ")) for form in _FORMS)
    for match in filter(None, matches):
        parts = {name: part.lower() for name, part in match.groupdict("").items()}
        orders = _orders(parts) if "a" in parts else ("", "")
        if orders and all(_fits(order, parts) for order in orders):
            groups = dict(zip(("year", "month", "day"), orders[0], strict=False))
            digits = groups | {name: name for name in _PARTS_OF_A_TIME}
            return DateForm(
                {name: match.span(each) for name, each in digits.items() if parts[each].isdigit()},
                is_ambiguous=orders[0] != orders[1],
                starts_with_year=groups.get("year") == "a",
                year_digits=len(parts[groups["year"]]) if groups else 0,
                named_month=_MONTHS.get(parts[groups["month"]], 0) if groups else 0,
                half={"": -1, "a": 0, "p": 12}[parts["half"]],
                zone_sign=-1 if parts["sign"] == "-" else 1,
                named_zone=ZONE_HOURS.get(parts["zone"], 0),
                fraction_unit=1000 / 10 ** len(parts["fraction"]),
            )
    return None


def _orders(parts: dict[str, str]) -> tuple[str, str] | None:
    a, b, c, mark = parts["a"], parts["b"], parts["c"], parts.get("mark", "")
    if not c:
        # A month of a year; 2024.10 and 10 2024 are something else.
        order, year, month = ("ab", a, b) if a.isdigit() and len(a) == 4 else ("ba", b, a)
        is_month = len(year) == 4 and (month.isalpha() or (mark in "-/" and len(month) == 2))
        return (order, order) if is_month else None
    if a.isalpha():
        return "cab", "cab"
    if mark != parts.get("other_mark", "") and not b.isalpha():
        return None
    if len(a) == 4:
        return "abc", "abc"
    if mark in ("-", "/") and not b.isalpha():
        return "cba", "cab"
    # Dots are written only with the day first, and 1.2.10 is a version.
    is_dotted = mark.startswith(".") and (len(c) == 4 or len(a) == len(b) == 2)
    return ("cba", "cba") if b.isalpha() or is_dotted else None


def _fits(order: str, parts: dict[str, str]) -> bool:
    if parts["zone"] and parts["zone"] not in ZONE_HOURS:
        return False
    if not order:
        return True
    year, month, day = (*(parts[name] for name in order), "1")[:3]
    is_month = month.isdigit() or month in _MONTHS
    return is_month and year.isdigit() and len(year) in (2, 4) and day.isdigit()


def date_readings(
    cells: Cells, pattern: str | None = None, first_year: int | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's milliseconds since 1970 if the day comes before the month, and if it comes
    after; NaN where it is no date. The `pattern` comes first, for the cells that it fits."""
    key = date_readings, pattern, first_year or USUAL_FIRST_YEAR
    if key not in cells.cache:
        readings = _readings(cells, key[-1])
        if pattern is not None:
            exact = pattern_values(cells, pattern)
            for each in readings:
                np.copyto(each, exact, where=~np.isnan(exact))
        cells.cache[key] = readings
    return cells.cache[key]


def pattern_values(cells: Cells, pattern: str) -> np.ndarray:
    codes, texts, _ = cells.distinct
    values = DatePattern(pattern).parse(texts.texts())
    values[values < _YEAR_100] = np.nan  # yyyy takes the 24 of 01/02/24 at its word
    return values[codes]


def _readings(cells: Cells, first_year: int) -> tuple[np.ndarray, np.ndarray]:
    forms = [date_form(shape) or DateForm() for shape in cells.shapes]
    if not any(each.spans for each in forms):
        return (np.full(len(cells), np.nan),) * 2
    # Each field has a value for each row.
    form = DateForm({}, *map(cells.per_row, list(zip(*forms, strict=True))[1:]))

    def number(part: str) -> Any:
        return cells.numbers_at([each.spans.get(part) for each in forms])

    def has(part: str) -> Any:
        return cells.per_row([part in each.spans for each in forms])

    time = _time_of_day(form, *map(number, _PARTS_OF_A_TIME)) if np.any(has("hour")) else 0
    year, month, day = number("year"), number("month") + form.named_month, number("day")
    if np.any(is_short := form.year_digits == 2):
        year = np.where(is_short, first_year + (year - first_year) % 100, year)
    if not np.all(has("day")):
        # A time alone is on the first day of 1970. A month needs a likely year, unlike 1234-05.
        is_time = has("hour") & (form.year_digits == 0)
        year, month = np.where(is_time, 1970, year), np.where(is_time, 1, month)
        day = np.where(has("day"), day, (year >= 1900) & (year < 2100))
    day_first = days_since_1970(year, month, day) * _DAY + time
    if not np.any(form.is_ambiguous):
        return day_first, day_first
    swapped = days_since_1970(year, day, month) * _DAY + time
    return day_first, np.where(form.is_ambiguous, swapped, day_first)


def _time_of_day(form: DateForm, *parts: Any) -> np.ndarray:
    hour, minute, second, fraction, zone_hour, zone_minute = parts
    is_valid = (hour <= np.where(form.half < 0, 23, 12)) & (minute < 60) & (second < 60)
    is_valid &= (zone_hour < 24) & (zone_minute < 60)
    if np.any(form.half >= 0):
        hour = np.where(form.half < 0, hour, hour % 12 + form.half)
    minute = minute - (60 * form.named_zone + form.zone_sign * (60 * zone_hour + zone_minute))
    milliseconds = 1000 * (60 * (60 * hour + minute) + second) + fraction * form.fraction_unit
    return np.where(is_valid, milliseconds, np.nan)

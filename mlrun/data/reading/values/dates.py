"""Dates and times of day as people write them."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from mlrun.data.arff.dates import DatePattern
from mlrun.data.reading.plan import USUAL_FIRST_YEAR
from mlrun.data.reading.sources.cells import Cells
from mlrun.data.timestamps import MONTH_NUMBERS, ZONE_HOURS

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
_SPACES = str.maketrans("\u00a0\u202f\t", "   ")
_LONGEST = 64
_DAY = 86_400_000
_YEAR_100 = np.datetime64("0100-01-01", "ms").astype(float)


class DateForm(NamedTuple):
    """Where the parts of a date stand in all texts of one shape."""

    match: re.Match[str]
    day_first: str
    """The groups that hold the year, the month and the day, such as `cba`; empty for a time."""
    month_first: str

    @property
    def has_short_year(self) -> bool:
        return bool(self.day_first) and len(self.match[self.day_first[0]]) == 2


@lru_cache(2**14)
def date_form(text: str) -> DateForm | None:
    """None unless the text has the shape of a date, which 31/31/2024 has too."""
    if len(text) > _LONGEST or len(re.findall(r"\d", text)) < 3:
        return None
    text = text.translate(_SPACES)
    matches = (re.fullmatch(rf"(?ai) *(?:{form}) *", text) for form in _FORMS)
    for match in filter(None, matches):
        parts = match.groupdict()
        orders = _orders(parts) if "a" in parts else ("", "")
        if orders and all(_fits(order, parts) for order in orders):
            return DateForm(match, *orders)
    return None


def _orders(parts: dict[str, Any]) -> tuple[str, str] | None:
    a, b, c, mark = parts["a"], parts["b"], parts["c"], parts.get("mark", "")
    if c is None:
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


def _fits(order: str, parts: dict[str, Any]) -> bool:
    if parts["zone"] and parts["zone"].lower() not in ZONE_HOURS:
        return False
    if not order:
        return True
    year, month, day = (*(parts[name] for name in order), "1")[:3]
    is_month = month.isdigit() or month.lower() in _MONTHS
    return is_month and year.isdigit() and len(year) in (2, 4) and day.isdigit()


def date_readings(
    cells: Cells, pattern: str | None = None, first_year: int | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's milliseconds since 1970 if the day comes before the month, and if it comes
    after; NaN where it is no date. The `pattern` comes first, for the cells that it fits."""
    first_year = first_year or USUAL_FIRST_YEAR
    key = date_readings, pattern, first_year
    if key not in cells.cache:
        forms = filter(None, map(date_form, cells.shapes.texts))
        day_first = month_first = np.full(len(cells), np.nan)
        if any(form.day_first != form.month_first for form in forms):
            month_first = day_first.copy()
        for shape, rows in cells.by_shape():
            if form := date_form(shape):
                day_first[rows], month_first[rows] = _timestamps(
                    cells, rows, shape, form, first_year
                )
        if pattern is not None:
            exact = pattern_values(cells, pattern)
            for each in (day_first, month_first):
                np.copyto(each, exact, where=~np.isnan(exact))
        cells.cache[key] = day_first, month_first
    return cells.cache[key]


def pattern_values(cells: Cells, pattern: str) -> np.ndarray:
    codes, texts, _ = cells.distinct
    values = DatePattern(pattern).parse(texts.texts())
    values[values < _YEAR_100] = np.nan  # yyyy takes the 24 of 01/02/24 at its word
    return values[codes]


def _timestamps(
    cells: Cells, rows: np.ndarray, shape: str, form: DateForm, first_year: int
) -> tuple[np.ndarray, np.ndarray]:
    match = form.match

    @lru_cache
    def number(group: str) -> Any:
        if not match[group] or match[group].isalpha():
            return _MONTHS[match[group].lower()] if match[group] else 0
        return cells.digits(rows, shape, match.span(group))

    def day(order: str) -> Any:
        if not order:
            return 0
        year, month, day = (*map(number, order), 1)[:3]
        if form.has_short_year:
            year = first_year + (year - first_year) % 100
        is_valid = (month >= 1) & (month <= 12) & (day >= 1) & (year >= 1)
        if len(order) == 2:
            is_valid &= (year >= 1900) & (year < 2100)
        months = np.asarray(12 * (year - 1970) + month - 1)
        low, high = months.min(), months.max()
        starts = np.arange(low, high + 2).astype("datetime64[M]").astype("datetime64[D]")
        starts, months = starts.astype(float), months - low
        is_valid &= day <= np.diff(starts)[months]
        return np.where(is_valid, (starts[months] + (day - 1)) * _DAY, np.nan)

    time = _time_of_day(match, number) if match["hour"] else 0
    day_first = day(form.day_first) + time
    return day_first, day_first if form.day_first == form.month_first else day(
        form.month_first
    ) + time


def _time_of_day(match: re.Match[str], number: Any) -> Any:
    hour, minute, second = number("hour"), number("minute"), number("second")
    is_valid = (hour <= (12 if match["half"] else 23)) & (minute < 60) & (second < 60)
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"].lower() == "p")
    if match["sign"]:
        is_valid &= (number("zone_hour") < 24) & (number("zone_minute") < 60)
        minute = minute - int(f"{match['sign']}1") * (
            60 * number("zone_hour") + number("zone_minute")
        )
    elif match["zone"]:
        hour = hour - ZONE_HOURS[match["zone"].lower()]
    milliseconds = 1000 * (60 * (60 * hour + minute) + second)
    if match["fraction"]:
        milliseconds = milliseconds + number("fraction") * 1000 / 10 ** len(match["fraction"])
    return np.where(is_valid, milliseconds, np.nan)

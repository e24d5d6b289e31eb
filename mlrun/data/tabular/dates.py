"""Dates as people write them."""

import re
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from math import nan

import numpy as np

from mlrun.data.arff.dates import DatePattern
from mlrun.data.moments import MONTH_NUMBERS, ZONE, full_year, milliseconds, zone_milliseconds
from mlrun.data.tabular.numbers import NO_READING, Readings

_MONTH_NUMBERS = MONTH_NUMBERS | {"sept": 9}
_TIME = (
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?"
    r"(?:\s?(?P<half>[ap])\.?m\.?)?"
    rf"(?: ?(?:(?:utc|gmt) (?=[-+]))?(?P<zone>{ZONE}))?"
)
_PART = r"(\d{4}|\d\d?(?:st|nd|rd|th)?|[a-z]{3,9})"
_date = re.compile(
    r"(?i)(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    rf"{_PART}([-/ ]|[.,] ?){_PART}(?:([-/ ]|[.,] ?){_PART})?(?:(?:t|,? +| at ){_TIME})?"
).fullmatch
_UNSPACED = r"^(\d\d?)([A-Za-z]{3})(\d{4}|\d\d)(?:[: ]|$)"
"""As SAS and Stata write dates: 01JAN2020, 01JAN2020:10:00:00."""
_YEAR_LAST = r"^(\w{3} \w{3}) +(\d\d?) (\d\d:.*) (\d{4})$"
"""As C and the shell write them: Wed Apr  5 13:34:51 UTC 2023."""
_PADDED_TIME = r"(?:([T ])\d\d:\d\d(:\d\d(\.\d{3})?)?(Z|\+00:00| UTC)?)?"
_PADDED_DAYS = {
    r"\d{4}-\d\d-\d\d": ("yyyy-MM-dd", "yyyy-MM-dd"),
    r"\d{4}/\d\d/\d\d": ("yyyy/MM/dd", "yyyy/MM/dd"),
    r"\d\d\.\d\d\.\d{4}": ("dd.MM.yyyy", "dd.MM.yyyy"),
    r"\d\d/\d\d/\d{4}": ("dd/MM/yyyy", "MM/dd/yyyy"),
    r"\d\d-\d\d-\d{4}": ("dd-MM-yyyy", "MM-dd-yyyy"),
}
_LONGEST = 60


def date_readings(text: str) -> Readings:
    """Milliseconds since 1970 if the day comes before the month, and if it comes after."""
    if len(text) > _LONGEST or text.isalpha():
        return NO_READING
    if text[4:5] == text[7:8] == "-" and (moment := _iso(text)) is not None:
        return moment, moment
    if match := _date(text) or _date(_respelt(text)):
        first, mark, second, other_mark, third = match.groups()[:5]
        day_first, month_first = _days(first, second, third, mark, other_mark)
        time = _time(match) if match["hour"] else 0
        return day_first + time, month_first + time
    if match := re.fullmatch(f"(?i){_TIME}", text):
        return _time(match), _time(match)
    return NO_READING


def padded_readings(texts: Sequence[str], example: str) -> np.ndarray:
    """`date_readings` of many texts at once, where they are digits in the very places that the
    example has them. NaN for the others."""
    readings = np.full((len(texts), 2), nan)
    for day, patterns in _PADDED_DAYS.items():
        if match := re.fullmatch(day + _PADDED_TIME, example):
            gap, seconds, fraction, zone = match.groups("")
            time = f"'{gap}'HH:mm" * bool(gap) + ":ss" * bool(seconds) + ".SSS" * bool(fraction)
            time += f"'{zone}'" * bool(zone)
            moments = {
                each: DatePattern(each + time, is_padded=True).parse(texts)
                for each in set(patterns)
            }
            readings = np.column_stack([moments[each] for each in patterns])
    return readings


def is_date(text: str) -> bool:
    day_first, month_first = date_readings(text)
    return day_first == day_first or month_first == month_first


def _respelt(text: str) -> str:
    return re.sub(_YEAR_LAST, r"\1 \2 \4 \3", re.sub(_UNSPACED, r"\1 \2 \3 ", text)).rstrip()


def _iso(text: str) -> float | None:
    try:
        return milliseconds(datetime.fromisoformat(text))
    except ValueError:
        return None


@lru_cache(2**14)
def _days(first: str, second: str, third: str | None, mark: str, other_mark: str) -> Readings:
    if third is None:
        # A month of a year; 2024.10 and 10 2024 are something else.
        year, month = (first, second) if _is_year(first) else (second, first)
        is_month = year[:2] in ("19", "20") and _is_year(year)
        is_month &= month.isalpha() or (mark in "-/" and len(month) == 2)
        day = _day(year, month, "1") if is_month else nan
    elif first.isalpha():
        day = _day(third, first, second)
    elif mark != other_mark and not second.isalpha():
        day = nan
    elif _is_year(first):
        day = _day(first, second, third)
    elif second.isalpha():
        day = _day(third, second, first)
    elif mark in "-/":
        return _day(third, second, first), _day(third, first, second)
    else:
        # Dots are written only day first, and 1.2.10 is a version.
        is_dotted = mark[0] == "." and (_is_year(third) or len(first) == len(second) == 2)
        day = _day(third, second, first) if is_dotted else nan
    return day, day


def _is_year(part: str) -> bool:
    return len(part) == 4 and part.isdigit()


def _day(year: str, month: str, day: str) -> float:
    try:
        whole_year = {2: full_year(int(year)), 4: int(year)}[len(year)]
        number = _MONTH_NUMBERS.get(month.lower()) or int(month)
        return milliseconds(datetime(whole_year, number, int(day.lower().rstrip("stndrh"))))
    except (ValueError, KeyError):
        return nan


def _time(match: re.Match[str]) -> float:
    hour, minute = int(match["hour"]), int(match["minute"])
    second = float(f"{match['second'] or 0}.{match['fraction'] or 0}")
    offset = zone_milliseconds(match["zone"]) if match["zone"] else 0
    if offset is None or hour > (12 if match["half"] else 23) or minute > 59 or second >= 60:
        return nan
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"].lower() == "p")
    return 60_000 * (60 * hour + minute) + round(1000 * second, 3) - offset

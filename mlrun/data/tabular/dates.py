"""Dates as people write them."""

import re
from datetime import UTC, datetime, timedelta
from math import nan

from mlrun.data.tabular.numbers import NO_READING, Readings

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    month[:length]: number
    for number, month in enumerate(_MONTHS.split(), 1)
    for length in (3, 4, 9)
}
_TIME = (
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?"
    r"(?:\s?(?P<half>[ap])\.?m\.?)?(?: ?(?:z|utc|gmt))?(?: ?(?P<zone>[-+]\d\d(?::?\d\d)?))?"
)
_PART = r"(\d{4}|\d\d?(?:st|nd|rd|th)?|[a-z]{3,9})"
_DATE = (
    r"(?i)(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    rf"{_PART}([-/ ]|[.,] ?){_PART}(?:([-/ ]|[.,] ?){_PART})?(?:(?:t|,? +| at ){_TIME})?"
)
_LONGEST = 60
_EPOCH = datetime(1970, 1, 1)
_UTC_EPOCH = _EPOCH.replace(tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


def date_readings(text: str) -> Readings:
    """Milliseconds since 1970 if the day comes before the month, and if it comes after."""
    if len(text) > _LONGEST or text.isalpha():
        return NO_READING
    if text[4:5] == text[7:8] == "-" and (moment := _iso(text)) is not None:
        return moment, moment
    if match := re.fullmatch(_DATE, text):
        first, mark, second, other_mark, third = match.groups()[:5]
        day_first, month_first = _days(first, second, third, mark, other_mark)
        time = _time(match) if match["hour"] else 0
        return day_first + time, month_first + time
    if match := re.fullmatch(f"(?i){_TIME}", text):
        return _time(match), _time(match)
    return NO_READING


def is_date(text: str) -> bool:
    day_first, month_first = date_readings(text)
    return day_first == day_first or month_first == month_first


def _iso(text: str) -> float | None:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return (moment - (_UTC_EPOCH if moment.tzinfo else _EPOCH)) / _MILLISECOND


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
        century = {2: 1900 if int(year) >= 69 else 2000, 4: 0}[len(year)]
        number = _MONTH_NUMBERS.get(month.lower()) or int(month)
        moment = datetime(century + int(year), number, int(day.lower().rstrip("stndrh")))
    except (ValueError, KeyError):
        return nan
    return (moment - _EPOCH) / _MILLISECOND


def _time(match: re.Match[str]) -> float:
    hour, minute = int(match["hour"]), int(match["minute"])
    second = float(f"{match['second'] or 0}.{match['fraction'] or 0}")
    if hour > (12 if match["half"] else 23) or minute > 59 or second >= 60:
        return nan
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"].lower() == "p")
    if zone := match["zone"]:
        hour -= int(zone[:3])
        minute -= int(zone[0] + (zone[3:].lstrip(":") or "0"))
    return 60_000 * (60 * hour + minute) + round(1000 * second, 3)

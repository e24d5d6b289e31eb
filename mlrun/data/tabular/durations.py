"""Durations, such as 41:09 and 1:02:30, as numbers of their last unit."""

import re
from itertools import compress
from math import nan

from mlrun.data.tabular.dates import is_date
from mlrun.data.tabular.numbers import NO_READING, Readings, is_number
from mlrun.data.tabular.text_column import FEW_WORDS, TextColumn
from mlrun.data.units import DURATIONS

_duration = re.compile(r"(\d{1,6}(?::[0-5]\d){1,2})(?:[.,](\d+))?", re.ASCII).fullmatch
_TWO_PARTS, _THREE_PARTS, _HOURS_IF_ANY = DURATIONS
_HOURS_IN_A_DAY = 24


def count_durations(column: TextColumn, trained_unit: str | None) -> None:
    """Respell them as numbers. Unless the column is known to be numeric, and so has a
    `trained_unit`, there must be many, and one must be no time of day."""
    if column.known.sum() <= (FEW_WORDS if trained_unit is None else 0):
        return
    if not column.could_hold(_parts):
        return
    parts = column.readings(_parts)
    others = compress(column.texts, column.unread(parts))
    durations = list(compress(column.texts, parts[:, 0] > 0))
    if any(map(is_number, others)):
        return
    if trained_unit is None and (all(map(is_date, durations)) or not column.is_mostly(parts)):
        return
    long = [text for text in durations if text.count(":") > 1]
    texts, unit = column.texts, _THREE_PARTS if long else _TWO_PARTS
    is_mixed = 0 < len(long) < len(durations)
    if (is_mixed or trained_unit == _TWO_PARTS) and all(map(_has_excels_seconds, long)):
        shortened = {text: text.removesuffix(":00") for text in long}
        texts, unit = tuple(shortened.get(text, text) for text in texts), _TWO_PARTS
    elif is_mixed:
        unit = _HOURS_IF_ANY
    column.texts = tuple(map(_in_last_unit, texts))
    column.unit = _HOURS_IF_ANY if trained_unit == _HOURS_IF_ANY else unit


def _parts(text: str) -> Readings:
    return (text.count(":") + 1, nan) if _duration(text) else NO_READING


def _has_excels_seconds(text: str) -> bool:
    """Excel saves 21:35 as it is, but 36:25 as 36:25:00."""
    return text.endswith(":00") and int(text.partition(":")[0]) >= _HOURS_IN_A_DAY


def _in_last_unit(text: str) -> str:
    if not (match := _duration(text)):
        return text
    whole = sum(int(part) * 60**at for at, part in enumerate(reversed(match[1].split(":"))))
    # An exponent leaves no mark that could stand between thousands.
    return f"{whole}{match[2]}e-{len(match[2])}" if match[2] else str(whole)

"""Durations, such as 41:09 and 1:02:30, as numbers of their last unit."""

import re
from typing import Any

import numpy as np

from mlrun.data.reading.sources.cells import Cells

TWO_PARTS, THREE_PARTS, HOURS_IF_ANY, SECONDS = "h:mm", "h:mm:ss", "[h:]mm:ss", "seconds"
"""The units of columns of durations. The first stands for m:ss too, and the last for durations
that are stored as such, or written with their days."""
DURATION_UNITS = (TWO_PARTS, THREE_PARTS, HOURS_IF_ANY, SECONDS)

_duration = re.compile(
    r"(?a)(?:(?P<sign>-)?(?P<days>\d{1,6}) days?,? \+?)?"
    r"(?P<first>\d{1,6}):(?P<second>\d\d)(?::(?P<third>\d\d))?(?:[.,](?P<fraction>\d{1,9}))?"
).fullmatch


def duration_unit(text: str) -> str | None:
    match = _duration(text)
    return match and (SECONDS if match["days"] else THREE_PARTS if match["third"] else TWO_PARTS)


def duration_values(cells: Cells, unit: str) -> np.ndarray:
    """NaN for any other cell. A spreadsheet saves 21:35 as it is, but 36:25 as 36:25:00, so a
    column of two parts takes that too."""
    matches = list(map(_duration, cells.shapes))

    def size(part: str) -> Any:
        return cells.per_row([len(each[part] or "") if each else 0 for each in matches])

    days, first, second, third, fraction = (
        1.0
        * cells.numbers_at([each.span(part) if each and each[part] else None for each in matches])
        for part in ("days", "first", "second", "third", "fraction")
    )
    total, has_third = 60 * first + second, size("third") > 0
    is_valid = (size("first") > 0) & (second < 60) & (third < 60)
    if unit == TWO_PARTS:
        is_valid &= np.where(has_third, (third == 0) & (first >= 24), True)
    else:
        total = np.where(has_third, 60 * total + third, total)
    total, scale = total + 86_400 * days * (1 - 2 * size("sign")), 10.0 ** size("fraction")
    return np.where(is_valid, (total * scale + fraction) / scale, np.full(len(cells), np.nan))

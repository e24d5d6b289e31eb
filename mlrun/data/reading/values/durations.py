"""Durations, such as 41:09 and 1:02:30, as numbers of their last unit."""

import re
from typing import Literal

import numpy as np

from mlrun.data.reading.sources.cells import Cells

TWO_PARTS, THREE_PARTS, HOURS_IF_ANY, SECONDS = "h:mm", "h:mm:ss", "[h:]mm:ss", "seconds"
"""The units of columns of durations. The first stands for m:ss too, and the last for durations
that are stored as such, or written with their days."""
DURATION_UNITS = (TWO_PARTS, THREE_PARTS, HOURS_IF_ANY, SECONDS)

_DURATION = (
    r"(?a)\s*(?:(?P<sign>-)?(?P<days>\d{1,6}) days?,? \+?)?"
    r"(?P<first>\d{1,6}):(?P<second>\d\d)(?::(?P<third>\d\d))?(?:[.,](?P<fraction>\d{1,9}))?\s*"
)


def duration_unit(text: str) -> Literal["h:mm", "h:mm:ss", "seconds"] | None:
    match = re.fullmatch(_DURATION, text) if ":" in text else None
    if match is None:
        return None
    return "seconds" if match["days"] else "h:mm:ss" if match["third"] else "h:mm"


def duration_values(cells: Cells, unit: str) -> np.ndarray:
    """NaN for any other cell. A spreadsheet saves 21:35 as it is, but 36:25 as 36:25:00, so a
    column of two parts takes that too."""
    values = np.full(len(cells), np.nan)
    for shape, rows in cells.by_shape():
        if match := re.fullmatch(_DURATION, shape):
            parts = {
                name: cells.digits(rows, shape, match.span(name)).astype(float)
                for name in ("days", "first", "second", "third", "fraction")
                if match[name]
            }
            total, third = 60 * parts["first"] + parts["second"], parts.get("third", 0)
            is_valid = (parts["second"] < 60) & (third < 60)
            if match["third"] and unit == TWO_PARTS:
                is_valid &= (third == 0) & (parts["first"] >= 24)
            elif match["third"]:
                total = 60 * total + third
            total += 86_400 * parts.get("days", 0) * (-1 if match["sign"] else 1)
            scale = 10 ** len(match["fraction"] or "")
            values[rows] = (
                np.where(is_valid, total * scale + parts.get("fraction", 0), np.nan) / scale
            )
    return values

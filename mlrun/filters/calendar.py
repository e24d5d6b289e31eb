"""Taking dates apart into weekday, month and the like."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.retyping import distinct
from mlrun.data.table import Table, spread
from mlrun.data.task import Task
from mlrun.filters.column_filter import ColumnFilter
from mlrun.filters.filter import Transform, filters
from mlrun.filters.replacing import Replacement, replaced
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.support.stored import stored
from mlrun.support.text import listed, one_line

Part = Literal["date", "year", "month", "day", "weekday", "day-of-year", "hour", "minute"]

_LABELS = {
    "weekday": ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"),
    "month": ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"),
}
# Each part counts a numpy unit within a larger one, from a first number.
_COUNTS = {
    "month": ("M", "Y", 0),
    "day": ("D", "M", 1),
    "day-of-year": ("D", "Y", 1),
    "hour": ("h", "D", 0),
    "minute": ("m", "h", 0),
}
_THURSDAY = 3
"""The weekday of 1 January 1970."""
_FARTHEST_MILLISECONDS = 2.0**62


@stored("calendar-parts")
@dataclass(frozen=True)
class CalendarParts(Replacement):
    parts: tuple[Part, ...]

    def table(self, features: Table) -> Table:
        date, values = features.attributes[self.column], features.column(self.column)
        cells = np.array([_part_of(values, part) for part in self.parts]).T
        return Table([_attribute(date, part) for part in self.parts], cells)

    def describe(self) -> str:
        return f"Calendar parts of {one_line(self.name)}: {listed(self.parts)}."


@filters.register("calendar")
@dataclass(frozen=True, kw_only=True)
class Calendar(ColumnFilter):
    """Add each date's weekday, month, day, day of the year and hour."""

    parts: tuple[Part, ...] = option(
        (),
        "What replaces a date; 'date' is the date itself. By default date, and those of weekday, "
        "month, day, day-of-year and hour that vary.",
    )

    def fit(self, train: Task, seed: int) -> tuple[Transform, Task]:
        if not (columns := self.chosen(train, ("date",)).tolist()):
            raise MlrunError(
                "calendar found no date column.", "See how each column was read: mlrun describe."
            )
        return replaced((self._parts(train.features, at) for at in columns), train)

    def _parts(self, features: Table, column: int) -> CalendarParts:
        parts = tuple(dict.fromkeys(self.parts)) or _varying_parts(features.column(column))
        return CalendarParts(column, features.attributes[column].name, parts)


def _varying_parts(milliseconds: np.ndarray) -> tuple[Part, ...]:
    known = distinct(milliseconds)
    usual: tuple[Part, ...] = ("weekday", "month", "day", "day-of-year", "hour")

    def varies(part: Part) -> bool:
        """A few of the dates usually tell."""
        return any(np.ptp(_part_of(dates, part)) for dates in (spread(known, 100), known))

    return "date", *(part for part in usual if len(known) and varies(part))


def _attribute(date: Attribute, part: Part) -> Attribute:
    if part == "date":
        return date
    labels = _LABELS.get(part, ())
    name = f"{date.name}:{part}"
    return Attribute(name, "nominal" if labels else "numeric", labels, number=date.number)


def _part_of(milliseconds: np.ndarray, part: Part) -> np.ndarray:
    if part == "date":
        return milliseconds
    is_known = np.abs(milliseconds) < _FARTHEST_MILLISECONDS
    timestamps = np.where(is_known, np.floor(milliseconds), 0).astype(np.int64).view("M8[ms]")
    if part == "year":
        values = timestamps.astype("M8[Y]").astype(np.int64) + 1970
    elif part == "weekday":
        values = (timestamps.astype("M8[D]").astype(np.int64) + _THURSDAY) % 7
    else:
        unit, within, first = _COUNTS[part]
        elapsed = timestamps.astype(f"M8[{unit}]") - timestamps.astype(f"M8[{within}]")
        values = elapsed.astype(np.int64) + first
    return np.where(is_known, values, np.nan)

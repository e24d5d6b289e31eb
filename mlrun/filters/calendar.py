"""Taking dates apart into weekday, month and the like."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.cells import replace_columns
from mlrun.filters.column_filter import ColumnFilter
from mlrun.filters.filter import Transform, filters, fitted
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
@dataclass(frozen=True, eq=False)
class CalendarParts(Transform):
    columns: tuple[int, ...]
    names: tuple[str, ...]
    parts: tuple[tuple[Part, ...], ...]
    """For each column, the parts that replace it."""

    def apply(self, features: Table) -> Table:
        tables = {}
        for column, parts in zip(self.columns, self.parts, strict=True):
            date, values = features.attributes[column], features.column(column)
            cells = np.column_stack([_part_of(values, part) for part in parts])
            tables[column] = Table([_attribute(date, part) for part in parts], cells)
        return replace_columns(features, tables)

    def describe(self) -> str:
        return "\n".join(
            f"Calendar parts of {one_line(name)}: {listed(parts)}."
            for name, parts in zip(self.names, self.parts, strict=True)
        )


@filters.register("calendar")
@dataclass(frozen=True, kw_only=True)
class Calendar(ColumnFilter):
    """Add each date's weekday, month, day, day of the year and hour."""

    parts: tuple[Part, ...] = option(
        (),
        "What replaces a date; 'date' is the date itself. By default date, and those of weekday, "
        "month, day, day-of-year and hour that vary.",
    )

    def fit(self, train: Task, seed: int) -> tuple[CalendarParts, Task]:
        columns = tuple(self.chosen(train, ("date",)).tolist())
        if not columns:
            raise MlrunError(
                "calendar found no date column.", "See how each column was read: mlrun describe."
            )
        names = tuple(train.features.attributes[column].name for column in columns)
        parts = tuple(
            tuple(dict.fromkeys(self.parts)) or _varying_parts(train.features.column(column))
            for column in columns
        )
        return fitted(CalendarParts(columns, names, parts), train)


def _varying_parts(milliseconds: np.ndarray) -> tuple[Part, ...]:
    known = milliseconds[~np.isnan(milliseconds)]
    usual: tuple[Part, ...] = ("weekday", "month", "day", "day-of-year", "hour")
    return "date", *(part for part in usual if len(known) and np.ptp(_part_of(known, part)))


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

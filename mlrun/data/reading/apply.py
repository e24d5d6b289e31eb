"""From a plan and a batch of raw columns to a table. Nothing is guessed here."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.reading.plan import DATE_PATTERNS, Column, Diagnostics, Doubt, Plan
from mlrun.data.reading.sources.batch import Batch, RawColumn, TypedColumn, as_cells, map_columns
from mlrun.data.reading.sources.cells import Cells
from mlrun.data.reading.values.dates import date_readings
from mlrun.data.reading.values.durations import DURATION_UNITS, duration_values
from mlrun.data.reading.values.labels import label_values
from mlrun.data.reading.values.missing import marks_of, rows_marked
from mlrun.data.reading.values.numbers import is_infinity, number_values, parse_number, unit_key
from mlrun.data.retyping import TRUTHS, in_natural_order, number_in
from mlrun.data.table import Table
from mlrun.data.texts import shown
from mlrun.data.timestamps import ISO_PATTERN
from mlrun.support.memory import require_memory
from mlrun.support.text import counted, listed

MOST_SORTED_LABELS = 10_000
_MOST_STRAYS_LISTED = 10
_MOST_HEADER_ROWS = 3

_Typed = tuple[Attribute, np.ndarray, set[str]]
"""With its values, and the marks for a missing value that were met."""


def apply(plan: Plan, batch: Batch, diagnostics: Diagnostics, merges_labels: bool) -> Table:
    """The batch has the plan's rows of data, and is used up. A column with a cell that does not fit
    it gets a doubt, and is left as text."""
    rows, width = len(batch.lines), len(plan.columns)
    require_memory(8 * rows * width, f"a table of {rows:,} rows and {width:,} columns")
    has_buffer = batch.buffer is not None and width == len(batch.columns)
    cells: Any = batch.buffer if has_buffer else np.empty((rows, width), order="F")

    def typed(at: int) -> tuple[Attribute, set[str], Diagnostics]:
        column, raw, own = plan.columns[at], batch.columns[plan.positions[at]], Diagnostics()
        if column.type in ("numeric", "date"):
            attribute, values, met = _quantities(column, plan, raw, batch.lines, own)
        else:
            attribute, values, met = _labels(column, plan, raw, merges_labels, own)
            # The last column is usually the class. Sorting it here saves copying the table.
            if merges_labels and (column.as_written or at == width - 1):
                attribute, values = _sorted(attribute, values, raw)
        cells[:, at] = values
        return attribute, met, own

    columns = map_columns(typed, range(width), rows)
    all_met = sorted(set[str]().union(*(met for _, met, _ in columns)))
    for attribute, met, own in columns:
        if marks := sorted(met - {"?"}):
            note = f"Read {listed(marks)} as missing in COLUMNS; --missing names the marks."
            diagnostics.note_column(note, attribute.name)
        # --missing replaces the usual marks, so those that this file has must go with the strays.
        own.doubts = [
            each._replace(strays=each.strays and (*each.strays, *all_met)) for each in own.doubts
        ]
        diagnostics.add(own)
    return Table([attribute for attribute, _, _ in columns], cells)


def _labels(
    column: Column, plan: Plan, raw: RawColumn, merges: bool, diagnostics: Diagnostics
) -> _Typed:
    merges = merges and column.type == "nominal" and not column.as_written
    make, codes, met, variants = label_values(
        as_cells(raw), marks_of(column, plan), merges, unguards=plan.dialect is not None
    )
    if variants.usual:
        note = f"Read {variants.merged} in COLUMNS; --nominal-columns keeps labels as written."
        diagnostics.note_column(note, column.name)
    if variants.apart:
        diagnostics.warn(variants.warning(column.name), column=column.name)
    return Attribute(column.name, column.type or "string").with_labels_on_demand(make), codes, met


def _sorted(attribute: Attribute, codes: np.ndarray, raw: RawColumn) -> tuple[Attribute, Any]:
    is_ordered = isinstance(raw, Cells) and raw.categories is not None
    if is_ordered or not attribute.is_nominal or np.any(codes >= MOST_SORTED_LABELS):
        return attribute, codes
    return in_natural_order(attribute, codes)


def _quantities(
    column: Column, plan: Plan, raw: RawColumn, lines: np.ndarray, diagnostics: Diagnostics
) -> _Typed:
    if isinstance(raw, TypedColumn) and (raw.attribute.type == column.type or raw.unit):
        # Durations stand in for times of day.
        values = raw.values * (1 if raw.attribute.type == column.type else 1000)
        is_stray, met, digits = np.isinf(values), set[str](), 0
    else:
        raw = as_cells(raw)
        values, digits = _parsed(column, plan, raw), _padding(raw)
        gaps, met = rows_marked(raw, marks_of(column, plan))
        is_stray = ~np.isfinite(values)
        values[gaps], is_stray[gaps] = np.nan, False
    for mark in (*plan.missing, *column.missing) if column.type == "numeric" else ():
        if (is_mark := values == number_in(mark)).any():
            values[is_mark], met = np.nan, met | {mark}
    if is_stray.any():
        diagnostics.doubts.append(_stray_doubt(column, plan, raw, np.flatnonzero(is_stray), lines))
        return *_labels(replace(column, type="nominal"), plan, raw, False, diagnostics)[:2], met
    if column.type == "numeric":
        return Attribute(column.name, digits=digits), values, met
    pattern = column.date_pattern or (column.date_order and DATE_PATTERNS[column.date_order])
    return Attribute(column.name, "date", date_format=pattern or ISO_PATTERN), values, met


def _parsed(column: Column, plan: Plan, cells: Cells) -> np.ndarray:
    if column.type == "date":
        readings = date_readings(cells, column.date_pattern, column.first_year)
        return readings[column.date_order == "month-first"]
    if column.unit in DURATION_UNITS:
        return duration_values(cells, column.unit)
    values = number_values(cells, column.decimal or plan.decimal, column.unit)
    if column.truths and any(map(str.isalpha, cells.shapes)):
        truths = [TRUTHS.get(shape.lower(), np.nan) for shape in cells.shapes]
        return np.where(np.isnan(values), cells.per_row(truths), values)
    return values


def _padding(cells: Cells) -> int:
    """2 for whole numbers that are written like 01, so that they can be written so again."""
    shapes = {shape for shape in cells.shapes if shape[:1].isdigit()}
    return 2 if shapes <= {"00", "01", "11"} and shapes - {"11"} else 0


def _stray_doubt(
    column: Column, plan: Plan, raw: RawColumn, rows: np.ndarray, lines: np.ndarray
) -> Doubt:
    strays = as_cells(raw).take(rows).distinct[1].texts(slice(_MOST_STRAYS_LISTED + 1))
    fault, advice = _fault(column, plan, strays[0])
    if (others := len(rows) - 1) and fault.startswith("is not"):
        fault += f", nor {'is' if others == 1 else 'are'} {counted(others, 'other')}"
    line = int(lines[rows[0]])
    is_first = line == (plan.skip_lines or 0) + (plan.header_rows or 0) + 1
    if plan.header_rows and is_first and rows[-1] < _MOST_HEADER_ROWS:
        advice = f"If that line belongs to the header: --header-rows {plan.header_rows + 1}"
    message = f"{shown(strays[0])} in the column '{column.name}' {fault}."
    few = tuple(strays) if len(strays) <= _MOST_STRAYS_LISTED else ()
    return Doubt(message, advice, line, column.name, few)


def _fault(column: Column, plan: Plan, text: str) -> tuple[str, str]:
    """What is wrong with a text, and what to do besides taking it as missing or as a label."""
    if column.type == "date":
        order = f" with the {column.date_order.replace('-', ' ')}" if column.date_order else ""
        return f"is not a date{order}", "--date-format takes a pattern such as dd/MM/yyyy."
    number, decimal = parse_number(text), column.decimal or plan.decimal or "point"
    if is_infinity(text) or (number and np.isinf(number.value(decimal))):
        return "is infinite", ""
    if number is None or not number.is_unit_usual:
        return f"is not a {'duration' if column.unit in DURATION_UNITS else 'number'}", ""
    if unit_key(number.unit) == unit_key(column.unit) or np.isnan(number.value(decimal)):
        return f"is not written with a decimal {decimal}", "Write the whole column in one way."
    fault = f"is not in {column.unit}" if column.unit else "has a unit that others there lack"
    return fault, "Give the whole column in one unit."

"""From a plan and a batch of raw columns to a table. Nothing is guessed here."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.reading.plan import DATE_PATTERNS, Column, Doubt, Plan, Remarks
from mlrun.data.reading.sources.batch import Batch, RawColumn, Stored
from mlrun.data.reading.sources.cells import Cells
from mlrun.data.reading.values.dates import date_readings
from mlrun.data.reading.values.durations import DURATION_UNITS, duration_values
from mlrun.data.reading.values.labels import label_values
from mlrun.data.reading.values.missing import (
    MISSING_AMONG_LABELS,
    MISSING_AMONG_NUMBERS,
    rows_marked,
)
from mlrun.data.reading.values.numbers import is_infinity, number_values, parse_number, unit_key
from mlrun.data.retyping import TRUTHS, in_natural_order, number_in
from mlrun.data.table import Table
from mlrun.data.texts import shown
from mlrun.data.timestamps import ISO_PATTERN
from mlrun.support.memory import require_memory
from mlrun.support.text import counted, listed
from mlrun.support.threads import thread_map

MOST_SORTED_LABELS = 10_000
_MOST_STRAYS_LISTED = 10


class _Typed(NamedTuple):
    attribute: Attribute
    marks: set[str]
    """Those for a missing value that were met."""
    notes: list[str]
    doubts: list[Doubt]


def apply(plan: Plan, batch: Batch, remarks: Remarks, merges_labels: bool) -> Table:
    """The batch has the plan's rows of data. A column with a cell that does not fit it gets a
    doubt, and is left as text."""
    rows, width = len(batch.lines), len(plan.columns)
    require_memory(8 * rows * width, f"a table of {rows:,} rows and {width:,} columns")
    has_room = batch.room is not None and width == len(batch.columns)
    cells: Any = batch.room if has_room else np.empty((rows, width), order="F")

    def typed(at: int) -> _Typed:
        column, raw, values = plan.columns[at], batch.columns[plan.positions[at]], cells[:, at]
        if column.type in ("numeric", "date"):
            result = _quantities(column, plan, raw, batch.lines, values)
        else:
            # The last column is usually the class. Sorting it here saves copying the table.
            is_sorted = merges_labels and (column.as_written or at == width - 1)
            result = _labels(column, plan, as_cells(raw), merges_labels, is_sorted, values)
        if isinstance(raw, Cells):
            raw.cache.clear()  # since its significands may have been overwritten
        return result

    columns = list(thread_map(typed, range(width), may_be_quick=True))
    met = sorted(set[str]().union(*(each.marks for each in columns)))
    for attribute, marks, notes, doubts in columns:
        # --missing replaces the usual marks, so those that this file has must go with the strays.
        remarks.doubts += [
            each._replace(strays=each.strays and (*each.strays, *met)) for each in doubts
        ]
        if spelt := listed(sorted(marks - {"?"})):
            notes = [f"Read {spelt} as missing in COLUMNS; --missing names the marks.", *notes]
        for note in notes:
            remarks.note_column(note, attribute.name)
    return Table([each.attribute for each in columns], cells)


def as_cells(raw: RawColumn) -> Cells:
    if isinstance(raw, Cells):
        return raw
    levels, codes = np.unique(raw.values, return_inverse=True)
    return Cells.of(Stored(raw.attribute, levels).texts()).take(codes)


def marks_of(column: Column, plan: Plan) -> frozenset[str]:
    """The marks for a missing value in this column."""
    is_worded = column.type in ("nominal", "string", "picture")
    usual = MISSING_AMONG_LABELS if is_worded else MISSING_AMONG_NUMBERS
    marks = frozenset(plan.missing) if plan.missing else usual
    return (
        marks.union(column.missing).difference(column.kept)
        if column.missing or column.kept
        else marks
    )


def _labels(
    column: Column, plan: Plan, cells: Cells, merges: bool, is_sorted: bool, values: np.ndarray
) -> _Typed:
    is_nominal = column.type == "nominal"
    merges = merges and is_nominal and not column.as_written
    labels = label_values(cells, marks_of(column, plan), merges, plan.dialect is not None)
    values[:] = labels.codes
    attribute = Attribute(column.name, column.type or "string").with_labels_on_demand(labels.make)
    may_sort = is_sorted and is_nominal and cells.categories is None
    if may_sort and np.fmax.reduce(values, initial=0) < MOST_SORTED_LABELS:
        attribute, values[:] = in_natural_order(attribute, values)
    notes, doubts = [], []
    if labels.spellings.usual:
        notes.append(
            f"Read {labels.spellings.merged} in COLUMNS; --nominal-columns keeps labels as written."
        )
    if labels.spellings.apart:
        warning = labels.spellings.warning(column.name)
        doubts.append(Doubt(warning, "", column=column.name, is_warning=True))
    return _Typed(attribute, labels.marks, notes, doubts)


def _quantities(
    column: Column, plan: Plan, raw: RawColumn, lines: np.ndarray, values: np.ndarray
) -> _Typed:
    attribute, marks = Attribute(column.name), marks_of(column, plan)
    if column.type == "date":
        pattern = column.date_pattern or (column.date_order and DATE_PATTERNS[column.date_order])
        attribute = replace(attribute, type="date", date_format=pattern or ISO_PATTERN)
    if isinstance(raw, Stored) and raw.attribute.type == column.type:
        values[:], met = raw.values, set[str]()
        is_stray = np.isinf(values)
    elif isinstance(raw, Stored) and raw.unit:  # durations, where times of day are expected
        values[:], met = 1000 * raw.values, set()
        is_stray = np.isinf(values)
    else:
        raw = as_cells(raw)
        _parse(column, plan, raw, values)
        gaps, met = rows_marked(raw, marks)
        is_stray = ~np.isfinite(values)
        values[gaps], is_stray[gaps] = np.nan, False
        if digits := _padding(raw):
            attribute = replace(attribute, digits=digits)
    for mark in (*plan.missing, *column.missing) if column.type == "numeric" else ():
        if (is_mark := values == number_in(mark)).any():
            values[is_mark] = np.nan
            met = met | {mark}
    if not is_stray.any():
        return _Typed(attribute, met, [], [])
    as_text = replace(column, type="nominal")
    typed = _labels(as_text, plan, cells := as_cells(raw), False, False, values)
    doubt = _stray_doubt(column, plan, cells, np.flatnonzero(is_stray), lines)
    return _Typed(typed.attribute, met, [], [doubt])


def _parse(column: Column, plan: Plan, cells: Cells, values: np.ndarray) -> None:
    if column.type == "date":
        readings = date_readings(cells, column.date_pattern, column.first_year)
        values[:] = readings[column.date_order == "month-first"]
    elif column.unit in DURATION_UNITS:
        values[:] = duration_values(cells, column.unit)
    else:
        number_values(cells, column.decimal or plan.decimal, column.unit, values)
    for shape, text in enumerate(cells.shapes.texts) if column.truths else ():
        if text.strip().isalpha() and text.strip().lower() in TRUTHS:
            values[cells.rows_of([shape])] = TRUTHS[text.strip().lower()]


def _padding(cells: Cells) -> int:
    """2 for whole numbers that are written like 01, so that they can be written so again."""
    shapes = {text for text in map(str.strip, cells.shapes.texts) if text[:1].isdigit()}
    return 2 if shapes <= {"00", "01", "11"} and shapes - {"11"} else 0


def _stray_doubt(
    column: Column, plan: Plan, cells: Cells, rows: np.ndarray, lines: np.ndarray
) -> Doubt:
    strays = cells.take(rows).distinct.cells
    texts = list(dict.fromkeys(strays.texts(slice(_MOST_STRAYS_LISTED + 1))))
    fault, advice = _fault(column, plan, texts[0])
    if plan.header_rows and lines[rows[0]] == (plan.skip_lines or 0) + plan.header_rows + 1:
        advice = f"If that line belongs to the header: --header-rows {plan.header_rows + 1}"
    others = len(rows) - 1
    more = f", nor {'is' if others == 1 else 'are'} {counted(others, 'other')}"
    more = more if others and fault.startswith("is not") else ""
    return Doubt(
        f"{shown(texts[0])} in the column '{column.name}' {fault}{more}.",
        advice,
        int(lines[rows[0]]),
        column.name,
        tuple(texts) if len(texts) <= _MOST_STRAYS_LISTED else (),
    )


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

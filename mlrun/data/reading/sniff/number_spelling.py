"""The decimal mark and the unit of each column of numbers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mlrun.data.reading.plan import Column, DecimalMark, Diagnostics, Doubt, Plan
from mlrun.data.reading.sniff.evidence import Evidence, shared_way
from mlrun.data.reading.sources.cells import Cells
from mlrun.data.reading.stated import Stated
from mlrun.data.reading.values.durations import (
    DURATION_UNITS,
    HOURS_IF_ANY,
    SECONDS,
    THREE_PARTS,
    TWO_PARTS,
    duration_unit,
    duration_values,
)
from mlrun.data.reading.values.numbers import is_currency, parse_number, unit_key

_SMALL = 100
_READINGS_OF_UNITS = {
    "%": "as fractions (50% is 0.5)",
    **dict.fromkeys(DURATION_UNITS, "as durations in their last unit (1:30 is 90)"),
}


class _Unit(NamedTuple):
    text: str
    is_usual: bool


class NumberEvidence(Evidence):
    ways = ("point", "comma")

    @staticmethod
    @lru_cache(2**12)
    def signs_of_shape(shape: str) -> list[object]:
        if (number := parse_number(shape)) is None:
            return [duration_unit(shape)]
        signs: dict[object, object] = {
            "number": True,
            "point": number.comma is None,
            "comma": number.point is None,
            "grouped": "," in shape and number.point is not None,
            "late minus": re.search(r"\d-$", shape),
            "bare": not number.unit and not re.match(r"\W*0", shape),
            _Unit(number.unit, number.is_unit_usual): number.unit,
        }
        if None not in (number.point, number.comma) and number.point != number.comma:
            signs["either ," if "," in shape else "either ."] = True
        return list(filter(signs.get, signs))

    def signs_of_cells(self, cells: Cells) -> dict[str, np.ndarray]:
        if not self.signs[THREE_PARTS]:
            return {}
        two, three = (np.isnan(duration_values(cells, each)) for each in (TWO_PARTS, THREE_PARTS))
        return {"needs three parts": two > three}


def file_decimal(evidence: Sequence[Evidence], plan: Plan, stated: Stated) -> DecimalMark | None:
    """By the option, else by all columns together, else as in a training file of the same kind."""
    if stated.options.decimal or any(each.way for each in evidence):
        return stated.options.decimal or shared_way(evidence)
    if stated.trained and _needs_evidence(stated.trained.plan) == _needs_evidence(plan):
        return plan.decimal or stated.trained.plan.decimal
    return plan.decimal


def with_number_spelling(
    evidence: Evidence, plan: Plan, is_assumed: bool, stated: Stated, diagnostics: Diagnostics
) -> Column:
    """The plan's decimal mark `is_assumed` if it is only that of the training data."""
    column, signs, own = evidence.column, evidence.signs, evidence.way
    decimal = column.decimal or stated.options.decimal or own or plan.decimal
    if signs["either ,"] and is_assumed and decimal == "point" and _stayed_small(column, stated):
        decimal = None
    either = "either ," if signs["either ,"] else "either ." * bool(signs["either ."])
    if decimal is None and (signs["either ,"] or (either and _needs_evidence(plan))):
        ways = "with a decimal point or with a decimal comma"
        diagnostics.doubts.append(evidence.ambiguity(either, ways, "--decimal"))
    unit = column.unit or _unit(evidence, stated, diagnostics)
    if unit == "%" and signs["bare"]:  # which would be a hundred times too large
        fault = "lacks the % that " + ("the plan gives" if column.unit else "others there have")
        diagnostics.doubts.append(evidence.doubt("bare", fault, "Add it, or remove all."))
    if unit != column.unit and column.name in stated.pinned_numbers:
        fault = f"the column '{column.name}' is in {unit}, and the plan of --reading gives no unit."
        advice = f"If it is the same quantity, give the column `unit: '{unit}'` in the plan."
        diagnostics.doubts.append(Doubt(fault, advice, column=column.name))
    if decimal == "comma" and (own or either):
        diagnostics.note_column(
            "Read with a decimal comma: COLUMNS; --decimal says otherwise.", column.name
        )
    if decimal == "point" and signs["grouped"]:
        note = "Read with commas between thousands: COLUMNS; --decimal says otherwise."
        diagnostics.note_column(note, column.name)
    if signs["late minus"]:
        diagnostics.note_column(
            "Read 3- as -3 in COLUMNS; --nominal-columns reads labels.", column.name
        )
    if unit:
        reading = _READINGS_OF_UNITS.get(unit, f"as numbers, without the {unit}")
        diagnostics.note_column(f"Read {reading}: COLUMNS.", column.name)
    decimal = None if decimal == plan.decimal else decimal
    is_same = (decimal, unit) == (column.decimal, column.unit)
    return column if is_same else replace(column, decimal=decimal, unit=unit)


def _needs_evidence(plan: Plan) -> bool:
    """Semicolons and tabs are what spreadsheets write where 1.234 is more than a thousand."""
    return plan.dialect is not None and plan.dialect.separator in (";", "\t")


def _stayed_small(column: Column, stated: Stated) -> bool:
    """Then 1,234 is an unlikely thousand."""
    return stated.trained is not None and stated.trained.profile_of[column.name].high < _SMALL


def _unit(evidence: Evidence, stated: Stated, diagnostics: Diagnostics) -> str:
    """The commonest one. A currency or % may stand on just a few cells; other units may not."""
    name, signs = evidence.column.name, evidence.signs
    trained = stated.trained_columns[name].unit if name in stated.trained_columns else None
    if form := _duration_form(evidence, trained):
        return form
    if not (units := [sign for sign in signs if isinstance(sign, _Unit)]):
        return ""
    unit, is_usual = max(units, key=signs.__getitem__)
    count = sum(signs[each] for each in units if unit_key(each.text) == unit_key(unit))
    is_trained = unit_key(unit) == unit_key(trained or "")
    if not is_usual and trained == "":
        return ""  # the k of 52k is no unit
    if not (is_currency(unit) or unit == "%" or is_trained or 2 * count >= signs["number"]):
        return ""
    is_excused = is_currency(unit) or is_trained or name in stated.options.numeric_columns
    if signs["bare"] and unit != "%" and not is_excused:
        advice = f"Add it, or remove all. --numeric-columns {name} takes it as {unit}."
        fault = f"lacks the {unit} that others there have"
        diagnostics.doubts.append(evidence.doubt("bare", fault, advice))
    return unit


def _duration_form(evidence: Evidence, trained: str | None) -> str:
    signs = evidence.signs
    if signs[TWO_PARTS] + signs[THREE_PARTS] + signs[SECONDS] <= signs["number"]:
        return ""
    if signs[SECONDS] or trained == HOURS_IF_ANY:
        return SECONDS if signs[SECONDS] else HOURS_IF_ANY
    if not signs["needs three parts"] and (signs[TWO_PARTS] or trained == TWO_PARTS):
        return TWO_PARTS
    return HOURS_IF_ANY if signs[TWO_PARTS] else THREE_PARTS

"""The decimal mark and the unit of each column of numbers."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from mlrun.data.reading.plan import Column, DecimalMark, Doubt, Plan, Remarks
from mlrun.data.reading.sniff.evidence import Evidence
from mlrun.data.reading.stated import Stated
from mlrun.data.reading.values.durations import (
    DURATION_UNITS,
    HOURS_IF_ANY,
    SECONDS,
    THREE_PARTS,
    TWO_PARTS,
)
from mlrun.data.reading.values.numbers import is_currency, unit_key

_SMALL = 100
_READINGS_OF_UNITS = {
    "%": "as fractions (50% is 0.5)",
    **dict.fromkeys(DURATION_UNITS, "as durations in their last unit (1:30 is 90)"),
}


def needs_evidence(plan: Plan) -> bool:
    """Semicolons and tabs are what spreadsheets write where 1.234 is more than a thousand."""
    return plan.dialect is not None and plan.dialect.separator in (";", "\t")


def file_decimal(evidence: Sequence[Evidence], plan: Plan, stated: Stated) -> DecimalMark | None:
    """By the option, else by all columns together, else as in a training file of the same kind."""
    shown = {each.way("point", "comma") for each in evidence} - {None}
    if stated.options.decimal or shown:
        return stated.options.decimal or cast(DecimalMark, shown.pop() if len(shown) == 1 else None)
    if stated.trained and needs_evidence(stated.trained.plan) == needs_evidence(plan):
        return plan.decimal or stated.trained.plan.decimal
    return plan.decimal


def with_number_spelling(
    evidence: Evidence, plan: Plan, is_assumed: bool, stated: Stated, remarks: Remarks
) -> Column:
    """The plan's decimal mark `is_assumed` if it is only that of the training data."""
    column, signs = evidence.column, evidence.signs
    own = cast(DecimalMark | None, evidence.way("point", "comma"))
    decimal = column.decimal or stated.options.decimal or own or plan.decimal
    if signs["either ,"] and is_assumed and decimal == "point" and _stayed_small(column, stated):
        decimal = None
    either = "either ," if signs["either ,"] else "either ." * bool(signs["either ."])
    if decimal is None and (signs["either ,"] or (either and needs_evidence(plan))):
        fault = "could be written with a decimal point or with a decimal comma"
        remarks.doubts.append(
            evidence.doubt(
                either,
                f"{fault}, and nothing else in the file tells which",
                "Say which with --decimal point or --decimal comma.",
            )
        )
    unit = column.unit or _unit(evidence, stated, remarks)
    if unit != column.unit and column.name in stated.pinned_numbers:
        fault = f"the column '{column.name}' is in {unit}, and the plan of --reading gives no unit."
        advice = f"If it is the same quantity, give the column `unit: '{unit}'` in the plan."
        remarks.doubts.append(Doubt(fault, advice, column=column.name))
    notes = {
        "Read with a decimal comma: COLUMNS; --decimal says otherwise.": decimal == "comma"
        and (own or either),
        "Read with commas between thousands: COLUMNS; --decimal says otherwise.": decimal == "point"
        and signs["grouped"],
        "Read 3- as -3 in COLUMNS; --nominal-columns reads labels.": signs["late minus"],
        f"Read {_READINGS_OF_UNITS.get(unit, f'as numbers, without the {unit}')}: COLUMNS.": unit,
    }
    for note in filter(notes.get, notes):
        remarks.note_column(note, column.name)
    decimal = None if decimal == plan.decimal else decimal
    is_same = (decimal, unit) == (column.decimal, column.unit)
    return column if is_same else replace(column, decimal=decimal, unit=unit)


def _stayed_small(column: Column, stated: Stated) -> bool:
    """Then 1,234 is an unlikely thousand."""
    return stated.trained is not None and stated.trained.profile_of[column.name].high < _SMALL


def _unit(evidence: Evidence, stated: Stated, remarks: Remarks) -> str:
    """The commonest one. A currency or % may stand on just a few cells; other units may not."""
    name, signs = evidence.column.name, evidence.signs
    trained = stated.trained_columns[name].unit if name in stated.trained_columns else None
    if form := _duration_form(evidence, trained):
        return form
    if not evidence.units:
        return ""
    ((unit, is_usual), _), *_ = evidence.units.most_common(1)
    count = sum(n for (each, _), n in evidence.units.items() if unit_key(each) == unit_key(unit))
    is_trained = unit_key(unit) == unit_key(trained or "")
    if not is_usual and trained == "":
        return ""  # the k of 52k is no unit
    if not (is_currency(unit) or unit == "%" or is_trained or 2 * count >= signs["number"]):
        return ""
    is_excused = is_currency(unit) or is_trained or name in stated.options.numeric_columns
    if signs["bare"] and (unit == "%" or not is_excused):
        advice = "Add it, or remove all." + f" --numeric-columns {name} takes it as {unit}." * (
            unit != "%"
        )
        remarks.doubts.append(
            evidence.doubt("bare", f"lacks the {unit} that others there have", advice)
        )
    return unit


def _duration_form(evidence: Evidence, trained: str | None) -> str:
    signs = evidence.signs
    if signs[TWO_PARTS] + signs[THREE_PARTS] + signs[SECONDS] <= signs["number"]:
        return ""
    if signs[SECONDS] or trained == HOURS_IF_ANY:
        return SECONDS if signs[SECONDS] else HOURS_IF_ANY
    if not signs["true seconds"] and (signs[TWO_PARTS] or trained == TWO_PARTS):
        return TWO_PARTS
    return HOURS_IF_ANY if signs[TWO_PARTS] else THREE_PARTS

"""Whether the numbers of a column are all in one unit."""

import numpy as np

from mlrun.data.tabular.numbers import is_currency, units_of
from mlrun.data.tabular.text_column import TextColumn


def check_units(column: TextColumn, trained_unit: str) -> None:
    """Set the column's unit, or refuse the cell that departs from it."""
    units = np.array(units_of(column.texts))
    if not (unit := next(filter(None, units.tolist()), "")):
        return
    if (others := (units != unit) & (units != "")).any():
        advice = "Give the whole column in one unit, or read it with --nominal-columns."
        raise column.fault(others, f"is not in {unit}, as the values above it are", advice)
    sizes = np.abs(np.fmax(*column.numbers.T))
    bare, dressed = (units == "") & (sizes > (1 if unit == "%" else 0)), units == unit
    column.unit = unit.split()[0]
    if not bare.any() or is_currency(unit):
        return
    # A unit may have been forgotten, or it may mark exceptions: 6m among ages, 2.0m among 459403.
    if (
        unit not in ("%", trained_unit)
        and column.counts[dressed].sum() <= column.counts[bare].sum()
    ):
        advice = "If it is a multiple or another unit, convert it; if not, remove it."
        raise column.fault(dressed, "has a unit that others there lack", advice)
    if unit != "%":
        bare &= (sizes < sizes[dressed].min() / 100) | (sizes > sizes[dressed].max() * 100)
    if bare.any():
        raise column.fault(
            bare, f"lacks the {unit} that others there have", "Add it, or remove all."
        )

"""Numbers such as -9999 that stand for a missing value."""

import re
from dataclasses import replace

import numpy as np

from mlrun.data.reading.plan import Column, Plan
from mlrun.data.reading.sources.batch import RawColumn, TypedColumn
from mlrun.data.reading.values.numbers import number_values

_NINES = [
    f"{sign}{'9' * digits}{fraction}"
    for sign in ("-", "")
    for digits in range(2, 10)
    for fraction in ("", ".9", ".99")
]
_VALUES = np.array(list(map(float, _NINES)))
_VALUE_SET = frozenset(_VALUES)
_may_be_nines = re.compile(r"-?1{2,9}(?:[.,]1+)?").fullmatch
_LEAST_GAP = 5
"""In multiples of the range of the other values."""
_LEAST_MULTIPLE_OF_MINIMUM = 3
_LEAST_POSITIVE = 999


def with_sentinels(column: Column, raw: RawColumn, plan: Plan) -> Column:
    """Numbers of nines alone are missing if they are repeated, and far from all other values."""
    if column.type != "numeric" or plan.missing:
        return column
    if isinstance(raw, TypedColumn):
        values = raw.values
    elif not column.unit and any(map(_may_be_nines, raw.shapes)):
        values = number_values(raw, column.decimal or plan.decimal)
    else:
        return column
    ends = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    if _VALUE_SET.isdisjoint(ends):
        return column
    others = values[~np.isin(values, _VALUES) & ~np.isnan(values)]
    far = sentinels_beyond(others.min(), others.max()) if len(others) else ()
    marks = [mark for mark in far if np.count_nonzero(values == float(mark)) > 1]
    if not marks or _are_prices(others):
        return column
    return replace(column, missing=tuple(dict.fromkeys([*column.missing, *marks])))


def sentinels_beyond(low: float, high: float) -> tuple[str, ...]:
    """Those that would be far from a column of this range: several times its width away, or as
    many times further below zero. 99 is that far only from a few small codes."""
    gaps = np.maximum(low - _VALUES, _VALUES - high)
    is_far = (gaps > _LEAST_GAP * (high - low)) & (high > low)
    is_far |= _LEAST_MULTIPLE_OF_MINIMUM * min(low, 0) > _VALUES
    is_far &= (_VALUES < 0) | (_VALUES >= _LEAST_POSITIVE) | (high < 10)
    return tuple(np.compress(is_far, _NINES).tolist())


def _are_prices(values: np.ndarray) -> bool:
    """Beside 49, 129 and 4.99, a number of nines is nothing odd."""
    cents = np.round(100 * np.abs(np.nan_to_num(values, posinf=0, neginf=0)))
    return bool(np.mean((cents % 100 == 99) | (cents % 1000 == 900)) > 0.5)

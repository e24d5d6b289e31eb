"""Numbers such as -9999 that stand for a missing value."""

import re

import numpy as np

from mlrun.data.reading.plan import Column, DecimalMark
from mlrun.data.reading.sources.batch import RawColumn, Stored
from mlrun.data.reading.values.numbers import number_values

_NINES = [
    f"{sign}{'9' * digits}{fraction}"
    for sign in ("-", "")
    for digits in range(2, 10)
    for fraction in ("", ".9", ".99")
]
_VALUES = np.array(list(map(float, _NINES)))
_may_be_nines = re.compile(r"\s*-?1{2,9}(?:[.,]1+)?\s*").fullmatch
_LEAST_GAP = 5
"""In multiples of the range of the other values."""
_LEAST_DEPTH = 3
_LEAST_POSITIVE = 999


def sentinels_in(column: Column, raw: RawColumn, decimal: DecimalMark | None) -> tuple[str, ...]:
    """Numbers of nines alone that are repeated, and far from all other values."""
    if isinstance(raw, Stored):
        values = raw.values
    elif not column.unit and any(map(_may_be_nines, raw.shapes.texts)):
        values = number_values(raw, column.decimal or decimal)
    else:
        return ()
    ends = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    if not any(end in _VALUES for end in ends):
        return ()
    is_nines = np.isin(values, _VALUES)
    others = values[~is_nines & ~np.isnan(values)]
    if not len(others) or _are_prices(others):
        return ()
    far = sentinels_beyond(others.min(), others.max())
    return tuple(mark for mark in far if np.count_nonzero(values == float(mark)) > 1)


def sentinels_beyond(low: float, high: float) -> tuple[str, ...]:
    """Those that would be far from a column of this range: several times its width away, or as
    many times further below zero. 99 is that far only from a few small codes."""
    gaps = np.maximum(low - _VALUES, _VALUES - high)
    is_far = (gaps > _LEAST_GAP * (high - low)) & (high > low)
    is_far |= _LEAST_DEPTH * min(low, 0) > _VALUES
    is_far &= (_VALUES < 0) | (_VALUES >= _LEAST_POSITIVE) | (high < 10)
    return tuple(np.compress(is_far, _NINES).tolist())


def _are_prices(values: np.ndarray) -> bool:
    """Beside 49, 129 and 4.99, a number of nines is nothing odd."""
    cents = np.round(100 * np.abs(np.nan_to_num(values, posinf=0, neginf=0)))
    return bool(np.mean((cents % 100 == 99) | (cents % 1000 == 900)) > 0.5)

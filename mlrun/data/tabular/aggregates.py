"""Whether a row holds the sums or the means of other rows, beyond any likely coincidence."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from math import gcd, isfinite, prod, sqrt
from typing import NamedTuple

import numpy as np

from mlrun.data.table import spread
from mlrun.data.tabular.cells import is_gap, is_odd_among, is_total_word, is_word
from mlrun.data.tabular.numbers import is_number, number_readings
from mlrun.data.tabular.summands import Summands, decimals_in

# The greatest chance that a row of data would fit as well, at which a row is still left out.
_CHANCE_FOR_ANY_PLACE = 1e-6
_CHANCE_FOR_ANY_ROW = 1e-5
_CHANCE_FOR_AN_ODD_ROW = 1e-3
_CHANCE_FOR_A_BARE_ROW = 0.01
_CHANCE_FOR_MEANS = 1e-4
# The same, at which a row that stays gets a warning.
_DOUBT_FOR_ANY_ROW = 0.02
_DOUBT_FOR_A_BARE_ROW = 1

_COST_OF_A_MISFIT = 30
"""A total may hold a ratio or a count, but each further column is a further chance to fit."""
_MOST_COLUMNS = 50
_FEWEST_ROWS = 3
_MEANS_FOR_A_MISFIT = 3
_COMMON_SHARE = 0.05
_MOST_ROUNDING = 0.01
_FLOAT_ERROR = 1e-11


class Fit(NamedTuple):
    """How one cell fits its column."""

    value: float
    is_sum: bool
    chance: float
    """That a row of data would come as close."""
    is_finer: bool
    """Whether it has more decimals than the column, as a mean does."""


def is_aggregate(cells: Sequence[str], others: Summands, is_apart: bool = False) -> bool:
    """Sums speak for themselves. Means must also look unlike the other rows, since a typical
    row lies near them, and a row whose gaps were filled in lies on them."""
    is_odd = is_apart or looks_odd(cells, others)
    if len(others) < _FEWEST_ROWS - is_odd or not (is_odd or _stands_out(cells, others)):
        return False
    fits, misfits = _fits(cells, others)
    if not any(fit.is_sum and fit.chance < 1 for fit in fits):
        has_label = any(is_word(text) for _, text in _judged(cells))
        is_odd = is_odd or (sum(fit.is_finer for fit in fits) > 1 and not has_label)
        is_whole = _MEANS_FOR_A_MISFIT * misfits <= len(fits)
        return is_odd and is_whole and _chance(fits, misfits) < _CHANCE_FOR_MEANS
    chance = _chance([fit for fit in fits if fit.is_sum], misfits)
    if len(others) >= _FEWEST_ROWS and not misfits and _is_bare(cells, others):
        return chance < _CHANCE_FOR_A_BARE_ROW
    if is_odd:
        return chance < _CHANCE_FOR_AN_ODD_ROW
    return misfits <= len(fits) and chance < _CHANCE_FOR_ANY_ROW


def may_be_total(cells: Sequence[str], others: Summands) -> bool:
    """For a last row that is no sure aggregate: whether its numbers are nothing but sums."""
    is_bare = _is_bare(cells, others)
    if len(others) < _FEWEST_ROWS - is_bare or not (is_bare or _exceeds(cells, others)):
        return False
    fits, misfits = _fits(cells, others)
    if misfits or not all(fit.is_sum for fit in fits):
        return False
    return _chance(fits, 0) < (_DOUBT_FOR_A_BARE_ROW if is_bare else _DOUBT_FOR_ANY_ROW)


def chance_of_sums(cells: Sequence[str], others: Summands) -> float | None:
    """The chance that a row of data would fit the sums as well. None if this one does not fit."""
    fits, misfits = _fits(cells, others)
    sums = [fit for fit in fits if fit.is_sum]
    return min(1, _chance(sums, misfits)) if len(sums) >= max(misfits, 1) else None


def is_surely_total(cells: Sequence[str], others: Summands) -> bool:
    """For a row that does not stand where totals usually do."""
    if len(others) < _FEWEST_ROWS or not _exceeds(cells, others):
        return False
    chance = chance_of_sums(cells, others)
    return chance is not None and chance < _CHANCE_FOR_ANY_PLACE


def looks_odd(cells: Sequence[str], others: Summands) -> bool:
    return any(
        is_odd_among(text, others.sample(column).texts)
        or (is_total_word(text) and text not in others.sample(column).texts)
        for column, text in _judged(cells)
    )


def _is_bare(cells: Sequence[str], others: Summands) -> bool:
    """Whether it has numbers alone, and gaps where no other row has one."""
    rest = [(column, text) for column, text in _judged(cells) if not is_number(text)]
    return bool(rest) and all(
        is_gap(text) and is_odd_among(text, others.sample(column).texts) for column, text in rest
    )


def _judged(cells: Sequence[str]) -> Iterator[tuple[int, str]]:
    return ((at, cells[at].strip()) for at in spread(range(len(cells)), _MOST_COLUMNS))


def _stands_out(cells: Sequence[str], others: Summands) -> bool:
    """A look at the samples, which spares adding up a long table for a plain row."""
    finer = sum(
        decimals_in(text) > others.sample(column).decimals for column, text in _judged(cells)
    )
    return finer > 1 or _exceeds(cells, others)


def _exceeds(cells: Sequence[str], others: Summands) -> bool:
    factor = 2 if others.is_sampled else 1
    return any(
        abs(value) > factor * largest
        for column, text in _judged(cells)
        if is_number(text)
        for value, largest in zip(number_readings(text), others.sample(column).largest, strict=True)
    )


def _chance(fits: list[Fit], misfits: int) -> float:
    # Columns that copy each other are one coincidence.
    return prod({fit.value: fit.chance for fit in fits}.values()) * _COST_OF_A_MISFIT**misfits


def _fits(cells: Sequence[str], others: Summands) -> tuple[list[Fit], int]:
    """The numbers that are a sum or a mean, and how many others there are."""
    fits, misfits = [], 0
    for column, text in _judged(cells):
        if is_gap(text) or not is_number(text):
            continue
        columns = others.numbers(column)
        if not columns:
            continue
        readings, earlier = number_readings(text), others.earlier.get(column, (0, 0.0))
        with np.errstate(all="ignore"):
            found = [_fit(readings[way], parts, *earlier) for way, parts in columns.items()]
        best = min(filter(None, found), key=lambda fit: (not fit.is_sum, fit.chance), default=None)
        if best is None:
            misfits += 1
        elif best.value:  # zero is the sum of an empty column and the centre of a design
            fits.append(best)
    return fits, misfits


def _fit(value: float, parts: np.ndarray, earlier_count: int, earlier_sum: float) -> Fit | None:
    total, count = float(parts.sum()) + earlier_sum, len(parts) + earlier_count
    if not isfinite(value) or not isfinite(total):
        return None
    sample = [Decimal(f"{part:.12g}") for part in spread(parts, 60)]
    shown = Decimal(f"{value:.12g}")
    unit, part_unit = _unit(shown), min(map(_unit, sample))
    # The parts may have been added before they were rounded.
    drift = min(part_unit * sqrt(count), _MOST_ROUNDING * abs(total)) + _FLOAT_ERROR * abs(total)
    is_sum = abs(value - total) <= unit / 2 + drift
    error = abs(value - (total if is_sum else total / count))
    if not is_sum and error > unit / 2 + drift / count:
        return None
    window = max(2 * error, _common_step([*sample, shown]))
    if not is_sum or abs(total) <= np.abs(parts).max():
        chance = _chance_within(value, parts, window)
    elif len(parts) > 2 and (abs(parts[-2:] * (4, 2) - total) <= window + part_unit).all():
        chance = 1  # in a column that doubles, every row is the sum of those above
    else:
        excess = abs(total) / np.abs(parts).max()
        chance = window / abs(total) / (np.count_nonzero(parts) * excess**2)
    return Fit(value, is_sum, min(1, float(chance)), unit < part_unit)


def _chance_within(value: float, parts: np.ndarray, window: float) -> float:
    """By the peak of a normal curve, or by how often the column has the value."""
    share = float(np.mean(np.abs(parts - value) <= window / 2))
    breadth = 2.5 * float(parts.std())
    return max(share, window / breadth) if share < _COMMON_SHARE and breadth > 0 else 1


def _unit(number: Decimal) -> float:
    """The worth of the last digit."""
    return 10.0 ** min(0, int(number.as_tuple().exponent))


def _common_step(numbers: list[Decimal]) -> float:
    """Round numbers add up by chance more easily: 10, 20, 30, 60."""
    places = min(int(number.as_tuple().exponent) for number in numbers)
    return float(Decimal(gcd(*(int(each.scaleb(-places)) for each in numbers))).scaleb(places))

"""Telling a header of numbers, such as years or wavelengths, from a first row of data."""

from collections.abc import Sequence
from itertools import pairwise
from math import isclose, isnan

from mlrun.data.table import spread
from mlrun.data.tabular.cells import is_odd_among
from mlrun.data.tabular.dates import is_date
from mlrun.data.tabular.numbers import is_number, number_readings

_MOST_COLUMNS = 40
_FEWEST_ROWS = 3
_LONG_RUN = 6
_USUAL_YEAR_STEPS = (1, 5, 10)


def names_columns(first: Sequence[str], body: Sequence[Sequence[str]], numeric: list[int]) -> bool:
    """Whether `first` is a header, though it has no word above the `numeric` columns.

    Its numbers must rise or fall throughout, and show two signs that data seldom has."""

    def column(at: int) -> list[str]:
        return [cells[at].strip() for cells in body if at < len(cells)]

    filled = [at for at in numeric if at < len(first) and first[at].strip()][:_MOST_COLUMNS]
    if len(filled) > 2 and all(first[at].strip() == str(n) for n, at in enumerate(filled)):
        return True  # the positions that pandas writes
    columns = {at: _numbers(column(at)) for at in filled}
    columns = {at: values for at, values in columns.items() if values}
    titles = {at: first[at].strip() for at in columns}
    if sum(is_date(text) and not is_number(text) for text in titles.values()) > 1:
        return True
    numbered = [at for at in columns if is_number(titles[at])]
    values = _numbers([titles[at] for at in numbered])
    if len(values) < 2 or not _is_steady(values):
        return False
    below = [columns[at] for at in numbered]
    others = spread(sorted(set(range(len(first))) - set(numeric)), _MOST_COLUMNS)
    are_years = _are_years(values, below)
    is_series = _is_series(values, below, are_years)
    if not (are_years or is_series) and len(values) > 2 and _rows_are_steady(below):
        return False
    signs = (
        are_years,
        is_series,
        2 * sum(map(_lies_far_outside, values, below)) >= len(values),
        len(body) >= _FEWEST_ROWS
        and any(is_odd_among(first[at].strip(), column(at)) for at in others),
    )
    return sum(signs) > 1


def _numbers(texts: Sequence[str]) -> list[float]:
    values = (comma if isnan(point) else point for point, comma in map(number_readings, texts))
    return [value for value in values if not isnan(value)]


def _is_steady(values: Sequence[float]) -> bool:
    return all(a < b for a, b in pairwise(values)) or all(a > b for a, b in pairwise(values))


def _are_years(values: list[float], columns: list[list[float]]) -> bool:
    """Above more years they are data, unless they count up by one as those rows do not."""
    counts_up = all(b - a == 1 for a, b in pairwise(values))
    return all(map(_is_year, values)) and (
        not any(map(_holds_years, columns)) or (counts_up and not _rows_are_steady(columns))
    )


def _is_series(values: list[float], columns: list[list[float]], are_years: bool) -> bool:
    steps = [abs(b - a) for a, b in pairwise(values)]
    if len(steps) == 1:
        return are_years and steps[0] in _USUAL_YEAR_STEPS
    if all(isclose(step, steps[0], rel_tol=1e-6) for step in steps):
        return True
    # Running totals rise in every row.
    return not _rows_are_steady(columns) and (are_years or len(values) >= _LONG_RUN)


def _rows_are_steady(columns: list[list[float]]) -> bool:
    rows = list(zip(*columns, strict=False))
    return 4 * sum(map(_is_steady, rows)) >= len(rows)


def _is_year(value: float) -> bool:
    return value.is_integer() and 1800 <= value <= 2100


def _holds_years(values: list[float]) -> bool:
    return 2 * sum(map(_is_year, values)) > len(values)


def _lies_far_outside(value: float, column: list[float]) -> bool:
    """The first row of a sorted table lies just outside."""
    low, high = min(column), max(column)
    return len(column) >= _FEWEST_ROWS and 0 < max(low - value, value - high) >= high - low

"""Whether rows hold the sums or the means of other rows."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlrun.data.reading.plan import DecimalMark
from mlrun.data.reading.sources.batch import Batch, RawColumn, TypedColumn, map_columns
from mlrun.data.reading.values.numbers import number_values, parse_number

_MOST_NESTED = 100
_MOST_ROUNDING = 0.01
_MOST_ROUNDING_OF_A_MEAN = 0.05
_FLOAT_ERROR = 1e-11
_MOST_DECIMALS = 6


class Fit(NamedTuple):
    """How each of some rows fits a run of other rows."""

    hits: np.ndarray
    """Which of its numbers fit."""
    share: np.ndarray
    """Of its numbers, zeros apart, the share that fits."""
    parts: np.ndarray
    """The most numbers, zeros apart, that one of its fitting sums adds up."""

    @property
    def holds(self) -> np.ndarray:
        return self.share >= 0.5


class _Suspects(NamedTuple):
    lines: np.ndarray
    values: np.ndarray
    tallies_above: np.ndarray


class RunningSums:
    """The numbers of some suspect rows, and the tallies of all rows above each of these. A column's
    tally is its sum, how many numbers went into that, and how many of them were not 0."""

    def __init__(self, positions: Sequence[int], decimal: DecimalMark) -> None:
        self._positions, self._decimal, self.width = positions, decimal, len(positions)
        self._batches: list[_Suspects] = []
        self._total = np.zeros((self.width, 3))

    def add(self, batch: Batch, suspects: np.ndarray, left_out: list[int]) -> None:
        """The `suspects` include the batch's first row."""
        starts = np.array(sorted(set(suspects.tolist())))
        bounds = np.append(starts, len(batch.lines))
        own, runs = np.empty((len(starts), self.width)), np.empty((len(starts), self.width, 3))

        @np.errstate(all="ignore")
        def tally(at: int) -> None:
            values = self._numbers(batch.columns[self._positions[at]])
            values[left_out] = np.nan
            own[:, at], gaps = values[starts], np.flatnonzero(~np.isfinite(values))
            values[gaps] = 0
            runs[:, at, 0] = np.add.reduceat(values, starts)
            runs[:, at, 1] = np.diff(bounds - gaps.searchsorted(bounds))
            runs[:, at, 2] = np.diff(bounds - np.flatnonzero(values == 0).searchsorted(bounds))

        map_columns(tally, range(self.width), len(batch.lines))
        with np.errstate(all="ignore"):
            tallies = np.concatenate([[self._total], runs]).cumsum(axis=0)
        self._batches.append(_Suspects(batch.lines[starts], own, tallies[:-1]))
        self._total = tallies[-1]

    @cached_property
    def _suspects(self) -> _Suspects:
        return _Suspects(*map(np.concatenate, zip(*self._batches, strict=True)))

    def values(self, lines: Iterable[int]) -> np.ndarray:
        return self._suspects.values[self._suspects.lines.searchsorted(list(lines))]

    @np.errstate(all="ignore")
    def tallies(self, lines: Sequence[int], excluded: Iterable[int]) -> np.ndarray:
        """Those above each line and then that of the whole table, without the `excluded` rows."""
        excluded = sorted(excluded)
        values = self.values(excluded)
        own = np.stack([np.nan_to_num(values), ~np.isnan(values), np.nan_to_num(values) != 0], -1)
        before = np.concatenate([[np.zeros_like(self._total)], own]).cumsum(axis=0)
        above = self._suspects.tallies_above[self._suspects.lines.searchsorted(lines)]
        places = np.searchsorted(excluded, [*lines, np.inf])
        return np.concatenate([above, [self._total]]) - before[places]

    @np.errstate(all="ignore")
    def subtotals(self, lines: Sequence[int], excluded: Iterable[int]) -> np.ndarray:
        """For rows of one kind, how many numbers each adds up between it and another of them or an
        end of the table; 0 if it holds no such sums."""
        values, everyone = self.values(lines), np.arange(len(lines))
        bounds = np.concatenate([[0 * self._total], self.tallies(lines, {*lines, *excluded})])
        parts = np.zeros(len(lines))

        def attempt(rows: np.ndarray, groups_up: int) -> None:
            others = bounds[(rows + 1 - groups_up).clip(0, len(lines) + 1)]
            fit = fit_of(values[rows], np.sign(groups_up) * (bounds[rows + 1] - others), True)
            parts[rows] = np.maximum(parts[rows], fit.parts * fit.holds)

        for up in (1, -1):
            attempt(everyone, up)
            attempt(everyone, up * len(bounds))
            # Straight beside a subtotal, a row may close several groups at once.
            is_beside = (bounds[everyone + 1, :, 1] == bounds[everyone + 1 - up, :, 1]).all(axis=1)
            for groups in range(2, min(len(lines), _MOST_NESTED) + 1):
                if len(rows := everyone[is_beside & (parts == 0)]):
                    attempt(rows, up * groups)
        return parts

    def _numbers(self, column: RawColumn) -> np.ndarray:
        if isinstance(column, TypedColumn):
            return column.values.copy()
        numbers = filter(None, map(parse_number, column.shapes))
        unit = next((each.unit for each in numbers if each.unit and each.is_unit_usual), "")
        return number_values(column, self._decimal, unit)


@np.errstate(all="ignore")
def fit_of(
    values: np.ndarray, tallies: np.ndarray, may_be_rounded: bool, as_means: bool = False
) -> Fit:
    """With `may_be_rounded`, the parts may have been added up before they were rounded."""
    sums, counts, parts = np.moveaxis(tallies, -1, 0)
    slack = np.zeros(values.shape)  # half the worth of each value's last digit
    for decimals in range(_MOST_DECIMALS, -1, -1):
        slack[values.round(decimals) == values] = 0.5 / 10**decimals
    expected, most = (
        (sums / counts, _MOST_ROUNDING_OF_A_MEAN) if as_means else (sums, _MOST_ROUNDING)
    )
    slack = np.minimum(slack * np.sqrt(counts) ** may_be_rounded, most * abs(expected))
    is_telling = np.isfinite(values) & (values != 0)
    hits = (
        is_telling & (counts > 0) & (abs(values - expected) <= slack + _FLOAT_ERROR * abs(expected))
    )
    return Fit(
        hits, hits.sum(axis=-1) / is_telling.sum(axis=-1), (parts * hits).max(axis=-1, initial=0)
    )

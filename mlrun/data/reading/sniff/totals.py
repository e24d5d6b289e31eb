"""Whether rows hold the sums or the means of other rows."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from mlrun.data.reading.sources.batch import Batch, RawColumn, Stored
from mlrun.data.reading.values.numbers import number_values, parse_number
from mlrun.support.threads import thread_map

_MOST_NESTED = 100
_MOST_ROUNDING = 0.01
_MOST_ROUNDING_OF_A_MEAN = 0.05
_FLOAT_ERROR = 1e-11
_MOST_DECIMALS = 6


class Fit(NamedTuple):
    """How each of some rows fits a run of other rows."""

    holds: np.ndarray
    """Whether at least half of its numbers fit."""
    parts: np.ndarray
    """The most numbers, zeros apart, that one of its fitting sums adds up."""
    hits: np.ndarray
    """Which of its numbers fit."""


class RunningSums:
    """The numbers of some chosen rows, and the sums of all rows above each of these.

    An amount has three layers: a sum, how many numbers went into it, and how many were not 0."""

    def __init__(self, positions: Sequence[int], has_decimal_comma: bool) -> None:
        self._positions, self._has_comma = positions, has_decimal_comma
        self._parts: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []
        self._total = np.zeros((len(positions), 3))
        self.width = len(positions)

    def add(self, batch: Batch, chosen: np.ndarray, left_out: np.ndarray) -> None:
        """The `chosen` rows, in rising order, include the batch's first."""

        def summed(position: int) -> tuple[np.ndarray, np.ndarray]:
            values = self._numbers(batch.columns[position])
            values[left_out] = np.nan
            own, gaps = values[chosen], np.flatnonzero(~np.isfinite(values))
            values[gaps] = 0
            with np.errstate(over="ignore", invalid="ignore"):
                runs = [np.add.reduceat(values, chosen)]
            bounds = np.append(chosen, len(values))
            for lacking in (gaps, np.flatnonzero(values == 0)):
                runs.append(np.diff(bounds - lacking.searchsorted(bounds)))
            return own, np.column_stack(runs)

        own, runs = (
            np.empty((len(chosen), len(self._total))),
            np.empty((len(chosen), *self._total.shape)),
        )
        for at, column in enumerate(thread_map(summed, self._positions, may_be_quick=True)):
            own[:, at], runs[:, at] = column
        with np.errstate(over="ignore", invalid="ignore"):
            ends = self._total + runs.cumsum(axis=0)
        self._parts.append((batch.lines[chosen], own, np.concatenate([[self._total], ends[:-1]])))
        self._total = ends[-1]

    def finish(self) -> None:
        self._lines, self._values, self._above = map(np.concatenate, zip(*self._parts, strict=True))

    def values(self, lines: Iterable[int]) -> np.ndarray:
        return self._values[self._places(lines)]

    def around(
        self, lines: Iterable[int], excluded: Iterable[int]
    ) -> tuple[np.ndarray, np.ndarray]:
        """The amounts above each line, and in the whole table, without the `excluded` rows."""
        excluded, places = self._places(sorted(excluded)), self._places(lines)
        values = self._values[excluded]
        own = np.stack([np.nan_to_num(values), ~np.isnan(values), np.nan_to_num(values) != 0], -1)
        with np.errstate(over="ignore", invalid="ignore"):
            before = np.concatenate([[0 * self._total], own.cumsum(axis=0)])
            return self._above[places] - before[
                excluded.searchsorted(places)
            ], self._total - before[-1]

    def subtotals(
        self, lines: Sequence[int], excluded: Iterable[int]
    ) -> tuple[np.ndarray, np.ndarray]:
        """For rows of one kind, whether each adds up the rows between it and another of them or an
        end of the table; and the most numbers that it adds up."""
        values = self.values(lines)
        above, total = self.around(lines, {*lines, *excluded})
        bounds = np.concatenate([[0 * total], above, [total]])
        holds, parts = np.zeros(len(lines), bool), np.zeros(len(lines))

        def attempt(rows: np.ndarray, others: np.ndarray, sign: int) -> None:
            with np.errstate(over="ignore", invalid="ignore"):
                amounts = sign * (above[rows] - bounds[others.clip(0, len(bounds) - 1)])
            fit = fit_of(values[rows], amounts, may_be_rounded=True)
            holds[rows] |= fit.holds
            parts[rows] = np.maximum(parts[rows], fit.parts * fit.holds)

        everyone = np.arange(len(lines))
        for sign in (1, -1):
            attempt(everyone, everyone + 1 - sign, sign)
            attempt(everyone, np.full(len(lines), -sign * len(bounds)), sign)
            # Straight beside a subtotal, a row may close several groups at once.
            is_beside = (above[..., 1] == bounds[everyone + 1 - sign][..., 1]).all(axis=1)
            for groups in range(2, min(len(lines), _MOST_NESTED) + 1):
                if len(rows := everyone[is_beside & ~holds]):
                    attempt(rows, rows + 1 - sign * groups, sign)
        return holds, parts

    def _places(self, lines: Iterable[int]) -> np.ndarray:
        return self._lines.searchsorted(np.fromiter(lines, np.int64))

    def _numbers(self, column: RawColumn) -> np.ndarray:
        if isinstance(column, Stored):
            return column.values.copy()
        numbers = filter(None, map(parse_number, column.shapes.texts))
        unit = next((each.unit for each in numbers if each.unit and each.is_unit_usual), "")
        return number_values(column, "comma" if self._has_comma else "point", unit)


def fit_of(
    values: np.ndarray, amounts: np.ndarray, may_be_rounded: bool, as_means: bool = False
) -> Fit:
    """With `may_be_rounded`, the parts may have been added up before they were rounded."""
    sums, counts, parts = np.moveaxis(amounts, -1, 0)
    with np.errstate(all="ignore"):
        # Half the worth of each value's last digit.
        slack = np.zeros(values.shape)
        for decimals in range(_MOST_DECIMALS, -1, -1):
            slack[values.round(decimals) == values] = 0.5 / 10**decimals
        if as_means:
            sums = sums / counts
            slack = np.minimum(slack, _MOST_ROUNDING_OF_A_MEAN * abs(sums))
        else:
            slack = np.minimum(
                slack * np.sqrt(counts) ** may_be_rounded, _MOST_ROUNDING * abs(sums)
            )
        is_telling = np.isfinite(values) & (values != 0)
        hits = is_telling & (counts > 0) & (abs(values - sums) <= slack + _FLOAT_ERROR * abs(sums))
    holds = hits.any(axis=-1) & (2 * hits.sum(axis=-1) >= is_telling.sum(axis=-1))
    return Fit(holds, (parts * hits).max(axis=-1, initial=0), hits)

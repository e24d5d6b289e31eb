"""The rows that a total might add up, column by column."""

import re
from collections.abc import Mapping, Sequence
from math import isnan
from typing import NamedTuple

import numpy as np

from mlrun.data.table import spread
from mlrun.data.tabular.cells import is_gap
from mlrun.data.tabular.grid import Grid
from mlrun.data.tabular.numbers import number_readings
from mlrun.data.tabular.row import Row
from mlrun.data.tabular.spelling import cell_text

Earlier = Mapping[int, tuple[int, float]]
"""The count and the sum of each column's numbers in the chunks that have been handed on."""

_SAMPLE_SIZE = 40


class Sample(NamedTuple):
    """Some cells from all over a column."""

    texts: list[str]
    largest: np.ndarray
    """The greatest magnitude among them, by each decimal mark."""
    decimals: int
    """The most digits after a mark."""

    @staticmethod
    def of(texts: list[str]) -> "Sample":
        distinct = set(texts)
        largest = np.fmax.reduce(np.abs(_readings(list(distinct))), axis=1, initial=0)
        return Sample(texts, largest, max(map(decimals_in, distinct), default=0))

    def joined(self, other: "Sample") -> "Sample":
        largest = np.maximum(self.largest, other.largest)
        return Sample(self.texts + other.texts, largest, max(self.decimals, other.decimals))


class Summands:
    """Some rows, and those `before` them. A column is read on demand, and once."""

    def __init__(self, rows: Sequence[Row], before: "Summands | None" = None) -> None:
        self.earlier: Earlier = {} if before is None else before.earlier
        self._rows = rows
        self._before = before
        self._samples: dict[int, Sample] = {}
        self._readings: dict[int, np.ndarray] = {}

    def __len__(self) -> int:
        return len(self._rows) + len(self._before or ())

    @property
    def is_sampled(self) -> bool:
        return len(self) >= _SAMPLE_SIZE

    def sample(self, column: int) -> Sample:
        if column not in self._samples:
            own = Sample.of(self._own_sample(column))
            self._samples[column] = self._before.sample(column).joined(own) if self._before else own
        return self._samples[column]

    def numbers(self, column: int) -> dict[int, np.ndarray]:
        """A column's numbers by each decimal mark that reads the most of them, with 0 for the
        point and 1 for the comma. Nothing for a column of labels."""
        known = [text for text in self.sample(column).texts if not is_gap(text)]
        if 2 * np.isnan(_readings(known)).all(axis=0).sum() > len(known):
            return {}
        ways = [values[~np.isnan(values)] for values in self._all_readings(column)]
        most = max(map(len, ways))
        return {way: values for way, values in enumerate(ways) if len(values) == most > 0}

    def _all_readings(self, column: int) -> np.ndarray:
        if column not in self._readings:
            self._readings[column] = self._own_readings(column)
        own = self._readings[column]
        return np.hstack([self._before._all_readings(column), own]) if self._before else own

    def _own_sample(self, column: int) -> list[str]:
        return [row.cell(column) for row in spread(self._rows, _SAMPLE_SIZE)]

    def _own_readings(self, column: int) -> np.ndarray:
        return _readings([row.cell(column) for row in self._rows])


class GridSummands(Summands):
    """The rows that have been read into a grid."""

    def __init__(self, grid: Grid, earlier: Earlier) -> None:
        super().__init__([])
        self.earlier = earlier
        self._grid = grid

    def __len__(self) -> int:
        return len(self._grid)

    def _own_sample(self, column: int) -> list[str]:
        values = spread(self._grid.cells[:, column], _SAMPLE_SIZE).tolist()
        if column not in self._grid.texts:
            return ["" if isnan(value) else cell_text(value) for value in values]
        texts = self._grid.texts[column].texts
        return [texts[int(code)] for code in values]

    def _own_readings(self, column: int) -> np.ndarray:
        values = self._grid.cells[:, column]
        if column not in self._grid.texts:
            return np.broadcast_to(values, (2, len(values)))
        return _readings(self._grid.texts[column].texts)[:, values.astype(np.intp)]


def decimals_in(text: str) -> int:
    return len(found[1]) if (found := re.search(r"\d[.,](\d+)\D*$", text)) else 0


def _readings(texts: Sequence[str]) -> np.ndarray:
    """A row for each decimal mark."""
    return np.array(list(map(number_readings, texts))).reshape(-1, 2).T

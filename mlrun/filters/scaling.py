"""Shifting and stretching columns: what `normalise` and `standardise` are fitted to."""

from dataclasses import dataclass

import numpy as np

from mlrun.data.table import Table
from mlrun.filters.cells import as_numbers, map_cells
from mlrun.filters.filter import Transform
from mlrun.support.stored import stored
from mlrun.support.text import counted

_LARGEST = np.finfo(np.float64).max


@stored("scaled-columns")
@dataclass(frozen=True, eq=False)
class ScaledColumns(Transform):
    columns: np.ndarray
    offsets: np.ndarray
    spreads: np.ndarray
    aim: str

    def apply(self, features: Table) -> Table:
        return map_cells(features, self.columns, self._scaled, as_numbers(features, self.columns))

    def describe(self) -> str:
        return f"Scaled {counted(len(self.columns), 'column')} to {self.aim}."

    def _scaled(self, values: np.ndarray, places: np.ndarray) -> np.ndarray:
        # Halves keep the difference of two huge values finite.
        scaled = values / 2
        scaled -= self.offsets[places] / 2
        with np.errstate(over="ignore"):
            scaled /= self.spreads[places] / 2
        return np.clip(scaled, -_LARGEST, _LARGEST, out=scaled)

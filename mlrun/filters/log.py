"""Taking logarithms."""

from dataclasses import dataclass

import numpy as np

from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.cells import as_numbers, map_cells
from mlrun.filters.column_filter import ColumnFilter
from mlrun.filters.filter import Transform, filters, fitted
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.support.stored import stored
from mlrun.support.text import counted


@stored("logarithms")
@dataclass(frozen=True, eq=False)
class Logarithms(Transform):
    columns: np.ndarray
    plain: bool

    def apply(self, features: Table) -> Table:
        if self.plain:
            _require_positive(features.select(self.columns.tolist()))
        return map_cells(features, self.columns, self._of, as_numbers(features, self.columns))

    def describe(self) -> str:
        formula = "log(x)" if self.plain else "sign(x) log(1 + |x|)"
        return f"Took {formula} in {counted(len(self.columns), 'column')}."

    def _of(self, values: np.ndarray, places: np.ndarray) -> np.ndarray:
        with np.errstate(divide="ignore"):
            return np.log(values) if self.plain else np.copysign(np.log1p(np.abs(values)), values)


def _require_positive(features: Table) -> None:
    for row, column in np.argwhere(features.values <= 0)[:1]:
        raise MlrunError(
            f"'{features.attributes[column].name}' holds {features.values[row, column]:g}, "
            "which has no logarithm.",
            "Without --plain, log takes any number.",
        )


@filters.register("log")
@dataclass(frozen=True, kw_only=True)
class Log(ColumnFilter):
    """Shorten long tails: x becomes log(1 + x), and -x becomes -log(1 + x)."""

    plain: bool = option(False, "Take log(x) itself, and refuse values that are not above 0.")

    def fit(self, train: Task, seed: int) -> tuple[Logarithms, Task]:
        return fitted(Logarithms(self.chosen(train, ("numeric",)), self.plain), train)

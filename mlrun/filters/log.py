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
from mlrun.support.text import counted


@dataclass(frozen=True, eq=False)
class Logarithms(Transform):
    columns: np.ndarray
    plain: bool

    def apply(self, features: Table) -> Table:
        def logarithms(values: np.ndarray, places: np.ndarray) -> np.ndarray:
            if not self.plain:
                return np.copysign(np.log1p(np.abs(values)), values)
            if (outside := values <= 0).any():
                column = self.columns[np.broadcast_to(places, values.shape)[outside][0]]
                raise MlrunError(
                    f"'{features.attributes[column].name}' holds {values[outside][0]:g}, "
                    "which has no logarithm.",
                    "Without --plain, log takes any number.",
                )
            return np.log(values)

        if self.plain and features.is_sparse:
            features = Table(features.attributes, features.values)
        return map_cells(features, self.columns, logarithms, as_numbers(features, self.columns))

    def describe(self) -> str:
        formula = "log(x)" if self.plain else "sign(x) log(1 + |x|)"
        return f"Took {formula} in {counted(len(self.columns), 'column')}."


@filters.register("log")
@dataclass(frozen=True, kw_only=True)
class Log(ColumnFilter):
    """Shorten long tails: x becomes log(1 + x), and -x becomes -log(1 + x)."""

    plain: bool = option(False, "Take log(x) itself, and refuse values that are not above 0.")

    def fit(self, train: Task, seed: int) -> tuple[Logarithms, Task]:
        return fitted(Logarithms(self.chosen(train, ("numeric",)), self.plain), train)

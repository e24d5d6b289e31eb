"""Scaling by the range."""

from dataclasses import dataclass

import numpy as np

from mlrun.data.encoding import ColumnStatistics
from mlrun.data.task import Task
from mlrun.filters.column_filter import NUMERIC, ColumnFilter
from mlrun.filters.filter import filters, fitted
from mlrun.filters.scaling import ScaledColumns
from mlrun.spec.options import option


@filters.register("normalise")
@dataclass(frozen=True, kw_only=True)
class Normalise(ColumnFilter):
    """Scale numbers so that the training rows run from 0 to 1."""

    low: float = option(0.0, "What the least value becomes.", at_least=-1e6, at_most=1e6)
    span: float = option(1.0, "What the range becomes.", at_least=1e-6, at_most=1e9)
    zero_constants: bool = option(False, "Make a constant column 0 in new rows too, as Weka does.")

    def fit(self, train: Task, seed: int) -> tuple[ScaledColumns, Task]:
        columns = self.chosen(train, NUMERIC)
        statistics = ColumnStatistics.of(train.features, train.weights)
        lows, ranges = statistics.scaling("normalise")
        spreads = ranges / self.span
        offsets = lows - self.low * spreads
        if self.zero_constants:
            spreads[statistics.lows == statistics.highs] = np.inf
        aim = f"run from {self.low:g} to {self.low + self.span:g}"
        return fitted(ScaledColumns(columns, offsets[columns], spreads[columns], aim), train)

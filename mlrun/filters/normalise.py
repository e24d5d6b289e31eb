"""Scaling by the range."""

from dataclasses import dataclass

from mlrun.data.encoding import ColumnStatistics
from mlrun.data.task import Task
from mlrun.filters.column_filter import NUMERIC, ColumnFilter
from mlrun.filters.filter import filters, fitted
from mlrun.filters.scaling import ScaledColumns


@filters.register("normalise")
@dataclass(frozen=True, kw_only=True)
class Normalise(ColumnFilter):
    """Scale numbers so that the training rows run from 0 to 1."""

    def fit(self, train: Task, seed: int) -> tuple[ScaledColumns, Task]:
        columns = self.chosen(train, NUMERIC)
        lows, ranges = ColumnStatistics.of(train.features, train.weights).scaling("normalise")
        return fitted(
            ScaledColumns(columns, lows[columns], ranges[columns], "run from 0 to 1"), train
        )

"""Scaling by the mean and the standard deviation."""

from dataclasses import dataclass

import numpy as np

from mlrun.data.encoding import ColumnStatistics
from mlrun.data.task import Task
from mlrun.filters.column_filter import NUMERIC, ColumnFilter
from mlrun.filters.filter import filters, fitted
from mlrun.filters.scaling import ScaledColumns
from mlrun.spec.options import option


@filters.register("standardise")
@dataclass(frozen=True, kw_only=True)
class Standardise(ColumnFilter):
    """Scale numbers so that the training rows have mean 0 and standard deviation 1."""

    centre: bool | None = option(
        None, "Whether to subtract the mean. By default yes, unless the data is sparse."
    )

    def fit(self, train: Task, seed: int) -> tuple[ScaledColumns, Task]:
        columns = self.chosen(train, NUMERIC)
        centre = not train.features.is_sparse if self.centre is None else self.centre
        statistics = ColumnStatistics.of(train.features, train.weights)
        offsets, spreads = statistics.scaling("standardise", centre)
        with np.errstate(over="ignore"):
            of_sample = statistics.sample_deviations
        # Weights that sum to 1 or less leave no sample to speak of.
        usable = np.isfinite(of_sample) & (of_sample > np.finfo(float).tiny)
        spreads = np.where(usable, of_sample, spreads)
        aim = "mean 0 and standard deviation 1" if centre else "standard deviation 1"
        return fitted(ScaledColumns(columns, offsets[columns], spreads[columns], aim), train)

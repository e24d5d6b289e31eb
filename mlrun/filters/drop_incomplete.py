"""Training on complete rows only."""

from dataclasses import dataclass

import numpy as np

from mlrun.data.task import Task
from mlrun.filters.cells import missing_cells
from mlrun.filters.column_filter import ANY_TYPE, ColumnFilter
from mlrun.filters.filter import Unchanged, filters
from mlrun.support.errors import MlrunError
from mlrun.support.text import counted


@filters.register("drop-incomplete")
@dataclass(frozen=True, kw_only=True)
class DropIncomplete(ColumnFilter):
    """Leave out the training rows that have a missing value. Test rows are all still scored."""

    def fit(self, train: Task, seed: int) -> tuple[Unchanged, Task]:
        rows, columns = missing_cells(train.features)
        complete = train.has_class
        if self.columns or not complete.any():
            complete[:] = True
        complete[rows[np.isin(columns, self.chosen(train, ANY_TYPE))]] = False
        if len(train) and not complete.any():
            raise MlrunError(
                "drop-incomplete leaves no training row: each has a missing value.",
                "Use the filter impute, or first remove the columns that are mostly missing.",
            )
        dropped = counted((~complete).sum(), "incomplete training row")
        return Unchanged(f"Left out {dropped} of {len(train):,}."), train.take(complete)

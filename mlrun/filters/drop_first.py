"""Leaving out the start of the training rows."""

from dataclasses import dataclass

import numpy as np

from mlrun.data.task import Task
from mlrun.filters.filter import Filter, Unchanged, filters, kept_rows
from mlrun.spec.options import option


@filters.register("drop-first")
@dataclass(frozen=True, kw_only=True)
class DropFirst(Filter):
    """Leave out the first training rows.

    Weka calls this RemovePercentage.
    """

    percent: float = option(50.0, "How many of the rows to leave out.", at_least=0, at_most=100)
    invert: bool = option(False, "Keep these rows, and leave out the others.")

    def fit(self, train: Task, seed: int) -> tuple[Unchanged, Task]:
        is_first = np.arange(len(train)) < int(len(train) * self.percent / 100 + 0.5)
        return kept_rows(train, np.flatnonzero(is_first == self.invert))

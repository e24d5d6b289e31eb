"""Evening out the classes by weights."""

from dataclasses import dataclass

import numpy as np

from mlrun.data.task import Task
from mlrun.filters.class_sizes import ONLY_FOR_CLASSES
from mlrun.filters.filter import Filter, Unchanged, filters, require_class
from mlrun.support.text import decimals
from mlrun.validation.baseline import class_weights


@filters.register("balance")
@dataclass(frozen=True, kw_only=True)
class Balance(Filter):
    """Reweight the training rows so that all classes weigh the same, and the total is kept.

    Weka calls this ClassBalancer.
    """

    def fit(self, train: Task, seed: int) -> tuple[Unchanged, Task]:
        require_class(train, self.name, ONLY_FOR_CLASSES)
        totals = class_weights(train)
        share = totals[totals > 0].mean()
        # The last entry is for the rows without a class.
        totals = np.append(np.where(totals > 0, totals, share), share)
        weights = train.weights / totals[train.classes] * share
        summary = f"Reweighted the training rows so that each class weighs {decimals(share)}."
        return Unchanged(summary), train.with_weights(weights)

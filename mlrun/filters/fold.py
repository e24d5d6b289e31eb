"""Keeping one fold of a cross-validation, or all the others."""

from dataclasses import dataclass

import numpy as np

from mlrun.data.task import Task
from mlrun.filters.filter import Filter, Unchanged, filters, kept_rows, require_class
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.support.java_random import JavaRandom
from mlrun.support.text import counted
from mlrun.validation.own_seed import own_seed_option, seed_of
from mlrun.validation.splits import row_folds


@filters.register("fold")
@dataclass(frozen=True, kw_only=True)
class Fold(Filter):
    """Keep the training rows of one stratified fold. With seed 0 they are not shuffled first.

    Weka calls this StratifiedRemoveFolds.
    """

    folds: int = option(10, "How many folds there are.", at_least=2)
    fold: int = option(1, "Which of them to keep, from 1.", at_least=1)
    invert: bool = option(False, "Leave this fold out, and keep the others.")
    own_seed: int | None = own_seed_option()

    def __post_init__(self) -> None:
        if self.fold > self.folds:
            raise MlrunError(f"there is no fold {self.fold} among {self.folds}.")

    def fit(self, train: Task, seed: int) -> tuple[Unchanged, Task]:
        require_class(train, self.name)
        if self.folds > len(train):
            raise MlrunError(f"{counted(len(train), 'row')} cannot fill {self.folds} folds.")
        seed = seed_of(self, seed)
        order, bounds = row_folds(train, self.folds, JavaRandom(seed) if seed else None)
        fold = slice(*bounds[self.fold - 1 : self.fold + 1])
        return kept_rows(train, np.delete(order, fold) if self.invert else order[fold])

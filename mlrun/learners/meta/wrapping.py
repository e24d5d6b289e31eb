"""A learner that holds one other, and a model that passes on whatever it does not change."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.support.stored import stored
from mlrun.validation.answers import Answers
from mlrun.validation.learner import (
    Data,
    Learner,
    MetaModel,
    Model,
    OutOfFoldFit,
    fit_model,
    training_rows,
)
from mlrun.validation.preparation import prepare
from mlrun.validation.splits import out_of_fold


@stored("wrapping-model")
@dataclass(frozen=True, eq=False)
class WrappingModel(MetaModel):
    model: Model
    preface: str
    """What the wrapper did, shown above the model."""

    def answer(self, features: Table) -> Answers:
        return self.model.answer(features)

    def describe(self) -> str:
        return f"{self.preface}\n\n{self.model.describe().strip()}"

    def explain(self, row: Table) -> str | None:
        return self.model.explain(row)

    def facts(self) -> dict[str, float | str]:
        return self.model.facts()


@dataclass(frozen=True, kw_only=True)
class Wrapper(Learner):
    """What data it takes is for its base to say."""

    accepts: ClassVar[Data] = Data.ANY

    base: Learner

    @property
    def error_columns(self) -> tuple[str, ...]:
        return self.base.error_columns

    def for_scoring(self) -> Self:
        return replace(self, base=self.base.for_scoring())

    def prepared(self, base: Task, seed: int) -> Learner:
        return replace(self, base=prepare(self.base, base, seed))


def own_out_of_fold(learner: Learner, train: Task, seed: int) -> OutOfFoldFit | None:
    """`Learner.fit_out_of_fold` for a wrapper's rows, of which the learner may take only some."""
    usable = training_rows(learner, train)
    fit = learner.fit_out_of_fold(usable, seed)
    if fit is None or len(usable) == len(train):
        return fit
    return fit[0], np.flatnonzero(train.is_counted)[fit[1]], fit[2]


def fit_with_out_of_fold(learner: Learner, train: Task, folds: int, seed: int) -> OutOfFoldFit:
    """For rows that have a class. Inner folds are fitted only if the learner has none itself."""
    if not (fit := own_out_of_fold(learner, train, seed)):
        (held_out,) = out_of_fold([learner], train, folds, seed)
        fit = fit_model(learner, train, seed), held_out.rows, held_out.predicted
    model, rows, predicted = fit
    labelled = train.has_class[rows]
    return model, rows[labelled], predicted[labelled]

"""Moving the probability at which one class is predicted."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.meta.wrapping import WrappingModel
from mlrun.spec.options import REQUIRED, option
from mlrun.support.stored import stored
from mlrun.validation.costs import class_code
from mlrun.validation.learner import Data, Learner, fit_model, learners

_MARGIN = 1e-9


@stored("threshold-model")
@dataclass(frozen=True, eq=False)
class ThresholdModel(WrappingModel):
    positive: int
    threshold: float

    def predict(self, features: Table) -> np.ndarray:
        others = np.array(self.model.predict(features))
        own, others[:, self.positive] = others[:, self.positive].copy(), 0
        # Over a half always wins, and under an even share always loses.
        winning = np.interp(own, [self.threshold, 1], [0.5 + _MARGIN, 1])
        losing = np.interp(own, [0, self.threshold], [0, 1 / others.shape[1] - _MARGIN])
        moved = np.where(own >= self.threshold, winning, losing)
        rest = np.maximum(others.sum(axis=1), np.finfo(float).tiny)
        probabilities = others * ((1 - moved) / rest)[:, None]
        probabilities[:, self.positive] = moved
        return probabilities


@learners.register("threshold")
@dataclass(frozen=True, kw_only=True)
class Threshold(Learner):
    """Predict one class whenever its probability reaches a threshold, and never otherwise.

    Its probability is stretched to make it so, in a way that keeps the order of the rows.
    """

    accepts: ClassVar[Data] = Data.ANY

    base: Learner = option(REQUIRED, "The learner that gives the probabilities.")
    positive: str = option(REQUIRED, "The label of the class.")
    at: float = option(0.5, "The threshold.", above=0, below=1)

    def fit(self, train: Task, seed: int) -> ThresholdModel:
        positive = class_code(train.target, self.positive)
        preface = f"Predicts '{self.positive}' where this gives it at least {self.at:g}:"
        return ThresholdModel(fit_model(self.base, train, seed), preface, positive, self.at)

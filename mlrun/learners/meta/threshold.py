"""Moving the probability at which one class is predicted."""

from dataclasses import dataclass, replace

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.meta.decision_rule import DecisionRule, RuleModel
from mlrun.spec.options import REQUIRED, option
from mlrun.support.stored import stored
from mlrun.validation.answers import Answers
from mlrun.validation.costs import class_code
from mlrun.validation.learner import Model, learners

_MARGIN = 1e-9


@stored("threshold-model")
@dataclass(frozen=True, eq=False)
class ThresholdModel(RuleModel):
    positive: int
    threshold: float
    adjusts: bool = False

    def decided(self, base: Answers) -> Answers:
        others = np.array(base.predicted)
        own, others[:, self.positive] = others[:, self.positive].copy(), -1
        if self.adjusts:
            return Answers(self._stretched(own, others.clip(min=0)))
        otherwise = np.where(base.decisions == self.positive, others.argmax(axis=1), base.decisions)
        return replace(base, chosen=np.where(own >= self.threshold, self.positive, otherwise))

    def _stretched(self, own: np.ndarray, others: np.ndarray) -> np.ndarray:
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
class Threshold(DecisionRule):
    """Predict one class whenever its probability reaches a threshold, and never otherwise.

    The probabilities stay those of the base.
    """

    positive: str = option(REQUIRED, "The label of the class.")
    at: float = option(0.5, "The threshold.", above=0, below=1)
    adjust_probabilities: bool = option(
        False, "Stretch the probabilities so that the decision is the most probable class."
    )

    def rule_for(self, train: Task) -> ThresholdModel:
        positive = class_code(train.target, self.positive)
        preface = f"Predicts '{self.positive}' where this gives it at least {self.at:g}:"
        return ThresholdModel(Model(), preface, positive, self.at, self.adjust_probabilities)

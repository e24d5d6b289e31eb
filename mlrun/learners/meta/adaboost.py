"""Boosting: SAMME (Zhu, Zou, Rosset and Hastie, 2009), and AdaBoost.M1 as Weka has it."""

import math
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.meta.committee import Committee
from mlrun.spec.options import option
from mlrun.support.text import counted
from mlrun.validation.baseline import class_weights
from mlrun.validation.learner import Data, Learner, Model, fit_model, learners

_EPSILON = 1e-6


@learners.register("adaboost")
@dataclass(frozen=True, kw_only=True)
class AdaBoost(Learner):
    """Fit again and again, each time with more weight on the rows that the last model got wrong."""

    accepts: ClassVar[Data] = Data.ANY

    base: Learner | None = option(None, "The learner to boost; by default stump.")
    rounds: int = option(50, "How many models to fit, at most.", at_least=1, at_most=100_000)
    method: Literal["samme", "m1"] = option(
        "samme", "samme goes on while a model beats chance; m1 only while it gets half right."
    )

    def fit(self, train: Task, seed: int) -> Committee:
        everything = train.labelled() if self.method == "m1" else train  # as in Weka
        has_class, train = everything.classes >= 0, everything.labelled()
        base = self.base or learners.build("stump")
        rivals = 1 if self.method == "m1" else max(int((class_weights(train) > 0).sum()) - 1, 1)
        members: list[Model] = []
        votes: list[float] = []
        for number in range(self.rounds):
            weights = everything.weights.copy()  # rows without a class keep theirs
            weights[has_class] = train.weights
            model = fit_model(base, everything.with_weights(weights), seed + number)
            wrong = model.answer(train.features).decisions != train.classes
            total = _in_order(train.weights)
            error = _in_order(train.weights * wrong) / total
            if error < _EPSILON or error > rivals / (rivals + 1) - _EPSILON:
                if not members or (self.method == "samme" and not wrong.any()):
                    members, votes = [model], [1.0]
                break
            boost = rivals * (1 - error) / error
            members.append(model)
            votes.append(math.log(boost))
            weights = np.where(wrong, train.weights * boost, train.weights)
            train = train.with_weights(weights * total / _in_order(weights))
        title = f"AdaBoost ({self.method}) of {counted(len(members), 'model')} of {base}"
        combining: Literal["softmax", "average"] = "softmax" if len(members) > 1 else "average"
        return Committee(title, tuple(members), tuple(votes), combining)


def _in_order(weights: np.ndarray) -> float:
    """A sum from first to last, whose rounding decides ties between stumps as it does in Weka."""
    return weights.cumsum()[-1]

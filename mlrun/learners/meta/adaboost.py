"""Boosting: SAMME (Zhu, Zou, Rosset and Hastie, 2009), and AdaBoost.M1 as Weka has it."""

import math
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.meta.committee import Committee
from mlrun.learners.weka_draws import has_own_seed, resampled_for, reseeded, takes_weights
from mlrun.spec.options import option
from mlrun.support.java_random import JavaRandom
from mlrun.support.text import counted
from mlrun.validation.baseline import class_weights
from mlrun.validation.learner import Data, Learner, Model, fit_model, learners
from mlrun.validation.own_seed import own_seed_option, seed_of

_EPSILON = 1e-6
_MOST_SAMPLES = 10
"""A round draws again while its model makes no error."""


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
    resample: bool = option(False, "Train on rows drawn by their weights, not on the weights.")
    own_seed: int | None = own_seed_option()

    def fit(self, train: Task, seed: int) -> Committee:
        everything = train.labelled() if self.method == "m1" else train  # as in Weka
        has_class, train = everything.classes >= 0, everything.labelled()
        base = self.base or learners.build("stump")
        rivals = 1 if self.method == "m1" else max(int((class_weights(train) > 0).sum()) - 1, 1)
        members: list[Model] = []
        votes: list[float] = []
        random = JavaRandom(seed_of(self, seed))
        resamples = self.resample or (has_own_seed(self) and not takes_weights(base))
        if resamples:
            train = train.with_weights(train.weights / _in_order(train.weights))
        for number in range(self.rounds):
            weights = everything.weights.copy()  # rows without a class keep theirs
            weights[has_class] = train.weights
            total = _in_order(train.weights)
            for _ in range(_MOST_SAMPLES if resamples else 1):
                if resamples:
                    learner, sample = base, resampled_for(base, train, random)
                else:
                    learner = reseeded(base, random) if has_own_seed(self) else base
                    sample = everything.with_weights(weights)
                model = fit_model(learner, sample, seed + number)
                wrong = model.answer(train.features).decisions != train.classes
                error = _in_order(train.weights * wrong) / total
                if error >= _EPSILON:
                    break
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

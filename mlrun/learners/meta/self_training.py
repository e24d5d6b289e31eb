"""Self-training: a learner labels the rows without a class for itself."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.meta.wrapping import WrappingModel
from mlrun.spec.options import option
from mlrun.support.text import counted
from mlrun.validation.learner import Data, Learner, fit_model, learners


@learners.register("self-training")
@dataclass(frozen=True, kw_only=True)
class SelfTraining(Learner):
    """Also learn from rows without a class, by adopting the confident predictions for them."""

    accepts: ClassVar[Data] = Data.ANY

    base: Learner = option(learners.build("naive-bayes"), "The learner that labels and learns.")
    certainty: float = option(
        0.75, "The least probability at which a row adopts a class.", above=0, at_most=1
    )
    rounds: int = option(10, "How often to label and fit again, at most.", at_least=1)

    def fit(self, train: Task, seed: int) -> WrappingModel:
        waiting = np.flatnonzero(~train.has_class)
        unlabelled, model = len(waiting), fit_model(self.base, train, seed)
        for _ in range(self.rounds if unlabelled else 0):
            probabilities = model.predict(train.features.take(waiting))
            sure = probabilities.max(axis=1) >= self.certainty
            if not sure.any():
                break
            outcomes = train.outcomes.copy()
            outcomes[waiting[sure]] = probabilities[sure].argmax(axis=1)
            train, waiting = replace(train, outcomes=outcomes), waiting[~sure]
            model = fit_model(self.base, train, seed)
        adopted = f"{unlabelled - len(waiting):,} of {counted(unlabelled, 'row')}"
        return WrappingModel(model, f"Self-training gave a class to {adopted} without one.")

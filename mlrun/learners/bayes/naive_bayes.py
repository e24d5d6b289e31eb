"""Naive Bayes: attributes are taken to be independent within each class."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.bayes.multinomial import (
    MultinomialModel,
    fit_multinomial,
    predict_in_one_pass,
    update_multinomial,
)
from mlrun.learners.bayes.normal import NormalModel
from mlrun.learners.bayes.normal_fit import fit_normal, predict_from_earlier_rows
from mlrun.learners.bayes.normal_update import update_normal
from mlrun.spec.options import option
from mlrun.validation.learner import Learner, Model, learners


@learners.register("naive-bayes")
@dataclass(frozen=True, kw_only=True)
class NaiveBayes(Learner):
    """Multiply each attribute's evidence for a class, as if the attributes were independent."""

    distribution: Literal["normal", "multinomial"] = option(
        "normal", "What numeric attributes are: measurements, or counts such as those of words."
    )
    tails: Literal["symmetric", "weka"] = option(
        "symmetric",
        "weka copies Weka's normal curve: its upper tail ends near 8 deviations, its floor "
        "depends on the units, and it rounds -1 and 1 alike.",
    )

    def fit(self, train: Task, seed: int) -> Model:
        if self.distribution == "multinomial":
            return fit_multinomial(train)
        return fit_normal(train, like_weka=self.tails == "weka")

    def update(self, model: Model, new: Task, earlier_weight: float, seed: int) -> Model:
        if isinstance(model, MultinomialModel):
            return update_multinomial(model, new, earlier_weight)
        assert isinstance(model, NormalModel)
        return update_normal(model, new, earlier_weight)

    def leave_one_out(self, task: Task, seed: int) -> np.ndarray | None:
        if self.distribution == "multinomial":
            return predict_in_one_pass(task, leave_out=True)
        from mlrun.learners.bayes.normal_left_out import predict_from_other_rows

        return predict_from_other_rows(task, like_weka=self.tails == "weka")

    def predict_then_learn(self, task: Task, seed: int) -> np.ndarray:
        if self.distribution == "multinomial":
            return predict_in_one_pass(task, leave_out=False)
        return predict_from_earlier_rows(task, like_weka=self.tails == "weka")

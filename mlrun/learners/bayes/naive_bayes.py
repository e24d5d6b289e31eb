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
from mlrun.learners.bayes.normal_fit import fit_normal, predict_from_earlier_rows, update_normal
from mlrun.learners.bayes.normal_left_out import predict_from_other_rows
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.validation.learner import Learner, Model, learners


@learners.register("naive-bayes")
@dataclass(frozen=True, kw_only=True)
class NaiveBayes(Learner):
    """Multiply each attribute's evidence for a class, as if the attributes were independent."""

    distribution: Literal["normal", "multinomial", "kernel", "intervals"] = option(
        "normal",
        "What numeric attributes follow: a normal curve, counts such as those of words, a kernel "
        "density, or intervals that are cut by the class.",
    )
    tails: Literal["symmetric", "weka"] = option(
        "symmetric",
        "weka copies Weka's normal curve: its upper tail ends near 8 deviations, its floor "
        "depends on the units, and it rounds -1 and 1 alike.",
    )

    def fit(self, train: Task, seed: int) -> Model:
        if self.distribution == "multinomial":
            return fit_multinomial(train)
        like_weka = self.tails == "weka"
        if self.distribution == "kernel":
            from mlrun.learners.bayes.kernel_density import fit_kernel_density

            return fit_kernel_density(train, like_weka)
        if self.distribution == "intervals":
            from mlrun.filters.discretise import Discretise
            from mlrun.filters.filter import fit_filters
            from mlrun.learners.bayes.discretised import DiscretisedModel

            cutter = Discretise(method="fayyad-irani", labels="quoted" if like_weka else "plain")
            chain, discrete = fit_filters([cutter], train, seed)
            return DiscretisedModel(chain, fit_normal(discrete, like_weka))
        return fit_normal(train, like_weka)

    def update(self, model: Model, new: Task, earlier_weight: float, seed: int) -> Model:
        self._require_updatable()
        if isinstance(model, MultinomialModel):
            return update_multinomial(model, new, earlier_weight)
        assert isinstance(model, NormalModel)
        return update_normal(model, new, earlier_weight)

    def leave_one_out(self, task: Task, seed: int) -> np.ndarray | None:
        if self.distribution == "multinomial":
            return predict_in_one_pass(task, leave_out=True)
        if self.distribution != "normal":
            return None
        return predict_from_other_rows(task, like_weka=self.tails == "weka")

    def predict_then_learn(self, task: Task, seed: int) -> np.ndarray:
        self._require_updatable()
        if self.distribution == "multinomial":
            return predict_in_one_pass(task, leave_out=False)
        return predict_from_earlier_rows(task, like_weka=self.tails == "weka")

    def _require_updatable(self) -> None:
        if self.distribution not in ("normal", "multinomial"):
            raise MlrunError(
                f"naive-bayes with the distribution {self.distribution} needs all rows at once.",
                "Use the distribution normal to learn row by row.",
            )

"""Training with more weight on the classes whose mistakes cost more (Ting, 2002)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.task import Task
from mlrun.learners.meta.cost_sensitive import cost_table, least_cost
from mlrun.learners.meta.wrapping import Wrapper, WrappingModel
from mlrun.learners.weka_draws import (
    for_learner,
    resampled,
    takes_weights,
)
from mlrun.spec.options import REQUIRED, option
from mlrun.support.errors import MlrunError
from mlrun.support.java_random import JavaRandom
from mlrun.validation.baseline import class_weights
from mlrun.validation.costs import cost_matrix, read_costs
from mlrun.validation.learner import Learner, fit_model, learners
from mlrun.validation.own_seed import own_seed_option, seed_of
from mlrun.validation.weka_costs import costs_by_position


@learners.register("cost-weighted")
@dataclass(frozen=True, kw_only=True)
class CostWeighted(Wrapper):
    """Weight each class by what its mistakes cost. Weka calls this CostSensitiveClassifier.

    That distorts the probabilities, which cost-sensitive keeps.
    """

    base: Learner = option(REQUIRED, "The learner that gets the weighted rows.")
    costs: Mapping[str, Any] | str | None = option(None, "By label, as for cost-sensitive.")
    matrix: str | None = option(None, "Instead by position, as '[0 5; 1 0]': a row for each class.")
    reweight: bool = option(
        True, "If not, train unchanged, and give the class of least expected cost probability 1."
    )
    own_seed: int | None = own_seed_option()

    def __post_init__(self) -> None:
        object.__setattr__(self, "costs", self.costs and read_costs(self.costs))

    def matrix_for(self, target: Attribute) -> np.ndarray:
        if self.matrix is not None:
            return costs_by_position(self.matrix, target)
        if not self.costs:
            advice = "Give them with --costs, or with Weka's -cost-matrix '[0 5; 1 0]' or -C FILE."
            raise MlrunError("cost-weighted has no costs.", advice)
        return cost_matrix(read_costs(self.costs), target)

    def fit(self, train: Task, seed: int) -> WrappingModel:
        costs, train = self.matrix_for(train.target), train.labelled()
        if not self.reweight:
            model = fit_model(self.base, for_learner(self.base, train, seed_of(self, seed)), seed)
            return least_cost(model, costs, train.target, adjusts=True)
        train = train.with_weights(train.weights * _class_factors(costs, train)[train.classes])
        if not takes_weights(self.base):
            train = resampled(train, JavaRandom(seed_of(self, seed)))
        preface = f"Rows weighted by these costs:\n\n{cost_table(costs, train.target)}"
        return WrappingModel(fit_model(self.base, train, seed), preface)


def _class_factors(costs: np.ndarray, train: Task) -> np.ndarray:
    """In proportion to each class's costs, and keeping the total weight."""
    extra = costs - costs.diagonal()
    sums, weights = extra.cumsum(axis=1)[:, -1], class_weights(train)
    if (extra < 0).any() or not sums @ weights > 0:
        raise MlrunError(
            "rows cannot be weighted by these costs.",
            "A mistake has to cost no less than the right answer of its column, and some more.",
        )
    return sums * weights.cumsum()[-1] / (sums * weights).cumsum()[-1]

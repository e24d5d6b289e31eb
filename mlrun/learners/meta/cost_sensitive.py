"""Choosing the class whose expected cost is least."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.task import Task
from mlrun.learners.meta.decision_rule import DecisionRule, RuleModel
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.support.stored import stored
from mlrun.support.text import aligned, decimals
from mlrun.validation.answers import Answers
from mlrun.validation.costs import cost_matrix, read_costs
from mlrun.validation.learner import Model, learners
from mlrun.validation.predictions import certain


@stored("least-cost-model")
@dataclass(frozen=True, eq=False)
class LeastCostModel(RuleModel):
    costs: np.ndarray
    adjusts: bool = False

    def decided(self, base: Answers) -> Answers:
        cheapest = (base.predicted @ self.costs).argmin(axis=1)
        if self.adjusts:
            return Answers(certain(cheapest, len(self.costs)))
        return replace(base, chosen=cheapest)


@learners.register("cost-sensitive")
@dataclass(frozen=True, kw_only=True)
class CostSensitive(DecisionRule):
    """Predict the class with the least expected cost under another learner's probabilities.

    The probabilities stay those of the base.
    """

    costs: Mapping[str, Any] | str | None = option(
        None, "{ACTUAL: {PREDICTED: COST}}, or a YAML file of that; other mistakes cost 1."
    )
    adjust_probabilities: bool = option(
        False, "Give the decision probability 1, as Weka's CostSensitiveClassifier -M does."
    )

    def __post_init__(self) -> None:
        # The resolved spec holds the costs themselves, not the name of a file that may change.
        object.__setattr__(self, "costs", self.costs and read_costs(self.costs))

    def rule_for(self, train: Task) -> LeastCostModel:
        if not self.costs:
            raise MlrunError(
                "cost-sensitive has no costs.", "Give them with --costs, or in its spec."
            )
        costs = cost_matrix(read_costs(self.costs), train.target)
        return least_cost(Model(), costs, train.target, self.adjust_probabilities)


def least_cost(model: Model, costs: np.ndarray, target: Attribute, adjusts: bool) -> LeastCostModel:
    preface = f"Least expected cost, with these costs:\n\n{cost_table(costs, target)}"
    return LeastCostModel(model, preface, costs, adjusts)


def cost_table(costs: np.ndarray, target: Attribute) -> str:
    rows = [(label, *map(decimals, row)) for label, row in zip(target.labels, costs, strict=True)]
    return aligned([("actual \\ predicted", *target.labels), *rows])

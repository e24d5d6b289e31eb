"""Linear regression with penalties on both the slopes' sizes and their squares."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.linear.coding import CodedClass, fit_encoding, penalised_word_weight
from mlrun.learners.linear.coordinate_descent import elastic_net_slopes
from mlrun.learners.linear.least_squares import LeastSquares
from mlrun.learners.linear.linear_model import LinearModel
from mlrun.spec.options import option
from mlrun.validation.learner import REGRESSION, Learner, learners


@dataclass(frozen=True, kw_only=True)
class PenalisedLinear(Learner):
    tasks: ClassVar[tuple[str, ...]] = REGRESSION

    penalty: float = option(
        0.01, "How hard slopes shrink, with attributes and class standardised.", above=0
    )
    iterations: int = option(10_000, "The most passes that the solver makes.", at_least=1)

    @property
    def prefers_tf_idf(self) -> bool:
        return True

    def shrunk(self, train: Task, l1_share: float, title: str) -> LinearModel:
        # The penalty is in standard units, and would remove every rare column left in its own.
        word_weight = penalised_word_weight(train)
        encoding = fit_encoding(train, word_weight=word_weight, standardise_rare=True)
        outcome = CodedClass.of(train)
        weights = train.weights / train.weights.sum()
        problem = LeastSquares(encoding.matrix(train.features), outcome.encoded(train), weights)
        l1, l2 = self.penalty * l1_share, self.penalty * (1 - l1_share)
        slopes, converged = elastic_net_slopes(problem, l1, l2, self.iterations)
        return LinearModel(
            title,
            encoding,
            outcome,
            slopes[:, None],
            np.array([problem.intercept(slopes)]),
            problem.centres,
            {} if converged else {"converged": "no"},
        )


@learners.register("elastic-net")
@dataclass(frozen=True, kw_only=True)
class ElasticNet(PenalisedLinear):
    """Least squares with the penalties of both lasso and ridge."""

    l1_share: float = option(0.5, "The lasso's share of the penalty.", above=0, at_most=1)

    def fit(self, train: Task, seed: int) -> LinearModel:
        return self.shrunk(train, self.l1_share, "Elastic net")

"""Linear regression with penalties on both the slopes' sizes and their squares."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.external.calls import outside_call, outside_module
from mlrun.learners.linear.coding import CodedClass, column_means, fit_encoding
from mlrun.learners.linear.linear_model import LinearModel
from mlrun.spec.options import option
from mlrun.validation.learner import REGRESSION, Learner, learners


@dataclass(frozen=True, kw_only=True)
class Shrinking(Learner):
    tasks: ClassVar[tuple[str, ...]] = REGRESSION

    penalty: float = option(
        0.01, "How hard slopes shrink, with attributes and class standardised.", above=0
    )
    iterations: int = option(10_000, "The most passes that the solver makes.", at_least=1)

    def shrunk(self, train: Task, l1_share: float, title: str) -> LinearModel:
        solvers = outside_module("sklearn.linear_model", self.name)
        encoding, outcome = fit_encoding(train), CodedClass.of(train)
        matrix, weights = encoding.matrix(train.features), train.weights / train.weights.mean()
        centres, slopes, intercept = column_means(matrix, weights), np.zeros(encoding.width), 0.0
        with outside_call(self.name) as findings:
            if encoding.width:
                solver = solvers.ElasticNet(
                    self.penalty,
                    l1_ratio=l1_share,
                    max_iter=self.iterations,
                    tol=1e-6,
                    precompute=not encoding.is_sparse and len(train) > encoding.width,
                    copy_X=False,
                ).fit(matrix, outcome.encoded(train), weights)
                slopes, intercept = solver.coef_, solver.intercept_
        return LinearModel(
            title, encoding, outcome, slopes[:, None], np.array([intercept]), centres, findings
        )


@learners.register("elastic-net")
@dataclass(frozen=True, kw_only=True)
class ElasticNet(Shrinking):
    """Least squares with the penalties of both lasso and ridge."""

    l1_share: float = option(0.5, "The lasso's share of the penalty.", above=0, at_most=1)

    def fit(self, train: Task, seed: int) -> LinearModel:
        return self.shrunk(train, self.l1_share, "Elastic net")

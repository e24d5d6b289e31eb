"""Linear regression that sets weak slopes to zero."""

from dataclasses import dataclass

from mlrun.data.task import Task
from mlrun.learners.linear.elastic_net import PenalisedLinear
from mlrun.learners.linear.linear_model import LinearModel
from mlrun.validation.learner import learners


@learners.register("lasso")
@dataclass(frozen=True, kw_only=True)
class Lasso(PenalisedLinear):
    """Least squares with a penalty that sets weak slopes to zero."""

    def fit(self, train: Task, seed: int) -> LinearModel:
        return self.shrunk(train, 1.0, "Lasso")

"""What `gradient-boosting` fits: trees whose summed scores become probabilities or numbers."""

from dataclasses import dataclass

import numpy as np

from mlrun.data.table import Table
from mlrun.filters.filter import Transform
from mlrun.learners.boosting.boosted_trees import BoostedTrees
from mlrun.learners.linear.coding import CodedClass
from mlrun.support.stored import stored
from mlrun.support.text import counted
from mlrun.validation.learner import Model
from mlrun.validation.predictions import softmax

_LARGEST_LOGARITHM = 700


@stored("boosted-trees-model")
@dataclass(frozen=True, eq=False)
class BoostedModel(Model):
    title: str
    statistics: Transform | None
    """Adds the target statistics of attributes with many labels, if there are any."""
    trees: BoostedTrees
    outcome: CodedClass
    start: np.ndarray
    """Each score before any tree. Two classes have one score, the log odds of the second."""
    is_logarithmic: bool
    """Whether the score is the logarithm of the number to predict."""
    rounds: int

    def __post_init__(self) -> None:
        if self.trees.roots.shape[1:] != self.start.shape:
            raise ValueError("its trees do not give its scores")

    def predict(self, features: Table) -> np.ndarray:
        columns = self.statistics.apply(features) if self.statistics else features
        return self.decoded(self.trees.scores(columns))

    def decoded(self, sums: np.ndarray) -> np.ndarray:
        """The predictions for rows whose leaves add up to `sums`."""
        scores = self.start + sums
        if self.is_logarithmic:
            scores = np.exp(np.minimum(scores, _LARGEST_LOGARITHM))
        if not self.outcome.target.is_nominal:
            return self.outcome.decoded(scores[:, 0])
        if len(self.start) == 1:
            scores = np.column_stack([np.zeros(len(scores)), scores])
        return self.outcome.decoded(softmax(scores))

    def describe(self) -> str:
        trees = counted(self.trees.roots.size, "tree")
        size = f"{trees} with {counted(len(self.trees.columns), 'node')}"
        statistics = [self.statistics.describe()] if self.statistics else []
        return "\n".join([self.title, size, *statistics])

    def facts(self) -> dict[str, float | str]:
        return {"size": len(self.trees.columns), "rounds": self.rounds}

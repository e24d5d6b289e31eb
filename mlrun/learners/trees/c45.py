"""C4.5, which Weka calls J48."""

import math
from dataclasses import dataclass
from functools import cache
from typing import ClassVar, Literal

import numpy as np

from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.trees.growth import grow_tree
from mlrun.learners.trees.options import scaled
from mlrun.learners.trees.parameters import C45Parameters, TreeParameters
from mlrun.learners.trees.tree_model import TreeModel
from mlrun.learners.trees.wording import Wording
from mlrun.spec.options import option
from mlrun.support.stored import stored
from mlrun.validation.learner import Data, Learner, learners


@learners.register("c45")
@dataclass(frozen=True, kw_only=True)
class C45(Learner):
    """Grow a decision tree by gain ratio, then prune it. Weka calls this J48."""

    accepts: ClassVar[Data] = Data.TABLE | Data.UNLABELLED

    confidence: float = option(0.25, "Smaller values prune more.", at_least=1e-30, at_most=0.5)
    min_leaf: float = option(2, "The weight that two branches of a test must have.", above=0)
    prune: bool = option(True, "Remove the tests that do not lower the estimated error.")
    raise_subtrees: bool = option(True, "Let pruning put a node's largest branch in its place.")
    collapse: bool = option(True, "Remove the tests that do not lower the training error.")
    binary: bool = option(False, "Test one nominal value against the rest, not each value.")
    laplace: bool = option(False, "Add one row of each class to a leaf's probabilities.")
    mdl: bool = option(True, "Charge a numeric test for the number of thresholds it chose from.")
    min_gap: float = option(0, "Never cut between numbers that are this close.", at_least=0)
    weights: Literal["relative", "weka"] = option(
        "relative",
        "relative scales row weights up to a mean of 1; weka does not, and cuts numbers only "
        "among enough rows, however heavy.",
    )

    def fit(self, train: Task, seed: int) -> "C45Model":
        tree, _ = grow_tree(scaled(train, self.weights), self.parameters())
        title = f"{'J48' if self.min_gap else 'C4.5'} {'' if self.prune else 'un'}pruned tree"
        return C45Model(title, train.features.attributes, train.target, tree, self)

    def parameters(self, is_partial: bool = False) -> TreeParameters:
        confidence = float(np.float32(self.confidence))  # Weka holds it in single precision
        c45 = C45Parameters(
            mdl=self.mdl,
            min_gap=self.min_gap,
            count_rows=self.weights == "weka",
            collapse=self.collapse,
            prune=self.prune,
            raise_subtrees=self.raise_subtrees,
            confidence=confidence,
            z=_normal_quantile_above(confidence),
            is_partial=is_partial,
        )
        return TreeParameters("c45", self.min_leaf, binary=self.binary, c45=c45)


@stored("c45-model")
class C45Model(TreeModel):
    learner: C45

    def predict(self, features: Table) -> np.ndarray:
        return self.tree.predict(features.cells, self.learner.laplace)

    def wording(self) -> Wording:
        as_weka = self.learner.min_gap > 0
        return Wording(self.tree, self.attributes, self.target, as_weka, self.learner.binary)


@cache
def _normal_quantile_above(tail: float) -> float:
    """By bisection, since importing `statistics` takes longer than a small cross-validation."""
    low, high = 0.0, 16.0
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if math.erfc(middle / 2**0.5) > 2 * tail else (low, middle)
    return low

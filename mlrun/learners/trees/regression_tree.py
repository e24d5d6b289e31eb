"""A regression tree with CART's cost-complexity pruning."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.trees.complexity_kernel import add_predictions, complexities_survived
from mlrun.learners.trees.growth import cut_back, grow_tree
from mlrun.learners.trees.options import least_leaf_weight
from mlrun.learners.trees.parameters import TreeParameters
from mlrun.learners.trees.tree import Trees
from mlrun.learners.trees.tree_model import TreeModel
from mlrun.spec.options import option
from mlrun.support.stored import stored
from mlrun.support.threads import thread_map
from mlrun.validation.learner import REGRESSION, Learner, learners
from mlrun.validation.resampling import Split
from mlrun.validation.splits import inner_splits, unit_count

INNER_FOLDS = 5
COMPLEXITIES = 10 ** np.arange(-8, 0.1, 0.25)
"""The complexities that are tried, in rising order, so that each tree is part of the previous."""


@stored("regression-tree-model")
class RegressionTreeModel(TreeModel):
    complexity: float

    def facts(self) -> dict[str, float | str]:
        return super().facts() | {"complexity": self.complexity}


@learners.register("regression-tree")
@dataclass(frozen=True, kw_only=True)
class RegressionTree(Learner):
    """Grow a tree by squared error, and prune it as far as the training rows advise."""

    tasks: ClassVar[tuple[str, ...]] = REGRESSION

    min_leaf: float = option(5, "The weight that two branches of a test must have.", above=0)
    max_depth: int | None = option(None, "The most tests on a path.", at_least=1)
    complexity: float | None = option(
        None,
        "The part of the class's variance that each leaf must explain; 0 prunes nothing. "
        "By default it is chosen by cross-validation on the training rows.",
        at_least=0,
        at_most=1,
    )

    def fit(self, train: Task, seed: int) -> RegressionTreeModel:
        tree, complexity = self._grow(train), self.complexity
        if complexity is None:
            complexity = self._best_complexity(train, seed) if len(tree.kind) > 1 else 0.0
        return RegressionTreeModel(
            f"Regression tree (complexity {complexity:.3g})",
            train.features.attributes,
            train.target,
            _pruned(tree, complexity),
            complexity,
        )

    def _grow(self, train: Task) -> Trees:
        min_leaf = least_leaf_weight(self.min_leaf, train)
        return grow_tree(train, TreeParameters(min_leaf=min_leaf, max_depth=self.max_depth))[0]

    def _best_complexity(self, train: Task, seed: int) -> float:
        if unit_count(train) < 2:
            return 0.0
        scale = float(np.abs(train.outcomes).max())  # so that no square overflows
        splits = inner_splits(train, INNER_FOLDS, seed)

        def errors(fold: Split) -> np.ndarray:
            return _errors(self._grow(fold.train), fold.test, scale)

        summed = np.sum(list(thread_map(errors, splits, may_be_quick=True)), axis=0)
        return float(COMPLEXITIES[summed <= summed.min() * (1 + 1e-9)].max())


def _errors(tree: Trees, test: Task, scale: float) -> np.ndarray:
    """The summed squared error of the tree as each complexity prunes it."""
    nodes = (
        tree.parents().data,
        complexities_survived(tree, COMPLEXITIES.data).data,
        (tree.amount / scale).data,
    )
    residuals = np.repeat(-test.outcomes[:, None] / scale, len(COMPLEXITIES), axis=1)
    for rows, ends, shares in tree.ends(test.features.cells):
        add_predictions(*nodes, rows.data, ends.data, shares.data, residuals.data)
    return test.weights @ np.square(residuals, out=residuals)


def _pruned(tree: Trees, complexity: float) -> Trees:
    """The subtree with the least sum of relative squared error and `complexity` for each leaf."""
    kept = complexities_survived(tree, np.array([complexity], float).data)
    return cut_back(tree, kept > 0)[0]

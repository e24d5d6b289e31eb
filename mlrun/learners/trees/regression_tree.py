"""A regression tree with CART's cost-complexity pruning."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.trees.growth import Rules, Training, least_leaf_weight
from mlrun.learners.trees.links_kernel import net_worth
from mlrun.learners.trees.tree import Trees, compacted
from mlrun.learners.trees.tree_model import TreeModel
from mlrun.spec.options import option
from mlrun.support.threads import thread_map
from mlrun.validation.learner import REGRESSION, Learner, learners
from mlrun.validation.splits import inner_splits, unit_count

INNER_FOLDS = 5
COMPLEXITIES = 10 ** np.arange(-8, 0.1, 0.25)
"""The prices that are tried for a leaf, rising, so that each tree is a part of the last."""


@dataclass(frozen=True, eq=False)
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
        rules = Rules(least_leaf_weight(self.min_leaf, train), self.max_depth)
        return Training(train).grow(rules)[0]

    def _best_complexity(self, train: Task, seed: int) -> float:
        if unit_count(train) < 2:
            return 0.0
        scale = float(np.abs(train.outcomes).max())  # so that no square overflows
        splits = inner_splits(train, INNER_FOLDS, seed)
        errors = thread_map(lambda fold: _errors(self._grow(fold.train), fold.test, scale), splits)
        summed = np.sum(list(errors), axis=0)
        return float(COMPLEXITIES[summed <= summed.min() * (1 + 1e-9)].max())


def _errors(tree: Trees, test: Task, scale: float) -> list[float]:
    """The summed squared error of the tree as each complexity prunes it."""
    errors: list[float] = []
    for complexity in COMPLEXITIES:
        larger, tree = tree, _pruned(tree, complexity)
        if errors and tree is larger:
            errors.append(errors[-1])
        else:
            residuals = tree.predict(test.features.values) / scale - test.outcomes / scale
            errors.append(test.weights @ residuals**2)
    return errors


def _pruned(tree: Trees, complexity: float) -> Trees:
    """The subtree with the least sum of relative squared error and `complexity` for each leaf."""
    worth = tree.gain * (tree.weight / tree.weight[0])
    worth -= complexity * np.maximum(tree.child_count - 1, 0)
    net_worth(tree.first_child.data, tree.child_count.data, worth.data)
    kept = worth > 0
    if np.count_nonzero(kept) == np.count_nonzero(tree.kind):
        return tree
    tests = ("kind", "column", "value", "first_child", "child_count", "gain")
    arrays = vars(tree) | {name: getattr(tree, name) * kept for name in tests}
    arrays |= {"first_entry": tree.starts[:-1], "entry_count": np.diff(tree.starts)}
    return replace(tree, **compacted(arrays, tree.roots))

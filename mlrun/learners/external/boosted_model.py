"""Boosted trees as plain arrays, so that a saved model outlives the scikit-learn that fitted it."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from mlrun.data.encoding import Encoding
from mlrun.data.table import Table
from mlrun.learners.external.adapter import EstimatorModel, input_matrix
from mlrun.learners.external.boosted_kernel import add_leaves
from mlrun.learners.linear.coding import CodedClass
from mlrun.support.text import counted
from mlrun.validation.learner import Model
from mlrun.validation.predictions import softmax


@dataclass(frozen=True, eq=False)
class BoostedModel(Model):
    title: str
    encoding: Encoding
    outcome: CodedClass
    start: np.ndarray
    """Each score before any tree. Two classes have one score, the log odds of the second."""
    roots: np.ndarray
    """A node for each round and score."""
    columns: np.ndarray
    """The column that a node tests; -1 for a leaf."""
    values: np.ndarray
    """A test's threshold, or what a leaf adds."""
    children: np.ndarray
    """Where a row goes if its value is at most the threshold, above it, or missing."""

    @classmethod
    def of(cls, fitted: EstimatorModel) -> Self:
        estimator: Any = fitted.fitted.estimator
        trees = [tree.nodes for step in estimator._predictors for tree in step]
        sizes, nodes = [len(tree) for tree in trees], np.concatenate(trees)
        roots = np.cumsum([0, *sizes[:-1]])
        missing = np.where(nodes["missing_go_to_left"], nodes["left"], nodes["right"])
        children = np.column_stack([nodes["left"], nodes["right"], missing])
        return cls(
            fitted.title,
            fitted.encoding,
            fitted.outcome,
            estimator._baseline_prediction.ravel(),
            roots.reshape(len(estimator._predictors), -1).astype(np.int32),
            np.where(nodes["is_leaf"], -1, nodes["feature_idx"]).astype(np.int32),
            np.where(nodes["is_leaf"], nodes["value"], nodes["num_threshold"]),
            (children + roots.repeat(sizes)[:, None]).astype(np.int32),
        )

    def __post_init__(self) -> None:
        count, tests = len(self.columns), np.flatnonzero(self.columns >= 0)
        if not (
            (self.values.shape, self.children.shape) == ((count,), (count, 3))
            and self.roots.shape[1:] == self.start.shape
            and 0 <= self.roots.min() <= self.roots.max() < count
            and ((tests[:, None] < self.children[tests]) & (self.children[tests] < count)).all()
        ):
            raise ValueError("its trees do not hold together")

    def predict(self, features: Table) -> np.ndarray:
        rows = input_matrix(self.encoding, features)
        if self.columns.max() >= rows.shape[1]:
            raise ValueError("its trees test columns that the rows lack")
        scores = np.tile(self.start, (len(rows), 1))
        add_leaves(rows, self.roots, self.columns, self.values, self.children, scores)
        if not self.outcome.target.is_nominal:
            return self.outcome.decoded(scores[:, 0])
        if len(self.start) == 1:
            scores = np.column_stack([np.zeros(len(rows)), scores])
        return self.outcome.decoded(softmax(scores))

    def describe(self) -> str:
        trees, nodes = counted(self.roots.size, "tree"), counted(len(self.columns), "node")
        columns = counted(self.encoding.width, "encoded column")
        return f"{self.title}\n{trees} with {nodes}, fitted on {columns}"

    def facts(self) -> dict[str, float | str]:
        return {"size": len(self.columns)}

"""Boosted trees as plain arrays, so that a saved model outlives the scikit-learn that fitted it."""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from mlrun.data.encoding import Encoding
from mlrun.data.table import Table
from mlrun.learners.external.adapter import input_matrix
from mlrun.learners.external.boosted_kernel import add_leaves
from mlrun.learners.external.categories import Categories
from mlrun.learners.linear.coding import CodedClass
from mlrun.support.stored import stored
from mlrun.support.text import counted
from mlrun.validation.learner import Model
from mlrun.validation.predictions import softmax

_SET_WORDS = 8


@stored("boosted-trees-model")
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
    """A test's threshold or row of `left_sets`, or what a leaf adds."""
    children: np.ndarray
    """Where a row goes if its value is at most the threshold or in the set, not so, or missing."""
    categories: Categories = field(default_factory=Categories)
    """The first columns. `encoding` makes the rest, of the other attributes."""
    left_sets: np.ndarray = field(default_factory=lambda: np.zeros((0, _SET_WORDS), np.uint32))
    """A bit for each category."""

    @classmethod
    def of(
        cls,
        estimator: Any,
        title: str,
        categories: Categories,
        encoding: Encoding,
        outcome: CodedClass,
    ) -> Self:
        trees = [tree for step in estimator._predictors for tree in step]
        sizes = [len(tree.nodes) for tree in trees]
        nodes = np.concatenate([tree.nodes for tree in trees])
        sets = [tree.raw_left_cat_bitsets for tree in trees]
        set_rows = nodes["bitset_idx"] + np.cumsum([0, *map(len, sets[:-1])]).repeat(sizes)
        tests = np.where(nodes["is_categorical"], set_rows, nodes["num_threshold"])
        roots = np.cumsum([0, *sizes[:-1]])
        missing = np.where(nodes["missing_go_to_left"], nodes["left"], nodes["right"])
        children = np.column_stack([nodes["left"], nodes["right"], missing])
        return cls(
            title,
            encoding,
            outcome,
            estimator._baseline_prediction.ravel(),
            roots.reshape(len(estimator._predictors), -1).astype(np.int32),
            np.where(nodes["is_leaf"], -1, nodes["feature_idx"]).astype(np.int32),
            np.where(nodes["is_leaf"], nodes["value"], tests),
            (children + roots.repeat(sizes)[:, None]).astype(np.int32),
            categories,
            np.concatenate(sets),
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
        set_rows = self.values[tests[self.columns[tests] < len(self.categories.codes)]]
        is_there = (set_rows >= 0) & (set_rows < len(self.left_sets))
        if self.left_sets.shape[1:] != (_SET_WORDS,) or not is_there.all():
            raise ValueError("its trees test sets of labels that it lacks")

    def predict(self, features: Table) -> np.ndarray:
        rows = boosting_matrix(self.categories, self.encoding, features)
        if self.columns.max() >= rows.shape[1]:
            raise ValueError("its trees test columns that the rows lack")
        scores = np.tile(self.start, (len(rows), 1))
        trees = self.roots, self.columns, self.values, self.children
        add_leaves(rows, *trees, len(self.categories.codes), self.left_sets, scores)
        if not self.outcome.target.is_nominal:
            return self.outcome.decoded(scores[:, 0])
        if len(self.start) == 1:
            scores = np.column_stack([np.zeros(len(rows)), scores])
        return self.outcome.decoded(softmax(scores))

    def describe(self) -> str:
        trees, nodes = counted(self.roots.size, "tree"), counted(len(self.columns), "node")
        columns = counted(len(self.categories.codes) + self.encoding.width, "encoded column")
        return f"{self.title}\n{trees} with {nodes}, fitted on {columns}"

    def facts(self) -> dict[str, float | str]:
        return {"size": len(self.columns)}


def boosting_matrix(categories: Categories, encoding: Encoding, features: Table) -> np.ndarray:
    return categories.before(input_matrix(encoding, categories.others(features)), features)

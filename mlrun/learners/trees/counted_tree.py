"""The model of REPTree and RandomTree, whose leaves show their rows' weights and errors."""

import math
from collections.abc import Iterator
from functools import cache, partial

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.task import Task
from mlrun.learners.trees.tree import Kind, Trees, require_sound
from mlrun.learners.trees.tree_model import TreeModel
from mlrun.learners.trees.wording import Wording, number
from mlrun.support.stored import stored
from mlrun.support.text import decimals


@stored("counted-tree-model")
class CountedTreeModel(TreeModel):
    counts: np.ndarray
    """[node, part, 0:2]: the weight and the error of the growing rows, and of any held out."""
    as_weka: bool
    """Numbers are printed to 2 decimals."""
    footer: str = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        require_sound(self.counts.shape in ((len(self.tree.kind), parts, 2) for parts in (1, 2)))

    def describe(self) -> str:
        wording = self.wording()
        lines = [self.title, "=" * (12 if self.counts.shape[1] == 2 else 10)]
        lines.append(f" : {wording.leaf(0)}" if wording.is_leaf(0) else "")
        for parent, node, text in wording.lines():
            ending = f" : {wording.leaf(node, parent)}" if wording.is_leaf(node) else ""
            lines.append(text + ending)
        lines += ["", f"Size of the tree : {self.facts()['size']}", self.footer]
        return "\n".join(lines).rstrip()

    def wording(self) -> Wording:
        return _CountedWording(self)


class _CountedWording(Wording):
    def __init__(self, model: CountedTreeModel) -> None:
        super().__init__(model.tree, model.attributes, model.target, model.as_weka)
        self._counts, self._answers = model.counts.tolist(), node_answers(model.tree).tolist()
        self._rounded = cache(partial(decimals, places=2))  # the same few numbers keep recurring

    def condition(self, node: int, branch: int) -> str:
        if self._kind[node] != Kind.AT_MOST:
            return super().condition(node, branch)
        attribute = self._attributes[self._column[node]]
        limit = self.value_text(attribute, math.nextafter(self._value[node], math.inf))
        return f"{'>=' if branch else '<'} {limit}"

    def value_text(self, attribute: Attribute, value: float) -> str:
        is_rounded = self._as_weka and attribute.is_numeric
        return self._rounded(value) if is_rounded else super().value_text(attribute, value)

    def answer(self, node: int) -> str:
        answer = self._answers[node]
        return self._classes[answer] if self._classes else self._number(answer)

    def leaf(self, node: int | None, parent: int = 0) -> str:
        parts = [(0, 0)] * len(self._counts[0]) if node is None else self._counts[node]
        shown = (
            bracketed.format(f"{self._rounded(weight)}/{self._number(error, bool(self._classes))}")
            for (weight, error), bracketed in zip(parts, ("({})", "[{}]"), strict=False)
        )
        answer = self.answer(parent if node is None else node)
        if node is None and self._as_weka and len(parts) == 1:  # whatever it predicts
            answer = self._classes[0] if self._classes else "0"
        return " ".join([answer, *shown])

    def _number(self, value: float, is_weight: bool = False) -> str:
        return self._rounded(value) if self._as_weka or is_weight else number(value)


def node_answers(tree: Trees) -> np.ndarray:
    """Each node's mean, or the first of its heaviest classes."""
    return tree.leading_entries()[0] if tree.class_count else tree.amount


def outcomes_at_nodes(tree: Trees, task: Task) -> Iterator[tuple[np.ndarray, ...]]:
    """Some rows at a time: each node that a row reaches, its outcome, and its weight there."""
    for rows, nodes, weights in tree.visits(task.features.cells, task.weights):
        yield nodes, task.outcomes[rows], weights


def weights_and_errors(
    tree: Trees, task: Task, answers: np.ndarray, scale: float = 1.0
) -> tuple[np.ndarray, np.ndarray]:
    """For each node, the weight of the rows that reach it; and the weight that its answer gets
    wrong, or its summed squared error. Sums are in the order of the rows, as Weka's."""
    totals, errors = np.zeros((2, len(tree.kind)))
    for nodes, outcomes, weights in outcomes_at_nodes(tree, task):
        if tree.class_count:
            losses = answers[nodes] != outcomes
        else:
            losses = (answers[nodes] * scale - outcomes * scale) ** 2
        np.add.at(totals, nodes, weights)
        np.add.at(errors, nodes, losses * weights)
    return totals, errors


def node_counts(tree: Trees, task: Task, answers: np.ndarray) -> np.ndarray:
    """As a leaf shows them: the weight, and the wrong weight or the mean squared error."""
    with np.errstate(over="ignore", invalid="ignore"):
        weights, errors = weights_and_errors(tree, task, answers)
    if not tree.class_count:
        errors = errors / np.where(weights > 0, weights, 1)
    return np.column_stack([weights, errors])

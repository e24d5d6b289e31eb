"""How a tree's tests and leaves read, and the order in which they are shown."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.learners.trees.parameters import EPSILON
from mlrun.learners.trees.tree import MISSING_BRANCH, Kind, Trees
from mlrun.support.text import aligned, decimals, java_double, one_line, readable

MOST_EMPTY_LEAVES = 100
"""A test with more empty branches than this shows them as one."""


class Step(NamedTuple):
    """One branch of a test."""

    depth: int
    parent: int
    node: int | None
    """None for a branch that no training row took."""
    condition: str
    """What follows the attribute's name."""


class Wording:
    """`as_weka` shows thresholds as J48 does: to 6 decimals, whatever their size or type."""

    def __init__(
        self,
        trees: Trees,
        attributes: tuple[Attribute, ...],
        target: Attribute,
        as_weka: bool = False,
        java_numbers: bool = False,
    ) -> None:
        self._attributes, self._as_weka, self._java_numbers = attributes, as_weka, java_numbers
        self._names = [one_line(attribute.name) for attribute in attributes]
        self._classes = [one_line(label) for label in target.labels]
        self._kind, self._column = trees.kind.tolist(), trees.column.tolist()
        self._first_child, self._count = trees.first_child.tolist(), trees.child_count.tolist()
        self._value, self._branch = trees.value.tolist(), trees.branch.tolist()
        self._weight = trees.weight.tolist()
        self._label, self._amount = (each.tolist() for each in trees.leading_entries(EPSILON))

    def is_leaf(self, node: int | None) -> bool:
        return node is None or not self._count[node]

    def name(self, node: int) -> str:
        """The attribute that the node tests."""
        return self._names[self._column[node]]

    def steps(self) -> Iterator[Step]:
        """Every branch, each followed by those under it."""
        pending = [] if self.is_leaf(0) else self._branches(0, 0)[::-1]
        while pending:
            yield (step := pending.pop())
            if step.node is not None and self._count[step.node]:
                pending += self._branches(step.node, step.depth + 1)[::-1]

    def lines(self) -> Iterator[tuple[int, int | None, str]]:
        """Each step's parent and node, and its indented test."""
        for depth, parent, node, condition in self.steps():
            yield parent, node, f"{'|   ' * depth}{self.name(parent)} {condition}"

    def condition(self, node: int, branch: int) -> str:
        attribute, kind = self._attributes[self._column[node]], self._kind[node]
        if branch == MISSING_BRANCH:
            return "is missing"
        if kind == Kind.AT_MOST:
            return f"{'>' if branch else '<='} {self.value_text(attribute, self._value[node])}"
        if kind == Kind.EQUALS:
            return f"{'!=' if branch else '='} {self.value_text(attribute, self._value[node])}"
        return f"= {self.value_text(attribute, branch)}"

    def value_text(self, attribute: Attribute, value: float) -> str:
        if attribute.is_nominal:
            declared = 0 <= value < len(attribute.labels)
            return one_line(attribute.labels[int(value)]) if declared else "?"
        if self._as_weka:
            return java_double(value) if self._java_numbers else decimals(value, 6)
        if attribute.type == "date" and abs(value) < 2**53:
            return str(np.datetime64(math.floor(value), "ms")).removesuffix(".000")
        return number(value)

    def answer(self, node: int) -> str:
        """The class or number that the node predicts."""
        return self._classes[self._label[node]] if self._classes else number(self._amount[node])

    def leaf(self, node: int | None, parent: int = 0) -> str:
        """The answer, the weight of the leaf's rows, and the weight of those it gets wrong."""
        if node is None:
            return f"{self.answer(self._stand_in(parent))} (0.0)"
        weight = self._weight[node]
        error = weight - self._amount[node] if self._classes else 0.0
        wrong = f"/{_weight_text(error)}" if error > EPSILON else ""
        return f"{self.answer(node)} ({_weight_text(weight)}{wrong})"

    def _stand_in(self, node: int) -> int:
        """The node that answers for this one's empty branches."""
        first = self._first_child[node]
        return first if self._classes and self._branch[first] == MISSING_BRANCH else node

    def _branches(self, node: int, depth: int) -> list[Step]:
        first = self._first_child[node]
        children = {self._branch[child]: child for child in range(first, first + self._count[node])}
        labels = self._attributes[self._column[node]].labels
        declared = len(labels) if self._kind[node] == Kind.EACH_VALUE else 2
        empty = declared - len(children)
        shown = [*(children if empty > MOST_EMPTY_LEAVES else range(declared))]
        if MISSING_BRANCH in children:
            shown.append(MISSING_BRANCH)
        steps = [Step(depth, node, children.get(at), self.condition(node, at)) for at in shown]
        if empty > MOST_EMPTY_LEAVES:
            steps.append(Step(depth, node, None, f"= any of {empty:,} other values"))
        return steps


def number(value: float) -> str:
    return readable(value, places=6, smallest=0.1, digits=6)


def ranking(
    title: str, attributes: tuple[Attribute, ...], scores: np.ndarray, most: int = 30
) -> str:
    """The attributes that score above 0, best first; nothing if there are none."""
    order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > 0)]
    if not len(order):
        return ""
    table = aligned([(f"  {scores[at]:.3f}", attributes[at].name) for at in order[:most]], "><")
    rest = f"\n  and {len(order) - most:,} more" if len(order) > most else ""
    return f"{title}:\n{table}{rest}"


def _weight_text(weight: float) -> str:
    if 0.005 <= weight < 1e15:
        return java_double(math.floor(100 * weight + 0.5) / 100)
    return "0.0" if weight < 0.005 else f"{weight:.6g}"

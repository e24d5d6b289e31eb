"""PART (Frank and Witten, 1998): each rule is the best leaf of a partial C4.5 tree."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import Any, Literal

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.columns import check_table
from mlrun.learners.trees.c45 import C45
from mlrun.learners.trees.growth import Grower
from mlrun.learners.trees.options import scaled
from mlrun.learners.trees.parameters import EPSILON
from mlrun.learners.trees.training_data import TrainingData
from mlrun.learners.trees.tree import OF_NODES, Kind, Trees, require_sound
from mlrun.learners.trees.wording import Wording
from mlrun.spec.options import option
from mlrun.support.record import Record
from mlrun.support.stored import stored
from mlrun.validation.learner import Learner, Model, learners

Condition = tuple[int, int, float, int, float]
"""A test's kind, column and value; the branch that passes; and the share of a row without one."""


@stored("decision-list-model")
class DecisionList(Model, Record):
    attributes: tuple[Attribute, ...]
    target: Attribute
    rules: Trees
    """A rule is a tree with one branch at each test, and its nodes are consecutive."""
    as_weka: bool
    binary: bool

    def __post_init__(self) -> None:
        rules = self.rules
        tests = np.flatnonzero(rules.kind)
        require_sound(
            rules.fits(self.attributes, self.target)
            and rules.share is not None
            and bool((rules.first_child[tests] == tests + 1).all())
            and rules.child_count.max() <= 1
            and bool((np.diff(rules.starts) > 0).all())
            and bool((np.diff(rules.roots) > 0).all())
        )

    def predict(self, features: Table) -> np.ndarray:
        shares = self.rules.class_weights() / self.rules.weight[:, None]
        predicted = np.zeros((len(features), self.rules.class_count))
        for _, leaf, rows, parts in self._fired(features):
            predicted[rows] += parts[:, None] * shares[leaf]
        return predicted

    def describe(self) -> str:
        wording = self._wording()
        rules = [self._rule_text(wording, root, leaf) for root, leaf in self._spans()]
        ending = f"Number of Rules  : \t{len(rules)}"
        return "\n\n".join([f"PART decision list\n{'-' * 18}", *rules, ending])

    def explain(self, row: Table) -> str:
        wording, roots = self._wording(), self.rules.roots.tolist()
        return "\n\n".join(
            f"Rule {roots.index(root) + 1:,} of {len(roots):,} takes {parts[0]:.1%} of the row:\n"
            + self._rule_text(wording, root, leaf)
            for root, leaf, rows, parts in self._fired(row)
            if len(rows)
        )

    def facts(self) -> dict[str, float | str]:
        return {"size": len(self.rules.roots), "conditions": int(self.rules.child_count.sum())}

    def _spans(self) -> Iterator[tuple[int, int]]:
        """Each rule's first node and its leaf."""
        leaves = np.flatnonzero(self.rules.child_count == 0)
        return zip(self.rules.roots.tolist(), leaves.tolist(), strict=True)

    def _fired(self, features: Table) -> Iterator[tuple[int, int, np.ndarray, np.ndarray]]:
        """Each rule in turn, with the rows of which it takes a part, and those parts."""
        check_table(features, self.attributes)
        conditions = _conditions(self.rules)
        waiting, left = np.arange(len(features)), np.ones(len(features))
        for root, leaf in self._spans():
            rows, parts = _coverage(conditions[root:leaf], features, waiting)
            rows, parts = rows[parts > EPSILON], parts[parts > EPSILON]
            yield root, leaf, rows, left[rows] * parts
            left[rows] *= 1 - parts
            waiting = waiting[left[waiting] > EPSILON]
            if not len(waiting):
                return

    def _wording(self) -> Wording:
        return Wording(self.rules, self.attributes, self.target, self.as_weka, self.binary)

    def _rule_text(self, wording: Wording, root: int, leaf: int) -> str:
        tests = (
            f"{wording.name(node)} {wording.condition(node, self.rules.branch[node + 1])}"
            for node in range(root, leaf)
        )
        return " AND\n".join(tests) + f": {wording.leaf(leaf)}"


@learners.register("part")
@dataclass(frozen=True, kw_only=True)
class Part(Learner):
    """Learn an ordered list of rules, each the heaviest leaf of a partial C4.5 tree."""

    confidence: float = option(0.25, "Smaller values prune more.", at_least=1e-30, at_most=0.5)
    min_leaf: float = option(2, "The weight that two branches of a test must have.", above=0)
    prune: bool = option(True, "Remove the tests that do not lower the estimated error.")
    binary: bool = option(False, "Test one nominal value against the rest, not each value.")
    mdl: bool = option(True, "Charge a numeric test for the number of thresholds it chose from.")
    min_gap: float = option(0, "Never cut between numbers that are this close.", at_least=0)
    weights: Literal["relative", "weka"] = option("relative", "As in c45.")

    def fit(self, train: Task, seed: int) -> DecisionList:
        train = scaled(train, self.weights)
        data = TrainingData(train)
        shared = {each.name: getattr(self, each.name) for each in fields(self)}
        c45 = C45(**shared, collapse=False, raise_subtrees=False)
        settings = c45.parameters(is_partial=True)._replace(empty_weight=data.empty_weight)
        grower, weights, rules = Grower(data, settings), data.weights.copy(), []
        while len(remaining := np.flatnonzero(weights)):
            rules.append(grower.grow(weights[None]))
            rows, parts = _coverage(_conditions(rules[-1]), train.features, remaining)
            weights[rows] *= np.where(parts > 1 - EPSILON, 0, 1 - parts)
        attributes = train.features.attributes
        return DecisionList(attributes, train.target, _joined(rules), self.min_gap > 0, self.binary)


def _joined(rules: list[Trees]) -> Trees:
    names = (*OF_NODES, "share", "label", "amount")
    arrays: Any = {name: np.concatenate([getattr(each, name) for each in rules]) for name in names}
    sizes = np.array([len(rule.kind) for rule in rules], np.int32)
    roots = sizes.cumsum(dtype=np.int32) - sizes
    arrays["first_child"] += roots.repeat(sizes) * arrays["child_count"]
    entry_counts = np.concatenate([[0], *(np.diff(rule.starts) for rule in rules)])
    return replace(rules[0], **arrays, roots=roots, starts=entry_counts.cumsum(dtype=np.int32))


def _conditions(rules: Any) -> list[Condition]:
    """One for each node but the last. That of a leaf means nothing."""
    parts = rules.kind, rules.column, rules.value, rules.branch[1:], rules.share[1:]
    return list(zip(*(each.tolist() for each in parts), strict=False))


def _coverage(
    conditions: list[Condition], features: Table, rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The rows that fail no condition, each with the product of the shares of those it lacks."""
    gaps = []
    for kind, column, value, branch, share in conditions:
        cells = features.derived(Table.column, column)[rows]
        if kind == Kind.EACH_VALUE:
            passes = cells == branch
        else:
            passes = (cells > value if kind == Kind.AT_MOST else cells != value) == branch
        if (is_missing := np.isnan(cells)).any():
            gaps.append((rows[is_missing], share))
        rows = rows[passes | is_missing]
    parts = np.ones(len(features) if gaps else len(rows))
    for lacking, share in reversed(gaps):
        parts[lacking] *= share
    return rows, parts[rows] if gaps else parts

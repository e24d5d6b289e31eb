"""PART (Frank and Witten, 1998): each rule is the best leaf of a partial C4.5 tree."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any, Literal

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.columns import check_table
from mlrun.learners.trees.c45 import C45
from mlrun.learners.trees.counted_tree import class_weights_of
from mlrun.learners.trees.growth import tree_builder, with_empty_weight
from mlrun.learners.trees.options import scaled
from mlrun.learners.trees.parameters import EPSILON, STOP
from mlrun.learners.trees.random_kernel import RandomNumbers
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
        shares = class_weights_of(self.rules) / self.rules.weight[:, None]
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
        rules: Any = self.rules
        fields = rules.kind, rules.column, rules.value, rules.branch[1:], rules.share[1:]
        conditions = list(zip(*(each.tolist() for each in fields), strict=False))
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
        settings = with_empty_weight(c45.parameters(is_partial=True), data)
        builder, rules = tree_builder(data, settings, RandomNumbers(0)), _Chains()
        weights, root = data.weights.copy(), np.empty(1, np.int32)
        while len(remaining := np.flatnonzero(weights)):
            builder.nodes.count = builder.nodes.entry_total = 0
            builder.build(weights[None].data, root.data)
            rows, parts = _coverage(rules.add(builder.nodes), train.features, remaining)
            weights[rows] *= np.where(parts > 1 - EPSILON, 0, 1 - parts)
        attributes = train.features.attributes
        trees = rules.as_trees(len(attributes), train.class_count)
        return DecisionList(attributes, train.target, trees, self.min_gap > 0, self.binary)


class _Chains:
    """The rules so far, as the arrays of `Trees`."""

    def __init__(self) -> None:
        self._arrays: dict[str, list[Any]] = {name: [] for name in (*OF_NODES, "share", "label")}
        self._arrays |= {"amount": [], "roots": [], "starts": [0]}

    def add(self, nodes: Any) -> list[Condition]:
        """Add the path to the heaviest leaf of a partial tree, and give its conditions."""
        arrays, conditions, share = self._arrays, [], 1.0
        arrays["roots"].append(len(arrays["kind"]))
        path = _heaviest_path(nodes)
        for node, child in zip(path, [*path[1:], 0], strict=True):
            for name in ("kind", "column", "value", "branch", "weight", "gain"):
                is_set = child or name in ("branch", "weight")
                arrays[name].append(getattr(nodes, name)[node] if is_set else 0)
            arrays["first_child"].append(len(arrays["kind"]) if child else 0)
            arrays["child_count"].append(int(child > 0))
            arrays["share"].append(share)
            first = nodes.first_entry[node]
            for name in ("label", "amount"):
                arrays[name] += list(getattr(nodes, name)[first : first + nodes.entry_count[node]])
            arrays["starts"].append(len(arrays["label"]))
            if child:
                share = nodes.weight[child] / nodes.weight[node]
                test = nodes.kind[node], nodes.column[node], nodes.value[node]
                conditions.append((*test, nodes.branch[child], share))
        return conditions

    def as_trees(self, width: int, class_count: int) -> Trees:
        dtypes = OF_NODES | {"share": np.float64, "amount": np.float64}
        arrays = {
            name: np.array(each, dtypes.get(name, np.int32)) for name, each in self._arrays.items()
        }
        return Trees(width, class_count, least_share=0.0, **arrays)


def _heaviest_path(nodes: Any) -> list[int]:
    """From the root to the heaviest leaf that was built; the first of equals at each test."""
    count = nodes.count
    counts, firsts = np.asarray(nodes.child_count)[:count], np.asarray(nodes.first_child)[:count]
    is_built = np.asarray(nodes.template)[:count] != STOP
    sizes, best = (np.asarray(nodes.weight)[:count] * is_built).tolist(), {}
    for node in np.flatnonzero(counts)[::-1].tolist():
        sizes[node], best[node] = 0.0, int(firsts[node])
        built = is_built[firsts[node] : firsts[node] + counts[node]]
        for child in (firsts[node] + np.flatnonzero(built)).tolist():
            if sizes[child] > sizes[node] + EPSILON:
                sizes[node], best[node] = sizes[child], child
    path = [0]
    while path[-1] in best:
        path.append(best[path[-1]])
    return path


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

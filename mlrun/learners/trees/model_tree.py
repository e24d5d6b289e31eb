"""Model trees: M5 (Quinlan, 1992) as Wang and Witten (1997) completed it. Weka calls this M5P."""

from dataclasses import dataclass, replace
from typing import ClassVar, Literal

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.encoding import ColumnStatistics, label_weights
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.columns import check_table
from mlrun.learners.linear.nested_indicators import Orders, label_orders, nested
from mlrun.learners.trees.growth import cut_back, grow_as_weka
from mlrun.learners.trees.node_regressions import fit_nodes
from mlrun.learners.trees.options import Units, units_option
from mlrun.learners.trees.parameters import TreeParameters, WekaParameters
from mlrun.learners.trees.training_data import TrainingData
from mlrun.learners.trees.tree import Trees, path_to, require_sound
from mlrun.learners.trees.tree_model import dot_text
from mlrun.learners.trees.wording import Wording, number
from mlrun.spec.options import option
from mlrun.support.java_random import JavaRandom
from mlrun.support.memory import require_memory_per_job
from mlrun.support.record import Record
from mlrun.support.stored import stored
from mlrun.support.text import decimals, one_line
from mlrun.validation.learner import REGRESSION, Learner, Model, learners

_LEAST_DEVIATION = 0.05
"""A node whose class deviates less than this part of the root's is not split."""
_SMOOTHING = 15
"""In smoothing, a parent's model weighs as much as so many of its child's rows."""


@stored("model-tree-model")
class ModelTreeModel(Model, Record):
    learner: "ModelTree"
    attributes: tuple[Attribute, ...]
    target: Attribute
    fills: np.ndarray
    """What stands for a missing value of each attribute."""
    orders: Orders
    tree: Trees
    """Its columns are the numbers and the nested indicators."""
    coefficients: np.ndarray
    """[node, column]: the slopes, and last the intercept."""
    errors: np.ndarray
    """Each node's unsmoothed root mean squared error, as a part of the class's deviation."""
    limits: np.ndarray
    """The least and the greatest prediction."""

    def __post_init__(self) -> None:
        nodes, width = len(self.tree.kind), self.tree.width
        require_sound(
            (self.coefficients.shape, self.limits.shape) == ((nodes, width + 1), (2,))
            and len(self.errors) == nodes
            and len(self.fills) == len(self.orders) == len(self.attributes)
        )

    def predict(self, features: Table) -> np.ndarray:
        return self._leaves_and_predictions(features)[1]

    def describe(self) -> str:
        wording, learner = self.wording(), self.learner
        kind = "model" if learner.leaves == "linear" else "regression"
        lines = [f"M5 {'' if learner.prune else 'un'}pruned {kind} tree:"]
        lines += ["(using smoothed linear models)"] * learner.smooth
        lines.append(wording.leaf(0) if wording.is_leaf(0) else "")
        for _, node, text in wording.lines():
            lines.append(f"{text} : {wording.leaf(node) if wording.is_leaf(node) else ''}")
        for leaf, name in wording.numbers.items():
            lines += ["", f"LM num: {name}", wording.equation(leaf)]
        return "\n".join([*lines, "", f"Number of Rules : {len(wording.numbers)}"])

    def explain(self, row: Table) -> str:
        wording, leaf = self.wording(), int(self._leaves_and_predictions(row)[0][0])
        tests = (
            f"{wording.name(parent)} {wording.condition(parent, self.tree.branch[node])}"
            for parent, node in path_to(leaf, self.tree.parents())
        )
        return "\n".join([*tests, f"LM{wording.numbers[leaf]}: {wording.equation(leaf)}"])

    def dot(self) -> str:
        return dot_text(self.wording())

    def wording(self) -> "_ModelWording":
        return _ModelWording(self)

    def facts(self) -> dict[str, float | str]:
        return {"size": len(self.tree.kind), "leaves": len(self.tree.kind) // 2 + 1}

    def _leaves_and_predictions(self, features: Table) -> tuple[np.ndarray, np.ndarray]:
        check_table(features, self.attributes)
        values = nested(_filled(features, self.fills), self.orders).values
        leaves = np.zeros(len(values), np.int64)
        for rows, ends, _ in self.tree.ends(values):
            leaves[rows] = ends
        coefficients = self.coefficients[leaves]
        with np.errstate(over="ignore", invalid="ignore"):
            predicted = (coefficients[:, :-1] * values).sum(axis=1) + coefficients[:, -1]
        return leaves, np.clip(np.nan_to_num(predicted), *self.limits)


class _ModelWording(Wording):
    def __init__(self, model: ModelTreeModel) -> None:
        blank = Table(model.attributes, np.zeros((0, len(model.attributes))))
        columns = nested(blank, model.orders).attributes
        super().__init__(model.tree, columns, model.target, model.learner.units == "weka")
        self._model, nodes = model, [0, *(step.node or 0 for step in self.steps())]
        self.numbers = {node: name for name, node in enumerate(filter(self.is_leaf, nodes), 1)}

    def condition(self, node: int, branch: int) -> str:
        return super().condition(node, branch).replace(">", "> ")

    def value_text(self, attribute: Attribute, value: float) -> str:
        return decimals(value, 3) if self._as_weka else super().value_text(attribute, value)

    def leaf(self, node: int | None, parent: int = 0) -> str:
        assert node is not None
        error = decimals(100 * self._model.errors[node], 3)
        return f"LM{self.numbers[node]} ({decimals(self._weight[node], 2)}/{error}%)"

    def equation(self, node: int) -> str:
        text = decimals if self._as_weka else number
        *slopes, intercept = self._model.coefficients[node].tolist()
        named = zip(slopes, self._names, strict=True)
        terms = [(slope, f" * {name} ") for slope, name in named if slope]
        lines = [
            f"\t{'-' if value < 0 else '+'} {text(abs(value))}{name}"
            for value, name in [*terms, (intercept, "")]
        ]
        if terms:
            lines[0] = f"\t{'-' * (terms[0][0] < 0)}{lines[0][3:]}"
        return "\n".join([f"{one_line(self._model.target.name)} = ", *lines])


@learners.register("model-tree")
@dataclass(frozen=True, kw_only=True)
class ModelTree(Learner):
    """Grow a tree with a linear model in each leaf. Weka calls this M5P."""

    tasks: ClassVar[tuple[str, ...]] = REGRESSION

    min_split: float = option(4, "The fewest rows that are split; at least 4 count.", above=0)
    prune: bool = option(True, "Replace a subtree by its node's model where that is as good.")
    smooth: bool = option(True, "Blend each leaf's model with those of the nodes above it.")
    leaves: Literal["linear", "means"] = option("linear", "What a node predicts with.")
    clip: bool = option(True, "Keep predictions within the range of the training classes.")
    drop_collinear: bool = option(
        False, "Drop columns with a standardised slope above 1.5, as Weka does, even real ones."
    )
    units: Units = units_option()

    @property
    def weka_takes_weights(self) -> bool:
        return self.units != "weka"

    def fit(self, train: Task, seed: int) -> ModelTreeModel:
        attributes, fills = train.features.attributes, _fills(train)
        train = train.with_weights(train.weights / train.weights.mean())
        train = train.with_features(_filled(train.features, fills))
        orders = label_orders(train)
        train = train.take(JavaRandom(1).shuffled(np.arange(len(train))))
        train = train.with_features(nested(train.features, orders))
        data, weka = TrainingData(train), WekaParameters(_LEAST_DEVIATION**2, self.units == "weka")
        settings = TreeParameters("m5", max(self.min_split, 4) / 2, weka=weka)
        tree = grow_as_weka(data, settings, data.weights[None])

        coefficients, errors = self._node_models(tree, train)
        if self.prune:
            tree, kept = cut_back(tree, _tests_worth_keeping(tree, coefficients, errors))
            coefficients, errors = coefficients[kept], errors[kept]
        if self.smooth:
            coefficients = _smoothed(tree, coefficients)
        extremes = (train.outcomes.min(), train.outcomes.max()) if self.clip else (-np.inf, np.inf)
        tree, limits = replace(tree, share=None), np.array(extremes)
        return ModelTreeModel(
            self, attributes, train.target, fills, orders, tree, coefficients, errors, limits
        )

    def _node_models(self, tree: Trees, train: Task) -> tuple[np.ndarray, np.ndarray]:
        """Each node's model may use the columns that are tested at the node or under it."""
        count, values = len(tree.kind), train.features.values
        require_memory_per_job(24 * count * tree.width, f"linear models for {count:,} nodes")
        offered, parents = np.zeros((count, tree.width), bool), tree.parents()
        nodes = np.flatnonzero(tree.child_count if self.leaves == "linear" else [])
        columns = tree.column[nodes]
        while len(nodes):
            offered[nodes, columns] = True
            nodes, columns = parents[nodes][nodes > 0], columns[nodes > 0]
        rows, nodes, _ = map(np.concatenate, zip(*tree.visits(values, train.weights), strict=True))
        cells = np.column_stack([values, train.outcomes])
        # Powers of two keep every digit, and keep squares from overflowing.
        powers = np.frexp(np.abs(cells).max(axis=0))[1]
        cells = np.ldexp(cells, -powers)
        by_node, sizes = rows[nodes.argsort(kind="stable")], np.bincount(nodes, minlength=count)
        fitted, errors = fit_nodes(
            cells, train.weights, by_node, sizes, offered, self.drop_collinear
        )
        mean = np.average(cells[:, -1], weights=train.weights)
        deviation = np.average((cells[:, -1] - mean) ** 2, weights=train.weights) ** 0.5
        with np.errstate(over="ignore"):
            fitted = np.ldexp(fitted, powers[-1] - np.append(powers[:-1], 0))
        return fitted, errors / (deviation or 1)


def _fills(train: Task) -> np.ndarray:
    """Each attribute's mean or commonest label."""
    fills = np.nan_to_num(ColumnStatistics.of(train.features, train.weights).means)
    for at, attribute in enumerate(train.features.attributes):
        if attribute.is_nominal and attribute.labels:
            fills[at] = label_weights(train.features, at, train.weights).argmax()
    return fills


def _filled(features: Table, fills: np.ndarray) -> Table:
    return Table(features.attributes, np.where(np.isnan(features.values), fills, features.values))


def _tests_worth_keeping(tree: Trees, coefficients: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """From the leaves up, compares errors that are raised for the number of parameters."""
    rows, firsts = tree.weight.tolist(), tree.first_child.tolist()
    parameters = (np.count_nonzero(coefficients[:, :-1], axis=1) + 1).tolist()
    squares, is_test = (errors**2 * tree.weight).tolist(), np.zeros(len(rows), bool)

    def adjusted(squared: float, n: float, k: int) -> float:
        return (squared / n) ** 0.5 * ((n + 2 * k) / (n - k) if n > k else 10)

    for node in np.flatnonzero(tree.child_count)[::-1].tolist():
        left, n = firsts[node], rows[node]
        below = squares[left] + squares[left + 1]
        count = parameters[left] + parameters[left + 1] + 1
        own = adjusted(squares[node], n, parameters[node])
        if own > adjusted(below, n, count) and own >= 1e-5:
            is_test[node], squares[node], parameters[node] = True, below, count
    return is_test


def _smoothed(tree: Trees, coefficients: np.ndarray) -> np.ndarray:
    smoothed, parents = coefficients.copy(), tree.parents()
    leaves = reached = np.flatnonzero((tree.child_count == 0) & (parents >= 0))
    while len(leaves):
        rows, reached = tree.weight[reached, None], parents[reached]
        blend = rows * smoothed[leaves] + _SMOOTHING * coefficients[reached]
        smoothed[leaves] = blend / (rows + _SMOOTHING)
        leaves, reached = leaves[reached > 0], reached[reached > 0]
    return smoothed

"""Grows trees: puts a criterion, a splitter, a partitioner and a pruner together in a builder."""

from dataclasses import replace
from types import SimpleNamespace
from typing import Any

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.trees.builder_kernel import DepthFirstBuilder, Pruner
from mlrun.learners.trees.c45_splitter_kernel import C45Splitter
from mlrun.learners.trees.criterion_kernel import SquaredError
from mlrun.learners.trees.entropy_kernel import Entropy, GainRatio
from mlrun.learners.trees.nodes_kernel import Nodes, RowStack
from mlrun.learners.trees.packing_kernel import packed
from mlrun.learners.trees.parameters import TreeParameters
from mlrun.learners.trees.partial_kernel import PartialPruner
from mlrun.learners.trees.partitioner_kernel import Partitioner
from mlrun.learners.trees.pruning_kernel import C45Pruner
from mlrun.learners.trees.random_kernel import RandomNumbers
from mlrun.learners.trees.samples_kernel import NodeSamples
from mlrun.learners.trees.splitter_kernel import RandomSplitter, Splitter, StumpSplitter
from mlrun.learners.trees.table_kernel import ClassTable, FifthRoots, SumsTable
from mlrun.learners.trees.table_splitter_kernel import (
    DrawingSplitter,
    PresortedSplitter,
    TableSplitter,
)
from mlrun.learners.trees.training_data import TrainingData
from mlrun.learners.trees.tree import OF_NODES, Trees

_SPLITTERS = {
    "best": Splitter,
    "random": RandomSplitter,
    "stump": StumpSplitter,
    "c45": C45Splitter,
    "drawing": DrawingSplitter,
    "presorted": PresortedSplitter,
    "m5": TableSplitter,
}
_LEAST_SHARE_IN_FOREST = 0.25
"""Without it, a row with many missing values would visit most leaves of every tree."""


def grow_tree(task: Task, settings: TreeParameters) -> tuple[Trees, np.ndarray]:
    """A tree on all the rows, and each attribute's gain at its root."""
    data = TrainingData(task)
    return _grow(data, with_empty_weight(settings, data), data.weights[None], RandomNumbers(0))


def with_empty_weight(settings: TreeParameters, data: TrainingData) -> TreeParameters:
    """Where all rows are heavy, shares of those with missing values could be split without end."""
    return settings._replace(empty_weight=data.weights[data.weights > 0].min() / 2)


def grow_bagged(
    data: TrainingData, settings: TreeParameters, count: int, seed: int
) -> tuple[Trees, np.ndarray]:
    """Trees on bootstrap samples, and how often each tree drew each row."""
    is_even = (data.weights == data.weights[0]).all()
    running_weight = np.zeros(0) if is_even else data.weights.cumsum()
    random, draws = RandomNumbers(seed), np.zeros((count, len(data.weights)), np.int32)
    random.bootstrap(running_weight.data, draws.data)
    settings = settings._replace(bootstrap=True, missing="draw")
    return _grow(data, settings, draws.astype(float), random)[0], draws


def grow_by_tables(data: TrainingData, settings: TreeParameters, weights: np.ndarray) -> Trees:
    """A tree for each row of `weights`, by one of the criteria of `table_kernel`."""
    table = settings.table
    assert table is not None
    is_whole = bool((weights == weights.round()).all() and weights.max() < 2**20)
    is_exact = is_whole and data.class_count > 0 and bool(data.complete.all())
    settings = settings._replace(table=table._replace(is_exact=is_exact))
    if not table.in_units:
        lightest = with_empty_weight(settings, data).empty_weight
        settings = settings._replace(min_leaf=max(settings.min_leaf, lightest))
    return _grow(data, settings, weights, RandomNumbers(0))[0]


def least_leaf_weight(rows: float, task: Task) -> float:
    """The weight of so many rows. Weights count as frequencies, but a mean weight under 1, as when
    they are made to sum to 1, must not stop a tree from growing."""
    return rows * min(1.0, float(task.weights.mean()))


def cut_back(tree: Trees, is_test: np.ndarray) -> tuple[Trees, np.ndarray]:
    """The tree in which only these nodes keep their children, and which nodes are left."""
    arrays = {name: getattr(tree, name) for name in (*OF_NODES, "label", "amount")}
    arrays |= {"first_entry": tree.starts[:-1], "entry_count": np.diff(tree.starts)}
    arrays["child_count"] = tree.child_count * is_test
    nodes = SimpleNamespace(**{name: array.data for name, array in arrays.items()})
    arrays, kept = packed(nodes, len(tree.kind), roots=[0], lean=False)
    share = None if tree.share is None else tree.share[kept]
    return replace(tree, **arrays, share=share), kept


def tree_builder(
    data: TrainingData, settings: TreeParameters, random: RandomNumbers, trees: int = 1
) -> DepthFirstBuilder:
    width, rows = len(data.nominal), len(data.weights)
    rows_per_node = 2 if settings.bootstrap else 16  # a first guess, as the arrays can grow
    nodes, stack = Nodes(trees * rows // rows_per_node + 64), RowStack(rows)
    by_cells = settings.max_features in (None, width)
    if settings.table:
        by_cells = settings.table.is_exact and settings.splitter == "presorted"
    samples = NodeSamples(data, nodes, stack, by_cells)
    partitioner = Partitioner(data, settings, nodes, stack, random)
    criterion = _criterion_type(data, settings)(data, settings, samples)
    pruner = Pruner(nodes)
    if c45 := settings.c45:
        pruner = (PartialPruner if c45.is_partial else C45Pruner)(c45, criterion, partitioner)
    splitter = _SPLITTERS[settings.splitter](data, settings, criterion, random)
    return DepthFirstBuilder(splitter, partitioner, pruner, settings.max_depth)


def _criterion_type(data: TrainingData, settings: TreeParameters) -> Any:
    if settings.splitter in ("c45", "m5"):
        return GainRatio if settings.c45 else FifthRoots
    if settings.table:
        return ClassTable if data.class_count else SumsTable
    return Entropy if data.class_count else SquaredError


def _grow(
    data: TrainingData, settings: TreeParameters, weights: np.ndarray, random: RandomNumbers
) -> tuple[Trees, np.ndarray]:
    """A tree for each row of `weights`, and each attribute's gain at the first root."""
    builder = tree_builder(data, settings, random, len(weights))
    nodes: Any = builder.nodes
    roots = np.empty(len(weights), np.int32)
    builder.build(weights.data, roots.data)

    arrays, kept = packed(nodes, nodes.count, roots, lean=settings.bootstrap)
    if settings.table:
        arrays["share"] = np.asarray(nodes.share)[: nodes.count][kept]
    if not data.class_count:
        arrays["amount"] = np.ldexp(arrays["amount"], data.exponent)
        arrays["gain"] /= data.variance or 1.0
    least_share = _LEAST_SHARE_IN_FOREST if settings.missing == "draw" else 0.0
    trees = Trees(len(data.nominal), data.class_count, least_share=least_share, **arrays)
    return trees, np.asarray(builder.splitter.root_gains)

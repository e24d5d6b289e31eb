"""Grows trees: puts a criterion, a splitter, a partitioner and a pruner together in a builder."""

from dataclasses import replace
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
from mlrun.learners.trees.training_data import TrainingData
from mlrun.learners.trees.tree import OF_NODES, Trees
from mlrun.learners.trees.weka_criterion_kernel import WekaEntropy
from mlrun.learners.trees.weka_splitter_kernel import (
    RandomTreeSplitter,
    RepTreeSplitter,
    WekaSplitter,
)
from mlrun.learners.trees.weka_variance_kernel import M5Criterion, WekaVariance

_LEAST_SHARE_IN_FOREST = 0.25
"""Without it, a row with many missing values would visit most leaves of every tree."""


class Grower:
    """Grows trees on one table, as often as needed, with other weights each time."""

    def __init__(self, data: TrainingData, settings: TreeParameters, trees: int = 1) -> None:
        width, rows = len(data.nominal), len(data.weights)
        rows_per_node = 2 if settings.bootstrap else 16  # a first guess, as the arrays can grow
        nodes, stack = Nodes(trees * rows // rows_per_node + 64), RowStack(rows)
        splitter_type, criterion_type = _kernels(settings.method, data.class_count > 0)
        self._sums_as_weka = issubclass(splitter_type, WekaSplitter)
        by_cells = settings.max_features in (None, width)
        if self._sums_as_weka:
            by_cells = settings.weka.is_exact and settings.method == "rep-tree"
        criterion = criterion_type(data, settings, NodeSamples(data, nodes, stack, by_cells))
        partitioner, pruner = Partitioner(data, settings, nodes, stack), Pruner(nodes)
        if c45 := settings.c45:
            pruner = (PartialPruner if c45.is_partial else C45Pruner)(c45, criterion, partitioner)
        splitter = splitter_type(data, settings, criterion)
        self._builder = DepthFirstBuilder(splitter, partitioner, pruner, settings.max_depth)
        self._data, self._settings = data, settings
        self.root_gains = np.asarray(splitter.root_gains)
        """Each attribute's gain at the root of the first tree."""

    def grow(self, weights: np.ndarray) -> Trees:
        """A tree for each row of `weights`."""
        data, settings, roots = self._data, self._settings, np.empty(len(weights), np.int32)
        self._builder.build(weights.data, roots.data)
        arrays, _ = packed(self._builder.nodes, roots, lean=settings.bootstrap)
        if not (self._sums_as_weka or (settings.c45 and settings.c45.is_partial)):
            arrays["share"] = None
        if not data.class_count:
            arrays["amount"] = np.ldexp(arrays["amount"], data.exponent)
            arrays["gain"] /= data.variance or 1.0
        least_share = _LEAST_SHARE_IN_FOREST if settings.missing == "draw" else 0.0
        return Trees(len(data.nominal), data.class_count, least_share=least_share, **arrays)


def _kernels(method: str, has_classes: bool) -> tuple[Any, Any]:
    """The classes of the method's splitter and criterion."""
    usual = Entropy if has_classes else SquaredError
    as_weka = WekaEntropy if has_classes else WekaVariance
    return {
        "best": (Splitter, usual),
        "random": (RandomSplitter, usual),
        "stump": (StumpSplitter, usual),
        "c45": (C45Splitter, GainRatio),
        "random-tree": (RandomTreeSplitter, as_weka),
        "rep-tree": (RepTreeSplitter, as_weka),
        "m5": (WekaSplitter, M5Criterion),
    }[method]


def grow_tree(task: Task, settings: TreeParameters) -> tuple[Trees, np.ndarray]:
    """A tree on all the rows, and each attribute's gain at its root."""
    data = TrainingData(task)
    grower = Grower(data, settings._replace(empty_weight=data.empty_weight))
    return grower.grow(data.weights[None]), grower.root_gains


def grow_bagged(
    data: TrainingData, settings: TreeParameters, count: int, seed: int
) -> tuple[Trees, np.ndarray]:
    """Trees on bootstrap samples, and how often each tree drew each row."""
    is_even = (data.weights == data.weights[0]).all()
    running_weight = np.zeros(0) if is_even else data.weights.cumsum()
    random, draws = RandomNumbers(seed), np.zeros((count, len(data.weights)), np.int32)
    random.bootstrap(running_weight.data, draws.data)
    settings = settings._replace(bootstrap=True, missing="draw", random=random)
    return Grower(data, settings, count).grow(draws.astype(float)), draws


def grow_as_weka(data: TrainingData, settings: TreeParameters, weights: np.ndarray) -> Trees:
    """A tree for each row of `weights`, by one of the `weka_*` kernels."""
    is_whole = bool((weights == weights.round()).all() and weights.max() < 2**20)
    is_exact = is_whole and data.class_count > 0 and bool(data.complete.all())
    settings = settings._replace(weka=settings.weka._replace(is_exact=is_exact))
    if not settings.weka.in_units:
        settings = settings._replace(min_leaf=max(settings.min_leaf, data.empty_weight))
    return Grower(data, settings, len(weights)).grow(weights)


def cut_back(tree: Trees, is_test: np.ndarray) -> tuple[Trees, np.ndarray]:
    """The tree in which only these nodes keep their children, and which nodes are left."""
    arrays = {name: getattr(tree, name).copy() for name in (*OF_NODES, "label", "amount")}
    arrays |= {"first_entry": tree.starts[:-1].copy(), "entry_count": np.diff(tree.starts)}
    arrays["child_count"] *= is_test
    nodes = Nodes(len(tree.kind))
    nodes.count, nodes.entry_total = len(tree.kind), len(tree.label)
    for name, array in arrays.items():
        setattr(nodes, name, array.data)
    arrays, kept = packed(nodes, roots=[0], lean=False)
    arrays["share"] = None if tree.share is None else tree.share[kept]
    return replace(tree, **arrays), kept

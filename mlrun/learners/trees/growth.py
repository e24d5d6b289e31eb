"""Grows trees: puts a criterion, a splitter, a partitioner and a pruner together in a builder."""

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.trees.builder_kernel import DepthFirstBuilder, Pruner
from mlrun.learners.trees.c45_splitter_kernel import C45Splitter
from mlrun.learners.trees.criterion_kernel import Criterion, SquaredError
from mlrun.learners.trees.entropy_kernel import Entropy, GainRatio
from mlrun.learners.trees.nodes_kernel import Nodes, RowStack
from mlrun.learners.trees.packing_kernel import packed
from mlrun.learners.trees.parameters import TreeParameters
from mlrun.learners.trees.partitioner_kernel import Partitioner
from mlrun.learners.trees.pruning_kernel import C45Pruner
from mlrun.learners.trees.random_kernel import RandomNumbers
from mlrun.learners.trees.samples_kernel import NodeSamples
from mlrun.learners.trees.splitter_kernel import RandomSplitter, Splitter, StumpSplitter
from mlrun.learners.trees.training_data import TrainingData
from mlrun.learners.trees.tree import Trees

_SPLITTERS = {
    "best": Splitter,
    "random": RandomSplitter,
    "stump": StumpSplitter,
    "c45": C45Splitter,
}
_LEAST_SHARE_IN_FOREST = 0.25
"""Without it, a row with many missing values would visit most leaves of every tree."""


def grow_tree(task: Task, settings: TreeParameters) -> tuple[Trees, np.ndarray]:
    """A tree on all the rows, and each attribute's gain at its root."""
    data = TrainingData(task)
    # Where all rows are heavy, shares of those with missing values could be split without end.
    settings = settings._replace(empty_weight=data.weights[data.weights > 0].min() / 2)
    return _grow(data, settings, data.weights[None], RandomNumbers(0))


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


def least_leaf_weight(rows: float, task: Task) -> float:
    """The weight of so many rows. Weights count as frequencies, but a mean weight under 1, as when
    they are made to sum to 1, must not stop a tree from growing."""
    return rows * min(1.0, float(task.weights.mean()))


def _grow(
    data: TrainingData, settings: TreeParameters, weights: np.ndarray, random: RandomNumbers
) -> tuple[Trees, np.ndarray]:
    """A tree for each row of `weights`, and each attribute's gain at the first root."""
    width = len(data.nominal)
    rows_per_node = 2 if settings.bootstrap else 16  # a first guess, as the arrays can grow
    nodes, stack = Nodes(weights.size // rows_per_node + 64), RowStack(weights.shape[1])
    samples = NodeSamples(data, nodes, stack, by_cells=settings.max_features in (None, width))
    partitioner = Partitioner(data, settings, nodes, stack, random)
    criterion: Criterion
    pruner = Pruner()
    if settings.c45:
        criterion = GainRatio(data, settings, samples)
        pruner = C45Pruner(settings.c45, criterion, partitioner)
    else:
        criterion = (Entropy if data.class_count else SquaredError)(data, settings, samples)
    splitter = _SPLITTERS[settings.splitter](data, settings, criterion, random)
    builder = DepthFirstBuilder(splitter, partitioner, pruner, settings.max_depth)
    roots = np.empty(len(weights), np.int32)
    builder.build(weights.data, roots.data)

    arrays = packed(nodes, nodes.count, roots, lean=settings.bootstrap)
    if not data.class_count:
        arrays["amount"] = np.ldexp(arrays["amount"], data.exponent)
        arrays["gain"] /= data.variance or 1.0
    least_share = _LEAST_SHARE_IN_FOREST if settings.bootstrap else 0.0
    trees = Trees(width, data.class_count, least_share=least_share, **arrays)
    return trees, np.asarray(splitter.root_gains)

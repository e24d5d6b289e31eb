"""What a clusterer is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from mlrun.mining.points.method import Method
from mlrun.mining.points.options import MOST_CLUSTERS
from mlrun.mining.points.space import Points
from mlrun.spec.options import option
from mlrun.spec.registry import Registry
from mlrun.validation.learner import Model

clusterers: Registry["Clusterer"] = Registry(
    "learner",
    "mlrun.mining.clusters",
    "cluster --learners",
    {"neighbor-joining": "neighbour-joining"},
)


class Partition(NamedTuple):
    members: np.ndarray
    """Each row's cluster, from 0. Every cluster has some weight."""
    centres: np.ndarray | None = None
    """As points, where the clusterer has its own."""
    passes: int | None = None
    converged: bool = True
    merges: np.ndarray | None = None
    """The tree that was cut, as a scipy linkage matrix."""
    starts: np.ndarray | None = None
    """The first centres, as points."""
    assigner: Model | None = None
    """Gives new rows their probability of each cluster, where the nearest centre does not."""
    branches: np.ndarray | None = None
    """The lengths of each merge's two branches, where they do not follow from its height."""


@dataclass(frozen=True, kw_only=True)
class Clusterer(Method):
    """Settings only: a frozen dataclass of options, registered with `clusterers.register`."""

    registry = clusterers
    builds_tree: ClassVar[bool] = False

    k: int = option(2, "How many clusters to find.", at_least=1, at_most=MOST_CLUSTERS)

    def partitions(self, points: Points, counts: Sequence[int]) -> list[Partition]:
        """One for each count, in place of `k`; with fewer clusters where rows are too alike."""
        raise NotImplementedError

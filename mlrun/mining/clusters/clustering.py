"""Clustering rows, for one number of clusters or a sweep, and measuring the results."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlrun.data.table import Table
from mlrun.learners.bayes.mixture_model import MixtureModel
from mlrun.mining.clusters.agreement import Agreement, agreement
from mlrun.mining.clusters.clusterer import Clusterer, Partition
from mlrun.mining.clusters.profile import Profile
from mlrun.mining.clusters.silhouette import silhouettes
from mlrun.mining.points.rows import Rows
from mlrun.mining.points.space import Points


@dataclass(frozen=True, eq=False)
class Clustering:
    rows: Rows
    points: Points
    k: int
    """How many clusters were asked for, or chosen by the clusterer."""
    partition: Partition
    queries: np.ndarray
    silhouettes: np.ndarray
    """Of the `queries`."""

    @cached_property
    def profile(self) -> Profile:
        return Profile(self.points, self.partition.members, self.partition.centres)

    @cached_property
    def agreement(self) -> Agreement | None:
        rows = self.rows
        if rows.target is None:
            return None
        members = self.partition.members
        return agreement(members, rows.outcomes, rows.weights, len(rows.target.labels))

    @cached_property
    def summary(self) -> dict[str, float]:
        weights = self.points.weights[self.queries]
        return {
            "clusters": len(self.profile.sizes),
            "within_error": float(self.profile.errors.sum()),
            "silhouette": float(np.average(self.silhouettes, weights=weights)),
            "davies_bouldin": self.profile.davies_bouldin(),
            **self._likelihood(),
            **(self.agreement.figures if self.agreement else {}),
        }

    def _likelihood(self) -> dict[str, float]:
        if not isinstance(model := self.partition.assigner, MixtureModel):
            return {}
        densities = model.log_densities(self.points.source)
        return {"log_likelihood": float(np.average(densities, weights=self.points.weights))}

    @property
    def leaf_names(self) -> list[str]:
        """What a tree calls each row: its first identifier, or its number."""
        numbers = [f"row {position + 1}" for position in self.rows.positions.tolist()]
        return next((cells.tolist() for cells in self.rows.ids.values()), numbers)

    @property
    def centres(self) -> Table:
        """In the data's units."""
        return self.points.unscaled(self.profile.centres)

    @property
    def overall_centre(self) -> Table:
        return self.points.unscaled(Profile(self.points, 0 * self.partition.members).centres)

    @property
    def cluster_silhouettes(self) -> np.ndarray:
        """NaN for a cluster that has no row in the sample."""
        members, weights = self.partition.members[self.queries], self.points.weights[self.queries]
        count = len(self.profile.sizes)
        sizes = np.bincount(members, weights, count)
        totals = np.bincount(members, weights * self.silhouettes, count)
        return totals / np.where(sizes > 0, sizes, np.nan)


def clusterings(
    clusterer: Clusterer, rows: Rows, counts: Sequence[int], queries: np.ndarray
) -> list[Clustering]:
    rows.require_labels("classes to clusters")
    points = Points.of(rows.features, rows.weights, clusterer.normalise)
    partitions = clusterer.partitions(points, counts)
    scores = silhouettes(points, [partition.members for partition in partitions], queries)
    found = zip(counts, partitions, scores, strict=True)
    return [
        Clustering(rows, points, k or int(partition.members.max()) + 1, partition, queries, own)
        for k, partition, own in found
    ]


def best_of(sweep: Sequence[Clustering]) -> Clustering:
    """The first with the highest silhouette. The class has no say."""
    return max(sweep, key=lambda each: np.nan_to_num(each.summary["silhouette"], nan=-2))

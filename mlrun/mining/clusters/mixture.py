"""Clusters as a mixture of distributions, with their number chosen by cross-validation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from mlrun.data.encoding import Encoding
from mlrun.learners.bayes.mixture_model import MixtureModel, statistics_of
from mlrun.mining.clusters.clusterer import Partition, clusterers
from mlrun.mining.clusters.kmeans import RestartedKMeans
from mlrun.mining.points.options import MOST_CLUSTERS
from mlrun.mining.points.space import Points
from mlrun.spec.options import option
from mlrun.support.java_random import JavaRandom
from mlrun.support.progress import reporting_to, tracked
from mlrun.support.threads import thread_map

MOST_VALIDATED_ROWS = 5_000
_RESTARTS_IN_A_FOLD = 3


@clusterers.register("mixture")
@dataclass(frozen=True, kw_only=True)
class Mixture(RestartedKMeans):
    """Fit normal curves and label shares for each cluster by EM, starting from k-means.

    Weka calls this EM.
    """

    k: int | None = option(  # type: ignore[assignment]
        None,
        "How many clusters to find. By default one more for as long as held-out rows gain.",
        at_least=1,
        at_most=MOST_CLUSTERS,
    )
    max_k: int = option(20, "The most clusters to choose.", at_least=1, at_most=MOST_CLUSTERS)
    folds: int = option(10, "The folds of the cross-validation that chooses.", at_least=2)
    evidence: float = option(
        2.0, "How many standard errors the held-out log likelihood must gain.", at_least=0
    )
    tolerance: float = option(1e-4, "Stop when the mean log likelihood gains less.", at_least=0)
    min_deviation: float = option(
        0.05, "A cluster's least deviation, as a share of its column's.", at_least=0, at_most=1
    )

    def partitions(self, points: Points, counts: Sequence[int | None]) -> list[Partition]:
        encoding = Encoding.fit(points.source, points.weights, "standardise", merge_binary=False)
        statistics = statistics_of(encoding, points.source)
        found = []
        for count in tracked(counts, len(counts), "Clusterings"):
            size = count or self._validated_count(points, encoding, statistics)
            model = self._fitted(points, encoding, statistics, size)
            members = model.weighed(statistics)[0].argmax(axis=0)
            used = np.flatnonzero(np.bincount(members, points.weights))
            model = replace(model.only(used), is_validated=count is None)
            members = model.weighed(statistics)[0].argmax(axis=0)
            converged = model.passes < self.max_passes
            found.append(Partition(members, None, model.passes, converged, assigner=model))
        return found

    def _fitted(
        self, points: Points, encoding: Encoding, statistics: Any, count: int
    ) -> MixtureModel:
        with reporting_to(None):
            (start,) = RestartedKMeans.partitions(replace(self, max_passes=500), points, [count])
        shares = start.members == np.arange(start.members.max() + 1)[:, None]
        weights, before, passes = points.weights, -np.inf, 0
        estimated = partial(
            MixtureModel.estimated, encoding, statistics, least_deviation=self.min_deviation
        )
        model = earlier = estimated(shares * weights)
        while True:
            shares, densities = model.weighed(statistics)
            likelihood, passes = densities @ weights / weights.sum(), passes + 1
            if likelihood < before:  # which the smoothing and the least deviation allow
                return replace(earlier, passes=passes)
            if likelihood - before <= self.tolerance or passes == self.max_passes:
                return replace(model, passes=passes)
            before, earlier, model = likelihood, model, estimated(shares * weights)

    def _validated_count(self, points: Points, encoding: Encoding, statistics: Any) -> int:
        rows = JavaRandom(self.seed).shuffled(np.flatnonzero(points.weights))[:MOST_VALIDATED_ROWS]
        folds = np.array_split(np.arange(len(rows)), min(self.folds, len(rows)))
        most = min(self.max_k, len(rows) - len(folds[0]))
        quick = replace(self, restarts=min(self.restarts, _RESTARTS_IN_A_FOLD))

        def held_out_densities(count: int, fold: np.ndarray) -> np.ndarray:
            train = np.delete(rows, fold)
            part = Points(points.source.take(train), points.scaling, points.weights[train])
            model = quick._fitted(part, encoding, statistics[train], count)
            return model.weighed(statistics[rows[fold]])[1]

        shares, before = points.weights[rows] / points.weights[rows].sum(), None
        for count in range(1, most + 1):
            work = partial(held_out_densities, count)
            densities = np.concatenate(list(thread_map(work, folds, may_be_quick=True)))
            if before is not None:
                gain = shares @ (densities - before)
                error = np.linalg.norm(shares * (densities - before - gain))
                if gain <= max(self.evidence * error, self.tolerance):
                    return count - 1
            before = densities
        return max(most, 1)

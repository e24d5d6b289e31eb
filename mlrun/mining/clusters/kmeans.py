"""k-means, with restarts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nsmallest
from operator import attrgetter
from typing import Literal

import numpy as np

from mlrun.learners.neighbours.k_means import Clusters, KMeans
from mlrun.learners.neighbours.sparse_k_means import SparseKMeans
from mlrun.mining.clusters.clusterer import Clusterer, Partition, clusterers
from mlrun.mining.points.space import Points
from mlrun.spec.options import option
from mlrun.support.java_random import JavaRandom
from mlrun.support.progress import tracked
from mlrun.support.threads import thread_map

MOST_CELLS_WITHOUT_RACE = 500_000
"""In more cells than this, every start gets a few passes, and only the best go on to the end."""

_TRIAL_PASSES = 10
_FINALISTS = 2
_THREADED_CELLS = 50_000


@clusterers.register("kmeans")
@dataclass(frozen=True, kw_only=True)
class RestartedKMeans(Clusterer):
    """Move k centres to the means and commonest labels of their nearest rows.

    Of several starts, the one that ends with the least error is kept.
    """

    starts: Literal["k-means++", "random"] = option(
        "k-means++", "How rows are drawn as the first centres. k-means++ favours far ones."
    )
    restarts: int = option(10, "How many starts to try.", at_least=1, at_most=10_000)
    max_passes: int = option(500, "The most passes over the rows from one start.", at_least=1)
    seed: int = option(1, "The seed of the draws.", at_least=0)

    def partitions(self, points: Points, counts: Sequence[int]) -> list[Partition]:
        method = SparseKMeans if points.is_sparse else KMeans
        k_means = method(points.scaling.attributes, points.values, points.weights)
        return [self._best(k_means, count) for count in tracked(counts, len(counts), "Clusterings")]

    def _best(self, k_means: KMeans, count: int) -> Partition:
        def start(seed: int) -> Clusters:
            random = JavaRandom(seed)
            if self.starts == "random":
                return k_means.run(_distinct_rows(k_means, count, random), trial)
            return k_means.run(k_means.k_means_plus_plus(count, random), trial)

        def finish(tried: Clusters) -> Clusters:
            if tried.passes < trial or trial == self.max_passes:
                return tried
            found = k_means.run(tried.centres, self.max_passes - trial)
            return found._replace(passes=trial + found.passes, starts=tried.starts)

        cells = math.prod(k_means.points.shape)
        races = self.restarts > _FINALISTS and cells > MOST_CELLS_WITHOUT_RACE
        trial = min(_TRIAL_PASSES, self.max_passes) if races else self.max_passes
        each = thread_map if k_means.points.size > _THREADED_CELLS else map
        # Neighbouring seeds begin with almost the same draw, so the later seeds are drawn too.
        random = JavaRandom(self.seed)
        seeds = [self.seed, *(random.below(2**31 - 1) for _ in range(self.restarts - 1))]
        finalists = nsmallest(_FINALISTS, each(start, seeds), key=attrgetter("error"))
        best = min(each(finish, finalists), key=attrgetter("error"))
        if best.passes < self.max_passes:
            return Partition(best.members, best.centres, best.passes, starts=best.starts)
        return _cut_short(k_means, best)


def _cut_short(k_means: KMeans, found: Clusters) -> Partition:
    """As in Weka, the rows join the centres that the last pass left."""
    members = k_means.nearest(found.centres)[0]
    centres = found.centres[np.bincount(members, k_means.weights, len(found.centres)) > 0]
    if len(centres) < len(found.centres):
        members = k_means.nearest(centres)[0]
    converged = bool((members == found.members).all())
    return Partition(members, centres, found.passes, converged, starts=found.starts)


def _distinct_rows(k_means: KMeans, count: int, random: JavaRandom) -> np.ndarray:
    """Weka's draw: without replacement, and passing over copies of the rows already chosen."""
    rows = np.flatnonzero(k_means.weights)
    chosen: dict[bytes, int] = {}
    for left in range(len(rows), 0, -1):
        at = random.below(left)
        chosen.setdefault((k_means.dense_points([rows[at]]) + 0.0).tobytes(), rows[at])
        rows[at] = rows[left - 1]
        if len(chosen) == count:
            break
    return k_means.dense_points(list(chosen.values()))

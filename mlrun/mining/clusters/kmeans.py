"""k-means, with restarts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mlrun.learners.neighbours.k_means import Clusters, KMeans
from mlrun.mining.clusters.clusterer import Clusterer, Partition, clusterers
from mlrun.mining.points.space import Points
from mlrun.spec.options import option
from mlrun.support.java_random import JavaRandom
from mlrun.support.progress import tracked
from mlrun.support.threads import thread_map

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
        k_means = KMeans(points.scaling.attributes, points.values, points.weights)
        return [self._best(k_means, count) for count in tracked(counts, len(counts), "Clusterings")]

    def _best(self, k_means: KMeans, count: int) -> Partition:
        def run(seed: int) -> Clusters:
            random = JavaRandom(seed)
            if self.starts == "random":
                return k_means.run(_distinct_rows(k_means, count, random), self.max_passes)
            return k_means.run(k_means.spread_starts(count, random), self.max_passes)

        # Neighbouring seeds begin with almost the same draw, so the later seeds are drawn too.
        random = JavaRandom(self.seed)
        seeds = [self.seed, *(random.below(2**31 - 1) for _ in range(self.restarts - 1))]
        runs = (thread_map if k_means.points.size > _THREADED_CELLS else map)(run, seeds)
        best = min(runs, key=lambda found: found.error)
        converged = best.passes < self.max_passes or (
            (k_means.nearest(best.centres)[0] == best.members).all()
        )
        return Partition(best.members, best.passes, bool(converged))


def _distinct_rows(k_means: KMeans, count: int, random: JavaRandom) -> np.ndarray:
    """Weka's draw: without replacement, and passing over copies of the rows already chosen."""
    rows = np.flatnonzero(k_means.weights)
    chosen: dict[bytes, int] = {}
    for left in range(len(rows), 0, -1):
        at = random.below(left)
        chosen.setdefault((k_means.points[rows[at]] + 0.0).tobytes(), rows[at])
        rows[at] = rows[left - 1]
        if len(chosen) == count:
            break
    return k_means.points[list(chosen.values())]

"""Agglomerative clustering."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from mlrun.mining.clusters.clusterer import Clusterer, Partition, clusterers
from mlrun.mining.clusters.ward_kernel import ward_merges
from mlrun.mining.points.distances import distances_of, in_batches
from mlrun.mining.points.space import Points
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.support.memory import require_memory

MOST_ROWS = 25_000

_FEWEST_ROWS_BY_CENTROIDS = 3_000
_MOST_COLUMNS_BY_CENTROIDS = 50
"""Within these, Ward's linkage is quicker without the distances of all pairs, and far smaller."""
_SCALABLE = "Use --learner kmeans, or fewer rows."


@clusterers.register("agglomerative")
@dataclass(frozen=True, kw_only=True)
class Agglomerative(Clusterer):
    """Merge the two nearest clusters until k are left, starting from single rows."""

    builds_tree: ClassVar[bool] = True

    linkage: Literal["ward", "single", "complete", "average", "weighted", "centroid", "median"] = (
        option("ward", "How the distance between two clusters follows from their rows.")
    )

    def partitions(self, points: Points, counts: Sequence[int]) -> list[Partition]:
        self.refuse_weights(points, ", or use --learner kmeans")
        if len(points) > MOST_ROWS:
            raise MlrunError(
                f"agglomerative needs the distance of every pair of rows, so it takes at most "
                f"{MOST_ROWS:,} rows, and there are {len(points):,}.",
                _SCALABLE,
            )
        if len(points) == 1:
            return [Partition(np.zeros(1, np.int64))] * len(counts)
        merges = self._merges(points)
        return [Partition(cut_tree(merges, count), merges=merges) for count in counts]

    def _merges(self, points: Points) -> np.ndarray:
        is_narrow = np.maximum(points.labels, 1).sum() <= _MOST_COLUMNS_BY_CENTROIDS
        if self.linkage == "ward" and is_narrow and len(points) >= _FEWEST_ROWS_BY_CENTROIDS:
            return _sorted_by_height(ward_merges(_by_axis(points)))
        # scipy works on a copy of the distances.
        require_memory(8 * len(points) ** 2, f"merging {len(points):,} rows", _SCALABLE)
        from scipy.cluster.hierarchy import linkage

        return linkage(every_distance(points), self.linkage)


def _by_axis(points: Points) -> np.ndarray:
    """A row for each number and for each label's indicator, such that two labels are 1 apart."""
    axes = (
        (cells == np.arange(labels)[:, None]) / np.sqrt(2) if labels else cells
        for cells, labels in zip(points.values.T, points.labels, strict=True)
    )
    return np.ascontiguousarray(np.vstack(list(axes)))


def _sorted_by_height(merges: np.ndarray) -> np.ndarray:
    """The same tree as scipy has it, with its clusters numbered anew."""
    rows, order = len(merges) + 1, np.argsort(merges[:, 2], kind="stable")
    numbers = np.append(np.arange(rows), rows + order.argsort())
    parts = numbers[merges[order, :2].astype(np.int64)]
    return np.hstack([np.sort(parts, axis=1), merges[order, 2:]])


def every_distance(points: Points) -> np.ndarray:
    """Each pair once, in the order of scipy's pdist, which cannot compare labels."""
    count, distances = len(points), distances_of(points)
    condensed = np.empty(count * (count - 1) // 2)

    def fill(batch: slice) -> None:
        queries = np.arange(count)[batch]
        block = np.empty((len(queries), count))
        for rows, tile in distances.tiles(queries, batch.start):
            block[:, rows] = tile.T
        for row, later in zip(queries.tolist(), block, strict=True):
            start = row * (2 * count - row - 1) // 2
            condensed[start : start + count - row - 1] = later[row + 1 :]

    in_batches(fill, count)
    return condensed


def cut_tree(merges: np.ndarray, count: int) -> np.ndarray:
    """The clusters before the last merges, numbered by their first rows. Equal rows stay together.
    scipy's fcluster gives fewer clusters where heights tie, and its cut_tree is quadratic."""
    rows = len(merges) + 1
    made = max(rows - count, int((merges[:, 2].cumsum() == 0).sum()))
    tops = np.arange(rows + made)
    tops[merges[:made, :2].astype(np.int64)] = rows + np.arange(made)[:, None]
    while (tops != tops[tops]).any():
        tops = tops[tops]
    _, firsts, members = np.unique(tops[:rows], return_index=True, return_inverse=True)
    return firsts.argsort().argsort()[members]

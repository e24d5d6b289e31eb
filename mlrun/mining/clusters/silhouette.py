"""Silhouettes (Rousseeuw, 1987), for several partitions in one pass over the distances."""

from collections.abc import Sequence

import numpy as np

from mlrun.mining.clusters import silhouette_kernel
from mlrun.mining.points.distances import distances_of, in_batches
from mlrun.mining.points.space import Points


def silhouettes(
    points: Points, partitions: Sequence[np.ndarray], queries: np.ndarray
) -> np.ndarray:
    """A row for each partition and a column for each query; NaN where there is one cluster."""
    sizes = [np.bincount(members, points.weights) for members in partitions]
    if all(len(each) == 1 for each in sizes):
        return np.full((len(partitions), len(queries)), np.nan)
    starts = np.cumsum([0, *map(len, sizes)])
    clusters = np.column_stack(partitions) + starts[:-1]
    distances = distances_of(points)

    def measure(batch: slice) -> list[np.ndarray]:
        asked = queries[batch]
        sums = np.zeros((starts[-1], len(asked)))
        for rows, tile in distances.tiles(asked):
            silhouette_kernel.add_by_cluster(tile, points.weights[rows], clusters[rows], sums)
        parts = zip(np.split(sums, starts[1:-1]), sizes, partitions, strict=True)
        return [_scores(part, size, of[asked], points.weights[asked]) for part, size, of in parts]

    return np.hstack(in_batches(measure, len(queries)))


def _scores(
    sums: np.ndarray, sizes: np.ndarray, own: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """A row of weight 3 counts as three equal rows. One that is alone in its cluster scores 0."""
    if len(sizes) == 1:
        return np.full(len(own), np.nan)
    at_home = own, np.arange(len(own))
    others = sizes[own] - np.minimum(weights, 1)
    within = sums[at_home] / np.where(others > 0, others, 1)
    means = sums / sizes[:, None]
    means[at_home] = np.inf
    nearest = means.min(axis=0)
    larger = np.maximum(within, nearest)
    return np.where(others > 0, nearest - within, 0) / np.where(larger > 0, larger, 1)

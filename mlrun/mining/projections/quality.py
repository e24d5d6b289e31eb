"""How much of the rows' layout a projection keeps (Venna and Kaski, 2001)."""

import math
from typing import NamedTuple

import numpy as np

from mlrun.mining.points.distances import distances_of, in_batches, query_rows
from mlrun.mining.points.options import ProjectOptions
from mlrun.mining.points.space import Points
from mlrun.mining.projections import quality_kernel
from mlrun.mining.projections.projection import Projection

_TIE = 1e-9


class Quality(NamedTuple):
    neighbours: int
    """Fewer than were asked for, where that is not under half the rows."""
    measured: int
    """How many rows were compared with all others."""
    figures: dict[str, float]


def quality(
    projection: Projection, classes: np.ndarray | None, options: ProjectOptions, seed: int
) -> Quality:
    """Means over the queries, each compared with all rows. Rows that tie share the best rank."""
    before, after = projection.spaces()
    count, queries = len(before), query_rows(before.weights, options.sample, seed)
    k = max(min(options.neighbours, (count - 1) // 2), 1)
    near_before, near_after = (_nearest(points, queries, k) for points in (before, after))
    shares = before.weights / before.weights.max()
    whole, kept = distances_of(before), distances_of(after)
    tie = _TIE * np.abs(after.values).max() / count

    def measure(batch: slice) -> tuple[np.ndarray, np.ndarray]:
        asked = queries[batch]
        crossed = (before, near_after[batch]), (after, near_before[batch])
        limits = np.array([_just_under(points, asked, rows, tie) for points, rows in crossed])
        # A query is nearer to itself than any limit above 0, which makes the count a rank.
        ranks, sums = np.zeros_like(limits), np.zeros((5, len(asked)))
        for (rows, far), (_, near) in zip(whole.tiles(asked), kept.tiles(asked), strict=True):
            quality_kernel.count_nearer(far, limits[0], ranks[0])
            quality_kernel.count_nearer(near, limits[1], ranks[1])
            quality_kernel.add_products(far, near, shares[rows], sums)
        return ranks, sums

    measured = zip(*in_batches(measure, len(queries)), strict=True)
    ranks, sums = (np.concatenate(parts, axis=-1) for parts in measured)
    own = shares[queries]
    excess = np.average(np.maximum(ranks - k, 0).sum(axis=1), axis=1, weights=own)
    worst = k * (2 * count - 3 * k - 1) / 2 or 1
    pairs = own @ (shares.sum() - own)
    figures = {
        "trustworthiness": float(1 - excess[0] / worst),
        "continuity": float(1 - excess[1] / worst),
        "neighbour_error": float(np.average((ranks[1] > k).mean(axis=0), weights=own)),
        "distance_correlation": _correlation(*(sums @ own / (pairs or 1))),
    }
    if classes is not None:
        classes = classes[projection.weights > 0]
        figures["class_error"] = _class_error(classes, queries, near_after, own)
        figures["class_error_before"] = _class_error(classes, queries, near_before, own)
    return Quality(k, len(queries), figures)


def _nearest(points: Points, queries: np.ndarray, k: int) -> np.ndarray:
    """Each query's k nearest other rows; of rows that tie, the first."""
    search = points.search()
    found = search.nearest(search.rows.take(queries), k + 1)[0]
    others_first = np.argsort(found == queries[:, None], axis=1, kind="stable")
    return np.take_along_axis(found, others_first[:, :k], axis=1)


def _just_under(points: Points, queries: np.ndarray, rows: np.ndarray, tie: float) -> np.ndarray:
    """The distances from each query (columns) to its `rows`, less what rounding could add."""
    distances = [points.distances_between(nth, queries) for nth in rows.T]
    return np.array(distances) * (1 - _TIE) - tie


def _correlation(x: float, y: float, xx: float, yy: float, xy: float) -> float:
    """Pearson's, from means. Undefined where all distances are equal."""
    if xx - x * x <= 1e-10 * xx or yy - y * y <= 1e-10 * yy:
        return math.nan
    return float(np.clip((xy - x * y) / math.sqrt(xx - x * x) / math.sqrt(yy - y * y), -1, 1))


def _class_error(
    classes: np.ndarray, queries: np.ndarray, nearest: np.ndarray, weights: np.ndarray
) -> float:
    """The share of rows whose nearest row has another class, where both have one."""
    own, others = classes[queries], classes[nearest[:, 0]]
    weights = weights * ~np.isnan(own + others)
    return float(np.average(own != others, weights=weights)) if weights.any() else math.nan

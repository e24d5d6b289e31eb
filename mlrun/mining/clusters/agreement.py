"""How well clusters agree with classes that they never saw."""

import math
from typing import NamedTuple

import numpy as np

from mlrun.mining.clusters.pairing import best_pairing


class Agreement(NamedTuple):
    counts: np.ndarray
    """The weight of each class (rows) in each cluster (columns)."""
    classes: list[int | None]
    """The class that each cluster stands for."""
    figures: dict[str, float]


def agreement(
    members: np.ndarray, outcomes: np.ndarray, weights: np.ndarray, class_count: int
) -> Agreement:
    """Rows without a class do not count."""
    shape, known = (class_count, int(members.max()) + 1), ~np.isnan(outcomes)
    cells, weights = outcomes[known].astype(np.int64) * shape[1] + members[known], weights[known]
    counts = np.bincount(cells, weights, math.prod(shape)).reshape(shape)
    classes = best_pairing(counts)
    wrong = counts.copy()
    for cluster, code in enumerate(classes):
        if code is not None:
            wrong[code, cluster] = 0
    total = float(counts.sum())
    figures = {
        "incorrect": float(wrong.sum()),
        "incorrect_rate": float(wrong.sum()) / total if total else math.nan,
        **_rand_indices(counts, weights),
    }
    return Agreement(counts, classes, figures)


def _rand_indices(counts: np.ndarray, weights: np.ndarray) -> dict[str, float]:
    """From the shares of pairs of rows that are together. A row of weight 3 is three rows."""
    total = float(counts.sum()) or 1.0
    with_itself = float((weights / total) @ (np.minimum(weights, 1) / total))
    if not counts.any() or with_itself > 1 - 1e-12:
        return {"rand": math.nan, "adjusted_rand": math.nan}
    in_both, in_class, in_cluster = (
        (float(np.square(sizes / total).sum()) - with_itself) / (1 - with_itself)
        for sizes in (counts, counts.sum(axis=1), counts.sum(axis=0))
    )
    chance = in_class * in_cluster
    room = (in_class + in_cluster) / 2 - chance
    return {
        "rand": 1 + 2 * in_both - in_class - in_cluster,
        "adjusted_rand": (in_both - chance) / room if room > 1e-14 else 1.0,
    }

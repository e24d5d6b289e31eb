"""Outliers by the distance to their neighbours."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from mlrun.mining.outliers.detector import Detector, detectors, neighbours
from mlrun.mining.points.space import Points
from mlrun.spec.options import option


@detectors.register("knn")
@dataclass(frozen=True, kw_only=True)
class NeighbourDistance(Detector):
    """Score a row by how far away its nearest rows are."""

    k: int = option(5, "How many neighbours count.", at_least=1)
    score: Literal["farthest", "mean"] = option(
        "farthest", "The distance to the k-th neighbour, or the mean distance to all k."
    )

    def scores(self, points: Points, seed: int) -> np.ndarray:
        distances = neighbours(points, self.k)[1]
        return distances.mean(axis=1) if self.score == "mean" else distances[:, -1].copy()

"""The local outlier factor (Breunig, Kriegel, Ng and Sander, 2000)."""

from dataclasses import dataclass

import numpy as np

from mlrun.mining.outliers.detector import Detector, detectors, neighbours
from mlrun.mining.points.space import Points
from mlrun.spec.options import option


@detectors.register("lof")
@dataclass(frozen=True, kw_only=True)
class LocalOutlierFactor(Detector):
    """Score a row by how much denser its neighbours' surroundings are than its own.

    This is the local outlier factor: about 1 for an ordinary row.
    """

    k: int = option(20, "How many neighbours count.", at_least=1)

    def scores(self, points: Points, seed: int) -> np.ndarray:
        rows, distances = neighbours(points, self.k)
        reaches = np.maximum(distances, distances[:, -1][rows]).mean(axis=1)
        if not reaches.any():
            return np.ones(len(points))
        # More than k equal rows would be infinitely dense, and every row near them an outlier.
        reaches = np.maximum(reaches, reaches[reaches > 0].min())
        return (reaches[:, None] / reaches[rows]).mean(axis=1)

"""What a detector is."""

from dataclasses import dataclass

import numpy as np

from mlrun.mining.points.method import Method
from mlrun.mining.points.space import Points
from mlrun.spec.registry import Registry
from mlrun.support.memory import require_memory

detectors: Registry["Detector"] = Registry(
    "learner", "mlrun.mining.outliers", "outliers --learners"
)


@dataclass(frozen=True, kw_only=True)
class Detector(Method):
    """Settings only: a frozen dataclass of options, registered with `detectors.register`."""

    registry = detectors

    def scores(self, points: Points, seed: int) -> np.ndarray:
        """For at least two points; the higher, the more unusual."""
        raise NotImplementedError


def neighbours(points: Points, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Each point's k nearest others, or all if there are fewer, and their distances."""
    k = min(k, len(points) - 1)
    require_memory(48 * len(points) * k, f"keeping {k:,} neighbours of each row", "Lower -k.")
    return points.search().nearest_others(k)

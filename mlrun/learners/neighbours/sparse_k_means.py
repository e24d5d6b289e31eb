"""k-means on sparse rows, in time and memory that grow with the stored cells."""

from typing import Any

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.learners.neighbours.k_means import KMeans
from mlrun.learners.neighbours.sparse_points import SparsePoints

_DISTANCES_AT_ONCE = 2**18


class SparseKMeans(KMeans):
    """The points are a CSR array, and the centres are dense."""

    def __init__(self, attributes: tuple[Attribute, ...], points: Any, weights: np.ndarray) -> None:
        super().__init__(attributes, points, weights)
        self._space = SparsePoints(attributes, points)

    def dense_points(self, rows: list[int]) -> np.ndarray:
        return self.points[rows].toarray()

    def _squares_to(self, centre: np.ndarray) -> np.ndarray:
        return self._space.squares_to(self._space.encode(centre), slice(None))[:, 0]

    def _assign(self, centres: np.ndarray, members: np.ndarray, bounds: np.ndarray) -> int:
        """Measures every point, whatever its bounds."""
        before, size = members.copy(), _DISTANCES_AT_ONCE // len(centres) + 1
        vectors = self._space.encode(centres)
        for start in range(0, len(members), size):
            part = slice(start, start + size)
            squares = self._space.squares_to(vectors, part)
            members[part], bounds[0, part] = squares.argmin(axis=1), np.sqrt(squares.min(axis=1))
        return int(np.count_nonzero(members != before))

    def _centres(self, members: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        return self._space.centres(self._space.sums(members, self.weights, len(sizes)), sizes)

    def _error(self, centres: np.ndarray, members: np.ndarray) -> float:
        squares = self._space.squares_to_own(self._space.encode(centres), members)
        return float(self.weights @ squares)

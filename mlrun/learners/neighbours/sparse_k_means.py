"""k-means on numeric sparse rows, in time and memory that grow with the stored cells."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlrun.data.table import Table
from mlrun.learners.neighbours.k_means import KMeans, Scaling
from mlrun.learners.neighbours.ranges import ranges_of
from mlrun.learners.neighbours.storage import sparse_matrix

_ROUNDING = 1e-13  # of a point's squared length
_DISTANCES_AT_ONCE = 2**18


def sparse_points(table: Table, scaling: Scaling) -> tuple[Any, Scaling]:
    """The points as a CSR array, and their scaling, which moves only columns without zeros."""
    low, high, *_ = ranges_of(table)
    scaling = replace(scaling, offsets=np.where(low <= high, np.clip(0, low, high), 0))
    points = sparse_matrix(table)
    points.data = scaling.scaled(points.data, points.indices)
    return points, scaling


class SparseKMeans(KMeans):
    """A squared distance is both squared lengths less twice the product."""

    def _hold(self, points: Any) -> None:
        self.points, self._lengths = points, (points * points).sum(axis=1)

    def _dense(self, rows: list[int]) -> np.ndarray:
        return self.points[rows].toarray()

    def _approach(self, centre: np.ndarray, squares: np.ndarray) -> None:
        np.minimum(squares, self._squares_to(centre[None], slice(None))[:, 0], out=squares)

    def _assign(self, centres: np.ndarray, members: np.ndarray, bounds: np.ndarray) -> int:
        """Measures every point, whatever its bounds."""
        before, size = members.copy(), _DISTANCES_AT_ONCE // len(centres) + 1
        for start in range(0, len(members), size):
            part = slice(start, start + size)
            squares = self._squares_to(centres, part)
            members[part], bounds[0, part] = squares.argmin(axis=1), np.sqrt(squares.min(axis=1))
        return int(np.count_nonzero(members != before))

    def _assign_clear_cases(
        self, centres: np.ndarray, members: np.ndarray, bounds: np.ndarray
    ) -> int:
        return 0

    def _centres(self, members: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        counts, width = np.diff(self.points.indptr), self.points.shape[1]
        cells = members.repeat(counts) * width + self.points.indices
        sums = np.bincount(
            cells, self.weights.repeat(counts) * self.points.data, len(sizes) * width
        )
        return sums.reshape(-1, width) / sizes[:, None]

    def _error(self, centres: np.ndarray, members: np.ndarray) -> float:
        rows = np.arange(len(members)).repeat(np.diff(self.points.indptr))
        products = self.points.data * centres[members[rows], self.points.indices]
        squares = self._lengths + np.einsum("ij,ij->i", centres, centres)[members]
        squares -= 2 * np.bincount(rows, products, len(members))
        return float(self.weights @ squares.clip(min=0))

    def _squares_to(self, centres: np.ndarray, part: slice) -> np.ndarray:
        lengths = self._lengths[part, None]
        points = self.points if len(lengths) == len(self._lengths) else self.points[part]
        squares = points @ (-2 * centres.T) + np.einsum("ij,ij->i", centres, centres) + lengths
        return np.where(squares > _ROUNDING * lengths, squares, 0)

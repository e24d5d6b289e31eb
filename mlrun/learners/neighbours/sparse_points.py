"""Sparse rows as points, measured in time and memory that grow with the stored cells."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.learners.neighbours.k_means import Scaling
from mlrun.learners.neighbours.ranges import ranges_of
from mlrun.learners.neighbours.storage import sparse_matrix

_ROUNDING = 1e-13  # of a point's squared length


def keeping_zeros(scaling: Scaling, table: Table) -> Scaling:
    """A scaling with the same distances that shifts only the columns without zeros."""
    low, high, *_ = ranges_of(table)
    is_numeric = np.array([attribute.is_numeric for attribute in scaling.attributes], bool)
    offsets = np.where(is_numeric & (low <= high), np.clip(0, low, high), 0)
    return replace(scaling, offsets=np.where(np.isinf(scaling.spreads), scaling.offsets, offsets))


def scaled_cells(scaling: Scaling, table: Table) -> Any:
    """The points as a CSR array, for a scaling from `keeping_zeros`."""
    points = sparse_matrix(table)
    points.data = scaling.scaled(points.data, points.indices)
    return points


class SparsePoints:
    """Points as vectors whose squared distance is |x|² + |y|² - 2xy, each term times its `scales`.

    A nominal column becomes an indicator for each label, at half scale, so that two labels are 1
    apart. The first label's indicator is reversed, so that an absent cell stays absent.
    """

    def __init__(self, attributes: tuple[Attribute, ...], points: Any) -> None:
        self._is_nominal = np.array([not attribute.is_numeric for attribute in attributes], bool)
        widths = np.array([max(len(attribute.labels), 1) for attribute in attributes], np.int64)
        self._starts = np.append(0, widths.cumsum())
        self.scales = np.where(self._is_nominal, 0.5, 1.0).repeat(widths)
        self.vectors = self._encoded(points)
        self.lengths = (self.vectors * self.vectors) @ self.scales

    def encode(self, points: np.ndarray) -> np.ndarray:
        """The vectors of a few dense points, such as centres."""
        return self._encoded(points).toarray() if self._is_nominal.any() else points

    def sums(self, members: np.ndarray, weights: np.ndarray, count: int) -> np.ndarray:
        """Each cluster's weighted sum of vectors."""
        cells, width = np.diff(self.vectors.indptr), len(self.scales)
        places = members.repeat(cells) * width + self.vectors.indices
        sums = np.bincount(places, weights.repeat(cells) * self.vectors.data, count * width)
        return sums.reshape(count, width)

    def centres(self, sums: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        """Points with each cluster's means, and the first of its commonest labels."""
        firsts, widths = self._starts[:-1], np.diff(self._starts)
        centres = sums[:, firsts] / sizes[:, None]
        for width in np.unique(widths[self._is_nominal]):
            columns = np.flatnonzero(self._is_nominal & (widths == width))
            label_weights = sums[:, firsts[columns, None] + np.arange(width)]
            label_weights[..., 0] = sizes[:, None] - label_weights[..., 0]
            centres[:, columns] = label_weights.argmax(axis=2)
        return centres

    def squares_to(self, others: np.ndarray, part: slice) -> np.ndarray:
        """The squared distances from these points to each of some dense vectors."""
        lengths = self.lengths[part, None]
        vectors = self.vectors if len(lengths) == len(self.lengths) else self.vectors[part]
        squares = vectors @ (-2 * self.scales * others).T + others**2 @ self.scales + lengths
        return np.where(squares > _ROUNDING * lengths, squares, 0)

    def squares_to_own(self, others: np.ndarray, members: np.ndarray) -> np.ndarray:
        """The squared distance from each point to the dense vector of its cluster."""
        rows = np.arange(len(members)).repeat(np.diff(self.vectors.indptr))
        products = self.vectors.data * (self.scales * others)[members[rows], self.vectors.indices]
        squares = self.lengths + (others**2 @ self.scales)[members]
        squares -= 2 * np.bincount(rows, products, len(members))
        return np.where(squares > _ROUNDING * self.lengths, squares, 0)

    def squares_between(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        """For pairs of points, from their differences, so that near pairs keep all digits."""
        gaps = self.vectors[rows] - self.vectors[others]
        return (gaps * gaps) @ self.scales

    def _encoded(self, points: Any) -> Any:
        from scipy.sparse import coo_array, csr_array

        if not self._is_nominal.any():
            return points
        cells = coo_array(points)
        is_label = self._is_nominal[cells.col] & (cells.data != 0)
        firsts = self._starts[cells.col]
        rows = np.append(cells.row, cells.row[is_label])
        columns = np.append(firsts, firsts[is_label] + cells.data[is_label].astype(np.int64))
        values = np.append(np.where(is_label, 1.0, cells.data), np.ones(is_label.sum()))
        return csr_array((values, (rows, columns)), (cells.shape[0], len(self.scales)))

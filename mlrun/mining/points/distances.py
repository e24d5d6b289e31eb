"""The distances from some points to all, a tile at a time, so that no whole matrix is held."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

from mlrun.mining.points import distances_kernel
from mlrun.mining.points.options import MOST_ROWS_MEASURED_IN_FULL, SAMPLED_ROWS
from mlrun.mining.points.space import Points
from mlrun.support.java_random import JavaRandom
from mlrun.support.memory import require_memory
from mlrun.support.progress import tracked
from mlrun.support.threads import thread_map

Result = TypeVar("Result")

_BATCH_QUERIES = 192
_TILE_ROWS = 384
_MOST_INDICATORS = 24  # a column with more labels is quicker compared than multiplied
_TRUSTED = 1e-5
"""A square under this share of a point's own has lost too many digits in the subtraction."""


def distances_of(points: Points) -> "DenseDistances | SparseDistances":
    return SparseDistances(points) if points.is_sparse else DenseDistances(points)


class DenseDistances:
    """One matrix product gives the squares: |x|² + |y|² - 2xy, less the labels that match."""

    def __init__(self, points: Points) -> None:
        values, labels = points.values, points.labels
        few = np.flatnonzero((labels > 0) & (labels <= _MOST_INDICATORS))
        numeric = np.flatnonzero(labels == 0)
        width = len(numeric) + labels[few].sum() + 2
        require_memory(16 * len(points) * width, "measuring the distances")
        self._points, self._numeric, self._few = points, len(numeric), len(few)
        self._many = np.flatnonzero(labels > _MOST_INDICATORS)
        self._hashes = _hashes(values)
        # For each row: its centred numbers, its indicators, the numbers' sum of squares, and 1.
        self._sides = sides = np.zeros((len(points), width))
        centred = sides[:, : len(numeric)]
        np.subtract(values.take(numeric, axis=1), values.mean(axis=0)[numeric], out=centred)
        firsts = len(numeric) + labels[few].cumsum() - labels[few]
        np.put_along_axis(sides, firsts + values[:, few].astype(np.int64), 1, axis=1)
        sides[:, -2], sides[:, -1] = np.einsum("ij,ij->i", centred, centred), 1

    def tiles(self, queries: np.ndarray, first: int = 0) -> Iterator[tuple[slice, np.ndarray]]:
        """Runs of the rows from `first` on, each with its distances: a column for each query.
        A tile is overwritten by the next."""
        values, labels = self._points.values, self._points.labels
        factors = -self._sides[queries]
        factors[:, : self._numeric] *= 2
        factors[:, -1] = self._sides[queries, -2] + self._few
        factors[:, -2] = 1
        asked, space = values[queries], np.empty((_TILE_ROWS, len(queries)))
        hashes = self._hashes[queries]
        codes = np.ascontiguousarray(asked[:, self._many].T)
        for start in range(first, len(values), _TILE_ROWS):
            rows = slice(start, min(start + _TILE_ROWS, len(values)))
            sides = self._sides[rows]
            tile = np.matmul(sides, factors.T, out=space[: len(sides)])
            own = values[rows], self._hashes[rows], _TRUSTED * (sides[:, -2] + self._few)
            distances_kernel.finish(tile, *own, asked, hashes, labels, self._many, codes)
            yield rows, tile


class SparseDistances:
    """As `DenseDistances`, by a product of sparse matrices."""

    def __init__(self, points: Points) -> None:
        self._points = points.sparse

    def tiles(self, queries: np.ndarray, first: int = 0) -> Iterator[tuple[slice, np.ndarray]]:
        points, lengths = self._points, self._points.lengths
        factors = (points.vectors[queries] * (-2 * points.scales)).T.tocsr()
        for start in range(first, len(lengths), _TILE_ROWS):
            rows = slice(start, min(start + _TILE_ROWS, len(lengths)))
            tile = (points.vectors[rows] @ factors).toarray()
            tile += lengths[rows, None] + lengths[queries]
            near = np.nonzero(tile < _TRUSTED * lengths[rows, None])
            if len(near[0]):
                tile[near] = points.squares_between(start + near[0], queries[near[1]])
            yield rows, np.sqrt(tile, out=tile)


def _hashes(values: np.ndarray) -> np.ndarray:
    """Equal for equal rows, so that many copies of a row need not be compared cell by cell."""
    words = values.view(np.uint32)
    factors = np.full(words.shape[1], 0x9E3779B97F4A7C15, np.uint64).cumprod()
    return np.einsum("ij,j->i", words, factors)


def query_rows(weights: np.ndarray, sample: int | str | None, seed: int) -> np.ndarray:
    """The rows to compare with all others, in rising order: those with weight, or a sample."""
    rows = np.flatnonzero(weights)
    if sample is None and len(rows) > MOST_ROWS_MEASURED_IN_FULL:
        sample = SAMPLED_ROWS
    if isinstance(sample, int) and sample < len(rows):
        return np.sort(JavaRandom(seed).shuffled(rows)[:sample])
    return rows


def in_batches(work: Callable[[slice], Result], queries: int) -> list[Result]:
    """What `work` gives for each run of so many queries."""
    starts = range(0, queries, _BATCH_QUERIES)
    batches = (slice(start, min(start + _BATCH_QUERIES, queries)) for start in starts)
    return list(tracked(thread_map(work, batches), len(starts), "Distances"))

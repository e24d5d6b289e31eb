"""What a network is fed: scaled numbers and their piecewise-linear encoding, labels and gaps.

Robust scaling and soft clipping follow RealMLP (Holzmüller and others, 2024), and the encoding
follows Gorishniy and others (2022). The first layer's weights on a number's pieces, or on a
label's indicator, are its embedding.
"""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from mlrun.data.encoding import Encoding
from mlrun.data.table import Table, spread
from mlrun.data.task import Task
from mlrun.learners.linear.coding import fit_encoding, penalised_word_weight
from mlrun.support.memory import require_memory_per_job
from mlrun.support.stored import stored

NetworkScale = Literal["robust", "standardise", "normalise", "off"]

_FARTHEST = 1e6
_SOFT_LIMIT = 3.0
_PIECE_HEIGHT = 0.5
_MOST_ROWS_FOR_QUANTILES = 20_000
_MOST_PIECES = 512
_MOST_PIECE_CELLS = 2**26
_LEAST_FILLED_SHARE = 0.2


@stored("mlp-inputs")
@dataclass(frozen=True, eq=False)
class NetworkInputs:
    """The encoding's columns, then the pieces, then an indicator for each attribute with gaps."""

    encoding: Encoding
    clips_softly: bool
    piece_columns: np.ndarray
    """For each piece, the encoding's column that it follows."""
    pieces: np.ndarray
    """Three rows: where each piece starts to rise, where it levels off, and its training mean."""
    gappy: np.ndarray

    def __post_init__(self) -> None:
        limits = (self.piece_columns, self.encoding.width), (self.gappy, len(self.encoding.fills))
        in_range = all(((places >= 0) & (places < end)).all() for places, end in limits)
        if not in_range or self.pieces.shape != (3, len(self.piece_columns)):
            raise ValueError("the network's inputs do not fit its encoding")

    @classmethod
    def fit(cls, train: Task, scale: NetworkScale, bins: int) -> "NetworkInputs":
        usual = "standardise" if scale == "robust" else scale
        encoding = fit_encoding(train, usual, word_weight=penalised_word_weight(train))
        if scale == "normalise" and not encoding.is_sparse:
            halves = encoding.spreads / 2
            encoding = replace(encoding, offsets=encoding.offsets + halves, spreads=halves)
        nothing = np.zeros(0, np.int64)
        if scale != "robust":
            return cls(encoding, False, nothing, np.zeros((3, 0)), nothing)
        sample = train.features.take(spread(np.arange(len(train)), _MOST_ROWS_FOR_QUANTILES))
        plain = _plain_columns(sample, encoding)
        values = sample.select(plain.tolist()).values
        is_number = encoding.first_labels[plain] < 0
        numbers, ordered = plain[is_number], np.sort(values[:, is_number], axis=0)
        encoding = _robustly_scaled(encoding, numbers, ordered)
        most_pieces = min(_MOST_PIECES, _MOST_PIECE_CELLS // len(train))
        bins = min(bins, most_pieces // max(len(numbers), 1), math.isqrt(len(train)) // 2)
        gappy = plain[np.isnan(values).any(axis=0)]
        return cls(encoding, True, *_pieces(encoding, numbers, ordered, bins), gappy)

    @property
    def width(self) -> int:
        return self.encoding.width + len(self.piece_columns) + len(self.gappy)

    @property
    def names(self) -> list[str]:
        names = self.encoding.names
        ranks = np.arange(len(self.piece_columns))
        ranks -= np.searchsorted(self.piece_columns, self.piece_columns)
        pieces = zip(self.piece_columns, ranks, strict=True)
        return [
            *names,
            *(f"{names[column]} (piece {rank + 1})" for column, rank in pieces),
            *(f"{self.encoding.attributes[at].name} (missing)" for at in self.gappy),
        ]

    def matrix(self, features: Table) -> Any:
        """In single precision; a scipy CSR array if the encoding is sparse."""
        matrix = self.encoding.matrix(features, np.float32, "C", _FARTHEST)
        is_sparse = self.encoding.is_sparse
        if self.clips_softly:
            _clip_softly(matrix.data if is_sparse else matrix)
        added = self.width - self.encoding.width
        if not added:
            return matrix
        require_memory_per_job(
            12 * len(features) * added, "a network's inputs", "Use fewer --bins."
        )
        followed = matrix[:, self.piece_columns]
        starts, ends, means = self.pieces.astype(np.float32)
        heights = _rise(followed.toarray() if is_sparse else followed, starts, ends)
        heights -= means
        gaps = np.isnan(features.select(self.gappy.tolist()).values).astype(np.float32)
        if is_sparse:
            from scipy.sparse import csr_array, hstack

            return hstack([matrix, csr_array(heights), csr_array(gaps)], format="csr")
        whole = np.empty((len(features), self.width), np.float32)
        return np.concatenate([matrix, heights, gaps], axis=1, out=whole)


def _plain_columns(table: Table, encoding: Encoding) -> np.ndarray:
    """The attributes that are neither words, coordinates nor, in wide sparse data, mostly zero."""
    is_plain = np.array(
        [not (each.is_word or each.is_coordinate) for each in table.attributes], bool
    )
    if table.is_sparse and encoding.is_sparse:
        filled = np.bincount(table.cells.indices, minlength=len(is_plain))
        is_plain &= filled > _LEAST_FILLED_SHARE * len(table)
    return np.flatnonzero(is_plain)


def _quantiles(ordered: np.ndarray, parts: int) -> np.ndarray:
    """A row for each cut, ends included, of columns that are sorted with their gaps last."""
    last = np.maximum((~np.isnan(ordered)).sum(axis=0) - 1, 0)
    rows = np.rint(np.linspace(0, 1, parts + 1)[:, None] * last).astype(np.int64)
    return np.nan_to_num(np.take_along_axis(ordered, rows, axis=0))


def _robustly_scaled(encoding: Encoding, numbers: np.ndarray, ordered: np.ndarray) -> Encoding:
    """Less the median, over the interquartile range or, where that is 0, half the range."""
    low, first, median, third, high = _quantiles(ordered, 4)
    fills, offsets, spreads = (
        a.copy() for a in (encoding.fills, encoding.offsets, encoding.spreads)
    )
    with np.errstate(over="ignore"):
        widths = np.nan_to_num(np.where(third > first, third - first, high / 2 - low / 2))
    fills[numbers] = offsets[numbers] = median
    spreads[numbers] = np.where(widths > np.finfo(float).tiny, widths, spreads[numbers])
    return replace(encoding, fills=fills, offsets=offsets, spreads=spreads)


def _pieces(
    encoding: Encoding, numbers: np.ndarray, ordered: np.ndarray, bins: int
) -> tuple[np.ndarray, np.ndarray]:
    """A piece between each two neighbouring quantiles, for the numbers that get more than one."""
    with np.errstate(over="ignore"):
        scaled = (ordered / 2 - encoding.offsets[numbers] / 2) / (encoding.spreads[numbers] / 2)
    scaled = _clip_softly(scaled.clip(-_FARTHEST, _FARTHEST).astype(np.float32))
    cuts = np.reshape([_cuts(column, bins) for column in scaled.T], (-1, bins + 1))
    rises = np.diff(cuts) > 1e-6
    which, bin_of = np.nonzero(rises & (rises.sum(axis=1, keepdims=True) > 1))
    starts, ends = cuts[which, bin_of], cuts[which, bin_of + 1]
    means = _rise(np.nan_to_num(spread(scaled, 1000))[:, which], starts, ends).mean(axis=0)
    return encoding.starts[numbers[which]], np.array([starts, ends, means], np.float64)


def _cuts(values: np.ndarray, bins: int) -> np.ndarray:
    """Quantiles in which ties count less, so that a column of mostly zeros is still divided."""
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    if not len(distinct):
        return np.zeros(bins + 1, values.dtype)
    ranks = np.cumsum(np.sqrt(counts))
    return distinct[np.searchsorted(ranks, np.linspace(0, ranks[-1], bins + 1))]


def _rise(values: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Overwrites the values with the heights of their pieces."""
    values -= starts
    values *= _PIECE_HEIGHT / (ends - starts)
    return values.clip(0, _PIECE_HEIGHT, out=values)


def _clip_softly(values: np.ndarray) -> np.ndarray:
    """In place. Small values barely change, and none passes ±3."""
    values /= np.sqrt(1 + np.square(values / _SOFT_LIMIT))
    return values

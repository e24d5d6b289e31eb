"""A task as the numbers that a numeric method works on, and its answers as predictions."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.encoding import ColumnStatistics, Encoding, Scale
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.support.stored import stored
from mlrun.validation.baseline import class_weights

FARTHEST = 1e100
"""Scaled inputs are cut off here, so that a wild test value cannot overflow a score."""

_WIDEST_DENSE = 128
_INDICATORS_PER_ATTRIBUTE = 20


def fit_encoding(
    train: Task,
    scale: Scale = "standardise",
    *,
    word_weight: float | None = 1.0,
    standardise_rare: bool = False,
) -> Encoding:
    """An encoding whose matrices are sparse only where they are wide and mostly zero.
    Together, word columns weigh as much as `word_weight` standardised numbers, and so do the
    coordinates of one text or picture; with None, every column is standardised."""
    table = train.features
    if table.is_sparse and len(table.attributes) <= _WIDEST_DENSE:
        table = Table(table.attributes, table.values)
    statistics = ColumnStatistics.of(table, train.weights)
    encoding = Encoding.fit(table, train.weights, scale, statistics=statistics)
    if scale == "standardise" and word_weight:
        if encoding.is_sparse and not standardise_rare:
            encoding = _without_magnified_rare_columns(encoding, statistics)
        if any(each.is_word or each.is_coordinate for each in table.attributes):
            encoding = _with_shared_scales(encoding, statistics, word_weight)
    mostly_zero = encoding.width > _INDICATORS_PER_ATTRIBUTE * len(table.attributes)
    widely = mostly_zero and encoding.width > 4 * _WIDEST_DENSE
    return replace(encoding, is_sparse=True) if widely else encoding


def penalised_word_weight(train: Task) -> float:
    """The `word_weight` at which a penalty that suits standardised numbers suits words too.
    With more classes each has fewer texts to outweigh the penalty."""
    return 4 * max(train.class_count, 2) ** 0.5


def _with_shared_scales(
    encoding: Encoding, statistics: ColumnStatistics, weight: float
) -> Encoding:
    """One for all words, and one for each text's or picture's coordinates. Dividing each by its own
    deviation would make the rarest word, or a pixel that hardly varies, the strongest column."""
    is_word = np.array([each.is_word for each in encoding.attributes])
    sources = np.array([each.is_coordinate and each.number + 1 for each in encoding.attributes])
    # Words are not centred, so their means count towards their length.
    lengths = np.hypot(statistics.means * is_word, statistics.deviations)
    spreads = encoding.spreads.copy()
    for group in (is_word, *(sources == source for source in set(sources.tolist()) - {0})):
        spreads[group] = np.hypot.reduce(lengths[group], initial=0) / weight**0.5 or 1.0
    return replace(encoding, offsets=np.where(is_word, 0.0, encoding.offsets), spreads=spreads)


def _without_magnified_rare_columns(encoding: Encoding, statistics: ColumnStatistics) -> Encoding:
    """Words and indicators in a sparse file are not marked, but they are mostly zero. Such a
    column is divided by its typical value where it is not zero, if that is above 1."""
    means, deviations = statistics.means, statistics.deviations
    is_rare = (statistics.lows == 0) & (means > 0) & (means < deviations / 2)
    with np.errstate(over="ignore"):
        typical = means + deviations * (deviations / np.where(is_rare, means, 1))
    spreads = np.maximum(np.minimum(typical, statistics.highs), 1)
    return replace(encoding, spreads=np.where(is_rare, spreads, encoding.spreads))


def column_means(matrix: Any, weights: np.ndarray) -> np.ndarray:
    return np.asarray((weights / weights.sum()).astype(matrix.dtype) @ matrix, np.float64)


class RowEntries(NamedTuple):
    """The cells of a matrix that are not zero, row by row, for a kernel."""

    starts: np.ndarray
    columns: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, matrix: Any) -> "RowEntries":
        if not isinstance(matrix, np.ndarray):
            return cls(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data)
        stored = matrix != 0
        columns = np.broadcast_to(np.arange(matrix.shape[1], dtype=np.int32), matrix.shape)
        return cls(np.append(0, stored.sum(axis=1).cumsum()), columns[stored], matrix[stored])


@stored("coded-class")
@dataclass(frozen=True, eq=False)
class CodedClass:
    """The class as a method sees it: only the classes that training had, numbered from 0, or a
    standardised number."""

    target: Attribute
    classes: np.ndarray
    offset: float = 0.0
    spread: float = 1.0

    @classmethod
    def of(cls, train: Task) -> "CodedClass":
        if train.kind == "classification":
            return cls(train.target, np.flatnonzero(class_weights(train)))
        column = Table([train.target], train.outcomes[:, None])
        offsets, spreads = ColumnStatistics.of(column, train.weights).scaling("standardise")
        return cls(train.target, np.zeros(0, np.int64), float(offsets[0]), float(spreads[0]))

    @property
    def labels(self) -> list[str]:
        return [self.target.labels[code] for code in self.classes]

    def encoded(self, train: Task) -> np.ndarray:
        if self.target.is_nominal:
            positions = np.zeros(train.class_count, np.int64)
            positions[self.classes] = np.arange(len(self.classes))
            return positions[train.classes]
        return (train.outcomes / 2 - self.offset / 2) / (self.spread / 2)

    def decoded(self, answers: np.ndarray) -> np.ndarray:
        """Probabilities for every declared class, or numbers in the class's own units."""
        if self.target.is_nominal:
            probabilities = np.zeros((len(answers), len(self.target.labels)))
            probabilities[:, self.classes] = answers
            return probabilities
        with np.errstate(over="ignore"):
            numbers = self.offset + self.spread * answers.astype(float).reshape(-1)
        return numbers if np.isfinite(numbers).all() else np.nan_to_num(numbers)

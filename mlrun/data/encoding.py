"""Per-column statistics of training rows, and the numeric matrix that they turn a table into."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from mlrun.data import encoding_kernel
from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.support.memory import require_memory_per_job
from mlrun.support.stored import stored

Scale = Literal["standardise", "normalise", "off"]

_FLOATS = np.finfo(np.float64)
_FAR_DEVIATIONS = 4


@dataclass(frozen=True, eq=False)
class ColumnStatistics:
    """Weighted figures of each column's known cells. All are 0 where no cell is known."""

    known: np.ndarray
    """The weight of the known cells."""
    lows: np.ndarray
    highs: np.ndarray
    means: np.ndarray
    deviations: np.ndarray
    """With the known weight as divisor; exactly 0 for a constant column."""

    @classmethod
    def of(cls, table: Table, weights: np.ndarray) -> "ColumnStatistics":
        """Rows of weight 0 do not count, not even towards the range."""
        if not weights.all():
            table, weights = table.take(weights > 0), weights[weights > 0]
        # Scaling by powers of two is exact, and keeps every sum and square finite.
        weight_factor = _to_below_one(weights.sum())
        passes = (_SparsePasses if table.is_sparse else _DensePasses)(
            table, weights * weight_factor
        )
        lows, highs, known, totals = passes.ranges()
        lows, highs = np.where(known > 0, (lows, highs), 0.0)
        divisors = np.where(known > 0, known, 1.0)
        means = np.clip(totals / divisors, lows, highs)
        factors = _to_below_one(np.maximum(-lows, highs))
        gaps, squares = passes.moments(means, factors) / divisors
        deviations = np.sqrt(np.maximum(squares - gaps**2, 0)) / factors
        return cls(known / weight_factor, lows, highs, means + gaps / factors, deviations)

    @property
    def sample_deviations(self) -> np.ndarray:
        """With one less than the known weight as divisor, as in Weka; 0 up to a weight of 1."""
        spare = np.where(self.known > 1, self.known - 1, np.inf)
        return self.deviations * np.sqrt(self.known / spare)

    def scaling(self, scale: Scale, centre: Any = True) -> tuple[np.ndarray, np.ndarray]:
        """Offsets and spreads for `(x - offset) / spread`. A constant column's spread is 1.
        Without `centre`, which may be a mask of columns, zero stays zero."""
        zeros = np.zeros_like(self.means)
        if scale == "off":
            return zeros, zeros + 1
        if scale == "standardise":
            offsets, spreads = self.means, self.deviations
        else:
            half_range = np.minimum(self.highs / 2 - self.lows / 2, _FLOATS.max / 2)
            offsets, spreads = self.lows, 2 * half_range
        return np.where(centre, offsets, 0.0), np.where(spreads > _FLOATS.tiny, spreads, 1.0)


def label_weights(table: Table, position: int, weights: np.ndarray) -> np.ndarray:
    """The weight of each label of a nominal column."""
    column = table.column(position)
    count = len(table.attributes[position].labels)
    codes = np.where(np.isnan(column), count, column).astype(np.intp)
    return np.bincount(codes, weights, count + 1)[:count]


def fill_values(table: Table, weights: np.ndarray, statistics: ColumnStatistics) -> np.ndarray:
    """What stands in for a missing cell: the mean, or the first of the commonest labels."""
    fills = statistics.means.copy()
    for position, attribute in enumerate(table.attributes):
        if not attribute.is_numeric and attribute.labels:
            # A mean code well below a half leaves over half the weight to the first label.
            is_first = fills[position] < 0.4
            fills[position] = 0 if is_first else label_weights(table, position, weights).argmax()
    return fills


@stored("encoding")
@dataclass(frozen=True, eq=False)
class Encoding:
    """Turns tables into matrices: missing cells filled, numbers scaled, and each nominal attribute
    replaced in its place by 0/1 indicators. The arrays have one entry for each attribute."""

    attributes: tuple[Attribute, ...]
    fills: np.ndarray
    """NaN leaves a cell missing, in each of its indicators if it is nominal."""
    offsets: np.ndarray
    spreads: np.ndarray
    is_sparse: bool = False
    merge_binary: bool = True
    """Whether an attribute with two labels has one indicator, for the second."""

    def __post_init__(self) -> None:
        arrays = (self.fills, self.offsets, self.spreads)
        if any(array.shape != (len(self.attributes),) for array in arrays):
            raise ValueError("an encoding needs a fill, offset and spread for each attribute")

    @classmethod
    def fit(
        cls,
        table: Table,
        weights: np.ndarray,
        scale: Scale = "off",
        *,
        merge_binary: bool = True,
        statistics: ColumnStatistics | None = None,
    ) -> "Encoding":
        """A sparse table gives sparse matrices, in which only a column far from zero is centred:
        it has few zeros to lose, and would swamp the others."""
        statistics = statistics or ColumnStatistics.of(table, weights)
        is_far = np.abs(statistics.means) / _FAR_DEVIATIONS > statistics.deviations
        offsets, spreads = statistics.scaling(scale, is_far | (not table.is_sparse))
        nominal = np.array([attribute.is_nominal for attribute in table.attributes], bool)
        fills = fill_values(table, weights, statistics)
        offsets, spreads = np.where(nominal, 0.0, offsets), np.where(nominal, 1.0, spreads)
        return cls(table.attributes, fills, offsets, spreads, table.is_sparse, merge_binary)

    @cached_property
    def first_labels(self) -> np.ndarray:
        """The label of each attribute's first indicator; -1 where it is not nominal."""
        firsts = [
            (self.merge_binary and len(attribute.labels) == 2) if attribute.is_nominal else -1
            for attribute in self.attributes
        ]
        return np.array(firsts, np.int64)

    @cached_property
    def starts(self) -> np.ndarray:
        """Attribute j has the columns `starts[j]:starts[j + 1]` of the matrix."""
        labels = np.array([len(attribute.labels) for attribute in self.attributes], np.int64)
        widths = np.where(self.first_labels < 0, 1, labels - self.first_labels)
        return np.append(0, np.cumsum(widths))

    @property
    def width(self) -> int:
        return int(self.starts[-1])

    @cached_property
    def sources(self) -> np.ndarray:
        """For each column of the matrix, the position of its attribute."""
        return np.repeat(np.arange(len(self.attributes)), np.diff(self.starts))

    @property
    def names(self) -> list[str]:
        """The matrix's columns: `age`, `outlook=sunny`."""
        names = []
        for attribute, first in zip(self.attributes, self.first_labels.tolist(), strict=True):
            indicators = [f"{attribute.name}={label}" for label in attribute.labels[first:]]
            names += indicators if attribute.is_nominal else [attribute.name]
        return names

    def matrix(
        self,
        table: Table,
        dtype: type[np.floating] = np.float64,
        order: Literal["C", "F"] = "F",
        limit: float = _FLOATS.max,
    ) -> Any:
        """A new array, or scipy CSR array if `is_sparse`, with values cut off at ±`limit`."""
        limit = min(limit, float(np.finfo(dtype).max))
        with np.errstate(over="ignore"):
            if self.is_sparse:
                return self._sparse(table, limit).astype(dtype, copy=False)
            require_memory_per_job(
                np.dtype(dtype).itemsize * len(table) * self.width,
                f"a matrix of {len(table):,} rows and {self.width:,} columns",
                "Leave out nominal attributes that have very many values, with --ignore.",
            )
            matrix = np.zeros((len(table), self.width), dtype, order)
            whole = Table(table.attributes, table.values) if table.is_sparse else table
            layout = self.starts, self.first_labels, self.fills, self.offsets, self.spreads
            encoding_kernel.encode(whole.source.cells, whole.rows, *layout, limit, matrix)
            return matrix

    def _sparse(self, table: Table, limit: float) -> Any:
        from scipy import sparse

        stored = sparse.csr_array(table.cells)
        # An absent cell is 0, which may stand for a label or be moved by an offset.
        is_full = (self.first_labels == 0) | (self.offsets != 0)
        rows, columns, values = _entry_rows(stored), stored.indices, stored.data
        if is_full.any():
            kept, full = ~is_full[columns], np.flatnonzero(is_full)
            rows = np.append(rows[kept], np.repeat(np.arange(len(table)), len(full)))
            columns = np.append(columns[kept], np.tile(full, len(table)))
            values = np.append(values[kept], stored[:, full].toarray())
        values = np.where(np.isnan(values), self.fills[columns], values)
        firsts, places = self.first_labels[columns], self.starts[columns]
        scaled = (values / 2 - self.offsets[columns] / 2) / (self.spreads[columns] / 2)
        if (firsts >= 0).any():
            is_label = (firsts >= 0) & ~np.isnan(values)
            is_unknown = (firsts >= 0) & ~is_label
            places = places + np.where(is_label, values - firsts, 0).astype(np.int64)
            scaled[is_label] = 1
            counts = np.where(is_unknown, np.diff(self.starts)[columns], ~(values < firsts))
            counts[firsts < 0] = 1
            rows, places, scaled = (np.repeat(each, counts) for each in (rows, places, scaled))
            places += np.arange(len(places)) - np.repeat(np.cumsum(counts) - counts, counts)
        entries = np.clip(scaled, -limit, limit), (rows.astype(np.int32), places.astype(np.int32))
        return sparse.csr_array(entries, shape=(len(table), self.width))


class _DensePasses:
    def __init__(self, table: Table, weights: np.ndarray) -> None:
        self.rows = table.source.cells, table.rows, weights
        self.width = len(table.attributes)

    def ranges(self) -> np.ndarray:
        found = np.repeat([[np.inf], [-np.inf], [0.0], [0.0]], self.width, axis=1)
        encoding_kernel.add_ranges(*self.rows, found)
        return found

    def moments(self, means: np.ndarray, factors: np.ndarray) -> np.ndarray:
        found = np.zeros((2, self.width))
        encoding_kernel.add_moments(*self.rows, means, factors, found)
        return found


class _SparsePasses:
    def __init__(self, table: Table, weights: np.ndarray) -> None:
        cells = table.cells
        self.width = len(table.attributes)
        stored, known = weights[_entry_rows(cells)], ~np.isnan(cells.data)
        absent = np.maximum(weights.sum() - np.bincount(cells.indices, stored, self.width), 0)
        # One more entry stands for all the absent cells of a column.
        gappy = np.flatnonzero(np.bincount(cells.indices, minlength=self.width) < len(table))
        self.columns = np.append(cells.indices[known], gappy)
        self.values = np.append(cells.data[known], np.zeros(len(gappy)))
        self.weights = np.append(stored[known], absent[gappy])

    def ranges(self) -> np.ndarray:
        lows, highs = np.full(self.width, np.inf), np.full(self.width, -np.inf)
        np.minimum.at(lows, self.columns, self.values)
        np.maximum.at(highs, self.columns, self.values)
        return np.array([lows, highs, self._sums(1.0), self._sums(self.values)])

    def moments(self, means: np.ndarray, factors: np.ndarray) -> np.ndarray:
        gaps = self.values * factors[self.columns] - (means * factors)[self.columns]
        return np.array([self._sums(gaps), self._sums(gaps**2)])

    def _sums(self, values: np.ndarray | float) -> np.ndarray:
        return np.bincount(self.columns, self.weights * values, self.width)


def _entry_rows(cells: Any) -> np.ndarray:
    return np.repeat(np.arange(cells.shape[0]), np.diff(cells.indptr))


def _to_below_one(sizes: Any) -> Any:
    """The power of two that brings each size to between a half and 1."""
    return np.ldexp(1.0, -np.maximum(np.frexp(sizes)[1], -1000))

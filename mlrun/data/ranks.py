"""Each column's order, worked out once for all the folds of a table."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from mlrun.data import ranks_kernel
from mlrun.data.attribute import Attribute
from mlrun.data.retyping import distinct
from mlrun.data.table import Table, read_only
from mlrun.support.memory import require_memory
from mlrun.support.threads import thread_map

_MOST_CELLS_PER_STORED = 32
"""A sparse table that is fuller than this gets dense codes, which are quicker to read."""


class SparseCodes:
    """The codes of a sparse table: a cell has its column's zero code plus its offset."""

    def __init__(self, offsets: Any, zero_codes: np.ndarray) -> None:
        """`offsets` is an int32 CSR array of the table's shape that stores no zero."""
        self.offsets, self.zero_codes = offsets, zero_codes
        self.shape = offsets.shape[::-1]

    @cached_property
    def by_column(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Where each column's cells start, their rows in rising order, and their offsets."""
        columns = self.offsets.tocsc()
        return columns.indptr.astype(np.int64), np.asarray(columns.indices, np.int32), columns.data

    def stored_codes(self) -> np.ndarray:
        """The code of each cell of `offsets`."""
        return self.offsets.data + self.zero_codes[self.offsets.indices]

    def __getitem__(self, column: int) -> np.ndarray:
        """One column's codes for all rows, as with dense codes."""
        starts, rows, offsets = self.by_column
        cells = slice(starts[column], starts[column + 1])
        codes = np.full(self.shape[1], self.zero_codes[column])
        codes[rows[cells]] += offsets[cells]
        return codes


Codes = np.ndarray | SparseCodes


class Ranks(NamedTuple):
    codes: Codes
    """int32, one row for each column: a cell's position in that column's levels; -1 if missing."""
    levels: np.ndarray
    """All columns' distinct values, rising within each. A nominal column has every label's code."""
    starts: np.ndarray
    """Column j has the levels `starts[j]:starts[j + 1]`."""


def source_ranks(table: Table) -> Ranks:
    """The ranks of `table.source`, to be indexed by `table.rows`.

    The levels include the test rows' values. A learner may use their order, and the value of a
    level that one of its own rows has; anything else, such as their number, would leak.
    """
    return table.source.derived(_sparse_ranks if table.is_sparse else _dense_ranks)


def codes_of_rows(codes: Codes, rows: np.ndarray) -> Codes:
    """A fold's own copy. Its learner may need as much again to work in."""
    if isinstance(codes, SparseCodes):
        return SparseCodes(codes.offsets[rows], codes.zero_codes)
    _require_room(len(rows), len(codes), copies=2)
    return codes.take(rows, axis=1)


def complete_columns(codes: Codes) -> np.ndarray:
    """Whether each column has no missing value."""
    if isinstance(codes, SparseCodes):
        gaps = codes.offsets.indices[codes.stored_codes() < 0]
        return np.bincount(gaps, minlength=codes.shape[0]) == 0
    return codes.min(axis=1) >= 0


def distinct_counts(codes: Codes) -> np.ndarray:
    """How many different values each column has in these rows."""
    if not isinstance(codes, SparseCodes):
        return np.array([np.count_nonzero(np.bincount(row + 1)[1:]) for row in codes], np.int64)
    (width, rows), columns, stored = codes.shape, codes.offsets.indices, codes.stored_codes()
    pairs = np.unique((np.left_shift(columns, 32, dtype=np.int64) | stored)[stored >= 0])
    has_zero = np.bincount(columns, minlength=width) < rows
    return np.bincount(pairs >> 32, minlength=width) + has_zero


def _require_room(rows: int, width: int, copies: int) -> None:
    require_memory(
        4 * copies * rows * width,
        f"ranking {rows:,} rows in each of {width:,} columns",
        "Use fewer rows or columns.",
    )


def _dense_ranks(table: Table) -> Ranks:
    width = len(table.attributes)
    _require_room(len(table), width, copies=1)
    codes = np.empty((width, len(table)), np.int32)

    def rank(position: int) -> np.ndarray:
        return _levels(table.attributes[position], table.cells[:, position], codes[position])

    levels = list((thread_map if len(table) > 10_000 else map)(rank, range(width)))
    starts = np.cumsum([0, *map(len, levels)], dtype=np.int64)
    return Ranks(*map(read_only, (codes, np.concatenate([[], *levels]), starts)))


def _sparse_ranks(table: Table) -> Ranks:
    """Ranks all columns at once, by ranking the pairs of column and value."""
    from scipy.sparse import csr_array

    cells, width = table.cells, len(table.attributes)
    # Zero is a level of every numeric column, and every label one of its own column.
    counts = np.array([a.is_numeric or len(a.labels) for a in table.attributes], np.int64)
    declared = np.arange(counts.sum()) - (counts.cumsum() - counts).repeat(counts)
    columns = np.append(cells.indices, np.arange(width).repeat(counts))
    values, value_codes = _ranked(np.concatenate([cells.data, declared, [0.0]]))
    column_keys = np.arange(width + 1.0) * len(values)
    is_known = value_codes[:-1] >= 0
    keys, places = _ranked(np.where(is_known, column_keys[columns] + value_codes[:-1], np.nan))
    starts = keys.searchsorted(column_keys)
    zero_places = keys.searchsorted(column_keys[:-1] + value_codes[-1])
    zero_codes = (zero_places - starts[:-1]).astype(np.int32)

    stored = np.where(is_known, places - starts[columns], -1)[: len(cells.data)]
    shifted = (stored - zero_codes[cells.indices]).astype(np.int32)
    offsets = csr_array((shifted, cells.indices, cells.indptr), cells.shape, copy=True)
    offsets.eliminate_zeros()
    codes: Codes = SparseCodes(offsets, zero_codes)
    if len(table) * width <= _MOST_CELLS_PER_STORED * offsets.nnz:
        _require_room(len(table), width, copies=1)
        codes = offsets.T.toarray(order="C")
        codes += zero_codes[:, None]
    return Ranks(codes, read_only(values[(keys % len(values)).astype(np.int64)]), read_only(starts))


def _levels(attribute: Attribute, values: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Also fills `codes`."""
    if attribute.is_numeric:
        return _ranked(values, codes)[0]
    np.fmax(values, -1, out=codes, casting="unsafe")
    return np.arange(len(attribute.labels), dtype=np.float64)


def _ranked(values: np.ndarray, out: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """The distinct values, and each value's position among them."""
    values = values + 0.0  # makes -0.0 the same as 0.0
    levels, codes = distinct(values), np.empty(len(values), np.int32) if out is None else out
    ranks_kernel.find_codes(values, levels, codes)
    return levels, codes

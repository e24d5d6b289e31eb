"""A table's rows, stored end to end as the kernels read them. Folds share one copy."""

from typing import Any, NamedTuple

import numpy as np

from mlrun.data.table import Table
from mlrun.support.memory import require_memory_per_job

# Sparse tables that are fuller or narrower than this are searched faster when dense.
_MOST_FILLED = 1 / 8
_FEWEST_COLUMNS = 64


class StoredRows(NamedTuple):
    values: np.ndarray
    columns: np.ndarray
    """Each value's column, rising within a row; empty where the rows are dense."""
    starts: np.ndarray
    positions: np.ndarray
    """Which of the stored rows the table has."""


def stays_sparse(table: Table) -> bool:
    if not table.is_sparse or len(table.attributes) < _FEWEST_COLUMNS:
        return False
    source = table.source
    return bool(source.cells.nnz <= _MOST_FILLED * len(source) * len(source.attributes))


def stored_rows(table: Table, sparse: bool) -> StoredRows:
    values, columns, starts = table.source.derived(_sparse_rows if sparse else _dense_rows)
    return StoredRows(values, columns, starts, table.rows)


def source_matrix(table: Table) -> np.ndarray:
    """The dense values of `table.source`, row by row in memory."""
    return table.source.derived(_matrix)


def sparse_matrix(table: Table) -> Any:
    """The table as a CSR array with sorted columns."""
    return table.source.derived(_canonical)[table.rows]


def _matrix(source: Table) -> np.ndarray:
    rows, width = len(source), len(source.attributes)
    require_memory_per_job(16 * rows * width, f"searching {rows:,} rows of {width:,} columns")
    return np.ascontiguousarray(source.values)


def _dense_rows(source: Table) -> tuple[np.ndarray, ...]:
    starts = np.arange(len(source) + 1) * len(source.attributes)
    return source_matrix(source).reshape(-1), np.empty(0, np.int32), starts


def _canonical(source: Table) -> Any:
    from scipy.sparse import csr_array

    matrix = csr_array(source.cells, dtype=np.float64)
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    return matrix


def _sparse_rows(source: Table) -> tuple[np.ndarray, ...]:
    return compressed(source.derived(_canonical))


def compressed(matrix: Any) -> tuple[np.ndarray, ...]:
    """The three arrays of a CSR or CSC array, in the kernels' types."""
    return matrix.data, np.asarray(matrix.indices, np.int32), np.asarray(matrix.indptr, np.int64)

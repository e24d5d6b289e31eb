"""Each column's cells in rising order, sorted once for all the folds of a table."""

import numpy as np

from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.entropy_kernel import ColumnScanner
from mlrun.support.memory import require_memory_per_job

_CELLS_PER_SORT = 2**20


def column_scanner(train: Task, by_class: bool) -> ColumnScanner:
    """A scanner that sees the training rows alone; `by_class`, only those that have a class."""
    source = train.features.source
    used = (train.weights > 0) & (train.classes >= 0 if by_class else True)
    rows = train.features.rows[used]
    classes = np.zeros(len(source), dtype=np.int32)
    if by_class:
        classes[rows] = train.classes[used]
    weights = np.bincount(rows, train.weights[used], len(source)).astype(np.float64)
    copies = np.bincount(rows, minlength=len(source)).astype(np.int32)
    return ColumnScanner(source.derived(_sorted_cells), source.is_sparse, classes, weights, copies)


def _sorted_cells(table: Table) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`starts`, rows and values. Column j has the cells `starts[j]:starts[j + 1]`, gaps last."""
    width = len(table.attributes)
    if table.is_sparse:
        cells = table.cells.tocsc()
        order = np.lexsort((cells.data, np.repeat(np.arange(width), np.diff(cells.indptr))))
        rows, values = cells.indices[order].astype(np.int32), cells.data[order].astype(np.float64)
        return cells.indptr.astype(np.int64), rows, values
    require_memory_per_job(
        12 * len(table) * width, f"sorting {len(table):,} rows of {width:,} columns"
    )
    rows, values = np.empty((width, len(table)), np.int32), np.empty((width, len(table)))
    step = _CELLS_PER_SORT // max(len(table), 1) + 1
    for first in range(0, width, step):
        block = table.values.T[first : first + step]
        # numpy's fast sort gives way to a slow one at the first NaN.
        order = np.where(np.isnan(block), np.inf, block).argsort(axis=1)
        rows[first : first + step] = order
        values[first : first + step] = np.take_along_axis(block, order, axis=1)
    return np.arange(width + 1) * len(table), rows.ravel(), values.ravel()

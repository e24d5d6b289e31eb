"""A task as the arrays that the kernels of tree growth read."""

import math
from typing import NamedTuple

import numpy as np

from mlrun.data.ranks import Codes, SparseCodes, codes_of_rows, complete_columns, source_ranks
from mlrun.data.table import Table
from mlrun.data.task import Task

_MANY_VALUES = 0.3
"""C4.5 leaves out of the mean gain an attribute with this many values for each row."""
_MOST_FILLED = 0.3
"""If fewer cells are off their column's lowest value, a node reads just those cells."""


class FilledCells(NamedTuple):
    """The cells that do not have their column's default code, row by row."""

    row_starts: np.ndarray
    cells: np.ndarray
    """A code in the high 32 bits, and a column in the low ones."""
    default_codes: np.ndarray


class TrainingData:
    """Columns are ranked once, for all the folds of the task's source."""

    def __init__(self, task: Task) -> None:
        features = task.features
        _, self.levels, self.starts = source_ranks(features)
        self._features, self.codes = features, features.derived(_own_codes)
        self.nominal, self.complete, self.n_log_n = features.source.derived(_of_source)
        self.class_count = task.class_count
        self.weights = np.where(task.has_class, task.weights, 0.0)
        declared = (self.starts[1:] - self.starts[:-1]) * self.nominal
        self.most_labels = int(declared.max(initial=0))
        few_values = declared <= _MANY_VALUES * len(task) - 1e-6
        self.in_mean_gain = (few_values if few_values.any() else ~few_values).view(np.uint8)
        if self.class_count:
            self.classes = task.classes
        else:
            # A power of two keeps every digit, and keeps sums of squares from overflowing.
            self.exponent = math.frexp(np.abs(task.outcomes).max())[1]
            self.outcomes = np.ldexp(task.outcomes, -self.exponent)
            shares = self.weights / self.weights.sum()
            self.variance = shares @ (self.outcomes - shares @ self.outcomes) ** 2

    @property
    def empty_weight(self) -> float:
        """Half the lightest row's. Without this floor under a branch's weight, the shares of heavy
        rows with missing values could be split without end."""
        return self.weights[self.weights > 0].min() / 2

    @property
    def filled_cells(self) -> FilledCells | None:
        """None unless the table is mostly empty."""
        return self._features.derived(_filled_cells)

    def is_spaced_by(self, gap: float) -> np.ndarray:
        """Whether each column is numeric, with values that are all further apart than this."""
        spaced = self._features.source.derived(_spacing) > gap if gap else True
        return (spaced & (self.nominal == 0)).view(np.uint8)


def _own_codes(table: Table) -> Codes:
    """A copy in the table's own order, which the kernels then read from front to back."""
    codes = source_ranks(table).codes
    return codes if table is table.source else codes_of_rows(codes, table.rows)


def _filled_cells(table: Table) -> FilledCells | None:
    codes = table.derived(_own_codes)
    if isinstance(codes, SparseCodes):
        cells = np.left_shift(codes.stored_codes(), 32, dtype=np.int64) | codes.offsets.indices
        return FilledCells(codes.offsets.indptr.astype(np.int64), cells, codes.zero_codes)
    if np.count_nonzero(codes) >= _MOST_FILLED * codes.size:
        return None
    width, row_count = codes.shape
    rows, columns = np.divmod(np.flatnonzero((codes != 0).T), width)
    cells = np.left_shift(codes[columns, rows], 32, dtype=np.int64) | columns
    return FilledCells(
        rows.searchsorted(np.arange(row_count + 1)), cells, np.zeros(width, np.int32)
    )


def _spacing(source: Table) -> np.ndarray:
    """The least difference between two levels of each column."""
    _, levels, starts = source_ranks(source)
    with np.errstate(over="ignore"):
        steps = np.diff(levels, prepend=-np.inf, append=np.inf)
    steps[starts] = np.inf
    return np.minimum.reduceat(steps, starts[:-1]) if len(starts) > 1 else steps[:0]


def _of_source(source: Table) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    nominal = np.array([attribute.is_nominal for attribute in source.attributes], np.uint8)
    complete = complete_columns(source_ranks(source).codes).view(np.uint8)
    counts = np.arange(2.0 * len(source) + 2)
    return nominal, complete, counts * np.log2(np.maximum(counts, 1))

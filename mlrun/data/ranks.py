"""Each column's order, worked out once for all the folds of a table."""

from typing import NamedTuple

import numpy as np

from mlrun.data.table import Table, read_only
from mlrun.support.threads import thread_map


class Ranks(NamedTuple):
    codes: np.ndarray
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
    return table.source.derived(_ranks)


def _ranks(table: Table) -> Ranks:
    values = table.values
    codes = np.full(values.shape[::-1], -1, dtype=np.int32)

    def rank(position: int) -> np.ndarray:
        attribute, column = table.attributes[position], values[:, position]
        known = np.flatnonzero(~np.isnan(column))
        if not attribute.is_numeric:
            codes[position, known] = column[known]
            return np.arange(len(attribute.labels), dtype=np.float64)
        levels, codes[position, known] = np.unique(column[known], return_inverse=True)
        return levels

    spread = thread_map if len(table) > 10_000 else map
    levels = list(spread(rank, range(len(table.attributes))))
    starts = np.cumsum([0, *map(len, levels)], dtype=np.int64)
    return Ranks(*map(read_only, (codes, np.concatenate([[], *levels]), starts)))

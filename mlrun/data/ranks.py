"""Each column's order, worked out once for all the folds of a table."""

from typing import NamedTuple

import numpy as np

from mlrun.data import ranks_kernel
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
    codes = np.empty(values.shape[::-1], dtype=np.int32)

    def rank(position: int) -> np.ndarray:
        attribute, column = table.attributes[position], values[:, position]
        if not attribute.is_numeric:
            np.fmax(column, -1, out=codes[position], casting="unsafe")
            return np.arange(len(attribute.labels), dtype=np.float64)
        column = column + 0.0  # makes -0.0 the same as 0.0
        rising = np.sort(column)
        rising = rising[: rising.searchsorted(np.nan)]
        levels = np.concatenate([rising[:1], rising[1:][rising[1:] != rising[:-1]]])
        ranks_kernel.find_codes(column, levels, codes[position])
        return levels

    spread = thread_map if len(table) > 10_000 else map
    levels = list(spread(rank, range(len(table.attributes))))
    starts = np.cumsum([0, *map(len, levels)], dtype=np.int64)
    return Ranks(*map(read_only, (codes, np.concatenate([[], *levels]), starts)))

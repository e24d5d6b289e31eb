"""Each column's order, worked out once for all the folds of a table."""

from typing import NamedTuple

import numpy as np

from mlrun.data import ranks_kernel
from mlrun.data.attribute import Attribute
from mlrun.data.retyping import distinct
from mlrun.data.table import Table, read_only
from mlrun.support.memory import require_memory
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


def codes_of_rows(codes: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """A fold's own copy. Its learner may need as much again to work in."""
    _require_room(len(rows), len(codes), copies=2)
    return codes.take(rows, axis=1)


def _require_room(rows: int, width: int, copies: int) -> None:
    require_memory(
        4 * copies * rows * width,
        f"ranking {rows:,} rows in each of {width:,} columns",
        "Use fewer columns, or a learner that keeps data sparse, such as logistic.",
    )


def _ranks(table: Table) -> Ranks:
    width = len(table.attributes)
    _require_room(len(table), width, copies=1)
    codes = np.empty((width, len(table)), np.int32)
    cells = table.cells.tocsc() if table.is_sparse else table.cells

    def rank(position: int) -> np.ndarray:
        attribute = table.attributes[position]
        if not table.is_sparse:
            return _levels(attribute, cells[:, position], codes[position])
        stored = slice(*cells.indptr[position : position + 2])
        rows = cells.indices[stored]
        # One more cell stands for all the absent ones.
        values = np.append(cells.data[stored], np.zeros(int(len(rows) < len(table))))
        found = np.empty(len(values), np.int32)
        levels = _levels(attribute, values, found)
        codes[position] = found[-1:]
        codes[position, rows] = found[: len(rows)]
        return levels

    spread = thread_map if len(table) > 10_000 and not table.is_sparse else map
    levels = list(spread(rank, range(width)))
    starts = np.cumsum([0, *map(len, levels)], dtype=np.int64)
    return Ranks(*map(read_only, (codes, np.concatenate([[], *levels]), starts)))


def _levels(attribute: Attribute, values: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Also fills `codes`."""
    if not attribute.is_numeric:
        np.fmax(values, -1, out=codes, casting="unsafe")
        return np.arange(len(attribute.labels), dtype=np.float64)
    values = values + 0.0  # makes -0.0 the same as 0.0
    levels = distinct(values)
    ranks_kernel.find_codes(values, levels, codes)
    return levels

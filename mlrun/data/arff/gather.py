"""Joining blocks of rows into the cells of one table."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from mlrun.data.arff.rows import Block
from mlrun.support.memory import memory_limit, require_memory

# Up to this many cells, filling a dense table is quicker than importing scipy.
_MOST_CELLS_MADE_DENSE = 1_000_000
_SPARE_ROOM = 1.03
_GROWTH = 1.5


def gather(blocks: Iterable[Block], width: int, file_size: int = 0) -> tuple[Any, np.ndarray]:
    """The cells and the row weights. The file's size, where known, saves moving cells as more come.

    Blocks go straight into the table until one has a sparse row.
    """
    dense, weights = _GrowingColumns(width), []
    from_first_sparse: list[Block] = []
    text_size = memory = 0
    for block in blocks:
        text_size += block.text_size
        memory += block.values.nbytes + block.weights.nbytes
        require_memory(memory * (3 if from_first_sparse else 1), "even the start of this file")
        weights.append(block.weights)
        if from_first_sparse or block.columns is not None:
            from_first_sparse.append(block)
        elif len(block.weights):
            dense.append(block.values.reshape(-1, width), file_size / text_size)
    all_weights = np.concatenate(weights)
    cells = dense.finished()
    if from_first_sparse:
        is_small = len(all_weights) * width <= _MOST_CELLS_MADE_DENSE
        cells = (_joined_dense if is_small else _joined_sparse)(cells, from_first_sparse)
    return cells, all_weights


class _GrowingColumns:
    def __init__(self, width: int) -> None:
        self._width = width
        self._rows = self._room = 0
        self._buffer = np.empty(0)

    def append(self, rows: np.ndarray, multiple_expected: float) -> None:
        """`multiple_expected` is the likely final number of rows over the number with these."""
        end = self._rows + len(rows)
        if end > self._room:
            expected = end * multiple_expected * _SPARE_ROOM
            if expected > 2 * end:  # a guess must not ask for more than there is
                expected = min(expected, memory_limit() / (8 * self._width))
            filled = self._columns()[:, : self._rows]
            self._room = int(max(end, expected, _GROWTH * self._room))
            self._buffer = np.empty(self._room * self._width)
            self._columns()[:, : self._rows] = filled
        self._columns()[:, self._rows : end] = rows.T
        self._rows = end

    def finished(self) -> np.ndarray:
        """The cells column by column, with the gaps between columns closed in place."""
        buffer, rows, room = self._buffer, self._rows, self._room
        if rows < room:
            for column in range(1, self._width):
                buffer[column * rows :][:rows] = buffer[column * room :][:rows]
            buffer.resize(rows * self._width, refcheck=False)
        return buffer.reshape(self._width, rows).T

    def _columns(self) -> np.ndarray:
        return self._buffer.reshape(self._width, self._room)


def _joined_dense(start: np.ndarray, blocks: list[Block]) -> np.ndarray:
    parts = [start]
    for block in blocks:
        part = np.zeros((len(block.weights), start.shape[1]))
        if block.columns is None:
            part[:] = block.values.reshape(part.shape)
        else:
            rows = np.repeat(np.arange(len(part)), np.diff(block.row_ends, prepend=0))
            part[rows, block.columns] = block.values
        parts.append(part)
    return np.asfortranarray(np.concatenate(parts))


def _joined_sparse(start: np.ndarray, blocks: list[Block]) -> Any:
    from scipy.sparse import csr_array, vstack

    def part(block: Block) -> Any:
        shape = len(block.weights), start.shape[1]
        if block.columns is None:
            return csr_array(block.values.reshape(shape))
        return csr_array((block.values, block.columns, np.insert(block.row_ends, 0, 0)), shape)

    cells = vstack([csr_array(start), *map(part, blocks)], format="csr")
    cells.eliminate_zeros()
    return cells

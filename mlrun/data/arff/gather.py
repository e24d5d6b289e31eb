"""Joining blocks of rows into the cells of one table."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from mlrun.data.arff.rows import Block
from mlrun.data.growing import GrowingColumns
from mlrun.support.memory import require_memory

# Up to this many cells, filling a dense table is quicker than importing scipy.
_MOST_CELLS_MADE_DENSE = 1_000_000


def gather(blocks: Iterable[Block], width: int, file_size: int = 0) -> tuple[Any, np.ndarray]:
    """The cells and the row weights. The file's size, where known, saves moving cells as more come.

    Blocks go straight into the table until one has a sparse row.
    """
    dense, weights = GrowingColumns(width), []
    from_first_sparse: list[Block] = []
    text_size = memory = 0
    for block in blocks:
        text_size += block.text_size
        memory += block.values.nbytes + block.weights.nbytes
        require_memory(memory * (3 if from_first_sparse else 1), "even the start of this file")
        weights.append(block.weights)
        if from_first_sparse or block.columns is not None:
            from_first_sparse.append(block)
        elif count := len(block.weights):
            rows = dense.extend(count, (len(dense) + count) * file_size / text_size)
            dense.cells[rows] = _dense(block, width)
    cells = dense.finished()
    if from_first_sparse:
        cells = _joined(cells, from_first_sparse)
    return cells, np.concatenate(weights)


def _joined(start: np.ndarray, blocks: list[Block]) -> Any:
    rows, width = len(start) + sum(len(block.weights) for block in blocks), start.shape[1]
    if rows * width <= _MOST_CELLS_MADE_DENSE:
        return np.asfortranarray(np.concatenate([start, *(_dense(each, width) for each in blocks)]))
    from scipy.sparse import csr_array, vstack

    def part(block: Block) -> Any:
        if block.columns is None:
            return csr_array(_dense(block, width))
        row_bounds = np.insert(block.row_ends, 0, 0)
        return csr_array((block.values, block.columns, row_bounds), (len(block.weights), width))

    cells = vstack([csr_array(start), *map(part, blocks)], format="csr")
    cells.eliminate_zeros()
    return cells


def _dense(block: Block, width: int) -> np.ndarray:
    if block.columns is None:
        return block.values.reshape(-1, width)
    cells = np.zeros((len(block.weights), width))
    rows = np.repeat(np.arange(len(cells)), np.diff(block.row_ends, prepend=0))
    cells[rows, block.columns] = block.values
    return cells

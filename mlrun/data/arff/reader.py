"""An ARFF file as a data set."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, chain
from typing import Any

import numpy as np

from mlrun.data.arff.header import read_header
from mlrun.data.arff.lines import runs_of
from mlrun.data.arff.rows import Block, RowReader
from mlrun.data.dataset import Dataset
from mlrun.data.table import Table
from mlrun.support.memory import require_memory
from mlrun.support.threads import thread_map

# Up to this many cells, filling a dense table is quicker than importing scipy.
_MOST_CELLS_MADE_DENSE = 1_000_000


def read_arff(pieces: Iterator[str], origin: str, in_chunks: bool = False) -> Iterator[Dataset]:
    """One data set of all the rows, or one for each piece of text that has rows."""
    runs = runs_of(pieces)
    header, rest = read_header(runs, origin)
    reader = RowReader(header, origin)
    blocks = map(reader.finish, thread_map(reader.scan, chain([rest], runs)))
    if not in_chunks:
        yield _dataset(reader, _all_that_fit(blocks))
        return
    found_rows = False
    for block in blocks:
        if len(block.weights):
            found_rows = True
            yield _dataset(reader, [block])
            for codes in reader.texts.values():
                # The first text stays, since sparse rows leave it out.
                while len(codes) > 1:
                    codes.popitem()
    if not found_rows:
        yield _dataset(reader, [block])


def _all_that_fit(blocks: Iterable[Block]) -> list[Block]:
    kept, size = [], 0
    for block in blocks:
        size += sum(part.nbytes for part in block if part is not None)
        require_memory(2 * size, "reading even the first part of this file")
        kept.append(block)
    return kept


def _dataset(reader: RowReader, blocks: list[Block]) -> Dataset:
    attributes = list(reader.header.attributes)
    for column, codes in reader.texts.items():
        attributes[column] = replace(attributes[column], labels=tuple(codes))
    weights = np.concatenate([block.weights for block in blocks])
    shape = len(weights), len(attributes)
    has_sparse_rows = any(block.columns is not None for block in blocks)
    keep_sparse = has_sparse_rows and shape[0] * shape[1] > _MOST_CELLS_MADE_DENSE
    table = Table(attributes, (_sparse_cells if keep_sparse else _dense_cells)(blocks, shape))
    if has_sparse_rows:
        table = _with_omitted_labels(table)
    return Dataset(reader.header.relation, table, weights, reader.origin)


def _dense_cells(blocks: list[Block], shape: tuple[int, int]) -> np.ndarray:
    """Empties `blocks` as it goes, so that the cells are not held twice."""
    cells = np.zeros(shape, order="F")

    def place(first_and_block: tuple[int, Block]) -> None:
        first, block = first_and_block
        rows = cells[first : first + len(block.weights)]
        if block.columns is None:
            rows[:] = block.values.reshape(rows.shape)
        else:
            lengths = np.diff(block.row_ends, prepend=0)
            rows[np.repeat(np.arange(len(rows)), lengths), block.columns] = block.values

    firsts = [0, *accumulate(len(block.weights) for block in blocks[:-1])]
    list(thread_map(place, ((first, blocks.pop(0)) for first in firsts)))
    return cells


def _sparse_cells(blocks: list[Block], shape: tuple[int, int]) -> Any:
    from scipy.sparse import csr_array, vstack

    def part(block: Block) -> Any:
        part_shape = len(block.weights), shape[1]
        if block.columns is None:
            return csr_array(block.values.reshape(part_shape))
        row_starts = np.insert(block.row_ends, 0, 0)
        return csr_array((block.values, block.columns, row_starts), part_shape)

    cells = vstack([part(block) for block in blocks], format="csr")
    cells.eliminate_zeros()
    return cells


def _with_omitted_labels(table: Table) -> Table:
    """An omitted cell means the first label. Where there is none, it means the empty one."""
    attributes = list(table.attributes)
    for column, attribute in enumerate(attributes):
        if not (attribute.is_numeric or attribute.labels) and (table.column(column) == 0).any():
            attributes[column] = replace(attribute, labels=("",))
    return Table(attributes, table.cells)

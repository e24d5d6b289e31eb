"""A 64-bit number for each row's content, by which equal rows are found."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from mlrun.data.per_label import per_label
from mlrun.data.picture_columns import picture_columns
from mlrun.data.pictures import content_digests
from mlrun.data.retyping import looked_up, with_columns
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.support.threads import thread_map

_CELLS_AT_ONCE = 100_000
"""So many stay in the cache."""


def table_hashes(table: Table, columns: Sequence[int]) -> np.ndarray:
    """Of these columns' cells. Sparse and dense rows agree."""
    salts = _scrambled(np.arange(1, len(columns) + 1, dtype=np.uint64))
    if table.is_sparse:
        cells = table.select(columns).cells
        totals = np.cumsum(np.insert(_cell_hashes(cells.data, salts[cells.indices]), 0, 0))
        return np.diff(totals[cells.indptr])
    cells, picked = table.cells, np.array(columns, np.intp)
    step = _CELLS_AT_ONCE // (len(salts) + 1) + 1

    def of_rows(start: int) -> np.ndarray:
        return _cell_hashes(cells[start : start + step, picked], salts).sum(axis=1)

    return np.concatenate(list(thread_map(of_rows, range(0, max(len(table), 1), step))))


def row_hashes(task: Task) -> np.ndarray:
    """Of the predictors and the class, for comparing two files, which number texts differently."""
    features = with_picture_contents(task.features)
    texts = {
        at: looked_up(features.column(at), [crc32(t.encode(errors="replace")) for t in each.labels])
        for at, each in enumerate(features.attributes)
        if each.type == "string"
    }
    features = with_columns(features, features.attributes, texts)
    hashes = table_hashes(features, range(len(features.attributes)))
    return hashes + _cell_hashes(task.outcomes, np.zeros(1, np.uint64))


def with_picture_contents(table: Table) -> Table:
    """With a number for each picture's bytes in place of its code, so that copies are equal."""
    contents = {}
    for at in picture_columns(table.attributes):
        digests = per_label(content_digests, table.attributes[at])
        contents[at] = looked_up(table.column(at), [int.from_bytes(each[:6]) for each in digests])
    return with_columns(table, table.attributes, contents) if contents else table


def checksum(task: Task) -> int:
    """The same for the same rows in any order."""
    return int(_scrambled(row_hashes(task)).sum() >> np.uint64(11))


def _cell_hashes(cells: np.ndarray, salts: np.ndarray) -> np.ndarray:
    """Zero for a zero, so that omitted cells need no visit."""
    bits = np.where(np.isnan(cells), np.nan, cells).view(np.uint64)
    hashes = _scrambled(bits ^ salts)
    hashes[cells == 0] = 0
    return hashes


def _scrambled(words: np.ndarray) -> np.ndarray:
    """The last step of the SplitMix64 generator, in place."""
    for shift, multiplier in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        words ^= words >> shift
        words *= multiplier
    words ^= words >> 31
    return words

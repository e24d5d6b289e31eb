"""A number for each row's content, which tells test rows that are training rows too."""

from zlib import crc32

import numpy as np

from mlrun.data.task import Task

_ODD = np.uint64(0x9E3779B97F4A7C15)


def row_hashes(task: Task) -> np.ndarray:
    """Zeros add nothing, so sparse and dense rows agree."""
    features = task.features
    hashes = _mixed(task.outcomes, np.array([len(features.attributes)]))
    if features.is_sparse and not any(each.type == "string" for each in features.attributes):
        cells = features.cells.tocoo()
        np.add.at(hashes, cells.row, _mixed(cells.data, cells.col))
        return hashes
    for position, attribute in enumerate(features.attributes):
        column = features.column(position)
        if attribute.type == "string":  # each file numbers its texts in its own way
            texts = [crc32(text.encode(errors="replace")) for text in attribute.labels]
            column = np.array([*texts, np.nan])[np.nan_to_num(column, nan=-1).astype(np.intp)]
        hashes += _mixed(column, np.array([position]))
    return hashes


def checksum(task: Task) -> int:
    """The same for the same rows in any order."""
    hashes = row_hashes(task)
    return int(_scrambled(hashes).sum() >> np.uint64(11))


def _mixed(values: np.ndarray, columns: np.ndarray) -> np.ndarray:
    bits = (np.nan_to_num(values, nan=np.inf) + 0.0).view(np.uint64)
    return _scrambled(_scrambled(bits) * (2 * columns.astype(np.uint64) + 1))


def _scrambled(bits: np.ndarray) -> np.ndarray:
    return (bits ^ (bits >> np.uint64(32))) * _ODD

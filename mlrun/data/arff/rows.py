"""A run of data lines as a block of cells."""

from collections import defaultdict
from itertools import chain
from typing import NamedTuple

import numpy as np

from mlrun.data.arff.deferred import DeferredCells, Texts
from mlrun.data.arff.header import Header
from mlrun.data.arff.lines import Run
from mlrun.data.arff.powers import powers_of_ten
from mlrun.data.arff.scan_kernel import LabelIndex, Rows

_TYPE_LETTERS = {"numeric": "n", "nominal": "l", "date": "d", "string": "s"}
_SHORT_TEXT = 200_000
_FEWEST_SLOTS = 1024


class Block(NamedTuple):
    values: np.ndarray
    """The cells as written, row after row."""
    columns: np.ndarray | None
    """Each cell's column, or None if every row is dense."""
    row_ends: np.ndarray
    weights: np.ndarray
    text_size: int
    texts: Texts


class RowReader:
    """`scan` may run on any thread. `collect_texts` takes the blocks in the file's order."""

    def __init__(self, header: Header, origin: str) -> None:
        self.header = header
        self.origin = origin
        attributes = header.attributes
        self.texts: dict[int, list[str]] = defaultdict(list)
        """The texts of each string column that has had any, block after block."""
        self._types = "".join([*(_TYPE_LETTERS[each.type] for each in attributes), "n"]).encode()
        self._labels = _label_index(header)
        self._deferred = DeferredCells(header, origin)

    def scan(self, run: Run) -> Block:
        # Two cells take at least three bytes, and a row two. Untouched room costs no memory.
        room = 2 * len(run.text) // 3 + 1
        kinds = (np.float64, np.int32, np.int32, np.float64, (np.int32, 5))
        outputs = tuple(np.empty(room, kind) for kind in kinds)
        powers = powers_of_ten(are_few=len(run.text) < _SHORT_TEXT)
        rows = Rows(run.text, self._types, self._labels, powers, outputs)
        fault = rows.scan()
        values, columns, row_ends, weights, deferred = outputs
        deferred = deferred[: rows.deferred_count]
        texts = self._deferred.fill(run, deferred, values, weights) if len(deferred) else {}
        if fault >= 0:
            from mlrun.data.arff.faults import shape_error

            raise shape_error(run, fault, self.header.attributes, self.origin)
        return Block(
            values[: rows.cell_count].copy(),
            columns[: rows.cell_count].copy() if rows.sparse_count else None,
            row_ends[: rows.row_count].copy(),
            weights[: rows.row_count].copy(),
            len(run.text),
            texts,
        )

    def collect_texts(self, block: Block) -> Block:
        """Its string cells become positions in `self.texts`."""
        for column, (places, texts) in block.texts.items():
            block.values[places] += len(self.texts[column])
            self.texts[column] += texts
        return block._replace(texts={})


def _label_index(header: Header) -> LabelIndex:
    spellings = list(chain.from_iterable(each.labels for each in header.attributes))
    counts = np.array([len(each.labels) for each in header.attributes])
    columns = np.arange(len(counts)).repeat(counts)
    codes = np.arange(len(spellings)) - (counts.cumsum() - counts).repeat(counts)
    if any(map("".join(spellings).__contains__, "\\'\"%")):
        # The kernel compares what is written. Any other way to escape a label is deferred.
        as_weka = str.maketrans({mark: f"\\{mark}" for mark in "'\"%"})
        ways = [
            (at, spelling)
            for at, label in enumerate(spellings)
            if "\\" not in label
            for spelling in {label, label.translate(as_weka)}
        ]
        labels, spellings = [at for at, _ in ways], [spelling for _, spelling in ways]
        columns, codes = columns[labels], codes[labels]
    encoded = list(map(str.encode, spellings))
    starts = np.fromiter(chain([0], map(len, encoded)), np.int64).cumsum()
    slots = np.full((max(_FEWEST_SLOTS, 2 << len(encoded).bit_length()), 2), -1, np.int64)
    return LabelIndex(b"".join(encoded), starts.data, columns.data, codes.data, slots.data)

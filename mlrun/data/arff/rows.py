"""A run of data lines as a block of cells."""

import threading
from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mlrun.data.arff.header import Header
from mlrun.data.arff.lines import Run
from mlrun.data.arff.powers import powers_of_ten
from mlrun.data.arff.scan_kernel import LabelIndex, Rows
from mlrun.data.texts import LooseNumbering

if TYPE_CHECKING:
    from mlrun.data.arff.deferred import DeferredCells, Texts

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


class Scan(NamedTuple):
    block: Block
    texts: "Texts"
    """The cells of string columns, which are numbered across the whole file."""


class RowReader:
    """`scan` may run on any thread. `finish` takes the scans in the order of the file."""

    def __init__(self, header: Header, origin: str) -> None:
        self.header = header
        self.origin = origin
        attributes = header.attributes
        self.texts: dict[int, LooseNumbering] = {}
        """The code of each text met so far, for each string column that has had one."""
        self._types = "".join([*(_TYPE_LETTERS[each.type] for each in attributes), "n"]).encode()
        self._labels = _label_index(header)
        self._own = threading.local()

    def scan(self, run: Run) -> Scan:
        outputs = values, columns, row_ends, weights, deferred = self._outputs(len(run.text))
        powers = powers_of_ten(are_few=len(run.text) < _SHORT_TEXT)
        rows = Rows(run.text, self._types, self._labels, powers, outputs)
        fault = rows.scan()
        block = Block(
            values[: rows.cell_count].copy(),
            columns[: rows.cell_count].copy() if rows.sparse_count else None,
            row_ends[: rows.row_count].copy(),
            weights[: rows.row_count].copy(),
            len(run.text),
        )
        left = deferred[: rows.deferred_count]
        texts = self._deferred.fill(run, left, block.values, block.weights) if len(left) else {}
        if fault >= 0:
            from mlrun.data.arff.faults import shape_error

            raise shape_error(run, fault, self.header.attributes, self.origin)
        return Scan(block, texts)

    @cached_property
    def _deferred(self) -> "DeferredCells":
        from mlrun.data.arff.deferred import DeferredCells

        return DeferredCells(self.header, self.origin)

    def _outputs(self, text_size: int) -> tuple[np.ndarray, ...]:
        """This thread's arrays for the kernel to fill, kept because fresh pages are slow."""
        # Two cells take at least three bytes, and a row two. Untouched room costs no memory.
        if getattr(self._own, "text_size", -1) < text_size:
            self._own.text_size = text_size + text_size // 8
            room = 2 * self._own.text_size // 3 + 1
            kinds = (np.float64, np.int32, np.int32, np.float64, (np.int32, 4))
            self._own.outputs = tuple(np.empty(room, kind) for kind in kinds)
        return self._own.outputs

    def number_anew(self, column: int, known: Sequence[str] = ()) -> None:
        from mlrun.data.arff.words import WordNumbering

        self.texts[column] = WordNumbering(known)

    def finish(self, scan: Scan) -> Block:
        for column, (places, codes, texts) in scan.texts.items():
            if column not in self.texts:
                self.number_anew(column)
            scan.block.values[places] = self.texts[column].codes(texts).take(codes)
        return scan.block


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

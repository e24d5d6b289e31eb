"""A run of data lines as a block of cells."""

import threading
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mlrun.data.arff.header import Header
from mlrun.data.arff.lines import Run
from mlrun.data.arff.scan_kernel import LabelIndex, Rows
from mlrun.data.texts import LooseNumbering

if TYPE_CHECKING:
    from mlrun.data.arff.deferred import DeferredCells

_TYPE_LETTERS = {"numeric": "n", "nominal": "l", "date": "d", "string": "s"}
_LARGEST_EXPONENT = 48


class Block(NamedTuple):
    values: np.ndarray
    """The cells as written, row after row."""
    columns: np.ndarray | None
    """Each cell's column, or None if every row is dense."""
    row_ends: np.ndarray
    weights: np.ndarray
    text_size: int


class Scan(NamedTuple):
    run: Run
    block: Block
    deferred: np.ndarray
    fault: int


class RowReader:
    """`scan` may run on any thread. `finish` takes the scans in the order of the file."""

    def __init__(self, header: Header, origin: str) -> None:
        self.header = header
        self.origin = origin
        attributes = header.attributes
        self.texts = {
            at: LooseNumbering() for at, each in enumerate(attributes) if each.type == "string"
        }
        """The code of each text met so far, for each string column."""
        self._types = "".join([*(_TYPE_LETTERS[each.type] for each in attributes), "n"]).encode()
        self._labels = _label_index(header)
        self._own = threading.local()
        self._powers = _powers_of_ten()
        self._deferred: DeferredCells | None = None

    def scan(self, run: Run) -> Scan:
        outputs = values, columns, row_ends, weights, deferred = self._outputs(len(run.text))
        rows = Rows(run.text, self._types, self._labels, self._powers, outputs)
        fault = rows.scan()
        block = Block(
            values[: rows.cell_count].copy(),
            columns[: rows.cell_count].copy() if rows.sparse_count else None,
            row_ends[: rows.row_count].copy(),
            weights[: rows.row_count].copy(),
            len(run.text),
        )
        return Scan(run, block, deferred[: rows.deferred_count].copy(), fault)

    def _outputs(self, text_size: int) -> tuple[np.ndarray, ...]:
        """This thread's arrays for the kernel to fill, kept because fresh pages are slow."""
        # Two cells take at least three bytes, and a row two. Untouched room costs no memory.
        if getattr(self._own, "text_size", -1) < text_size:
            self._own.text_size = text_size + text_size // 8
            room = 2 * self._own.text_size // 3 + 1
            kinds = (np.float64, np.int32, np.int32, np.float64, (np.int32, 4))
            self._own.outputs = tuple(np.empty(room, kind) for kind in kinds)
        return self._own.outputs

    def finish(self, scan: Scan) -> Block:
        if len(scan.deferred):
            from mlrun.data.arff.deferred import DeferredCells

            self._deferred = self._deferred or DeferredCells(self.header, self.texts, self.origin)
            self._deferred.fill(scan.run, scan.deferred, scan.block.values, scan.block.weights)
        if scan.fault >= 0:
            from mlrun.data.arff.faults import shape_error

            raise shape_error(scan.run, scan.fault, self.header.attributes, self.origin)
        return scan.block


def _label_index(header: Header) -> LabelIndex:
    labels = [label.encode() for attribute in header.attributes for label in attribute.labels]
    counts = (len(attribute.labels) for attribute in header.attributes)
    return LabelIndex(
        b"".join(labels),
        np.array([0, *accumulate(map(len, labels))], np.int64),
        np.array([0, *accumulate(counts)], np.int64),
        np.full(4 << len(labels).bit_length(), -1, np.int32),
    )


def _powers_of_ten() -> np.ndarray:
    nearest, remainders = [], []
    for exponent in range(-_LARGEST_EXPONENT, _LARGEST_EXPONENT + 1):
        top, bottom = (10**exponent, 1) if exponent >= 0 else (1, 10**-exponent)
        nearest.append(top / bottom)
        near_top, near_bottom = nearest[-1].as_integer_ratio()
        remainders.append((top * near_bottom - near_top * bottom) / (bottom * near_bottom))
    return np.array([nearest, remainders])

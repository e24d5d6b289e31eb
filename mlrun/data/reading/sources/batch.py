"""What every source gives: batches of raw columns."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.cell_texts import column_speller
from mlrun.data.growing import GrowingColumns
from mlrun.data.reading.sources.cells import Cells, Split, split_texts
from mlrun.data.texts import Numbering
from mlrun.support.memory import require_memory
from mlrun.support.threads import thread_map

_BYTES_FOR_A_CELL = 12
_ROWS_FOR_THREADS = 50_000


def map_columns(work: Callable[[Any], Any], columns: Iterable[Any], row_count: int) -> list[Any]:
    """Work on a short column is mostly Python's, which threads would only slow down."""
    return list((map if row_count < _ROWS_FOR_THREADS else thread_map)(work, columns))


class Row(NamedTuple):
    """A row as it stands on the page."""

    line: int
    cells: Sequence[str]

    @property
    def filled(self) -> list[str]:
        return [text for text in map(str.strip, self.cells) if text]

    @property
    def last_line(self) -> int:
        return self.line + "".join(self.cells).count("\n")

    def is_apart_from(self, above: "Row") -> bool:
        """Whether a blank line stands between them."""
        return self.line > above.last_line + 1

    def cell(self, position: int) -> str:
        return self.cells[position].strip() if position < len(self.cells) else ""


class TypedColumn(NamedTuple):
    """A column that its source holds as numbers or dates."""

    attribute: Attribute
    values: np.ndarray
    unit: str = ""

    def take(self, rows: np.ndarray) -> "TypedColumn":
        return self._replace(values=self.values[rows])

    def texts(self, rows: np.ndarray | slice = slice(None)) -> list[str]:
        """As a CSV file would have them."""
        values = self.values[rows]
        return column_speller(self.attribute, values, str, "")(values).tolist()


RawColumn = Cells | TypedColumn


def as_cells(raw: RawColumn) -> Cells:
    if isinstance(raw, Cells):
        return raw
    levels, codes = np.unique(raw.values, return_inverse=True)
    return Cells.of(TypedColumn(raw.attribute, levels).texts()).take(codes)


class Batch(NamedTuple):
    lines: np.ndarray
    """Each row's line in its file or sheet, or else its number from 1."""
    columns: Sequence[RawColumn]
    ragged: Mapping[int, Row] = {}
    """By line, the rows with too few or too many cells, which the columns hold padded or cut."""
    blank: Sequence[int] = ()
    """The lines that have cells, but nothing in them. They are no rows of the batch."""
    titles: Sequence[str] = ()
    """From a source that has no header row."""
    buffer: np.ndarray | None = None
    """Holds its columns' digits, and is reused for the table's values."""

    def without(self, lines: Sequence[int]) -> "Batch":
        if not lines or len(rows := np.flatnonzero(~np.isin(self.lines, lines))) == len(self.lines):
            return self
        columns = map_columns(lambda raw: raw.take(rows), self.columns, len(rows))
        return self._replace(lines=self.lines[rows], columns=columns, buffer=None)


class Piece(NamedTuple):
    """A run of rows, with its cells column after column."""

    lines: np.ndarray
    cells: Split
    ragged: Mapping[int, Row] = {}


def piece_of(rows: Iterable[Row], width: int) -> Piece:
    rows = [row for row in rows if row.cells]
    ragged = {
        row.line: row
        for row in rows
        if (row.filled if len(row.cells) < width else "".join(row.cells[width:]).strip())
    }
    padded = ([*row.cells, *[""] * (width - len(row.cells))][:width] for row in rows)
    cells = split_texts(list(chain.from_iterable(zip(*padded, strict=True))))
    return Piece(np.array([row.line for row in rows], np.int64), cells, ragged)


def batch_of(pieces: Iterable[Piece], width: int, expected_pieces: float = 1) -> Batch:
    """Each piece is copied as it comes, so that its memory is used again."""
    lines, codes, ragged = [], [], dict[int, Row]()
    shapes, digits = Numbering([""]), GrowingColumns(width)
    for piece in pieces:
        size = len(piece.lines)
        require_memory(_BYTES_FOR_A_CELL * width * (len(digits) + size), "the start of this file")
        rows = digits.extend(size, size * expected_pieces)
        digits.cells.view(np.int64)[rows] = piece.cells.digits.reshape(width, size).T
        shared = shapes.codes(piece.cells.shapes).astype(np.min_scalar_type(len(shapes)))
        codes.append(shared.take(piece.cells.codes).reshape(width, size))
        lines.append(piece.lines)
        ragged |= piece.ragged
    buffer, all_codes, all_shapes = digits.finished(), np.hstack(codes), shapes.texts
    splits = (Split(all_codes[at], buffer[:, at].view(np.int64), all_shapes) for at in range(width))
    batch = Batch(np.concatenate(lines), map_columns(Cells, splits, len(buffer)), ragged)
    blank = [line for line in batch.lines[~all_codes.any(axis=0)].tolist() if line not in ragged]
    blank = blank if width > 1 else []  # there, "" is how a missing value is written
    return batch._replace(blank=blank, buffer=buffer).without(blank)

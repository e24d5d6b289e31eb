"""CSV, TSV and their kin as batches. The csv module cuts a short text, and Arrow a long one."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import cast

import numpy as np

from mlrun.data.reading.plan import Dialect
from mlrun.data.reading.sources.batch import HEAD_ROWS, Batch, RawColumn, Row, batch_of
from mlrun.data.reading.sources.cells import Cells, GrowingCells
from mlrun.data.reading.sources.records import delimiter, split_rows, tidied, whole_rows
from mlrun.data.source import Text
from mlrun.support.memory import require_memory
from mlrun.support.threads import thread_map

SMALL_TEXT = 1_000_000
"""Up to so many bytes are cut sooner than Arrow is imported."""
PIECE_SIZE = 2_000_000
PIECES_IN_A_CHUNK = 4
_PIECE_SIZE_PER_COLUMN = 5000
"""Arrow pays a fixed price for each column of each piece."""
_HEAD_SIZE = 200_000
_FEWEST_HEAD_LINES = 20
_BYTES_FOR_A_CELL = 16
"""Its offset, shape and value, and a little text."""


def lines_from(text: Text, first_line: int) -> Iterator[bytes]:
    """Runs of whole lines from that one on, each line ending in one line feed."""
    to_skip = first_line - 1
    for piece in text.pieces():
        if b"\r" in piece:
            piece = piece.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if b"\0" in piece:  # which pads fixed-width exports
            piece = piece.replace(b"\0", b"")
        if not piece.endswith(b"\n"):
            piece = piece.removesuffix(b"\x1a") + b"\n"  # Ctrl-Z ends files from DOS
        if to_skip:
            *skipped, piece = piece.split(b"\n", to_skip)
            to_skip -= len(skipped)
        if piece:
            yield piece


def head_lines(text: Text, first_line: int) -> list[bytes]:
    """The lines that show the separator and the header; fewer where they are very long."""
    lines, size = list[bytes](), 0
    for line in islice(_each_line(text, first_line), HEAD_ROWS):
        if size > _HEAD_SIZE and len(lines) >= _FEWEST_HEAD_LINES:
            break
        lines.append(line)
        size += len(line)
    return lines


def head_rows(text: Text, first_line: int, dialect: Dialect) -> list[Row]:
    size = sum(map(len, head_lines(text, first_line)))
    head = next(whole_rows(_each_line(text, first_line), max(size - 1, 0), dialect), b"")
    return list(split_rows(head, dialect, first_line, text.origin))


def _each_line(text: Text, first_line: int) -> Iterator[bytes]:
    for piece in lines_from(text, first_line):
        yield from (match[0] for match in re.finditer(rb".*\n", piece))


def numbered_pieces(
    text: Text, first_line: int, dialect: Dialect, size: int = 0
) -> Iterator[tuple[bytes, int]]:
    """Runs of whole rows, each with the number of its first line."""
    for piece in whole_rows(lines_from(text, first_line), max(size, PIECE_SIZE), dialect):
        yield piece, first_line
        first_line += int(np.count_nonzero(np.frombuffer(piece, np.uint8) == 10))


class Delimited:
    """The rows from `first_line` on, as one batch unless the text is streamed."""

    def __init__(self, text: Text, dialect: Dialect, first_line: int, width: int) -> None:
        self._text, self._dialect = text, dialect
        self._first_line, self._width = first_line, width
        self._whole: list[Batch] = []

    def batches(self) -> Iterable[Batch]:
        if self._whole:
            return self._whole
        size = _PIECE_SIZE_PER_COLUMN * self._width
        pieces = numbered_pieces(self._text, self._first_line, self._dialect, size)
        first = list(islice(pieces, 2))
        if len(first) < 2 and sum(len(piece) for piece, _ in first) <= SMALL_TEXT:
            self._whole = [self._cut_by_csv(*first[0] if first else (b"", 0))]
        elif self._text.is_streamed:
            return self._chunks(chain(first, pieces))
        else:
            self._text.forget_when_read()
            self._whole = [
                self._joined(thread_map(self._cut, chain(first, pieces)), self._text.size)
            ]
        return self._whole

    def _chunks(self, pieces: Iterator[tuple[bytes, int]]) -> Iterator[Batch]:
        while chunk := list(islice(pieces, PIECES_IN_A_CHUNK)):
            yield self._joined(thread_map(self._cut, chunk), sum(len(piece) for piece, _ in chunk))

    def _cut_by_csv(self, piece: bytes, line: int) -> Batch:
        return batch_of(
            list(split_rows(piece, self._dialect, line, self._text.origin)), self._width
        )

    def _cut(self, numbered: tuple[bytes, int]) -> Batch:
        return _cut_by_arrow(*numbered, self._dialect, self._width) or self._cut_by_csv(*numbered)

    def _joined(self, parts: Iterable[Batch], size: int) -> Batch:
        """Each part is copied at once, so that its memory is reused. `size` is about how many bytes
        of text they are together."""
        lines, ragged, blank, rows = [], dict[int, Row](), list[int](), 0
        growing = [GrowingCells() for _ in range(self._width)]
        for part in parts:
            lines.append(part.lines)
            ragged |= part.ragged
            blank += part.blank
            rows += len(part.lines)
            require_memory(_BYTES_FOR_A_CELL * rows * self._width, "even the start of this file")
            columns = cast(list[Cells], part.columns)
            part_size = sum(len(each.data) for each in columns) + len(part.lines) * self._width
            for whole, cells in zip(growing, columns, strict=True):
                whole.add(cells, size / max(part_size, PIECE_SIZE / 2))
        room = np.zeros((rows, self._width), order="F")
        columns = [whole.finished(room[:, at]) for at, whole in enumerate(growing)]
        batch = Batch(np.concatenate(lines), [*columns], ragged, blank, room)
        return _without_blank_rows(batch, columns)


def _cut_by_arrow(piece: bytes, first_line: int, dialect: Dialect, width: int) -> Batch | None:
    """None unless each line that is not empty is one row of `width` cells."""
    import pyarrow as pa
    from pyarrow import csv

    piece, separator = tidied(piece, dialect), delimiter(dialect)
    quote = dialect.quote.encode()
    # Unlike the csv module, Arrow passes no spaces before a quote, nor runs of them that separate.
    spaced = b"  " if separator == " " else b" " + quote
    if quote and quote in piece and spaced in piece:
        after_edge = rb"(?m)(?:^|%b) *%b" % (re.escape(separator.encode()), spaced)
        if separator == " " or re.search(after_edge, piece):
            return None
    names = list(map(str, range(width)))
    try:
        table = csv.read_csv(
            pa.py_buffer(piece),
            memory_pool=pa.system_memory_pool(),
            read_options=csv.ReadOptions(
                use_threads=False, block_size=len(piece) + 1, column_names=names
            ),
            parse_options=csv.ParseOptions(
                delimiter=separator,
                quote_char=dialect.quote or False,
                escape_char=dialect.escapes and "\\",
            ),
            convert_options=csv.ConvertOptions(
                check_utf8=False, column_types=dict.fromkeys(names, pa.binary())
            ),
        )
    except pa.ArrowInvalid:
        return None
    is_line_end = np.frombuffer(piece, np.uint8) == 10
    lines = np.arange(np.count_nonzero(is_line_end))
    if len(lines) != len(table):
        lines = np.flatnonzero(np.diff(np.flatnonzero(is_line_end), prepend=-1) > 1)
    if len(lines) != len(table) or not len(table):
        return None
    columns: list[RawColumn] = []
    for column in table.columns:
        _, offsets, data = column.chunk(0).buffers()
        bounds = np.frombuffer(offsets, np.int32, len(table) + 1)
        columns.append(Cells.packed(memoryview(data)[: bounds[-1]], bounds))
    is_open = table.columns[-1][-1].as_py().endswith(b"\n")  # a quote that is never closed
    return None if is_open else Batch(first_line + lines, columns)


def _without_blank_rows(batch: Batch, columns: list[Cells]) -> Batch:
    blank = None
    for column in columns:
        cells = column if blank is None else column.take(blank)
        rows = np.flatnonzero(cells.may_be_blank)
        rows = rows[cells.take(rows).rows_where(lambda text: not text)]
        blank = rows if blank is None else blank[rows]
        if not len(blank):
            return batch
    lines = set(batch.lines[blank].tolist()) - batch.ragged.keys()
    return batch.without(lines)._replace(
        blank=sorted([*batch.blank, *lines]) if columns[1:] else ()
    )

"""CSV, TSV and their kin as batches. The csv module cuts a short text, and Arrow a long one."""

import re
from collections.abc import Iterator
from importlib import import_module
from io import BytesIO
from itertools import chain, islice

import numpy as np

from mlrun.data.reading.plan import Dialect
from mlrun.data.reading.sources.batch import Batch, Piece, Row, batch_of, piece_of
from mlrun.data.reading.sources.cells import split_bytes
from mlrun.data.reading.sources.records import delimiter, split_rows, tidied, whole_rows
from mlrun.data.source import Text
from mlrun.support.threads import thread_map

SMALL_TEXT = 1_000_000
"""Up to so many bytes are cut sooner than Arrow is imported."""
PIECE_SIZE = 1_000_000
PIECES_IN_A_CHUNK = 8
_PIECE_SIZE_PER_COLUMN = 3000
"""Arrow pays a fixed price for each column of each piece."""
HEAD_ROWS = 1000
"""The rows that show a table's separator and header."""
_HEAD_SIZE = 200_000
_FEWEST_HEAD_LINES = 20
_POOLED_BYTES = 12_000_000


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
        yield from BytesIO(piece)


def numbered_pieces(
    text: Text, first_line: int, dialect: Dialect, size: int = 0
) -> Iterator[tuple[bytes, int]]:
    """Runs of whole rows, each with the number of its first line."""
    for piece in whole_rows(lines_from(text, first_line), max(size, PIECE_SIZE), dialect):
        yield piece, first_line
        first_line += int(np.count_nonzero(np.frombuffer(piece, np.uint8) == 10))


def delimited_batches(text: Text, dialect: Dialect, first_line: int, width: int) -> Iterator[Batch]:
    """The rows from `first_line` on, as one batch unless the text is streamed."""
    size = max(_PIECE_SIZE_PER_COLUMN * width, PIECE_SIZE)
    runs = numbered_pieces(text, first_line, dialect, size)
    first = list(islice(runs, 2)) or [(b"", first_line)]
    is_long = len(first) > 1 or len(first[0][0]) > SMALL_TEXT

    def cut(run: tuple[bytes, int]) -> Piece:
        piece = _cut_by_arrow(*run, dialect, width) if is_long else None
        return piece or piece_of(split_rows(run[0], dialect, run[1], text.origin), width)

    if is_long:
        # Once glibc has freed so large a block, it keeps each piece's memory for the next.
        np.empty(_POOLED_BYTES, np.uint8)
    runs = chain(first, runs)
    if text.is_streamed:
        while chunk := list(islice(runs, PIECES_IN_A_CHUNK)):
            yield batch_of(thread_map(cut, chunk), width, len(chunk))
    else:
        text.forget_when_read()
        batch = batch_of(thread_map(cut, runs), width, text.size / max(len(first[0][0]), size))
        if is_long:
            import_module("pyarrow").default_memory_pool().release_unused()
        yield batch


def _cut_by_arrow(piece: bytes, first_line: int, dialect: Dialect, width: int) -> Piece | None:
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
            read_options=csv.ReadOptions(
                use_threads=False, block_size=len(piece) + 1, column_names=names
            ),
            parse_options=csv.ParseOptions(
                delimiter=separator,
                quote_char=dialect.quote or False,
                escape_char=dialect.escapes and "\\",
            ),
            convert_options=csv.ConvertOptions(
                check_utf8=False, null_values=[], column_types=dict.fromkeys(names, pa.binary())
            ),
        )
    except pa.ArrowInvalid:
        return None
    is_line_end = np.frombuffer(piece, np.uint8) == 10
    lines = np.arange(np.count_nonzero(is_line_end))
    if len(lines) != len(table):
        lines = np.flatnonzero(np.diff(np.flatnonzero(is_line_end), prepend=-1) > 1)
    # A last cell that ends in a line feed has a quote that is never closed.
    if len(lines) != len(table) or not len(table) or table[-1][-1].as_py().endswith(b"\n"):
        return None
    cells = pa.concat_arrays(table.to_batches()[0].columns)
    _, offsets, data = cells.buffers()
    split = split_bytes(
        np.frombuffer(data, np.uint8), np.frombuffer(offsets, np.int32, len(cells) + 1)
    )
    return Piece(first_line + lines, split)

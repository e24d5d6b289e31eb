"""Cutting delimited text into rows with the csv module."""

import csv
import io
import re
from collections.abc import Iterator
from typing import Any

from mlrun.data.reading.plan import Dialect
from mlrun.data.reading.sources.batch import Row
from mlrun.data.source import LONGEST_LINE
from mlrun.support.errors import MlrunError, located

_UNIT_SEPARATOR = "\x1f"
_is_figure = re.compile(r"[-+]?[\d.,]*\d").fullmatch


def delimiter(dialect: Dialect) -> str:
    """The one character that separates the cells of `tidied` text."""
    return dialect.separator if len(dialect.separator) == 1 else _UNIT_SEPARATOR


def tidied(text: bytes, dialect: Dialect) -> bytes:
    """Where spaces separate, any run of spaces and tabs does, except at the ends of a line."""
    if len(dialect.separator) > 1:
        return text.replace(dialect.separator.encode(), _UNIT_SEPARATOR.encode())
    if dialect.separator != " ":
        return text
    text = text.replace(b"\t", b" ")
    if not (dialect.quote and dialect.quote.encode() in text):
        while b"  " in text:
            text = text.replace(b"  ", b" ")
        return text.replace(b" \n", b"\n").replace(b"\n ", b"\n").removeprefix(b" ")
    return re.sub(rb"(?m)^ ++|(?<! ) ++$", b"", text)


def cell_reader(text: str, dialect: Dialect, strict: bool = False) -> Any:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE, min(len(text), 2**31 - 1)))
    return csv.reader(
        io.StringIO(text, newline="\n"),
        delimiter=delimiter(dialect),
        quotechar=dialect.quote or '"',
        quoting=csv.QUOTE_MINIMAL if dialect.quote else csv.QUOTE_NONE,
        escapechar="\\" if dialect.escapes else None,
        skipinitialspace=True,
        strict=strict,
    )


def split_rows(text: bytes, dialect: Dialect, first_line: int, origin: str) -> Iterator[Row]:
    """The rows of a text that ends where a row does."""
    decoded = tidied(text, dialect).decode()
    reader, read = cell_reader(decoded, dialect), 0
    lines: list[str] = []
    for cells in reader:
        if reader.line_num > read + 1 or (cells and cells[-1].endswith("\n")):
            lines = lines or decoded.split("\n")
            with located(f"{origin}:{first_line + read}"):
                _check_quotes(lines[read : reader.line_num], len(cells), dialect)
        yield Row(first_line + read, cells)
        read = reader.line_num


def whole_rows(pieces: Iterator[bytes], size: int, dialect: Dialect) -> Iterator[bytes]:
    """Runs of lines that are longer than `size`, the last apart, and end outside any quotes."""
    while text := _joined(pieces, size):
        while _ends_inside_quotes(text, dialect) and (more := _joined(pieces, len(text) // 2)):
            text += more
        yield text


def _joined(pieces: Iterator[bytes], size: int) -> bytes:
    taken = []
    while size >= 0 and (piece := next(pieces, None)) is not None:
        taken.append(piece)
        size -= len(piece)
    return b"".join(taken)


def _ends_inside_quotes(text: bytes, dialect: Dialect) -> bool:
    last = text.rfind(dialect.quote.encode()) if dialect.quote else -1
    may_open = f"{dialect.separator}{dialect.quote}\n \t\\".encode()
    if last < 0 or (last > 0 and text[last - 1] not in may_open):
        return False
    *_, last_cells = cell_reader(tidied(text, dialect).decode() + "end", dialect)
    return last_cells != ["end"]


def _check_quotes(lines: list[str], width: int, dialect: Dialect) -> None:
    """For a row of several lines. Stray quotes, such as ditto marks, would swallow whole rows."""
    kind = "double" if dialect.quote == '"' else "single"
    try:
        list(cell_reader("\n".join(lines), dialect, strict=True))
    except csv.Error:
        raise MlrunError(
            f"a {kind} quote opens a cell on this line and is not closed at the end of one.",
            "Close it, and write a quote inside a quoted cell twice. "
            "--quote none takes quotes as part of the text.",
        ) from None
    rows = [list(map(str.strip, line.split(delimiter(dialect)))) for line in lines if line.strip()]
    if dialect.is_quote_stated or len(rows) < 2 or any(len(row) != width for row in rows):
        return
    share_numbers = any(all(map(_is_figure, column)) for column in zip(*rows, strict=True))
    if share_numbers or (dialect.quote in rows[0] and dialect.quote in rows[-1]):
        raise MlrunError(
            f"two {kind} quotes make one cell of the {len(rows)} lines from here on, which look "
            "like rows of the table.",
            "If they are ditto marks, write the values out. --quote none takes quotes as part "
            f"of the text, and --quote {kind} reads the lines as one cell.",
        )

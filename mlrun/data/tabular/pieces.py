"""Cutting and joining delimited text at the ends of its rows."""

from collections.abc import Iterable, Iterator

from mlrun.data.tabular.dialect import Dialect
from mlrun.data.tabular.records import ends_inside_quotes


def with_line_feeds(pieces: Iterable[str]) -> Iterator[str]:
    """Every line ends in one line feed. NULs pad fixed-width exports, and Ctrl-Z ends DOS files."""
    for piece in pieces:
        if "\r" in piece:
            piece = piece.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
        piece = piece.replace("\0", "") if "\0" in piece else piece
        yield piece if piece.endswith("\n") else piece.removesuffix("\x1a") + "\n"


def take(pieces: Iterator[str], size: int) -> list[str]:
    """The next pieces, until they are longer than `size`."""
    taken = []
    while size >= 0 and (piece := next(pieces, None)) is not None:
        taken.append(piece)
        size -= len(piece)
    return taken


def whole_rows(pieces: Iterator[str], size: int, dialect: Dialect) -> Iterator[str]:
    """Pieces longer than `size`, the last apart, that do not end inside a quoted cell."""
    while text := "".join(take(pieces, size)):
        while ends_inside_quotes(text, dialect) and (more := take(pieces, len(text) // 2)):
            text = "".join([text, *more])
        yield text


def runs(pieces: Iterator[str], size: int) -> Iterator[tuple[list[str], bool]]:
    """Runs of pieces, each with whether it is the last. A short rest joins the run before it."""
    run = take(pieces, size)
    while sum(map(len, following := take(pieces, size))) > size:
        yield run, False
        run = following
    yield run + following, True


def split_at_row(text: str, position: int, dialect: Dialect) -> tuple[str, str]:
    """Cut at the start of a line, or later if that is inside a quoted cell."""
    step = 1
    while position < len(text) and ends_inside_quotes(text[:position], dialect):
        position, step = after_lines(text, position, step), 2 * step + 1
    return text[:position], text[position:]


def with_tail_apart(
    pieces: Iterable[str], lines: int, dialect: Dialect
) -> Iterator[tuple[str, bool]]:
    """The pieces, each with whether it is the tail, which holds at least the last `lines`."""
    held = ""
    for piece in pieces:
        if held and _start_of_last_lines(piece, lines, dialect.separator):
            yield held, False
            held = ""
        held += piece
    rest, tail = split_at_row(held, _start_of_last_lines(held, lines, dialect.separator), dialect)
    yield rest, False
    yield tail, True


def after_lines(text: str, start: int, count: int) -> int:
    for _ in range(count):
        start = text.find("\n", start) + 1
        if not start:
            return len(text)
    return start


def _start_of_last_lines(text: str, count: int, separator: str) -> int:
    """Lines with nothing but separators do not count."""
    start = len(text)
    while count and start:
        end, start = start, text.rfind("\n", 0, start - 1) + 1
        count -= bool(text[start:end].strip(f"\n {separator}"))
    return start

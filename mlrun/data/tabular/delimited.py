"""Reading CSV, TSV and their kin."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from mlrun.data.attribute import Attribute
from mlrun.data.dataset import Dataset
from mlrun.data.formula_guard import unguarded
from mlrun.data.read_options import ReadOptions
from mlrun.data.tabular.body import Body
from mlrun.data.tabular.column_types import ColumnTypes
from mlrun.data.tabular.grid import Grid
from mlrun.data.tabular.layout import Row, find_layout
from mlrun.data.tabular.pieces import (
    after_lines,
    count_of,
    runs,
    split_at_row,
    start_of_last_lines,
    take,
    whole_rows,
    with_line_feeds,
)
from mlrun.data.tabular.records import (
    SEPARATOR_NAMES,
    given_separator,
    guessed_separator,
    split_rows,
    tidied,
)
from mlrun.support.errors import MlrunError, located
from mlrun.support.threads import thread_map

SMALL_TEXT = 1_000_000
"""Up to so many characters are read sooner than pandas is imported."""
HEAD_SIZE = 50_000
CHUNK_SIZE = 8_000_000
PIECE_SIZE = 4_000_000
_PIECE_SIZE_PER_COLUMN = 15_000
"""pandas pays a fixed price for each column of each piece."""
_FEWEST_HEAD_LINES = 12
_TAIL_LINES = 16


def read_delimited(
    pieces: Iterable[str],
    origin: str,
    options: ReadOptions,
    like: Sequence[Attribute] | None = None,
) -> Dataset:
    """`pieces` are runs of whole lines."""
    with located(origin):
        reader = _Reader(pieces, origin, options, like)
        return reader.read(list(reader.pieces), is_last=True)


def read_delimited_chunks(
    pieces: Iterable[str],
    origin: str,
    options: ReadOptions,
    like: Sequence[Attribute] | None = None,
) -> Iterator[Dataset]:
    """The first chunk fixes the types, and later ones add to its labels."""
    with located(origin):
        reader = _Reader(pieces, origin, options, like)
        for run, is_last in runs(reader.pieces, CHUNK_SIZE):
            yield reader.read(run, is_last)


class _Reader:
    """One file, whose `pieces` are to be read in order."""

    def __init__(
        self,
        pieces: Iterable[str],
        origin: str,
        options: ReadOptions,
        like: Sequence[Attribute] | None,
    ) -> None:
        self._origin = origin
        pieces = with_line_feeds(pieces)
        text = "".join(take(pieces, SMALL_TEXT)).removeprefix("\ufeff")
        start = after_lines(text, 0, options.skip_lines or 0)
        stated = re.compile(r'(?i)"?sep=(.)"?\1*\n').match(text, start)
        start = stated.end() if stated else start
        self._line = text.count("\n", 0, start) + 1
        text = text[start:]
        head = text[: _head_end(text)]
        if len(re.findall("[\x01-\x08]", head)) > head.count("\n") and not options.separator:
            raise MlrunError("this is not a table of text.", "Save it as CSV, Excel or ARFF.")
        chosen = options.separator or (stated and stated[1])
        self._separator = given_separator(chosen) if chosen else guessed_separator(head)
        text = next(whole_rows(chain([text], pieces), 0, self._separator), "")
        head = text if len(text) <= SMALL_TEXT else self._split_head(text)[0]
        layout = find_layout(self._rows(head), options, like)
        size = max(PIECE_SIZE, _PIECE_SIZE_PER_COLUMN * layout.width)
        self.pieces = whole_rows(chain([text], pieces), size, self._separator)
        self._body = Body(layout, origin, options.skip_footer)
        self._tail_lines = _TAIL_LINES + (options.skip_footer or 0)
        # Semicolons and tabs are what spreadsheets write where 1.234 is more than a thousand.
        usual_decimal = "" if self._separator in ";\t" else "."
        self._types = ColumnTypes(layout.names, options, like, usual_decimal, unguarded)
        self._notes = list(layout.notes)
        if self._separator != "," and not chosen:
            name = SEPARATOR_NAMES[self._separator]
            self._notes.insert(0, f"Cells are separated by a {name}; --separator says otherwise.")

    def read(self, pieces: list[str], is_last: bool) -> Dataset:
        """Empties `pieces`, so that text gives way to cells in memory."""
        layout = self._body.layout
        capacity = sum(count_of(piece.encode(errors="replace"), "\n") for piece in pieces)
        capacity -= max(layout.first_line - self._line, 0)
        grid = Grid(layout.names, capacity, f"{self._origin}:")
        if sum(map(len, pieces)) <= SMALL_TEXT:
            self._add(grid, "".join(pieces), is_last)
        else:
            self._add_in_bulk(grid, pieces, is_last)
        notes, self._notes = self._notes + self._body.take_notes(), []
        name = Path(self._origin.removesuffix(".gz")).stem
        return self._types.dataset(grid, name, self._origin, notes)

    def _rows(self, text: str) -> list[Row]:
        return split_rows(tidied(text, self._separator), self._separator, self._line, self._origin)

    def _add(self, grid: Grid, text: str, is_last: bool = False) -> None:
        grid.add_rows(self._body.data_rows(self._rows(text), is_last))
        self._line += text.count("\n")

    def _add_in_bulk(self, grid: Grid, pieces: list[str], is_last: bool) -> None:
        """pandas takes the middle; the ends and any irregular piece are split row by row."""
        from mlrun.data.tabular.bulk import BulkParser, Stretch

        tail = self._take_tail(pieces) if is_last else ""
        head, pieces[0] = self._split_head(pieces[0])
        self._add(grid, head)
        self._types.settle_numbers(grid)
        parser = BulkParser(grid, self._body.layout, self._separator)

        def parse(piece: str) -> Stretch | str:
            return parser.parse(tidied(piece, self._separator)) or piece

        for part in thread_map(parse, (pieces.pop(0) for _ in range(len(pieces)))):
            if isinstance(part, str):
                self._add(grid, part)
            else:
                part.add_to(grid, self._line)
                self._line += part.row_count
        self._add(grid, tail, is_last)

    def _split_head(self, text: str) -> tuple[str, str]:
        return split_at_row(text, _head_end(text), self._separator)

    def _take_tail(self, pieces: list[str]) -> str:
        text = pieces.pop()
        while (
            not (start := start_of_last_lines(text, self._tail_lines, self._separator)) and pieces
        ):
            text = pieces.pop() + text
        rest, tail = split_at_row(text, start, self._separator)
        pieces.append(rest)
        return tail


def _head_end(text: str) -> int:
    return max(after_lines(text, HEAD_SIZE, 1), after_lines(text, 0, _FEWEST_HEAD_LINES))

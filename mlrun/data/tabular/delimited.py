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
from mlrun.data.tabular.dialect import find_dialect
from mlrun.data.tabular.grid import Grid
from mlrun.data.tabular.labels import Habits
from mlrun.data.tabular.layout import find_layout
from mlrun.data.tabular.pieces import (
    after_lines,
    runs,
    split_at_row,
    take,
    whole_rows,
    with_line_feeds,
    with_tail_apart,
)
from mlrun.data.tabular.records import split_rows
from mlrun.data.tabular.row import Row
from mlrun.support.errors import located
from mlrun.support.threads import thread_map

SMALL_TEXT = 1_000_000
"""Up to so many characters are read sooner than pandas is imported."""
HEAD_SIZE = 50_000
CHUNK_SIZE = 8_000_000
PIECE_SIZE = 1_000_000
_PIECE_SIZE_PER_COLUMN = 6000
"""pandas pays a fixed price for each column of each piece."""
_MANY_COLUMNS = 1000
_FEWEST_HEAD_LINES = 12
_TAIL_LINES = 16


def read_delimited(
    pieces: Iterable[str],
    origin: str,
    options: ReadOptions,
    like: Sequence[Attribute] | None = None,
    file_size: int = 0,
) -> Dataset:
    """`pieces` are runs of whole lines. The file's size, where known, saves moving cells."""
    with located(origin):
        reader = _Reader(pieces, origin, options, like)
        return reader.read(reader.pieces, file_size, is_last=True)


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
            yield reader.read(iter(run), sum(map(len, run)), is_last)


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
        head, names = text[: _head_end(text)], [each.name for each in like or ()]
        self._dialect, self._notes = find_dialect(head, text, stated and stated[1], options, names)
        text = next(whole_rows(chain([text], pieces), 0, self._dialect), "")
        head = text if len(text) <= SMALL_TEXT else self._split_head(text)[0]
        layout = find_layout(self._rows(head), options, like, unguarded)
        size = max(PIECE_SIZE, _PIECE_SIZE_PER_COLUMN * layout.width)
        self.pieces = whole_rows(chain([text], pieces), size, self._dialect)
        self._body = Body(layout, origin, options.skip_footer, like, counts_rows=like is not None)
        self._tail_lines = _TAIL_LINES + (options.skip_footer or 0)
        # Semicolons and tabs are what spreadsheets write where 1.234 is more than a thousand.
        usual_decimal = "" if self._dialect.separator in ";\t" else "."
        # In a longer file, a quoted NA may yet come.
        habits = Habits(True, head is text and self._dialect.leaves_na_unquoted(text))
        self._types = ColumnTypes(layout.names, options, like, usual_decimal, habits)
        self._notes += layout.notes

    def read(self, pieces: Iterator[str], size: int, is_last: bool) -> Dataset:
        """`size` is about how long the pieces are together, or 0."""
        start = "".join(take(pieces, SMALL_TEXT))
        expected_rows = start.count("\n") * size / max(len(start), 1)
        grid = Grid(self._body.layout.names, f"{self._origin}:", expected_rows)
        if len(start) <= SMALL_TEXT:
            self._add(grid, start, is_last)
            if len(grid.names) > _MANY_COLUMNS:
                self._types.settle_numbers(grid, keeps_padding=True)
        else:
            head, start = self._split_head(start)
            self._add(grid, head)
            self._add_in_bulk(grid, chain([start], pieces), is_last)
        notes, self._notes = self._notes + self._body.take_notes(), []
        name = Path(self._origin.removesuffix(".gz")).stem
        dataset = self._types.dataset(grid, name, self._origin, notes, self._body.warnings)
        if not is_last:
            self._body.totals.remember(dataset)
        return dataset

    def _rows(self, text: str) -> list[Row]:
        return split_rows(text, self._dialect, self._line, self._origin)

    def _add(self, grid: Grid, text: str, is_last: bool = False) -> None:
        self._body.add_data(self._rows(text), grid, is_last)
        self._line += text.count("\n")

    def _add_in_bulk(self, grid: Grid, pieces: Iterator[str], is_last: bool) -> None:
        """pandas takes all but the tail and any irregular piece, which are split row by row."""
        from mlrun.data.tabular.bulk import BulkParser, Stretch

        self._types.settle_numbers(grid)
        parser = BulkParser(grid, self._body.layout, self._dialect)

        def parse(part: tuple[str, bool]) -> Stretch | tuple[str, bool]:
            piece, is_tail = part
            return part if is_tail else parser.parse(self._dialect.tidied(piece)) or part

        for part in thread_map(parse, with_tail_apart(pieces, self._tail_lines, self._dialect)):
            if isinstance(part, Stretch):
                part.add_to(grid, self._line)
                self._line += part.row_count
            else:
                piece, is_tail = part
                self._add(grid, piece, is_tail and is_last)

    def _split_head(self, text: str) -> tuple[str, str]:
        return split_at_row(text, _head_end(text), self._dialect)


def _head_end(text: str) -> int:
    return max(after_lines(text, HEAD_SIZE, 1), after_lines(text, 0, _FEWEST_HEAD_LINES))

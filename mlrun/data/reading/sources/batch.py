"""What every source gives: some rows from its top, and then batches of raw columns."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.cell_texts import column_speller
from mlrun.data.reading.sources.cells import Cells

HEAD_ROWS = 1000
"""The rows that show a table's separator and header."""


class Row(NamedTuple):
    """A row as it stands on the page."""

    line: int
    cells: Sequence[str]

    @property
    def filled(self) -> list[str]:
        return [text for text in map(str.strip, self.cells) if text]

    @property
    def is_blank(self) -> bool:
        return not any(map(str.strip, self.cells))

    def is_apart_from(self, above: "Row") -> bool:
        """Whether a blank line stands between them."""
        return self.line > above.line + 1 + "".join(above.cells).count("\n")

    def cell(self, position: int) -> str:
        return self.cells[position].strip() if position < len(self.cells) else ""


class Stored:
    """A column that its source holds as numbers or dates."""

    def __init__(self, attribute: Attribute, values: np.ndarray, unit: str = "") -> None:
        self.attribute, self.values, self.unit = attribute, values, unit

    def take(self, rows: np.ndarray) -> "Stored":
        return Stored(self.attribute, self.values[rows], self.unit)

    def texts(self, rows: np.ndarray | slice = slice(None)) -> list[str]:
        """As a CSV file would have them."""
        values = self.values[rows]
        return column_speller(self.attribute, values, str, "")(values).tolist()


RawColumn = Cells | Stored


class Batch(NamedTuple):
    lines: np.ndarray
    """Each row's line in its file or sheet, or else its number from 1."""
    columns: list[RawColumn]
    ragged: Mapping[int, Row] = {}
    """By line, the rows with too few or too many cells, which the columns hold padded or cut."""
    blank: Sequence[int] = ()
    """The lines that have cells, but nothing in them. They are no rows of the batch."""
    room: np.ndarray | None = None
    """The memory that holds its columns' significands. The table takes it over."""

    def take(self, rows: np.ndarray) -> "Batch":
        if len(rows) == len(self.lines):
            return self
        columns = [column.take(rows) for column in self.columns]
        return self._replace(lines=self.lines[rows], columns=columns, room=None)

    def without(self, lines: Iterable[int]) -> "Batch":
        left_out = np.fromiter(lines, np.int64)
        return self.take(np.flatnonzero(~np.isin(self.lines, left_out))) if len(left_out) else self


class Source(Protocol):
    def batches(self) -> Iterable[Batch]:
        """At least one. They may be asked for again."""


def batch_of(rows: Sequence[Row], width: int) -> Batch:
    """Blank rows are left out, and so are empty cells beyond the `width`."""
    blank = [row.line for row in rows if row.is_blank and row.cells[1:]]
    rows = [row for row in rows if not row.is_blank]
    uneven = [row for row in rows if len(row.cells) != width]
    ragged = {
        row.line: row
        for row in uneven
        if len(row.cells) < width or "".join(row.cells[width:]).strip()
    }
    padding = [""] * width
    even = (
        row.cells if len(row.cells) == width else [*row.cells, *padding][:width] for row in rows
    )
    columns = zip(*even, strict=True) if rows else [()] * width
    lines = np.array([row.line for row in rows], np.int64)
    return Batch(lines, list(map(Cells.of, columns)), ragged, blank)

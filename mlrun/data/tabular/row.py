"""A row of cells as it stands on the page."""

from typing import NamedTuple

from mlrun.data.table import spread
from mlrun.data.tabular.cells import is_gap, is_quantity

ROWS_FOR_KINDS = 15


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [text for text in map(str.strip, self.cells) if text]

    @property
    def is_blank(self) -> bool:
        return not any(map(str.strip, self.cells))

    def is_apart_from(self, above: "Row") -> bool:
        return self.line > above.line + 1 + "".join(above.cells).count("\n")

    def cell(self, position: int) -> str:
        return self.cells[position].strip() if position < len(self.cells) else ""


def quantity_columns(rows: list[Row], width: int) -> list[int]:
    """The columns that hold mostly numbers or dates."""
    sample = spread(rows[len(rows) // 4 :], ROWS_FOR_KINDS)

    def holds_quantities(position: int) -> bool:
        texts = [row.cell(position) for row in sample]
        known = [text for text in texts if not is_gap(text)]
        return 2 * sum(map(is_quantity, known)) > len(known)

    return list(filter(holds_quantities, range(width)))

"""A table's cells between reading and typing."""

from collections.abc import Sequence

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.columns import plain_spelling
from mlrun.data.retyping import as_nominal, looked_up
from mlrun.data.tabular.layout import Row
from mlrun.data.tabular.numbers import MISSING_AMONG_NUMBERS, is_plain
from mlrun.support.memory import require_memory


class Grid:
    """A column holds numbers, or the codes of its `texts`, or what `attributes` says of it."""

    def __init__(self, names: Sequence[str], capacity: int, place: str) -> None:
        """`place` followed by a row's line is how messages name the row."""
        require_memory(
            8 * capacity * len(names), f"a table of {capacity:,} rows and {len(names):,} columns"
        )
        self.names = list(names)
        self.texts: dict[int, dict[str, int]] = {at: {} for at in range(len(names))}
        self.attributes: dict[int, Attribute] = {}
        self.decimal = "."
        """The mark in the texts of the columns that hold numbers."""
        self.markers = MISSING_AMONG_NUMBERS
        self._cells = np.empty((capacity, len(names)), order="F")
        self._lines = np.empty(capacity, np.int64)
        self._place = place
        self._size = 0

    def __len__(self) -> int:
        return self._size

    @property
    def cells(self) -> np.ndarray:
        return self._cells[: self._size]

    def packed_cells(self) -> np.ndarray:
        """The cells with the unused room squeezed out, in place. The grid is finished with."""
        size, width = self.cells.shape
        flat = self._cells.ravel(order="F")
        if size < len(self._cells):
            for column in range(1, width):
                flat[column * size : (column + 1) * size] = self.cells[:, column]
        return flat[: size * width].reshape((size, width), order="F")

    def place(self, row: int) -> str:
        return f"{self._place}{self._lines[row]}"

    def extend(self, lines: Sequence[int] | np.ndarray) -> slice:
        """Make room for the rows on these lines."""
        rows = slice(self._size, self._size + len(lines))
        self._lines[rows] = lines
        self._size = rows.stop
        return rows

    def add_rows(self, rows: list[Row]) -> None:
        span = self.extend([row.line for row in rows])
        for column, texts in enumerate(zip(*(row.cells for row in rows), strict=True)):
            if column not in self.texts:
                numbers = self._plain_numbers(texts)
                if numbers is not None:
                    self._cells[span, column] = numbers
                    continue
                self.texts[column] = {}
                self.put_numbers(slice(0, span.start), column, self._cells[: span.start, column])
            self._cells[span, column] = self._codes(column, texts)

    def put_texts(self, rows: slice, column: int, codes: np.ndarray, texts: Sequence[str]) -> None:
        """`texts` are in order of first appearance; a code of -1 is an empty cell."""
        known = self._codes(column, [*texts, ""] if (codes < 0).any() else texts)
        self._cells[rows, column] = np.array(known, np.float64)[codes]

    def put_numbers(self, rows: slice, column: int, numbers: np.ndarray) -> None:
        if column in self.texts:
            spelt, codes = as_nominal(Attribute(""), numbers)
            texts = [label.replace(".", self.decimal) for label in spelt.labels]
            *known, empty = self._codes(column, [*texts, ""])
            numbers = np.nan_to_num(looked_up(codes, known), nan=empty)
        self._cells[rows, column] = numbers

    def put_typed(self, column: int, attribute: Attribute, values: np.ndarray) -> None:
        del self.texts[column]
        if attribute.type != "numeric":
            self.attributes[column] = attribute
        self.cells[:, column] = values

    def settle(self, column: int) -> bool:
        """Hold a column as numbers from now on, if all its texts so far are plain numbers."""
        numbers = self._plain_numbers(list(self.texts[column]))
        if numbers is None or np.isnan(numbers).all():
            return False
        self.cells[:, column] = numbers[self.cells[:, column].astype(np.intp)]
        del self.texts[column]
        return True

    def _codes(self, column: int, texts: Sequence[str]) -> list[int]:
        known = self.texts[column]
        tidy = str.strip if all(map(str.isascii, texts)) else plain_spelling
        return [known.setdefault(text, len(known)) for text in map(tidy, texts)]

    def _plain_numbers(self, texts: Sequence[str]) -> np.ndarray | None:
        is_valid, numbers = is_plain.get(self.decimal, str.isdecimal), []
        for text in map(str.strip, texts):
            if is_valid(text):
                numbers.append(float(text.replace(",", ".")))
            elif not text or text in self.markers:
                numbers.append(np.nan)
            else:
                return None
        return np.array(numbers)

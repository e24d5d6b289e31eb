"""A table's cells between reading and typing."""

from collections.abc import Sequence
from itertools import chain, islice

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.columns import plain_spelling
from mlrun.data.growing import GrowingColumns
from mlrun.data.retyping import as_nominal, looked_up
from mlrun.data.tabular.numbers import MISSING_AMONG_NUMBERS, is_code, is_plain
from mlrun.data.tabular.row import Row
from mlrun.data.tabular.spelling import cell_text
from mlrun.data.texts import LooseNumbering
from mlrun.support.memory import require_memory


class Grid:
    """A column holds numbers, or the codes of its `texts`, or what `attributes` says of it."""

    def __init__(self, names: Sequence[str], place: str, expected_rows: float = 0) -> None:
        """`place` followed by a row's line is how messages name the row."""
        self.names = list(names)
        self.texts = {at: LooseNumbering() for at in range(len(names))}
        self.attributes: dict[int, Attribute] = {}
        self.settled: dict[int, set[str]] = {}
        """The columns that have been held as numbers, and the marks for missing met in each."""
        self.decimal = "."
        """The mark in the texts of the columns that hold numbers."""
        self.markers = MISSING_AMONG_NUMBERS
        self._columns = GrowingColumns(len(names))
        self._expected_rows = expected_rows
        self._lines: list[Sequence[int]] = []
        self._place = place

    def __len__(self) -> int:
        return len(self._columns)

    @property
    def cells(self) -> np.ndarray:
        return self._columns.cells

    def finished_cells(self) -> np.ndarray:
        return self._columns.finished()

    def place(self, row: int) -> str:
        return f"{self._place}{next(islice(chain.from_iterable(self._lines), row, None))}"

    def extend(self, lines: Sequence[int]) -> slice:
        """Make room for the rows on these lines."""
        rows, width = len(self) + len(lines), len(self.names)
        require_memory(8 * rows * width, f"a table of {rows:,} rows and {width:,} columns")
        self._lines.append(lines)
        return self._columns.extend(len(lines), self._expected_rows)

    def add_rows(self, rows: list[Row]) -> None:
        span = self.extend([row.line for row in rows])
        for column, texts in enumerate(zip(*(row.cells for row in rows), strict=True)):
            if column not in self.texts:
                numbers = self._plain_numbers(texts, self.settled[column])
                if numbers is not None:
                    self.cells[span, column] = numbers
                    continue
                self.texts[column] = LooseNumbering()
                self.put_numbers(slice(0, span.start), column, self.cells[: span.start, column])
            self.cells[span, column] = self._codes(column, texts)

    def put_texts(self, rows: slice, column: int, codes: np.ndarray, texts: Sequence[str]) -> None:
        """`texts` are in order of first appearance; a code of -1 is an empty cell."""
        known = self._codes(column, [*texts, ""] if codes.min(initial=0) < 0 else texts)
        known.take(codes, out=self.cells[rows, column], mode="wrap")

    def put_numbers(self, rows: slice, column: int, numbers: np.ndarray) -> None:
        if column in self.texts:
            spelt, codes = as_nominal(Attribute(""), numbers)
            texts = [label.replace(".", self.decimal) for label in spelt.labels]
            known = self.texts[column].codes([*texts, ""])
            numbers = np.nan_to_num(looked_up(codes, known), nan=known[-1])
        self.cells[rows, column] = numbers

    def put_typed(self, column: int, attribute: Attribute, values: np.ndarray) -> None:
        del self.texts[column]
        if attribute.type != "numeric":
            self.attributes[column] = attribute
        self.cells[:, column] = values

    def settle(self, column: int) -> None:
        """Hold a column as numbers from now on, if all its texts so far are plain numbers."""
        markers: set[str] = set()
        numbers = self._plain_numbers(self.texts[column].texts, markers)
        if numbers is None or np.isnan(numbers).all():
            return
        self.cells[:, column] = numbers[self.cells[:, column].astype(np.intp)]
        del self.texts[column]
        self.settled[column] = markers

    def _codes(self, column: int, texts: Sequence[str]) -> np.ndarray:
        tidy = map(str.strip if all(map(str.isascii, texts)) else plain_spelling, texts)
        return self.texts[column].codes(
            map(self._respelt, tidy) if column in self.settled else tidy
        )

    def _respelt(self, text: str) -> str:
        """As the numbers above it now are, so that 1.0 and 1 do not become two labels."""
        if not self._is_plain(text) or is_code(text):
            return text
        return cell_text(float(text.replace(",", "."))).replace(".", self.decimal)

    def _is_plain(self, text: str) -> object:
        return is_plain.get(self.decimal, str.isdecimal)(text)

    def _plain_numbers(self, texts: Sequence[str], markers_met: set[str]) -> np.ndarray | None:
        numbers = []
        for text in map(str.strip, texts):
            if self._is_plain(text):
                numbers.append(float(text.replace(",", ".")))
            elif not text or text in self.markers:
                numbers.append(np.nan)
                markers_met.add(text)
            else:
                return None
        return np.array(numbers)

"""Parsing the regular stretches of a long file with pandas."""

import io
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mlrun.data.columns import plain_spelling
from mlrun.data.tabular.cells import has_total_stem, is_total_word
from mlrun.data.tabular.dialect import Dialect
from mlrun.data.tabular.grid import Grid
from mlrun.data.tabular.layout import Layout

# Before 3.1, pandas' default parser can be off by one in the last place.
_IS_EXACT = tuple(map(int, pd.__version__.split(".")[:2])) >= (3, 1)
_PRECISION = {} if _IS_EXACT else {"float_precision": "round_trip"}
_NO_DECIMAL_MARK = "\x01"
_USUAL_MARKS = ("NA", "?", "NaN")
_MANY_COLUMNS = 200

_Texts = dict[int, tuple[np.ndarray, list[str]]]
"""The codes and the distinct texts of some columns."""


@dataclass(frozen=True)
class Stretch:
    row_count: int
    numbers: dict[int, np.ndarray]
    texts: _Texts

    def add_to(self, grid: Grid, first_line: int) -> None:
        rows = grid.extend(range(first_line, first_line + self.row_count))
        for column, numbers in self.numbers.items():
            grid.put_numbers(rows, column, numbers)
        for column, (codes, texts) in self.texts.items():
            grid.put_texts(rows, column, codes, texts)


class BulkParser:
    """Expects the columns to go on as they are in the grid so far."""

    def __init__(self, grid: Grid, layout: Layout, dialect: Dialect) -> None:
        self._layout = layout
        self._dialect = dialect
        self._decimal = grid.decimal or _NO_DECIMAL_MARK
        numeric = [at for column, at in enumerate(layout.positions) if column not in grid.texts]
        self._stated_types: dict[int, type] = {}
        self._numeric = set(numeric)
        # Looking for missing values slows the parser, and each mark costs time in each column.
        likely = grid.markers.intersection(_USUAL_MARKS).union(*grid.settled.values())
        marks = [likely, grid.markers] if len(numeric) > _MANY_COLUMNS else [grid.markers]
        self._attempts = [dict.fromkeys(numeric, ["", *each]) for each in marks]  # noqa: RUF024
        if not np.isnan(grid.cells).any():
            self._attempts.insert(0, {})

    def parse(self, text: str) -> Stretch | None:
        """None unless each line is a plain row of data."""
        raw = text.encode(errors="replace")
        attempts = (self._columns(raw, markers) for markers in self._attempts if raw)
        columns = next(filter(None, attempts), None)
        rows, layout = _count_of(raw, "\n"), self._layout
        last = layout.positions[-1]
        if columns is None or len(columns) <= last or len(columns[0]) != rows:
            return None
        if not all(_gaps(column).all() for column in columns[layout.width :]):
            return None
        numbers, texts = {}, {}
        for column, at in enumerate(layout.positions):
            if at in self._numeric:
                numbers[column] = columns[at].to_numpy(float)
            else:
                codes, distinct = columns[at].factorize()
                texts[column] = codes, np.asarray(distinct).tolist()

        def gaps(column: int) -> np.ndarray:
            return np.isnan(numbers[column]) if column in numbers else _empty_cells(*texts[column])

        if any(np.isinf(each).any() for each in numbers.values()):
            return None
        if 0 in texts and self._has_other_rows(texts[0][1]):
            return None
        if _has_indented_totals(gaps(0), texts):
            return None
        # pandas fills up short and blank rows without a word.
        may_be_short = gaps(len(layout.positions) - 1).any()
        if may_be_short and not self._is_regular(raw, (rows, len(columns)), texts):
            return None
        return Stretch(rows, numbers, texts)

    def _columns(self, raw: bytes, markers: dict[int, list[str]]) -> list[Any] | None:
        """pandas is twice as quick when it finds the types itself, so it is told only those that
        it has got wrong, as for TRUE or 007."""
        types = self._stated_types
        columns = self._parsed(raw, markers, types)
        wrong = {
            at: float if at in self._numeric else object
            for at, column in enumerate(columns or ())
            if at < self._layout.width and not _holds(column, at in self._numeric)
        }
        if wrong:
            self._stated_types = types = types | wrong
            return self._parsed(raw, markers, types)
        return columns

    def _parsed(
        self, raw: bytes, markers: dict[int, list[str]], types: dict[int, type]
    ) -> list[Any] | None:
        try:
            frame = pd.read_csv(
                io.BytesIO(raw),
                engine="c",
                decimal=self._decimal,
                header=None,
                dtype=types or None,
                na_filter=bool(markers),
                na_values=markers or None,
                keep_default_na=False,
                skipinitialspace=b" " in raw,
                skip_blank_lines=False,
                low_memory=False,
                **self._dialect.settings,
                **_PRECISION,
            )
        except (ValueError, TypeError):
            return None
        return [column.array for _, column in frame.items()]

    def _is_regular(self, raw: bytes, shape: tuple[int, int], texts: _Texts) -> bool:
        """Whether every row has all its cells, and something in one of them."""
        rows, gaps, separator = shape[0], shape[1] - 1, self._dialect.separator
        quoted = sum(
            np.array([*(text.count(separator) for text in distinct), 0])[codes].sum()
            for codes, distinct in texts.values()
            if self._dialect.quote.encode() in raw
        )
        blank = f"\n{separator * gaps}\n".encode()
        has_all = _count_of(raw, separator) == gaps * rows + quoted
        return bool(has_all) and blank not in raw and not raw.startswith(blank[1:])

    def _has_other_rows(self, first_cells: Collection[str]) -> bool:
        header = self._layout.header
        title = header.cell(self._layout.positions[0]) if header else ""
        # One look at all the cells together is many times quicker in a column of names.
        joined = "".join(first_cells)
        tidy = str.strip if joined.isascii() else plain_spelling
        if title and title in joined and title in map(tidy, first_cells):
            return True
        return has_total_stem(joined) and any(map(is_total_word, map(tidy, first_cells)))


def _has_indented_totals(lacks_first: np.ndarray, texts: _Texts) -> bool:
    """Whether a row whose first cell is empty has a word for a total further on."""
    return bool(lacks_first.any()) and any(
        is_total_word(distinct[code].strip())
        for codes, distinct in texts.values()
        for code in set(codes[lacks_first].tolist()) - {-1}
    )


def _count_of(raw: bytes, character: str) -> int:
    """Several times as quick as `bytes.count`."""
    return int(np.count_nonzero(np.frombuffer(raw, np.uint8) == ord(character)))


def _holds(column: Any, numbers: bool) -> bool:
    return column.dtype.kind in "iuf" if numbers else isinstance(column[0], str)


def _gaps(column: Any) -> np.ndarray:
    return np.asarray(column.isna() | (column == ""))


def _empty_cells(codes: np.ndarray, distinct: list[str]) -> np.ndarray:
    return (codes < 0) | (codes == distinct.index("")) if "" in distinct else codes < 0

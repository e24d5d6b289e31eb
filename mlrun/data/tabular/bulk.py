"""Parsing the regular stretches of a long file with pandas."""

import io
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mlrun.data.columns import plain_spelling
from mlrun.data.tabular.body import TOTAL_STEMS, is_total_word
from mlrun.data.tabular.dialect import Dialect
from mlrun.data.tabular.grid import Grid
from mlrun.data.tabular.layout import Layout

# Before 3.1, pandas' default parser can be off by one in the last place.
_IS_EXACT = tuple(map(int, pd.__version__.split(".")[:2])) >= (3, 1)
_PRECISION = {} if _IS_EXACT else {"float_precision": "round_trip"}
_NO_DECIMAL_MARK = "\x01"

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
        self._types = dict.fromkeys(range(layout.width), np.dtype(object))
        self._types |= dict.fromkeys(numeric, np.dtype(float))
        self._markers = {at: ["", *grid.markers] for at in numeric}
        self._expects_gaps = bool(np.isnan(grid.cells).any())

    def parse(self, text: str) -> Stretch | None:
        """None unless each line is a plain row of data."""
        raw = text.encode(errors="replace")
        # Looking for missing values slows the parser, so it is asked to only where there are some.
        frame = None if self._expects_gaps else self._frame(raw, {})
        if frame is None:
            frame = self._frame(raw, self._markers)
        if frame is None or len(frame) != _count_of(raw, "\n"):
            return None
        layout = self._layout
        last = layout.positions[-1]
        if frame.shape[1] <= last:
            return None
        if not all(_gaps(frame[at]).all() for at in range(layout.width, frame.shape[1])):
            return None
        numbers, texts = {}, {}
        columns = [column for _, column in frame.items()]
        for column, at in enumerate(layout.positions):
            if at in self._markers:
                numbers[column] = columns[at].to_numpy()
            else:
                codes, distinct = pd.factorize(columns[at].to_numpy())
                texts[column] = codes, distinct.tolist()
        if any(np.isinf(each).any() for each in numbers.values()):
            return None
        if 0 in texts and self._has_other_rows(texts[0][1]):
            return None
        # pandas fills up short and blank rows without a word.
        if _gaps(frame[last]).any() and not self._is_regular(raw, frame.shape, texts):
            return None
        return Stretch(len(frame), numbers, texts)

    def _frame(self, raw: bytes, markers: dict[int, list[str]]) -> Any:
        try:
            return pd.read_csv(
                io.BytesIO(raw),
                engine="c",
                decimal=self._decimal,
                header=None,
                dtype=self._types,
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
        joined = "".join(first_cells).lower()
        if not any(stem and stem in joined for stem in (title.lower(), *TOTAL_STEMS)):
            return False
        cells = map(plain_spelling, first_cells)
        return any((title and cell == title) or is_total_word(cell) for cell in cells)


def _count_of(raw: bytes, character: str) -> int:
    """Several times as quick as `bytes.count`."""
    return int(np.count_nonzero(np.frombuffer(raw, np.uint8) == ord(character)))


def _gaps(column: Any) -> np.ndarray:
    cells = column.to_numpy()
    return (cells != cells) | (cells == "") if cells.dtype == object else pd.isna(cells)

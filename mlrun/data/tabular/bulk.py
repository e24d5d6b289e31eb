"""Parsing the regular stretches of a long file with pandas."""

import io
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mlrun.data.tabular.body import is_total_word
from mlrun.data.tabular.grid import Grid
from mlrun.data.tabular.layout import Layout
from mlrun.data.tabular.pieces import count_of

# Before 3.1, pandas' default parser can be off by one in the last place.
_IS_EXACT = tuple(map(int, pd.__version__.split(".")[:2])) >= (3, 1)
_PRECISION = {} if _IS_EXACT else {"float_precision": "round_trip"}
_NO_DECIMAL_MARK = "\x01"

_Texts = dict[int, tuple[np.ndarray, Any]]
"""The codes and the distinct texts of some columns."""


@dataclass(frozen=True)
class Stretch:
    row_count: int
    numbers: dict[int, np.ndarray]
    texts: _Texts

    def add_to(self, grid: Grid, first_line: int) -> None:
        rows = grid.extend(np.arange(first_line, first_line + self.row_count))
        for column, numbers in self.numbers.items():
            grid.put_numbers(rows, column, numbers)
        for column, (codes, texts) in self.texts.items():
            grid.put_texts(rows, column, codes, texts)


class BulkParser:
    """Expects the columns to go on as they are in the grid so far."""

    def __init__(self, grid: Grid, layout: Layout, separator: str) -> None:
        self._layout = layout
        self._separator = separator
        self._decimal = grid.decimal or _NO_DECIMAL_MARK
        numeric = [at for column, at in enumerate(layout.positions) if column not in grid.texts]
        self._types = dict.fromkeys(range(layout.width), np.dtype(object)) | dict.fromkeys(
            numeric, np.dtype(float)
        )
        self._markers = {at: ["", *grid.markers] for at in numeric}
        self._expects_gaps = bool(np.isnan(grid.cells).any())

    def parse(self, text: str) -> Stretch | None:
        """None unless each line is a plain row of data."""
        raw = text.encode(errors="replace")
        # Looking for missing values slows the parser, so it is asked to only where there are some.
        frame = None if self._expects_gaps else self._frame(raw, {})
        if frame is None:
            frame = self._frame(raw, self._markers)
        if frame is None or len(frame) != count_of(raw, "\n"):
            return None
        layout = self._layout
        last = layout.positions[-1]
        if frame.shape[1] <= last:
            return None
        if not all(_gaps(frame[at]).all() for at in range(layout.width, frame.shape[1])):
            return None
        texts = {
            column: pd.factorize(frame[at].to_numpy())
            for column, at in enumerate(layout.positions)
            if at not in self._markers
        }
        numbers = frame[list(self._markers)].to_numpy(np.float64)
        if np.isinf(numbers).any() or (0 in texts and self._has_other_rows(texts[0][1])):
            return None
        # pandas fills up short and blank rows without a word.
        if _gaps(frame[last]).any() and not self._is_regular(raw, frame.shape, texts):
            return None
        columns = [column for column in range(len(layout.names)) if column not in texts]
        return Stretch(len(frame), dict(zip(columns, numbers.T, strict=True)), texts)

    def _frame(self, raw: bytes, markers: dict[int, list[str]]) -> Any:
        try:
            return pd.read_csv(
                io.BytesIO(raw),
                engine="c",
                sep=self._separator,
                decimal=self._decimal,
                header=None,
                dtype=self._types,
                na_filter=bool(markers),
                na_values=markers or None,
                keep_default_na=False,
                skipinitialspace=b" " in raw,
                skip_blank_lines=False,
                low_memory=False,
                **_PRECISION,
            )
        except (ValueError, TypeError):
            return None

    def _is_regular(self, raw: bytes, shape: tuple[int, int], texts: _Texts) -> bool:
        """Whether every row has all its cells, and something in one of them."""
        rows, gaps = shape[0], shape[1] - 1
        quoted = sum(
            np.array([*(text.count(self._separator) for text in distinct), 0])[codes].sum()
            for codes, distinct in texts.values()
            if b'"' in raw
        )
        blank = f"\n{self._separator * gaps}\n".encode()
        has_all = count_of(raw, self._separator) == gaps * rows + quoted
        return bool(has_all) and blank not in raw and not raw.startswith(blank[1:])

    def _has_other_rows(self, first_cells: Collection[str]) -> bool:
        header = self._layout.header
        title = header.cell(self._layout.positions[0]) if header else ""
        is_repeated = bool(title) and title in first_cells
        return is_repeated or any(map(is_total_word, first_cells))


def _gaps(column: Any) -> np.ndarray:
    cells = column.to_numpy()
    return (cells != cells) | (cells == "") if cells.dtype == object else pd.isna(cells)

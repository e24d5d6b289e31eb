# cython: infer_types=True, annotation_typing=False
"""Reads one column's codes for some rows, whether the codes are dense or sparse."""

from typing import Any

import numpy as np


class CodeReader:
    """Put row numbers in `rows` and call `read`; their codes are then in `found`."""

    def __init__(self, codes: Any) -> None:
        row_count = codes.shape[1]
        self.rows = np.zeros(row_count, np.int32).data
        self.found = np.zeros(row_count, np.int32).data
        self.is_sparse = not isinstance(codes, np.ndarray)
        if self.is_sparse:
            self.starts, self.cell_rows, self.offsets = [each.data for each in codes.by_column]
            self.zero_codes = codes.zero_codes.data
            self.scattered = np.zeros(row_count, np.int32).data
        else:
            self.dense = codes.data

    def read(self, column: int, count: int) -> None:
        if not self.is_sparse:
            for at in range(count):
                self.found[at] = self.dense[column, self.rows[at]]
        elif 8 * count < self.starts[column + 1] - self.starts[column]:
            self._search_cells(column, count)
        else:
            self._scatter_cells(column, count)

    def _search_cells(self, column: int, count: int) -> None:
        """A binary search for each row, which is quicker where the rows are few."""
        for at in range(count):
            cell, size = self.starts[column], self.starts[column + 1] - self.starts[column]
            while size > 1:
                half = size // 2
                cell += half if self.cell_rows[cell + half] <= self.rows[at] else 0
                size -= half
            offset = self.offsets[cell] if self.cell_rows[cell] == self.rows[at] else 0
            self.found[at] = self.zero_codes[column] + offset

    def _scatter_cells(self, column: int, count: int) -> None:
        first, stop, zero_code = (
            self.starts[column],
            self.starts[column + 1],
            self.zero_codes[column],
        )
        for cell in range(first, stop):
            self.scattered[self.cell_rows[cell]] = self.offsets[cell]
        for at in range(count):
            self.found[at] = zero_code + self.scattered[self.rows[at]]
        for cell in range(first, stop):
            self.scattered[self.cell_rows[cell]] = 0

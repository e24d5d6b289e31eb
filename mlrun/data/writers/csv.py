"""Writing CSV: commas, UTF-8, line feeds, and an empty cell for a missing value."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from mlrun.data.cell_texts import column_spellers, number_speller, row_runs, spelt_rows
from mlrun.data.formula_guard import guarded
from mlrun.data.table import Table

# Other separators count too, since a spreadsheet or a reader that guesses may split at them.
# A cell that ends in an apostrophe could pass for one in single quotes.
_needs_quotes = re.compile(r"""[",;|\t\r\n]|^\s|[\s']$""").search

Column = np.ndarray | Sequence[Any]


def csv_pieces(columns: Mapping[str, Column], header: bool = True) -> Iterator[str]:
    """Columns of equal length as runs of whole lines."""
    if header:
        yield _lines([",".join(map(_text_cell, columns))])
    spellers = [_rows_speller(column) for column in columns.values()]
    for rows in row_runs(max(map(len, columns.values()), default=0), len(columns)):
        yield _lines(map(",".join, zip(*(spell(rows) for spell in spellers), strict=True)))


def table_csv_pieces(table: Table) -> Iterator[str]:
    yield _lines([",".join(_text_cell(attribute.name) for attribute in table.attributes)])
    yield from map(_lines, spelt_rows(table, column_spellers(table, _text_cell, "")))


def _lines(rows: Iterable[str]) -> str:
    # Readers skip an empty line, so a lone missing cell is written in quotes.
    return "\n".join([row or '""' for row in rows]) + "\n"


def _rows_speller(column: Column) -> Callable[[slice], Iterable[str]]:
    if not isinstance(column, np.ndarray):
        return lambda rows: map(_any_cell, column[rows])
    if column.dtype.kind == "f":
        return lambda rows: number_speller("")(column[rows]).tolist()
    spell_one = str if column.dtype.kind in "iu" else lru_cache(4096, typed=True)(_any_cell)
    return lambda rows: map(spell_one, column[rows].tolist())


def _any_cell(value: object) -> str:
    if isinstance(value, str):
        return _text_cell(value)
    if isinstance(value, float | np.floating):
        return "" if value != value else repr(float(value) + 0.0).removesuffix(".0")
    return "" if value is None else _text_cell(str(value))


def _text_cell(text: str) -> str:
    text = guarded(text)
    return '"' + text.replace('"', '""') + '"' if _needs_quotes(text) else text

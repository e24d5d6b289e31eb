"""Writing ARFF that Weka reads back."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from mlrun.data.cell_texts import (
    Speller,
    column_spellers,
    date_unit,
    number_speller,
    row_runs,
    spelt_rows,
)
from mlrun.data.dataset import Dataset
from mlrun.data.table import Table
from mlrun.data.writers.weka_cells import rounding_speller, weka_quoted

_DATE_PATTERNS = {
    "D": "yyyy-MM-dd",
    "s": "yyyy-MM-dd'T'HH:mm:ss",
    "ms": "yyyy-MM-dd'T'HH:mm:ss.SSS",
}
_ESCAPES = {code: f"\\{code:03o}" for code in (*range(32), *range(127, 160))} | {
    ord(character): f"\\{letter}" for character, letter in zip("\t\n\r'\\", "tnr'\\", strict=True)
}
_is_bare_word = re.compile(r"""(?!\?\Z)[^\x00-\x20\x7f-\x9f,%'"{}\\]+""").fullmatch


def arff_pieces(dataset: Dataset, sparse: bool, places: int | None = None) -> Iterator[str]:
    """The header, and then runs of whole rows. With `places`, numbers are rounded and text is
    quoted as Weka does it."""
    table, quote = dataset.table, _quoted if places is None else weka_quoted
    spellers = column_spellers(
        table, quote, "?", None if places is None else rounding_speller(places)
    )
    yield f"@relation {quote(dataset.name or 'data')}\n\n"
    for column, attribute in enumerate(table.attributes):
        yield f"@attribute {quote(attribute.name)} {_declared_type(table, column, quote)}\n"
    yield "\n@data\n"
    written = 0
    for rows in (_sparse_rows if sparse else spelt_rows)(table, spellers):
        weights = dataset.weights[written : written + len(rows)]
        weighted = np.flatnonzero(weights != 1)
        for row, weight in zip(weighted, number_speller("?")(weights[weighted]), strict=True):
            rows[row] += f",{{{weight}}}"
        written += len(rows)
        yield "\n".join(rows) + "\n"


def _quoted(text: str) -> str:
    if " " not in text and _is_bare_word(text):
        return text
    is_plain = text.isprintable() and "'" not in text and "\\" not in text
    return f"'{text if is_plain else text.translate(_ESCAPES)}'"


def _declared_type(table: Table, column: int, quote: Callable[[str], str]) -> str:
    attribute = table.attributes[column]
    if attribute.is_nominal:
        return "{" + ",".join(map(quote, attribute.labels)) + "}"
    if attribute.type == "date":
        return f'date "{_DATE_PATTERNS[date_unit(table.column(column))]}"'
    return attribute.type


def _sparse_rows(table: Table, spellers: Sequence[Speller]) -> Iterator[list[str]]:
    # Readers disagree about a text or date that is left out, so those are always written.
    always = np.flatnonzero([each.type in ("string", "date") for each in table.attributes])
    numbers = {spell: number for number, spell in enumerate(dict.fromkeys(spellers))}
    speller_numbers = np.array([numbers[spell] for spell in spellers])
    indices = np.array([f"{column} " for column in range(len(spellers))], object)
    typical_length = table.cells.nnz // max(len(table), 1) if table.is_sparse else len(spellers)
    for run in row_runs(len(table), typical_length + len(always)):
        cells = table.cells[run]
        row_count, width = cells.shape
        places = np.union1d(
            np.ravel_multi_index(cells.nonzero(), cells.shape),
            np.arange(row_count)[:, None] * width + always,
        )
        rows, columns = np.divmod(places, width)
        values = cells[rows, columns] if len(places) else np.empty(0)
        texts = indices[columns]
        order = np.argsort(speller_numbers[columns], kind="stable")
        ends = np.searchsorted(speller_numbers[columns[order]], np.arange(len(numbers) + 1))
        for spell, (start, end) in zip(numbers, pairwise(ends), strict=True):
            texts[order[start:end]] += spell(values[order[start:end]])
        entries = texts.tolist()
        row_bounds = np.searchsorted(rows, np.arange(row_count + 1)).tolist()
        yield ["{" + ",".join(entries[start:end]) + "}" for start, end in pairwise(row_bounds)]

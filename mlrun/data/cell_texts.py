"""The cells of a table as text."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table

Speller = Callable[[np.ndarray], np.ndarray]
"""Turns a column's cells into an array of str objects."""

CELLS_IN_A_PIECE = 500_000

_DATE_UNITS = {"D": 86_400_000, "s": 1000}
_LARGEST_WRITTEN_WHOLE = 1e16
_FEWEST_FOR_ARROW = 20_000


def number_speller(missing: str, digits: int = 0) -> Speller:
    """The shortest text that reads back as the same number; whole numbers have no point, and at
    least so many `digits`."""

    def spell(values: np.ndarray) -> np.ndarray:
        # Sorting costs a tenth of formatting, and most columns repeat their values.
        distinct, places = np.unique(values, return_inverse=True)
        whole = (distinct == np.trunc(distinct)) & (np.abs(distinct) < _LARGEST_WRITTEN_WHOLE)
        texts = np.empty(len(distinct), object)
        texts[whole] = list(map(str, distinct[whole].astype(np.int64).tolist()))
        if digits:
            texts[whole] = [text.zfill(digits) for text in texts[whole]]
        texts[~whole] = _reprs(distinct[~whole])
        texts[np.isnan(distinct)] = missing
        return texts[places]

    return spell


def _reprs(fractions: np.ndarray) -> list[str] | np.ndarray:
    """`repr` of each. Arrow finds the same digits five times as fast, but is slow to import."""
    if len(fractions) < _FEWEST_FOR_ARROW:
        return list(map(repr, fractions.tolist()))
    import pyarrow as pa

    # Unlike pa.array, this does not import pandas.
    buffers = [None, pa.py_buffer(fractions.astype(np.float64))]
    numbers = pa.Array.from_buffers(pa.float64(), len(fractions), buffers)
    texts, sizes = np.array(numbers.cast(pa.string()).to_pylist(), object), np.abs(fractions)
    has_other_form = ((sizes >= 1e-10) & (sizes < 1e-3)) | (sizes >= 1e9)
    texts[has_other_form] = list(map(repr, fractions[has_other_form].tolist()))
    return texts


def date_unit(milliseconds: np.ndarray) -> str:
    """The coarsest of days (D), seconds (s) and milliseconds (ms) that loses nothing."""
    known = np.rint(milliseconds[~np.isnan(milliseconds)])
    return next((unit for unit, size in _DATE_UNITS.items() if not (known % size).any()), "ms")


def column_speller(
    attribute: Attribute, column: np.ndarray, quote: Callable[[str], str], missing: str
) -> Speller:
    if attribute.type == "date":
        return date_speller(column, missing)
    if attribute.is_numeric:
        return number_speller(missing, attribute.digits)
    texts = np.array([*map(quote, attribute.labels), missing], object)
    return lambda codes: texts[np.where(codes >= 0, codes, -1).astype(np.intp)]


def column_spellers(
    table: Table, quote: Callable[[str], str], missing: str, rounding: Speller | None = None
) -> list[Speller]:
    """Columns that are spelt alike share a speller, so that they can be spelt together."""
    shared: dict[object, Speller] = {}
    spellers = []
    for at, each in enumerate(table.attributes):
        key = at if each.type == "date" else (each.type, each.digits, each.labels)
        if rounding and each.type == "numeric":
            shared[key] = rounding
        elif key not in shared:
            shared[key] = column_speller(each, table.column(at), quote, missing)
        spellers.append(shared[key])
    return spellers


def spelt_rows(
    table: Table, spellers: Sequence[Speller], separator: str = ","
) -> Iterator[list[str]]:
    """The rows as lines, a run at a time."""
    # Neighbouring columns that are spelt alike go together, which matters in a wide table.
    starts = [at for at, each in enumerate(spellers) if at == 0 or each is not spellers[at - 1]]
    for rows in row_runs(len(table), len(spellers)):
        cells = table.cells[rows].toarray() if table.is_sparse else table.cells[rows]
        texts = np.empty(cells.shape, object, order="F")
        for start, end in zip(starts, [*starts[1:], len(spellers)], strict=True):
            texts[:, start:end] = spellers[start](cells[:, start:end])
        yield list(map(separator.join, zip(*texts.T.tolist(), strict=True)))


def row_runs(row_count: int, cells_in_a_row: int) -> Iterator[slice]:
    step = CELLS_IN_A_PIECE // max(cells_in_a_row, 1) + 1
    return (slice(start, start + step) for start in range(0, row_count, step))


def as_datetimes(milliseconds: np.ndarray) -> np.ndarray:
    """NaT where a date is missing."""
    return np.rint(milliseconds).astype("datetime64[ms]")


def date_speller(column: np.ndarray, missing: str) -> Speller:
    """ISO 8601, as precise as the column needs."""
    unit = date_unit(column)

    def spell(milliseconds: np.ndarray) -> np.ndarray:
        texts = as_datetimes(milliseconds).astype(f"datetime64[{unit}]").astype(str).astype(object)
        texts[np.isnan(milliseconds)] = missing
        return texts

    return spell

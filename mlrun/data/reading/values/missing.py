"""The marks for a missing value."""

from functools import lru_cache
from string import ascii_letters

import numpy as np

from mlrun.data.reading.plan import Column, Plan
from mlrun.data.reading.sources.cells import Cells

_SPREADSHEET_ERRORS = (
    "#N/A #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #SPILL! #CALC! #ERROR! "
    "#NV #WERT! #BEZUG! #ZAHL! #VALEUR! #NOM? #NOMBRE! #N/D #¡DIV/0! #¡VALOR!"
)
_AMONG_LABELS = rf"{_SPREADSHEET_ERRORS} ? NA N/A n/a NaN nan NULL <NA> \N"
_AMONG_NUMBERS = "na n.a. N.A. NAN NaT null Null None none nil missing Missing - -- – — . .."
MISSING_AMONG_LABELS = frozenset(_AMONG_LABELS.split())
MISSING_AMONG_NUMBERS = MISSING_AMONG_LABELS.union(
    _AMONG_NUMBERS.split(), (f".{letter}" for letter in ascii_letters)
)
GAPS = MISSING_AMONG_NUMBERS | {""}
_NO_ROWS = np.empty(0, np.intp)


def marks_of(column: Column, plan: Plan) -> frozenset[str]:
    """Those of a column without a type are the ones among numbers."""
    is_worded = column.type in ("nominal", "string", "picture")
    marks = frozenset(plan.missing) or (
        MISSING_AMONG_LABELS if is_worded else MISSING_AMONG_NUMBERS
    )
    return (
        marks.union(column.missing) - set(column.kept) if column.missing or column.kept else marks
    )


def rows_marked(cells: Cells, marks: frozenset[str]) -> tuple[np.ndarray, set[str]]:
    """The rows that are empty or hold one of the marks, and the marks that they hold."""
    if not may_be_marked(cells, marks):
        return _NO_ROWS, set()
    if marks not in cells.cache:
        rows = cells.rows_where(_shapes_of(marks).__contains__)
        codes, distinct, _ = cells.take(rows).distinct
        texts = distinct.texts()
        is_mark = np.array([not text or text in marks for text in texts])
        cells.cache[marks] = rows[is_mark[codes]], set(marks.intersection(texts))
    return cells.cache[marks]


def may_be_marked(cells: Cells, marks: frozenset[str]) -> bool:
    return not _shapes_of(marks).isdisjoint(cells.shapes)


def known_cells(cells: Cells, marks: frozenset[str]) -> Cells:
    rows = rows_marked(cells, marks)[0]
    return cells.take(np.delete(np.arange(len(cells)), rows)) if len(rows) else cells


def known_counts(cells: Cells, marks: frozenset[str]) -> list[int]:
    """For each shape, how many of its cells are not missing."""
    if not len(rows := rows_marked(cells, marks)[0]):
        return cells.counts
    return (cells.counts - np.bincount(cells.codes[rows], minlength=len(cells.counts))).tolist()


@lru_cache
def _shapes_of(marks: frozenset[str]) -> set[str]:
    return set(Cells.of(["", *marks]).shapes)

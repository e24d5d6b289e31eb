"""The marks for a missing value."""

from collections.abc import Sequence
from functools import lru_cache
from string import ascii_letters

import numpy as np

from mlrun.data.columns import plain_spelling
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
_WITHOUT_DIGITS = str.maketrans("0123456789", "0" * 10)


def rows_marked(cells: Cells, marks: frozenset[str]) -> tuple[np.ndarray, set[str]]:
    """The rows that are empty or hold one of the marks, and the marks that they hold."""
    if marks not in cells.cache:
        rows, met = cells.rows_of(shapes_of_marks(cells.shapes.texts, marks)), set()
        if len(rows):
            codes, distinct, _ = cells.take(rows).distinct
            texts = distinct.texts()
            is_mark = np.array([not text or text in marks for text in texts])
            rows, met = rows[is_mark[codes]], set(marks.intersection(texts))
        cells.cache[marks] = rows, met
    return cells.cache[marks]


def known_shapes(cells: Cells, marks: frozenset[str]) -> dict[str, int]:
    """The shapes of the cells that are not missing, with how many such cells each has."""
    codes, texts, counts, *_ = cells.shapes
    if len(rows := rows_marked(cells, marks)[0]):
        counts = (counts - np.bincount(codes[rows], minlength=len(counts))).tolist()
    return {text: count for text, count in zip(texts, counts, strict=True) if count}


def shapes_of_marks(shapes: Sequence[str], marks: frozenset[str]) -> list[int]:
    """Those that an empty cell or a mark may have."""
    blurred = _blurred_marks(marks)
    return [at for at, shape in enumerate(shapes) if _blurred(shape) in blurred]


@lru_cache(2**12)
def _blurred(text: str) -> str:
    return plain_spelling(text).translate(_WITHOUT_DIGITS)


@lru_cache
def _blurred_marks(marks: frozenset[str]) -> set[str]:
    return {"", *map(_blurred, marks)}

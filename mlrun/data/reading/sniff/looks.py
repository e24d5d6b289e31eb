"""What a cell looks like, before its column has a type."""

import re
from collections.abc import Sequence

from mlrun.data.reading.sources.batch import Row
from mlrun.data.reading.values.dates import date_form
from mlrun.data.reading.values.durations import duration_unit
from mlrun.data.reading.values.missing import GAPS
from mlrun.data.reading.values.numbers import is_number, parse_number
from mlrun.data.table import spread

ROWS_FOR_KINDS = 15
_ROWS_FOR_EACH_LABEL = 4


def is_quantity(text: str) -> bool:
    return is_number(text) or date_form(text) is not None or duration_unit(text) is not None


def is_word(text: str) -> bool:
    return text not in GAPS and not is_quantity(text)


def number_in_cell(text: str, prefers_comma: bool = False) -> float:
    """By whichever decimal mark fits it; NaN if it is no number."""
    number = parse_number(text)
    if number is None or not number.is_unit_usual:
        return float("nan")
    has_comma = number.comma is not None and (prefers_comma or number.point is None)
    return number.value("comma" if has_comma else "point")


def are_few_labels(texts: Sequence[str]) -> bool:
    return _ROWS_FOR_EACH_LABEL * len(set(texts)) <= len(texts)


def outline(text: str) -> str:
    """S7 and AB12 are alike."""
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", text))


def quantity_columns(rows: Sequence[Row], positions: Sequence[int]) -> list[int]:
    """Those of the columns that hold mostly numbers or dates."""
    sample = spread(rows[len(rows) // 4 :], ROWS_FOR_KINDS)

    def holds_quantities(position: int) -> bool:
        known = [text for row in sample if (text := row.cell(position)) not in GAPS]
        return 2 * sum(map(is_quantity, known)) > len(known)

    return list(filter(holds_quantities, positions))


def judged_columns(width: int, most: int) -> list[int]:
    """Of a very wide table, the first and last few columns and some from all over."""
    ends = [*range(min(width, 10)), *range(max(width - 3, 0), width)]
    return sorted({*ends, *spread(range(width), most)})


def recurs(row: Row, position: int, below: list[Row]) -> bool:
    text = row.cell(position)
    return any(other.cell(position) == text for other in below)


def has_few_labels(position: int, rows: list[Row]) -> bool:
    return are_few_labels([row.cell(position) for row in rows])

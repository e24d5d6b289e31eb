"""Some ordinary rows, against which a possible header, total or remark is held."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from mlrun.data.reading.sources.batch import Row
from mlrun.data.reading.values.dates import date_form
from mlrun.data.reading.values.durations import duration_unit
from mlrun.data.reading.values.missing import GAPS
from mlrun.data.reading.values.numbers import is_number, needs_decimal_comma, parse_number
from mlrun.data.table import spread

ROWS_FOR_KINDS = 15
_ROWS_FOR_EACH_LABEL = 4


class Sample(NamedTuple):
    rows: list[Row]
    quantities: list[int]
    """The columns that hold mostly numbers or dates."""
    labels: list[int]

    @staticmethod
    def of(rows: list[Row], positions: Sequence[int]) -> "Sample":
        glance = spread(rows[len(rows) // 4 :], ROWS_FOR_KINDS)
        sample = Sample(rows, [], [])
        for at in positions:
            known = [text for row in glance if (text := row.cell(at)) not in GAPS]
            holds_quantities = 2 * sum(map(is_quantity, known)) > len(known)
            (sample.quantities if holds_quantities else sample.labels).append(at)
        return sample

    def of_rows(self, rows: list[Row]) -> "Sample":
        return self._replace(rows=rows)

    def column(self, at: int) -> list[str]:
        return [row.cell(at) for row in self.rows]

    def recurs(self, row: Row, at: int) -> bool:
        return row.cell(at) in self.column(at)

    def has_few_labels(self, at: int) -> bool:
        return _ROWS_FOR_EACH_LABEL * len(set(self.column(at))) <= len(self.rows)

    def words_among_numbers(self, row: Row) -> list[int]:
        return [at for at in self.quantities if is_word(row.cell(at))]


def judged_columns(width: int, most: int) -> list[int]:
    """Of a very wide table, the first and last few columns and some from all over."""
    ends = [*range(min(width, 10)), *range(max(width - 3, 0), width)]
    return sorted({*ends, *spread(range(width), most)})


@lru_cache(2**12)
def is_quantity(text: str) -> bool:
    return is_number(text) or date_form(text) is not None or duration_unit(text) is not None


def is_word(text: str) -> bool:
    return text not in GAPS and not is_quantity(text)


def number_in_cell(text: str) -> float:
    """By whichever decimal mark fits it; NaN if it is no number."""
    number = parse_number(text) if is_number(text) else None
    return (
        number.value("comma" if needs_decimal_comma(text) else "point") if number else float("nan")
    )


def outline(text: str) -> str:
    """S7 and AB12 are alike."""
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", text))

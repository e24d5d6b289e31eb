"""Cells as Weka writes them: numbers rounded, and its own rule for quotes."""

import re

import numpy as np

from mlrun.data.cell_texts import Speller, column_spellers
from mlrun.data.table import Table
from mlrun.support.text import decimals

_ESCAPES = str.maketrans({c: f"\\{e}" for c, e in zip("\t\n\r'\"\\%", "tnr'\"\\%", strict=True)})
_is_bare_word = re.compile(r"""(?!\?\Z)[^ \t\n\r,%'"{}\\]+""").fullmatch


def weka_quoted(text: str) -> str:
    return text if _is_bare_word(text) else f"'{text.translate(_ESCAPES)}'"


def rounding_speller(places: int) -> Speller:
    """Like `decimals`, but for many numbers at once, and with Weka's `-0`."""

    def spell(values: np.ndarray) -> np.ndarray:
        distinct, where = np.unique(values + 0.0, return_inverse=True)
        texts = np.empty(len(distinct), object)
        texts[:] = [f"{value:#.{places}f}".rstrip("0").rstrip(".") for value in distinct.tolist()]
        # Formatting takes an exact half to the even digit.
        halves = np.abs(distinct) % 2.0**-places == 2.0 ** -(places + 1)
        texts[halves] = [decimals(value, places) for value in distinct[halves].tolist()]
        texts[np.isnan(distinct)] = "?"
        return texts[where]

    return spell


def weka_spellers(table: Table, places: int = 6) -> list[Speller]:
    return column_spellers(table, weka_quoted, "?", rounding_speller(places))


def weka_rows(table: Table, separator: str = ",") -> list[str]:
    """Each row as a dense line of ARFF."""
    columns = [spell(table.column(at)) for at, spell in enumerate(weka_spellers(table))]
    return list(map(separator.join, zip(*columns, strict=True)))

"""Cells as Weka writes them: numbers rounded, and its own rule for quotes."""

import re
from functools import partial
from itertools import chain

import numpy as np

from mlrun.data.cell_texts import Speller, column_spellers, spelt_rows
from mlrun.data.table import Table
from mlrun.support.text import decimals

_ESCAPES = {mark: f"\\{letter}" for mark, letter in zip("\t\n\r'\"\\%", "tnr'\"\\%", strict=True)}
_escaped = partial(re.compile(r"""[\t\n\r'"\\%]""").sub, lambda found: _ESCAPES[found[0]])
_is_bare_word = re.compile(r"""(?!\?\Z)[^ \t\n\r,%'"{}\\]+""").fullmatch


def weka_quoted(text: str) -> str:
    return text if _is_bare_word(text) else f"'{_escaped(text)}'"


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


def weka_spellers(table: Table) -> list[Speller]:
    return column_spellers(table, weka_quoted, "?", rounding_speller(6))


def weka_rows(table: Table, separator: str = ",") -> list[str]:
    """Each row as a dense line of ARFF."""
    return list(chain.from_iterable(spelt_rows(table, weka_spellers(table), separator)))

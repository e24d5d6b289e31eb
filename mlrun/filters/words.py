"""Splitting texts into words and counting them."""

import unicodedata
from array import array
from collections import defaultdict
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from mlrun.data.table import Table

_SCRIPTS_WITHOUT_SPACES = ("CJK", "HIRAGANA", "KATAKANA")


class WordCounts(NamedTuple):
    words: list[str]
    """Sorted, so that the order of any of them says nothing of the others."""
    counts: Any
    """A CSR array with a row for each text and a column for each word."""


class _Separators(dict[int, str]):
    """A table for `str.translate` that leaves words with spaces between them. A regular
    expression would be slower, and its `\\w` cuts Indic words at their vowel signs."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if category[0] not in "LMN":
            # Soft hyphens and joiners stand inside words.
            self[code] = "" if category == "Cf" and character != "\N{ZERO WIDTH SPACE}" else " "
        elif unicodedata.name(character, "").startswith(_SCRIPTS_WITHOUT_SPACES):
            self[code] = f" {character} "
        else:
            self[code] = character
        return self[code]


_SEPARATORS = _Separators()


def words_in(text: str, lower_case: bool) -> list[str]:
    text = unicodedata.normalize("NFKC", text)
    return (text.lower() if lower_case else text).translate(_SEPARATORS).split()


def word_counts(features: Table, column: int, lower_case: bool) -> WordCounts:
    """The counts of these rows. The words include those of every fold: learn from the counts."""
    words, counts = features.source.derived(_word_counts, column, lower_case)
    return WordCounts(words, counts if features.source is features else counts[features.rows])


def _word_counts(table: Table, column: int, lower_case: bool) -> WordCounts:
    from scipy.sparse import csr_array

    texts = (*table.attributes[column].labels, "")
    numbers: dict[str, int] = defaultdict(count().__next__)
    found, ends = array("i"), [0]
    for code in np.nan_to_num(table.column(column), nan=-1).astype(np.int64).tolist():
        found.fromlist(list(map(numbers.__getitem__, words_in(texts[code], lower_case))))
        ends.append(len(found))
    words = sorted(numbers)
    places = np.empty(len(words), np.int32)
    places[list(map(numbers.__getitem__, words))] = np.arange(len(words))
    entries = np.ones(len(found), np.int32), places[np.asarray(found)], ends
    # Going by way of columns orders each row's words without a sort.
    counts = csr_array(entries, shape=(len(table), len(words))).tocsc()
    counts.sum_duplicates()
    return WordCounts(words, counts.tocsr())

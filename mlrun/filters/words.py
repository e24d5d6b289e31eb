"""Splitting texts into words, and counting the words and the pairs of neighbouring words."""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from mlrun.data.table import Table

_ESCAPES = {"r": "\r", "n": "\n", "t": "\t"}
_SCRIPTS_WITHOUT_SPACES = ("CJK", "HIRAGANA", "KATAKANA")


class Terms(dict[str, int]):
    """Gives the column of a word or of a pair, as in `not good`; -1 if no text has it.
    Words come before pairs, and each kind is sorted, so that the order of any of them says
    nothing of the others."""

    def __init__(self, words: list[str], pairs: np.ndarray) -> None:
        """A pair is its first word's column × the number of words + its second's. Most pairs are
        too rare to be kept, so they are spelled out only on request."""
        super().__init__(zip(words, count()))
        self.words, self.pairs = words, pairs

    def __missing__(self, term: str) -> int:
        first, _, second = term.partition(" ")
        column = -1
        if first in self and second in self and min(self[first], self[second]) >= 0:
            pair = self[first] * len(self.words) + self[second]
            place = int(self.pairs.searchsorted(pair))
            if place < len(self.pairs) and self.pairs[place] == pair:
                column = len(self.words) + place
        self[term] = column
        return column

    def spelled(self, columns: np.ndarray) -> list[str]:
        """The terms in these ascending columns."""
        words, size = self.words, len(self.words)
        pairs = self.pairs[columns[columns >= size] - size].tolist()
        singles = [words[at] for at in columns[columns < size].tolist()]
        return singles + [f"{words[pair // size]} {words[pair % size]}" for pair in pairs]


class TermCounts(NamedTuple):
    terms: Terms
    counts: Any
    """A CSR array with a row for each text and a column for each term."""

    def columns_of(self, kept: Sequence[str]) -> Any:
        """A new CSR array of the counts of these terms, as floats."""
        from scipy.sparse import csr_array

        counts = self.counts
        place_of = np.full(counts.shape[1] + 1, -1, np.int32)  # the last is for absent terms
        place_of[list(map(self.terms.__getitem__, kept))] = np.arange(len(kept))
        places = place_of[counts.indices]
        found = np.flatnonzero(places >= 0)
        starts = np.searchsorted(found, counts.indptr).astype(np.int32)
        cells = counts.data[found].astype(float), places[found], starts
        return csr_array(cells, shape=(counts.shape[0], len(kept)))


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


def _splitter(lower_case: bool, delimiters: str | None) -> Callable[[str], Iterable[str]]:
    if delimiters is None:
        return partial(words_in, lower_case=lower_case)
    delimiters = re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), delimiters)
    word = re.compile(f"[^{re.escape(delimiters)}]+" if delimiters else "(?s).+")
    return lambda text: word.findall(text.lower() if lower_case else text)


def term_counts(
    features: Table,
    columns: tuple[int, ...],
    lower_case: bool,
    pairs: bool,
    delimiters: str | None = None,
) -> TermCounts:
    """The counts of these rows, over all these columns. The terms include those of every fold:
    learn from the counts."""
    whole = features.source.derived(_term_counts, columns, lower_case, pairs, delimiters)
    if features.source is features:
        return whole
    return whole._replace(counts=whole.counts[features.rows])


def _term_counts(
    table: Table,
    columns: tuple[int, ...],
    lower_case: bool,
    with_pairs: bool,
    delimiters: str | None,
) -> TermCounts:
    from scipy.sparse import csr_array

    split = _splitter(lower_case, delimiters)
    numbers: dict[str, int] = defaultdict(count().__next__)
    found, lengths = array("i"), []
    for column in columns:
        texts = (*table.attributes[column].labels, "")
        for code in np.nan_to_num(table.column(column), nan=-1).astype(np.int64).tolist():
            text = list(map(numbers.__getitem__, split(texts[code])))
            found.fromlist(text)
            lengths.append(len(text))
    words = sorted(numbers)
    places = np.empty(len(words), np.int32)
    places[list(map(numbers.__getitem__, words))] = np.arange(len(words))
    rows = np.repeat(np.tile(np.arange(len(table), dtype=np.int32), len(columns)), lengths)
    terms, pairs = places[np.asarray(found)], np.zeros(0, np.int64)
    if with_pairs:
        firsts = np.flatnonzero(rows[:-1] == rows[1:])
        keys = terms[firsts].astype(np.int64) * len(words) + terms[firsts + 1]
        pairs, codes = np.unique(keys, return_inverse=True)
        rows = np.append(rows, rows[firsts])
        terms = np.append(terms, (len(words) + codes).astype(np.int32))
    shape = len(table), len(words) + len(pairs)
    counts = csr_array((np.ones(len(terms), np.int32), (rows, terms)), shape=shape)
    return TermCounts(Terms(words, pairs), counts)

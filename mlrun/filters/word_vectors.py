"""Weka's vocabulary and weights for a bag of words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table, side_by_side
from mlrun.filters.filter import Transform
from mlrun.filters.words import term_counts
from mlrun.support.stored import stored
from mlrun.support.text import counted


@stored("word-vectors")
@dataclass(frozen=True, eq=False)
class WordVectors(Transform):
    """One vector for all the texts of a row, after its other columns."""

    columns: tuple[int, ...]
    lower_case: bool
    delimiters: str | None
    words: tuple[str, ...]
    attributes: tuple[Attribute, ...]
    binary: bool
    log: bool
    rarities: np.ndarray
    length: float
    """What each row's words are scaled to; 0 leaves them as they are."""

    def apply(self, features: Table) -> Table:
        others = [at for at in range(len(features.attributes)) if at not in self.columns]
        words = Table(self.attributes, self.weighted(features))
        return side_by_side([features.select(others), words]) if others else words

    def weighted(self, features: Table) -> Any:
        counts = term_counts(features, self.columns, self.lower_case, False, self.delimiters)
        cells = counts.columns_of(self.words)
        values = np.ones(len(cells.data)) if self.binary else cells.data
        cells.data = (np.log1p(values) if self.log else values) * self.rarities[cells.indices]
        cells.eliminate_zeros()
        if self.length:
            cells.data *= self.length / np.repeat(row_lengths(cells), np.diff(cells.indptr))
        return cells.sorted_indices()

    def describe(self) -> str:
        return f"Bag of words: {counted(len(self.words), 'word')}."


def row_lengths(cells: Any) -> np.ndarray:
    return np.sqrt((cells * cells).sum(axis=1))


def commonest_by_group(
    counts: Any, groups: Sequence[np.ndarray], is_allowed: np.ndarray, most: int | None, least: int
) -> tuple[list[int], np.ndarray]:
    """The words that each group of rows keeps, ties included, in the order of the groups; and for
    each word, how many texts have it in the groups that kept it."""
    kept: list[int] = []
    frequencies = np.zeros(counts.shape[1])
    for rows in groups:
        own = counts[rows]
        totals = own.sum(axis=0) * is_allowed
        last_kept = np.sort(totals)[-most] if most and most <= len(totals) else 0
        is_kept = totals >= max(least, last_kept)
        kept += np.flatnonzero(is_kept & (frequencies == 0)).tolist()
        frequencies += np.bincount(own.indices, minlength=len(totals)) * is_kept
    return kept, frequencies[kept]

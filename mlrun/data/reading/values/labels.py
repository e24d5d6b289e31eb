"""Texts as labels."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from mlrun.data.columns import plain_spelling
from mlrun.data.formula_guard import unguarded
from mlrun.data.reading.sources.cells import Cells
from mlrun.data.reading.values.missing import may_be_marked
from mlrun.data.texts import Numbering
from mlrun.support.text import listed

_SHORT_WORDS = ("no", "ok")
_CODE = r"(?:[^\W\d_]?[\W\d_]*){0,2}|(?=.*[a-z][A-Z])\w{1,6}|(?=.*\d)\S*"
"""At most two letters, a few in mixed case, or letters joined to digits: Aa, AaBb, x7Q."""


class CaseVariants(NamedTuple):
    """Labels that differ only in letter case or by a final dot."""

    usual: dict[str, str]
    """For each that is a word, the commonest way to write it."""
    apart: list[list[str]]
    """The short codes, which stay different."""

    @property
    def merged(self) -> str:
        return listed(
            (f"{each} as {usual}" for each, usual in self.usual.items() if each != usual), 4
        )

    def warning(self, name: str) -> str:
        return (
            f"'{name}' has short labels that differ only in case or by a final dot: "
            f"{listed(map(' and '.join, self.apart), 4)}. They count as different labels; if they "
            "mean the same, spell them alike."
        )


class Labels(NamedTuple):
    make: Callable[[], tuple[str, ...]]
    codes: np.ndarray
    marks: set[str]
    """The marks for a missing value that were met."""
    variants: CaseVariants


def case_variants(labels: Sequence[str], counts: Iterable[float]) -> CaseVariants:
    keys = list(map(_key, labels))
    uses = Counter(keys)
    alike: dict[str, dict[str, float]] = {}
    if len(uses) < len(keys):
        for key, label, count in zip(keys, labels, counts, strict=True):
            if uses[key] > 1:
                own = alike.setdefault(key, {})
                own[label] = own.get(label, 0) + count
    usual, apart = dict[str, str](), []
    for key, own in alike.items():
        if (
            len(own) > 1
            and key not in _SHORT_WORDS
            and any(re.fullmatch(_CODE, each) for each in own)
        ):
            apart.append(list(own))
        elif len(own) > 1:
            usual |= dict.fromkeys(own, max(own, key=own.__getitem__))
    return CaseVariants(usual, apart)


def label_values(cells: Cells, marks: frozenset[str], merges: bool, unguards: bool) -> Labels:
    """The labels in their declared order, or else as they first appear. With `merges`, those that
    are one word become one label. With `unguards`, '=1+1 loses its apostrophe."""
    codes, distinct, counts = cells.distinct
    if cells.categories is None and _are_labels_as_they_stand(cells, marks, merges):
        return Labels(lambda: tuple(distinct.texts()), codes, set(), CaseVariants({}, []))
    declared = list(map(plain_spelling, cells.categories or ()))
    texts = list(map(unguarded, distinct.texts())) if unguards else distinct.texts()
    met = set(marks.intersection(texts)).difference(declared)
    texts = ["" if text in met else text for text in texts]
    variants = case_variants(texts, counts.tolist()) if merges else CaseVariants({}, [])
    numbering = Numbering(["", *map(variants.usual.get, declared, declared)])
    lookup = numbering.codes(map(variants.usual.get, texts, texts)) - 1
    lookup[lookup < 0] = np.nan
    labels = numbering.texts[1:]
    return Labels(lambda: labels, lookup.take(codes), met - {""}, variants)


def _are_labels_as_they_stand(cells: Cells, marks: frozenset[str], merges: bool) -> bool:
    """The shapes can prove it, which spares a column of identifiers from making their texts."""
    if may_be_marked(cells, marks) or any(shape[:1] == "'" for shape in cells.shapes):
        return False
    keys = list(map(_key, cells.shapes)) if merges else cells.shapes
    return keys == cells.shapes or len(set(keys)) == len(keys)


def _key(label: str) -> str:
    return (label if label.isascii() else normalize("NFKC", label)).casefold().removesuffix(".")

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
from mlrun.data.reading.values.missing import shapes_of_marks
from mlrun.data.texts import Numbering
from mlrun.support.text import listed

_SHORT_WORDS = ("no", "ok")
_CODE = r"(?:[^\W\d_]?[\W\d_]*){0,2}|(?=.*[a-z][A-Z])\w{1,6}|(?=.*\d)\S*"
"""At most two letters, a few in mixed case, or letters joined to digits: Aa, AaBb, x7Q."""


class Spellings(NamedTuple):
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
    marks: set[str] = set()  # noqa: RUF012
    """The marks for a missing value that were met."""
    spellings: Spellings = Spellings({}, [])


def spellings_of(labels: Sequence[str], counts: Iterable[float]) -> Spellings:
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
    return Spellings(usual, apart)


def label_values(cells: Cells, marks: frozenset[str], merges: bool, unguards: bool) -> Labels:
    """The labels in their declared order, or else as they first appear. With `merges`, those that
    are one word become one label. With `unguards`, '=1+1 loses its apostrophe."""

    def tidied(texts: Iterable[str]) -> list[str]:
        texts = map(plain_spelling, texts)
        return list(map(unguarded, texts) if unguards else texts)

    shapes, declared = cells.shapes, cells.categories
    if shapes.is_complete and "1" not in "".join(shapes.texts):  # then each shape is one text
        codes, texts, counts = shapes.codes, list(shapes.texts), shapes.counts
    else:
        codes, distinct, sizes = cells.distinct
        if shapes.is_complete and declared is None and _are_tidy(shapes.texts, tidied, marks):
            return Labels(lambda: tuple(distinct.raw_texts()), codes)
        texts, counts = distinct.raw_texts(), sizes.tolist()
    texts = tidied(texts)
    gaps = {"", *marks}.difference(declared or ())
    met = gaps.intersection(texts)
    spellings = Spellings({}, [])
    if merges:
        spellings = spellings_of(["" if text in met else text for text in texts], counts)
        texts = list(map(spellings.usual.get, texts, texts))
    numbering = Numbering(
        spellings.usual.get(text, text) for text in tidied(declared or ()) if text
    )
    is_label = np.array([text not in met and text != "" for text in texts], bool)
    lookup = np.full(len(texts), np.nan)
    lookup[is_label] = numbering.codes(text for text in texts if text not in met and text)
    labels = numbering.texts
    return Labels(lambda: labels, lookup.take(codes), met - {""}, spellings)


def _are_tidy(
    shapes: Sequence[str], tidied: Callable[[Iterable[str]], list[str]], marks: frozenset[str]
) -> bool:
    """Whether the shapes prove that each different text is a label as it stands."""
    is_each_own = len(set(map(_key, shapes))) == len(shapes)
    return is_each_own and list(shapes) == tidied(shapes) and not shapes_of_marks(shapes, marks)


def _key(label: str) -> str:
    return (label if label.isascii() else normalize("NFKC", label)).casefold().removesuffix(".")

"""A column of texts as labels."""

import re
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from mlrun.data.formula_guard import unguarded
from mlrun.data.table import spread
from mlrun.data.tabular.numbers import MISSING_AMONG_LABELS, is_number
from mlrun.data.tabular.text_column import TextColumn
from mlrun.data.target import MOST_CLASSES
from mlrun.data.texts import Numbering, shown
from mlrun.support.text import listed

_LONGEST_ABBREVIATION = 5
_FEWEST_NUMBERS = 20
_NEARLY_A_NUMBER = (
    r"(?:[<>~≤≥≈]=? ?|[A-Za-z]{1,3}\.? (?=[\d,]+\.))?[-+]?\d[\d.,]* ?(?:[kKMB]|\+|[*†]| [^\W\d]+)?"
    r'|[-+]?\d[\d.,]* ?(?:±|\+/-) ?[\d.,]+|="[-+]?\d*[.,]\d+"'
)
_ANSWERS = ({"yes", "no"}, {"true", "false"})
_MISSING_BESIDE_YES_AND_NO = frozenset({"null", "Null", "n.a.", "N.A.", "."})


class Habits(NamedTuple):
    """What the program that wrote a file does to texts."""

    guards_formulas: bool = False
    """Whether an apostrophe may stand before what looks like a formula."""
    leaves_missing_unquoted: bool = False
    """Whether labels are in quotes and NA is not, as R writes them."""


def label_codes(
    column: TextColumn, known: Sequence[str], missing: Sequence[str], habits: Habits
) -> tuple[tuple[str, ...], np.ndarray]:
    """The `known` labels and then the new ones as they appear, and the code of each text."""
    markers = {"", *missing} if missing else _default_markers(column.texts, known, habits)
    is_label = ~column.is_among(markers) & (column.counts > 0)
    texts = tuple(compress(column.texts, is_label.tolist()))
    spelt = (
        tuple(map(unguarded, texts)) if habits.guards_formulas and "'" in "".join(texts) else texts
    )
    codes = np.full(len(column.texts), np.nan)
    if spelt == texts and not known:  # spares a column of a million names a second dictionary
        codes[is_label] = np.arange(len(texts))
        return texts, codes
    labels = Numbering(known)
    codes[is_label] = labels.codes(spelt)
    return labels.texts, codes


def case_warnings(name: str, labels: Sequence[str]) -> list[str]:
    keys = [label.casefold().removesuffix(".") for label in labels]
    if len(set(keys)) == len(labels):
        return []
    spellings: dict[str, list[str]] = {}
    for key, label in zip(keys, labels, strict=True):
        spellings.setdefault(key, []).append(label)
    alike = [" and ".join(each) for each in spellings.values() if len(each) > 1]
    in_case_alone = len(set(map(str.casefold, labels))) == len(spellings)
    how = "case" if in_case_alone else "case or a final dot"
    return [
        f"'{name}' has labels that differ only in {how}: {listed(alike, 4)}. "
        "They count as different labels; if they mean the same, spell them alike."
    ]


def number_warnings(name: str, labels: Sequence[str]) -> list[str]:
    """For many labels that are nearly all quantities of some sort, such as 1.2K and >50."""
    sample = spread(labels, 200)
    if len(sample) < _FEWEST_NUMBERS:
        return []
    numbers = [label for label in sample if re.fullmatch(_NEARLY_A_NUMBER, label)]
    odd = [label for label in numbers if not is_number(label)]
    if not odd or len(numbers) < 0.95 * len(sample):
        return []
    return [
        f"'{name}' is read as {len(labels):,} unordered labels, since {shown(odd[0])} is not a "
        "plain number. If they are quantities, write them as numbers in one unit; "
        "--nominal-columns confirms that they are labels."
    ]


def doubtful_labels(labels: Sequence[str]) -> set[str]:
    """Those that may as well be marks for missing."""
    return {"NA", *_MISSING_BESIDE_YES_AND_NO}.intersection(labels[:MOST_CLASSES])


def _default_markers(texts: Sequence[str], known: Sequence[str], habits: Habits) -> set[str]:
    markers = {"", *MISSING_AMONG_LABELS.difference(known)}
    if len(labels := known or texts) <= len(markers):
        further = markers | _MISSING_BESIDE_YES_AND_NO.difference(known)
        if {text.casefold() for text in set(labels) - further} in _ANSWERS:
            return further
    if "NA" in texts and not known and not habits.leaves_missing_unquoted:
        # Beside EU and APAC, NA is North America; beside M and F it is not.
        others = [text for text in texts if text not in markers]
        are_codes = all(
            text.isupper() and 2 <= len(text) <= _LONGEST_ABBREVIATION for text in others
        )
        if others and are_codes and not set(others) <= {"TRUE", "FALSE", "YES", "NO"}:
            markers.remove("NA")
    return markers

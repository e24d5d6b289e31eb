"""A column of texts as labels."""

from collections.abc import Callable, Sequence

import numpy as np

from mlrun.data.tabular.numbers import MISSING_AMONG_LABELS
from mlrun.data.tabular.text_column import TextColumn
from mlrun.support.text import listed

_LONGEST_ABBREVIATION = 5


def label_codes(
    column: TextColumn, known: Sequence[str], missing: Sequence[str], label_of: Callable[[str], str]
) -> tuple[tuple[str, ...], np.ndarray]:
    """The `known` labels and then the new ones as they appear, and the code of each text."""
    markers = {"", *missing} if missing else _default_markers(column.texts, known)
    labels = {label: code for code, label in enumerate(known)}
    codes = [
        np.nan if text in markers or not count else labels.setdefault(label_of(text), len(labels))
        for text, count in zip(column.texts, column.counts.tolist(), strict=True)
    ]
    return tuple(labels), np.array(codes, np.float64)


def case_warnings(name: str, labels: Sequence[str]) -> list[str]:
    if len(set(map(str.casefold, labels))) == len(labels):
        return []
    spellings: dict[str, list[str]] = {}
    for label in labels:
        spellings.setdefault(label.casefold(), []).append(label)
    alike = [" and ".join(each) for each in spellings.values() if len(each) > 1]
    return [
        f"'{name}' has labels that differ only in case: {listed(alike, 4)}. "
        "They count as different labels; if they mean the same, spell them alike."
    ]


def _default_markers(texts: Sequence[str], known: Sequence[str]) -> set[str]:
    markers = {"", *MISSING_AMONG_LABELS.difference(known)}
    if "NA" in texts and not known:
        # Beside EU and APAC, NA is North America; beside M and F it is not.
        others = [text for text in texts if text not in markers]
        are_codes = all(
            text.isupper() and 2 <= len(text) <= _LONGEST_ABBREVIATION for text in others
        )
        if others and are_codes and not set(others) <= {"TRUE", "FALSE", "YES", "NO"}:
            markers.remove("NA")
    return markers

"""The cells that the kernel leaves to Python: texts, dates, rare spellings and mistakes."""

import math

import numpy as np

from mlrun.data.arff.header import Header
from mlrun.data.arff.lines import Run, java_number, unescaped
from mlrun.data.arff.scan_kernel import decoded
from mlrun.data.texts import Numbering, shown
from mlrun.support.errors import MlrunError, did_you_mean
from mlrun.support.text import listed, one_line

Texts = dict[int, tuple[np.ndarray, tuple[str, ...]]]
"""For each string column, the places of its cells, and the texts whose positions they hold."""

_WRONG = math.inf
"""Marks a mistake, since no cell may be infinite."""
_MOST_COMPARED = 1000


class DeferredCells:
    def __init__(self, header: Header, origin: str) -> None:
        self._header = header
        self._origin = origin
        self._types = [*(each.type for each in header.attributes), "weight"]
        self._codes: dict[int, dict[str, int]] = {}

    def fill(
        self, run: Run, deferred: np.ndarray, values: np.ndarray, weights: np.ndarray
    ) -> Texts:
        """Work out the cells that the rows of `deferred` name, or raise the first mistake."""
        # numpy sorts narrow integers in one pass.
        columns = deferred[:, 1].astype(np.min_scalar_type(len(self._types)))
        by_column = deferred.take(np.argsort(columns, kind="stable"), axis=0)
        texts: Texts = {}
        mistakes = []
        for cells in np.split(by_column, np.flatnonzero(np.diff(by_column[:, 1])) + 1):
            places, column = cells[:, 0], int(cells[0, 1])
            if self._types[column] == "string":
                values[places], distinct = numbered(_words(run, cells))
                texts[column] = places, distinct
                continue
            found = self._values(run, column, cells)
            (weights if self._types[column] == "weight" else values)[places] = found
            if len(wrong := cells[np.isinf(found)][:1]):
                mistakes.append((int(wrong[0, 2]), column, _words(run, wrong)[0]))
        if mistakes:
            start, column, word = min(mistakes)
            where = f"{self._origin}:{run.line_at(start)}"
            raise MlrunError(*self._message_and_advice(column, word), where)
        return texts

    def _values(self, run: Run, column: int, cells: np.ndarray) -> np.ndarray:
        kind = self._types[column]
        if kind == "date":
            from mlrun.data.arff.dates import DatePattern

            pattern = DatePattern(self._header.attributes[column].date_format)
            dates = pattern.parse_spans(run.text, cells[:, 2], cells[:, 3])
            if len(escaped := np.flatnonzero(cells[:, 4])):
                dates[escaped] = pattern.parse(_words(run, cells[escaped]))
            return np.where(np.isnan(dates), _WRONG, dates)
        words = _words(run, cells)
        if kind == "nominal":
            if column not in self._codes:
                labels = self._header.attributes[column].labels
                self._codes[column] = {label: code for code, label in enumerate(labels)}
            return np.array([self._codes[column].get(word, _WRONG) for word in words])
        known = {word: java_number(word) for word in set(words)}
        numbers = np.array([_WRONG if known[word] is None else known[word] for word in words])
        return np.where(numbers >= 0, numbers, _WRONG) if kind == "weight" else numbers

    def _message_and_advice(self, column: int, word: str) -> tuple[str, str]:
        if self._types[column] == "weight":
            return (
                f"{shown(word)} cannot be the weight of a row.",
                "Give a number that is 0 or more.",
            )
        attribute = self._header.attributes[column]
        name, declares = (
            shown(attribute.name),
            f"Line {self._header.lines[attribute.name]} declares",
        )
        if attribute.is_nominal:
            suggestion = did_you_mean(word[:100], attribute.labels[:_MOST_COMPARED])
            return (
                f"{shown(word)} is not a value of {name}.{suggestion}",
                f"{declares}: {one_line(listed(attribute.labels)) or 'no values'}.",
            )
        if attribute.type == "date":
            return (
                f"{shown(word)} is not a date of the form that {name} needs.",
                f"{declares} the pattern {one_line(attribute.date_format)}.",
            )
        if java_number(word) is None:
            return (
                f"{shown(word)} is not a number, which {name} needs.",
                f"{declares} it numeric. Write a missing value as a bare ?.",
            )
        return (
            f"{shown(word)} in {name} is infinite or too large to compute with.",
            "Write a finite number, or ? for a missing value.",
        )


def numbered(texts: list[str]) -> tuple[np.ndarray, tuple[str, ...]]:
    """Each text's position among the different ones, and those."""
    # Identifiers all differ, which their hashes show far sooner than a large dictionary would.
    hashes = np.sort(np.fromiter(map(hash, texts), np.int64, len(texts)))
    if (hashes[1:] != hashes[:-1]).all():
        return np.arange(len(texts)), tuple(texts)
    numbering = Numbering()
    return numbering.codes(texts), numbering.texts


def _words(run: Run, cells: np.ndarray) -> list[str]:
    words = decoded(run.text, cells[:, 2], cells[:, 3])
    for at in np.flatnonzero(cells[:, 4]).tolist():
        words[at] = unescaped(words[at])
    return words

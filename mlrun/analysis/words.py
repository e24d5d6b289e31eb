"""The words of a text column, as things that can be shuffled like columns."""

import re
from dataclasses import replace

import numpy as np

from mlrun.data.table import Table
from mlrun.filters.cells import replace_columns
from mlrun.filters.words import term_counts

MOST_WORDS = 50


def word_name(column: str, word: str) -> str:
    return f"{column} has '{word}'"


def telling_words(features: Table, column: int, predicted: np.ndarray) -> list[str]:
    """The words whose presence goes most with the predictions. Shuffling all takes too long."""
    terms, counts = term_counts(features, (column,), lower_case=True, pairs=False)
    present, predicted = counts.sign(), predicted.reshape(len(features), -1)
    strengths = np.abs(present.T @ (predicted - predicted.mean(axis=0))).sum(axis=1)
    strengths /= np.sqrt(present.sum(axis=0).clip(1))
    return [terms.words[at] for at in np.argsort(-strengths, kind="stable")[:MOST_WORDS]]


class WordUses:
    """How each row's text uses one word: a batch of one for `importance` to shuffle."""

    def __init__(self, features: Table, column: int, word: str) -> None:
        self._features, self._column = features, column
        self.names = [word_name(features.attributes[column].name, word)]
        labels = (*features.attributes[column].labels, "")
        codes = np.nan_to_num(features.column(column), nan=-1)
        self._texts = [labels[code] for code in codes.astype(int).tolist()]
        # In scripts without spaces each character is a word.
        is_alone = len(word) == 1 and not word.isascii()
        pattern = re.escape(word) if is_alone else rf"(?<![^\W_]){re.escape(word)}(?![^\W_])"
        self._pattern = re.compile(pattern, re.IGNORECASE)
        self._uses = [
            self._pattern.findall(text) if word in text.lower() else [] for text in self._texts
        ]

    def values(self) -> np.ndarray:
        return np.array([list(map(len, self._uses))], float)

    def exchanged(self, rows: np.ndarray, _which: np.ndarray, donors: np.ndarray) -> Table:
        """These rows, with their donors' uses of the word in the place of their own."""
        texts = (
            " ".join([self._without(row), *self._uses[donor]])
            for row, donor in zip(rows.tolist(), donors.tolist(), strict=True)
        )
        attribute = replace(self._features.attributes[self._column], labels=tuple(texts))
        changed = Table([attribute], np.arange(len(rows))[:, None])
        return replace_columns(self._features.take(rows), {self._column: changed})

    def _without(self, row: int) -> str:
        return self._pattern.sub("", self._texts[row]) if self._uses[row] else self._texts[row]

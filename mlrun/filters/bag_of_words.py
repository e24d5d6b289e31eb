"""Turning texts into a sparse column for each word."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Literal, Self

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.cells import replace_columns
from mlrun.filters.column_filter import ColumnFilter
from mlrun.filters.filter import Transform, filters, fitted
from mlrun.filters.words import term_counts, words_in
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.support.stored import stored
from mlrun.support.text import counted, listed, one_line
from mlrun.validation.learner import Learner

Weighting = Literal["counts", "binary", "tf-idf", "log-tf-idf"]

_LEAST_TEXTS_FOR_A_PAIR = 10
_PAIR_WEIGHT = 0.5
"""Pairs are rarer than their words, and would otherwise outweigh them."""
_USUAL_TERMS_WITH_PAIRS = 10_000


@lru_cache(maxsize=4 * _USUAL_TERMS_WITH_PAIRS)
def _word_attribute(name: str, number: int) -> Attribute:
    """Folds have most of their words in common, and making them anew takes as long as a fit."""
    return Attribute(name, number=number, is_word=True)


@stored("vocabulary")
@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The words that are kept of one text column in alphabetical order, then the pairs."""

    column: int
    name: str
    number: int
    words: tuple[str, ...]
    rarities: np.ndarray
    """Each word's inverse document frequency."""
    qualified: tuple[str, ...] | None
    """The words whose column is named `name:word`, since the bare word is taken; None for all."""

    @cached_property
    def attributes(self) -> list[Attribute]:
        taken = set(self.words if self.qualified is None else self.qualified)
        names = (f"{self.name}:{word}" if word in taken else word for word in self.words)
        return [_word_attribute(name, self.number) for name in names]

    def table(self, features: Table, lower_case: bool, weighting: Weighting) -> Table:
        from scipy.sparse import csr_array

        has_pairs = bool(self.words) and " " in self.words[-1]
        terms, counts = term_counts(features, self.column, lower_case, has_pairs)
        place_of = np.full(counts.shape[1] + 1, -1, np.int32)  # the last is for absent terms
        place_of[list(map(terms.__getitem__, self.words))] = np.arange(len(self.words))
        places = place_of[counts.indices]
        kept = np.flatnonzero(places >= 0)
        places, starts = places[kept], np.searchsorted(kept, counts.indptr).astype(np.int32)
        values = np.ones(len(kept)) if weighting == "binary" else counts.data[kept].astype(float)
        if weighting == "log-tf-idf":
            values = 1 + np.log(values)
        if weighting in ("tf-idf", "log-tf-idf"):
            values *= self.rarities[places]
            rows = np.repeat(np.arange(len(features)), np.diff(starts))
            values /= np.sqrt(np.bincount(rows, values**2))[rows]
        shape = len(features), len(self.words)
        return Table(self.attributes, csr_array((values, places, starts), shape=shape))


@stored("word-columns")
@dataclass(frozen=True, eq=False)
class WordColumns(Transform):
    vocabularies: tuple[Vocabulary, ...]
    lower_case: bool
    weighting: Weighting

    def apply(self, features: Table) -> Table:
        tables = {
            vocabulary.column: vocabulary.table(features, self.lower_case, self.weighting)
            for vocabulary in self.vocabularies
        }
        return replace_columns(features, tables)

    def describe(self) -> str:
        sizes = (
            f"{counted(len(each.words), 'word')} of {one_line(each.name)}"
            for each in self.vocabularies
        )
        return f"Bag of words ({self.weighting}): {listed(sizes)}."


@filters.register("bag-of-words")
@dataclass(frozen=True, kw_only=True)
class BagOfWords(ColumnFilter):
    """Replace each text column with a sparse column for each word.

    Weka calls this StringToWordVector.
    """

    weighting: Weighting | None = option(
        None,
        "What a word's column holds. By default log-tf-idf for a linear learner, svm, mlp or "
        "estimator, and otherwise counts.",
    )
    pairs: bool | None = option(
        None,
        "Whether pairs of neighbouring words get columns too. By default they do where the "
        "learner makes the weighting log-tf-idf.",
    )
    words: int | Literal["all"] | None = option(
        None,
        "How many words to keep, those in most texts first. By default 1,000 for each class, "
        "from 2,000 to 10,000, or 10,000 with pairs.",
        at_least=1,
    )
    stop_words: tuple[str, ...] = option(
        (), "Words to leave out; 'english' stands for a list of function words."
    )
    lower_case: bool = option(True, "Whether Corn and corn are one word.")

    def ahead_of(self, learner: Learner) -> Self:
        while isinstance(base := getattr(learner, "base", None), Learner):
            learner = base
        if self.weighting or not learner.prefers_tf_idf:
            return self
        return replace(self, weighting="log-tf-idf", pairs=self.pairs is not False)

    def fit(self, train: Task, seed: int) -> tuple[WordColumns, Task]:
        # Short texts that repeat may have been read as labels.
        columns = self.chosen(
            train, ("string", "nominal") if self.columns else ("string",)
        ).tolist()
        if not columns:
            raise MlrunError(
                "bag-of-words found no text column.",
                "If one was read as nominal, name it: --filter 'bag-of-words --columns NAME'.",
            )
        vocabularies = tuple(self._vocabulary(train, at, len(columns) > 1) for at in columns)
        return fitted(WordColumns(vocabularies, self.lower_case, self.weighting or "counts"), train)

    def _vocabulary(self, train: Task, column: int, is_one_of_many: bool) -> Vocabulary:
        terms, counts = term_counts(train.features, column, self.lower_case, bool(self.pairs))
        words = terms.words
        weights = np.repeat(train.weights, np.diff(counts.indptr))
        frequencies = np.bincount(counts.indices, weights, counts.shape[1])
        is_left_out = frequencies < _LEAST_TEXTS_FOR_A_PAIR * train.weights.mean()
        is_left_out[: len(words)] = False
        if stopped := self._stopped():
            is_stopped = np.array([word.lower() in stopped for word in words], bool)
            first, second = np.divmod(terms.pairs, len(words))
            is_left_out |= np.append(is_stopped, is_stopped[first] | is_stopped[second])
        candidates = np.flatnonzero(~is_left_out & (frequencies > 0))
        commonest = np.argsort(-frequencies[candidates], kind="stable")[: self._limit(train)]
        kept = np.sort(candidates[commonest])
        rarities = 1 + np.log((1 + train.weights.sum()) / (1 + frequencies[kept]))
        rarities[kept >= len(words)] *= _PAIR_WEIGHT
        text = train.features.attributes[column]
        others = {each.name for each in (*train.features.attributes, train.target)} - {text.name}
        qualified = None if is_one_of_many else tuple(sorted(others))
        kept_words = tuple(terms.spelled(kept))
        return Vocabulary(column, text.name, text.number, kept_words, rarities, qualified)

    def _limit(self, train: Task) -> int | None:
        # Rarer words cost naive Bayes more in smoothing than they tell it.
        usual = 1_000 * min(max(train.class_count, 2), 10)
        usual = _USUAL_TERMS_WITH_PAIRS if self.pairs else usual
        return None if self.words == "all" else self.words or usual

    def _stopped(self) -> set[str]:
        english = Path(__file__).with_name("stop_words.txt")
        lists = (english.read_text() if each == "english" else each for each in self.stop_words)
        return set(words_in(" ".join(lists), lower_case=True))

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
from mlrun.filters.column_filter import RangeFilter
from mlrun.filters.filter import Transform, filters, fitted
from mlrun.filters.numbering import renumbered
from mlrun.filters.word_vectors import WordVectors, commonest_by_group, row_lengths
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
        has_pairs = bool(self.words) and " " in self.words[-1]
        cells = term_counts(features, (self.column,), lower_case, has_pairs).columns_of(self.words)
        places, starts = cells.indices, cells.indptr
        values = np.ones(len(places)) if weighting == "binary" else cells.data
        if weighting == "log-tf-idf":
            values = 1 + np.log(values)
        if weighting in ("tf-idf", "log-tf-idf"):
            values *= self.rarities[places]
            rows = np.repeat(np.arange(len(features)), np.diff(starts))
            values /= np.sqrt(np.bincount(rows, values**2))[rows]
        cells.data = values
        return Table(self.attributes, cells)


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
class BagOfWords(RangeFilter):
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
    vocabulary: Literal["texts", "by-class", "pooled"] = option(
        "texts",
        "Keep the words in most texts; or as Weka does, the commonest of each class or of all. "
        "The options below need one of Weka's.",
    )
    delimiters: str | None = option(None, r"Split words at these characters only; \t is a tab.")
    min_count: int = option(1, "How often a word must occur.", at_least=1)
    log: bool = option(False, "Take log(1 + value).")
    idf: bool = option(False, "Multiply by log(texts / texts with the word).")
    same_length: bool = option(False, "Scale each row to the mean length of the training rows.")
    prefix: str = option("", "What the names of the word columns begin with.")

    def __post_init__(self) -> None:
        if self.vocabulary != "texts":
            if self.pairs or self.weighting not in (None, "counts", "binary"):
                raise MlrunError(
                    f"the vocabulary {self.vocabulary} takes neither pairs nor tf-idf.",
                    "Use --idf, or --vocabulary texts.",
                )
        elif any(
            (self.delimiters, self.min_count > 1, self.log, self.idf, self.same_length, self.prefix)
        ):
            raise MlrunError(
                "delimiters, min-count, log, idf, same-length and prefix need Weka's vocabulary.",
                "Add --vocabulary by-class.",
            )

    def ahead_of(self, learner: Learner) -> Self:
        while isinstance(base := getattr(learner, "base", None), Learner):
            learner = base
        is_open = not self.weighting and self.vocabulary == "texts"
        if not (is_open and learner.prefers_tf_idf):
            return self
        return replace(self, weighting="log-tf-idf", pairs=self.pairs is not False)

    def fit(self, train: Task, seed: int) -> tuple[Transform, Task]:
        if self.vocabulary != "texts":
            return self._fit_as_weka(train)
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

    def _fit_as_weka(self, train: Task) -> tuple[WordVectors, Task]:
        features, columns = train.features, tuple(self.chosen(train, ("string",)).tolist())
        terms, counts = term_counts(features, columns, self.lower_case, False, self.delimiters)
        groups = [np.arange(len(train))]
        if self.vocabulary == "by-class" and train.kind == "classification":
            classes = np.maximum(train.classes, 0)
            groups = [np.flatnonzero(classes == code) for code in range(train.class_count)]
        stopped = self._stopped()
        is_allowed = np.array([word.lower() not in stopped for word in terms.words], bool)
        kept, frequencies = commonest_by_group(
            counts, groups, is_allowed, self._limit(train), self.min_count
        )
        words = tuple(terms.words[at] for at in kept)
        others = [each for at, each in enumerate(features.attributes) if at not in columns]
        taken = {each.name for each in (*others, train.target) if each.number}
        names = (self.prefix + word for word in words)
        attributes = tuple(_word_attribute(f"word:{n}" if n in taken else n, 0) for n in names)
        rarities = np.log(len(train) / frequencies) if self.idf else np.ones(len(words))
        vectors = WordVectors(
            columns, self.lower_case, self.delimiters, words, attributes,
            binary=self.weighting == "binary", log=self.log, rarities=rarities, length=0.0,
        )  # fmt: skip
        if self.same_length:
            vectors = replace(vectors, length=float(row_lengths(vectors.weighted(features)).mean()))
        return vectors, renumbered(train, fitted(vectors, train)[1])

    def _vocabulary(self, train: Task, column: int, is_one_of_many: bool) -> Vocabulary:
        terms, counts = term_counts(train.features, (column,), self.lower_case, bool(self.pairs))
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

"""Turning texts into a sparse column for each word."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.cells import replace_columns
from mlrun.filters.column_filter import ColumnFilter
from mlrun.filters.filter import Transform, filters, fitted
from mlrun.filters.words import word_counts, words_in
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.support.stored import stored
from mlrun.support.text import counted, listed, one_line

Weighting = Literal["counts", "binary", "tf-idf"]


@stored("vocabulary")
@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The words that are kept of one text column, in alphabetical order."""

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
        return [Attribute(name, number=self.number) for name in names]

    def table(self, features: Table, lower_case: bool, weighting: Weighting) -> Table:
        from scipy.sparse import csr_array

        words, counts = word_counts(features, self.column, lower_case)
        place_of = {word: place for place, word in enumerate(self.words)}
        places = np.array([place_of.get(word, -1) for word in words], np.int32)[counts.indices]
        kept = np.flatnonzero(places >= 0)
        places, starts = places[kept], np.searchsorted(kept, counts.indptr).astype(np.int32)
        values = np.ones(len(kept)) if weighting == "binary" else counts.data[kept].astype(float)
        if weighting == "tf-idf":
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

    weighting: Weighting = option("counts", "What a word's column holds.")
    words: int | Literal["all"] | None = option(
        None,
        "How many words to keep, those in most texts first. By default 1,000 for each class, "
        "from 2,000 to 10,000.",
        at_least=1,
    )
    stop_words: tuple[str, ...] = option(
        (), "Words to leave out; 'english' stands for a list of function words."
    )
    lower_case: bool = option(True, "Whether Corn and corn are one word.")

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
        return fitted(WordColumns(vocabularies, self.lower_case, self.weighting), train)

    def _vocabulary(self, train: Task, column: int, is_one_of_many: bool) -> Vocabulary:
        words, counts = word_counts(train.features, column, self.lower_case)
        weights = np.repeat(train.weights, np.diff(counts.indptr))
        frequencies = np.bincount(counts.indices, weights, len(words))
        if stopped := self._stopped():
            frequencies[[at for at, word in enumerate(words) if word.lower() in stopped]] = 0
        commonest = np.argsort(-frequencies, kind="stable")[: self._limit(train)]
        kept = np.sort(commonest[frequencies[commonest] > 0])
        rarities = 1 + np.log((1 + train.weights.sum()) / (1 + frequencies[kept]))
        text = train.features.attributes[column]
        others = {each.name for each in (*train.features.attributes, train.target)} - {text.name}
        qualified = None if is_one_of_many else tuple(sorted(others))
        kept_words = tuple(words[at] for at in kept.tolist())
        return Vocabulary(column, text.name, text.number, kept_words, rarities, qualified)

    def _limit(self, train: Task) -> int | None:
        # Rarer words cost naive Bayes more in smoothing than they tell it.
        usual = 1_000 * min(max(train.class_count, 2), 10)
        return None if self.words == "all" else self.words or usual

    def _stopped(self) -> set[str]:
        english = Path(__file__).with_name("stop_words.txt")
        lists = (english.read_text() if each == "english" else each for each in self.stop_words)
        return set(words_in(" ".join(lists), lower_case=True))

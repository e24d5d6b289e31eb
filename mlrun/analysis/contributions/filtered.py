"""Tracing the contributions of a filter's columns back to the columns, or words, that it got."""

import numpy as np

from mlrun.analysis.contributions.explainer import Explainer, Term, column_terms, merged, summed
from mlrun.analysis.words import word_name
from mlrun.data.table import Table
from mlrun.filters.bag_of_words import WordColumns
from mlrun.filters.calendar import CalendarParts
from mlrun.filters.discretise import Intervals
from mlrun.filters.filter import Transform, Unchanged
from mlrun.filters.impute import Imputation
from mlrun.filters.log import Logarithms
from mlrun.filters.one_hot import Indicators
from mlrun.filters.ordinal import Positions
from mlrun.filters.remove import KeptColumns
from mlrun.filters.replacing import ReplacedColumns
from mlrun.filters.scaling import ScaledColumns
from mlrun.filters.target_encode import LabelMeans
from mlrun.filters.to_nominal import Labelling
from mlrun.filters.word_vectors import WordVectors

_IN_PLACE = (Unchanged, Imputation, Intervals, Labelling, Logarithms, Positions, ScaledColumns)


class Traced(Explainer):
    """The words that a text lacks count together, as the text's column."""

    def __init__(self, step: Transform, sources: list[Term], inner: Explainer) -> None:
        self._step, self._inner = step, inner
        self.baseline, self.is_sampled = inner.baseline, inner.is_sampled
        own = [sources[term.column] for term in inner.terms]
        pairs = zip(own, inner.terms, strict=True)
        present = [Term(source.column, term.word or source.word) for source, term in pairs]
        absent = [Term(source.column) for source in own]
        self.terms, places = merged(present + absent)
        self._if_present, self._if_absent = places.reshape(2, -1)
        self._is_word = np.array([bool(source.word) for source in own], bool)
        self._columns = [term.column for term in inner.terms]

    def contributions(self, features: Table, mix: np.ndarray) -> np.ndarray:
        filtered, places = self._step.apply(features), self._if_present
        if self._is_word.any():
            is_absent = self._is_word & (filtered.values[:, self._columns] == 0)
            places = np.where(is_absent, self._if_absent, places)
        return summed(self._inner.contributions(filtered, mix), places, len(self.terms))


def sources_of(step: Transform, before: Table, after: Table) -> list[Term] | None:
    """Where each column of `after` comes from. None if the filter may mix columns, as pca does."""
    names = [attribute.name for attribute in before.attributes]
    columns = column_terms(range(len(names)))
    made: dict[int, list[Term]] = {}
    match step:
        case KeptColumns():
            return column_terms(step.columns)
        case Indicators():
            return column_terms(step.encoding.sources)
        case WordVectors():
            name = " or ".join(names[at] for at in step.columns)
            words = [Term(step.columns[0], word_name(name, word)) for word in step.words]
            return [term for term in columns if term.column not in step.columns] + words
        case WordColumns():
            for each in step.vocabularies:
                made[each.column] = [Term(each.column, word_name(each.name, w)) for w in each.words]
        case ReplacedColumns():
            for dates in step.replacements:
                if not isinstance(dates, CalendarParts):
                    return None
                made[dates.column] = [Term(dates.column)] * len(dates.parts)
        case LabelMeans():
            made = {at: [Term(at)] * len(step.suffixes) for at in step.columns}
        case _ if not isinstance(step, _IN_PLACE) or len(after.attributes) != len(names):
            return None
    return [term for column in columns for term in made.get(column.column, [column])]

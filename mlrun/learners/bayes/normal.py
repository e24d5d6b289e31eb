"""Naive Bayes with a table for each nominal attribute and normal curves for each numeric one."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.learners.bayes import factors_kernel
from mlrun.learners.bayes.printing import (
    MOST_SHOWN,
    Line,
    estimates_text,
    nominal_lines,
    numeric_lines,
)
from mlrun.learners.bayes.scores import largest_terms, normalised, steps_of
from mlrun.learners.columns import check_table, label_counts
from mlrun.learners.ranked_rows import stable_order
from mlrun.support.record import Record
from mlrun.support.stored import stored
from mlrun.validation.learner import Model
from mlrun.validation.predictions import softmax

WIDEST_BY_COLUMN = 500
"""A wider sparse table is scored by its stored cells alone."""

_TERMS_AT_ONCE = 2**19
_ATTRIBUTES_SHOWN = 100


@stored("normal-bayes-model")
class NormalModel(Model, Record):
    target: Attribute
    attributes: tuple[Attribute, ...]
    prior: np.ndarray
    counts: np.ndarray
    """[label, class]: 1 plus the weight, for all nominal attributes' labels in turn."""
    precisions: np.ndarray
    moments: np.ndarray
    """[attribute, 0:3, class]: weight, mean and deviation, the last two in precisions."""
    like_weka: bool

    def __post_init__(self) -> None:
        width, classes = len(self.attributes), len(self.target.labels)
        shapes = self.prior.shape, self.counts.shape, self.precisions.shape, self.moments.shape
        labels = self._sizes.clip(0).sum()
        if not classes or shapes != ((classes,), (labels, classes), (width,), (width, 3, classes)):
            raise ValueError("the estimates do not match the attributes and classes")

    def predict(self, features: Table) -> np.ndarray:
        check_table(features, self.attributes)
        if features.is_sparse and len(self.attributes) > WIDEST_BY_COLUMN:
            return softmax(self._sparse_scores(features))
        order = stable_order(features.rows)
        features = features.take(order)
        dense = Table(self.attributes, features.cells) if features.is_sparse else features
        scores = np.tile(self.prior, (len(features), 1))
        products = factors_kernel.Products(scores, self.like_weka)
        for column, size in enumerate(self._sizes.tolist()):
            values = dense.column(column)
            if size >= 0:
                products.by_labels(values, self._shares[self._firsts[column] :][:size])
            else:
                precision = self.precisions[column]
                products.by_steps(steps_of(values, precision), self.moments[column], precision)
        predicted = np.empty_like(scores)
        predicted[order] = normalised(scores)
        return predicted

    def terms(self, columns: np.ndarray, values: np.ndarray) -> np.ndarray:
        """[cell, class]: the logarithms of the factors of single cells; 0 for a missing one."""
        factors = np.ones((len(columns), len(self.prior)))
        known, firsts = ~np.isnan(values), self._firsts[columns]
        nominal, numeric = known & (firsts >= 0), known & (firsts < 0)
        factors[nominal] = self._shares[firsts[nominal] + values[nominal].astype(np.int64)]
        columns = columns[numeric].astype(np.int64)
        steps = steps_of(values[numeric], self.precisions[columns])
        masses = np.empty((len(columns), len(self.prior)))
        factors_kernel.step_factors(
            steps, columns, self.moments, self.precisions, self.like_weka, masses
        )
        factors[numeric] = masses
        return np.log(factors, out=factors)

    def label_weights(self, column: int) -> np.ndarray:
        return self.counts[self._firsts[column] :][: self._sizes[column]]

    def describe(self) -> str:
        return self.text(self._lines)

    def text(self, lines_of: Callable[[int], Iterable[Line]]) -> str:
        """Weka's layout, with these estimates for the attribute at each position."""
        title, names = "Naive Bayes Classifier", self.target.labels
        most = MOST_SHOWN if self.like_weka else _ATTRIBUTES_SHOWN
        return estimates_text(title, "Class", names, self.prior, self.attributes, lines_of, most)

    def _lines(self, column: int) -> Iterator[Line]:
        attribute = self.attributes[column]
        if attribute.is_numeric:
            return numeric_lines(
                attribute, float(self.precisions[column]), self.moments[column], self.like_weka
            )
        return nominal_lines(attribute.labels, self.label_weights(column))

    def explain(self, row: Table) -> str:
        check_table(row, self.attributes)
        terms = self.terms(np.arange(len(self.attributes)), row.values[0])
        scores = np.log(self.prior) + terms.sum(axis=0)
        return largest_terms(self.target, self.prior, terms, scores, row)

    def facts(self) -> dict[str, float | str]:
        return {"size": len(self.attributes)}

    def _sparse_scores(self, features: Table) -> np.ndarray:
        """The scores of a row of zeros, corrected for the cells that are stored."""
        cells, width = features.cells, len(self.attributes)
        of_zeros = self.terms(np.arange(width), np.where(self._sizes == 0, np.nan, 0.0))
        scores = np.tile(np.log(self.prior) + of_zeros.sum(axis=0), (len(features), 1))
        rows = np.repeat(np.arange(len(features)), np.diff(cells.indptr))
        step = _TERMS_AT_ONCE // len(self.prior) + 1
        for start in range(0, len(rows), step):
            part = slice(start, start + step)
            columns = cells.indices[part]
            changes = self.terms(columns, cells.data[part]) - of_zeros[columns]
            for label, change in enumerate(changes.T):
                np.add.at(scores[:, label], rows[part], change)
        return scores

    @cached_property
    def _sizes(self) -> np.ndarray:
        return label_counts(self.attributes)

    @cached_property
    def _firsts(self) -> np.ndarray:
        return first_labels(self._sizes)

    @cached_property
    def _shares(self) -> np.ndarray:
        used = self._sizes > 0
        totals = np.add.reduceat(self.counts, self._firsts[used])
        return self.counts / np.repeat(totals, self._sizes[used], axis=0)


def first_labels(sizes: np.ndarray) -> np.ndarray:
    """Where each nominal attribute's labels begin among those of all; -1 for a numeric one."""
    return np.where(sizes < 0, -1, sizes.clip(0).cumsum() - sizes)

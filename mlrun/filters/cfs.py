"""Correlation-based feature selection (Hall, 1999): a set of columns is good if they go with the
class and not with one another."""

from collections.abc import Sequence

import numpy as np

from mlrun.data.encoding import Encoding
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.cfs_kernel import uncertainties
from mlrun.filters.discretise import Discretise
from mlrun.filters.search import Subset, Trial
from mlrun.support.memory import require_memory_per_job

_NEGLIGIBLE = 1e-6


class CfsScorer:
    """A column's correlations with the others are worked out when it first joins a set."""

    def __init__(self, train: Task) -> None:
        train = train.take(train.is_counted)
        self.width = len(train.features.attributes)
        self._measure = _Uncertainty(train) if train.kind == "classification" else _Pearson(train)
        # Weka keeps correlations as 32-bit floats, which decides ties.
        self._with_class = self._measure.with_class().astype(np.float32).astype(np.float64)
        self._rows: dict[int, np.ndarray] = {}

    def merits(self, held: Subset, changes: Sequence[int]) -> list[float]:
        """The merit of `held` with each of these columns added to it, or taken from it."""
        members, spreads = np.array(held, np.int64), self._measure.spreads
        overlaps = sum((spreads[at] * self._row(at) for at in held), np.zeros(self.width)) * spreads
        gains = spreads * self._with_class
        signs = np.ones(self.width)
        signs[members] = -1
        relevance = gains[members].sum() + signs * gains
        redundancy = overlaps[members].sum() + 2 * signs * overlaps + spreads**2
        is_empty = (redundancy <= 0) | ((signs < 0) & (len(held) == 1))
        merits = relevance / np.sqrt(np.where(is_empty, np.inf, redundancy))
        # So that one set has one merit, from whichever side it is reached.
        return merits[list(changes)].round(12).tolist()

    def trial(self, subset: Subset) -> Trial:
        return Trial(subset, self.merits(subset[1:], subset[:1])[0] if subset else 0.0)

    def with_locally_predictive(self, subset: Subset) -> Subset:
        """Add each column that goes with the class at least as much as with any member."""
        chosen, nearest = set(subset), np.full(self.width, -1.0)
        for column in (*subset, *np.argsort(-self._with_class, kind="stable").tolist()):
            if column in chosen or nearest[column] <= self._with_class[column]:
                chosen.add(column)
                np.maximum(nearest, self._row(column), out=nearest)
        return tuple(sorted(chosen))

    def _row(self, column: int) -> np.ndarray:
        if column not in self._rows:
            row = self._measure.with_column(column).astype(np.float32)
            row[row == 0] = row[column] = 1
            self._rows[column] = row.astype(np.float64)
        return self._rows[column]


class _Uncertainty:
    """For a nominal class: the symmetric uncertainty of labels and intervals."""

    def __init__(self, train: Task) -> None:
        features = Discretise(method="fayyad-irani", better_encoding=True).fit(train, 0)[1].features
        sizes = np.array([len(each.labels) for each in features.attributes], np.int32)
        # Most words and many numbers have one interval, and so tell nothing.
        self.varying = np.flatnonzero(sizes > 1)
        self.sizes, self.spreads = sizes[self.varying], np.ones(len(sizes))
        require_memory_per_job(
            8.0 * int(sizes.max(initial=0)) ** 2,
            "comparing the labels of two columns",
            "Leave out nominal attributes that have very many values, with --ignore.",
        )
        values = features.select(self.varying.tolist()).values.T
        self.codes = np.fmin(values, self.sizes[:, None]).astype(np.int32, order="C")
        self.train, self.weights = train, train.weights / train.weights.sum()

    def with_class(self) -> np.ndarray:
        return self._with(self.train.classes, self.train.class_count)

    def with_column(self, column: int) -> np.ndarray:
        if column not in self.varying:
            return np.zeros(len(self.spreads))
        at = self.varying.searchsorted(column)
        return self._with(self.codes[at], self.sizes[at])

    def _with(self, codes: np.ndarray, size: int) -> np.ndarray:
        found = np.zeros(len(self.spreads))
        found[self.varying] = uncertainties(codes, size, self.codes, self.sizes, self.weights)
        return np.where(found < _NEGLIGIBLE, 0, found)


class _Pearson:
    """For a numeric class: the size of Pearson's r, averaged over the labels by their shares."""

    def __init__(self, train: Task) -> None:
        self.weights = train.weights / train.weights.sum()
        features = Table(train.features.attributes, train.features.values)
        encoding = Encoding.fit(features, train.weights, "normalise", merge_binary=False)
        self.sources, self.starts = encoding.sources, encoding.starts
        self.width = len(features.attributes)
        self.scores, means, deviations = self._standardised(encoding.matrix(features))
        self.is_label = encoding.first_labels[self.sources] >= 0
        self.is_constant = deviations == 0
        self.shares = np.where(self.is_label, means, 1)
        self.indicators = self.scores > 0
        self.outcomes = self._standardised(train.outcomes[:, None])[0][:, 0]
        spreads = np.sqrt(self._by_attribute(self.shares * deviations**2)) * encoding.spreads
        self.spreads = spreads / (spreads.max(initial=0) or 1)

    def with_class(self) -> np.ndarray:
        sizes = np.abs((self.weights * self.outcomes) @ self.scores)
        return self._by_attribute(self.shares * sizes)

    def with_column(self, column: int) -> np.ndarray:
        own = slice(*self.starts[column : column + 2])
        sizes = np.abs((self.scores[:, own].T * self.weights) @ self.scores)
        sizes[self.is_constant[own]] = sizes[:, self.is_constant] = 1
        shares = np.outer(self.shares[own], self.shares)
        if self.is_label[own].any():
            labels = (self.indicators | (self.is_constant & (self.shares > 0)))[:, self.is_label]
            is_own = self.sources[self.is_label] == column
            shares[:, self.is_label] = (labels[:, is_own].T * self.weights) @ labels
        return self._by_attribute((shares * sizes).sum(axis=0))

    def _by_attribute(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.sources, values, self.width)

    def _standardised(self, matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        means = self.weights @ matrix
        centred = np.where(np.ptp(matrix, axis=0) > 0, matrix - means, 0)
        deviations = np.sqrt(self.weights @ centred**2)
        return centred / np.where(deviations > 0, deviations, 1), means, deviations

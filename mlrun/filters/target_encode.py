"""Replacing labels with the mean class of their rows: CatBoost's ordered target statistics."""

from dataclasses import dataclass

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.cells import replace_columns
from mlrun.filters.column_filter import NOMINAL, ColumnFilter
from mlrun.filters.filter import Transform, filters, require_class
from mlrun.spec.options import option
from mlrun.support.stored import stored
from mlrun.support.text import listed, one_line

_MOST_CLASS_COLUMNS = 8
_SMOOTHING = 10.0


@stored("label-means")
@dataclass(frozen=True, eq=False)
class LabelMeans(Transform):
    columns: tuple[int, ...]
    names: tuple[str, ...]
    suffixes: tuple[str, ...]
    """What ends the name of each column that an attribute gives."""
    means: tuple[np.ndarray, ...]
    """For each attribute, a row for each label and a last one for a missing label."""

    def apply(self, features: Table) -> Table:
        pairs = zip(self.columns, self.means, strict=True)
        return self.with_cells(features, [means[_codes(features, at)] for at, means in pairs])

    def with_cells(self, features: Table, cells: list[np.ndarray]) -> Table:
        tables = {}
        for column, values in zip(self.columns, cells, strict=True):
            source = features.attributes[column]
            names = (f"{source.name}:{suffix}" for suffix in self.suffixes)
            tables[column] = Table(
                [Attribute(name, number=source.number) for name in names], values
            )
        return replace_columns(features, tables)

    def describe(self) -> str:
        return f"Target statistics of: {listed(map(one_line, self.names)) or 'no column'}."


@filters.register("target-encode")
@dataclass(frozen=True, kw_only=True)
class TargetEncode(ColumnFilter):
    """Replace each label with the mean class of the training rows that have it.

    A training row's own class never counts: it gets the mean of the rows before it.
    """

    smoothing: float = option(
        _SMOOTHING, "How many rows pull a label's mean to that of all.", above=0
    )

    def fit(self, train: Task, seed: int) -> tuple[LabelMeans, Task]:
        require_class(train, self.name)
        return fit_label_means(train, self.chosen(train, NOMINAL).tolist(), seed, self.smoothing)


def fit_label_means(
    train: Task, columns: list[int], seed: int, smoothing: float = _SMOOTHING
) -> tuple[LabelMeans, Task]:
    """The transform, and the training rows with means of earlier turns (Prokhorenkova, 2018)."""
    weights = train.weights * train.is_counted / train.weights[train.is_counted].mean()
    turns = _turns(train, seed)
    if train.partners is not None:
        # A synthetic row has its parents' class, so it neither tells them that nor hears it.
        is_real = np.isnan(train.partners)
        weights, turns = weights * is_real, _no_later_than_parents(turns, train, is_real)
    suffixes, targets = _targets(train)
    prior = weights / weights.sum() @ targets
    # The last column sums the weights, and the others the weighted distances from the prior.
    terms = np.column_stack([targets - prior, np.ones(len(train))]) * weights[:, None]

    def smoothed(sums: np.ndarray) -> np.ndarray:
        return prior + sums[:, :-1] / (sums[:, -1:] + smoothing)

    means, ordered = [], []
    for column in columns:
        codes = _codes(train.features, column)
        count = len(train.features.attributes[column].labels) + 1
        means.append(smoothed(np.column_stack([np.bincount(codes, t, count) for t in terms.T])))
        ordered.append(smoothed(_sums_of_earlier_turns(terms, codes, turns)))
    names = tuple(train.features.attributes[column].name for column in columns)
    transform = LabelMeans(tuple(columns), names, suffixes, tuple(means))
    return transform, train.with_features(transform.with_cells(train.features, ordered))


def _codes(features: Table, column: int) -> np.ndarray:
    missing = len(features.attributes[column].labels)
    return np.fmin(features.column(column), missing).astype(np.intp)


def _targets(train: Task) -> tuple[tuple[str, ...], np.ndarray]:
    """The names and values of what is averaged. Many classes are told by their binary digits."""
    count = train.class_count
    if not count:
        return ("mean",), np.nan_to_num(train.outcomes)[:, None]
    if count > _MOST_CLASS_COLUMNS:
        digits = np.arange((count - 1).bit_length())
        return tuple(f"bit{digit}" for digit in digits), train.classes[:, None] >> digits & 1
    first = int(count == 2)
    return train.target.labels[first:], train.classes[:, None] == np.arange(first, count)


def _turns(train: Task, seed: int) -> np.ndarray:
    """Each row's place in time, or else in a random order in which a group shares one place."""
    if train.times is not None:
        return np.unique(train.times, return_inverse=True)[1]
    units = np.arange(len(train)) if train.groups is None else train.groups
    distinct, places = np.unique(units, return_inverse=True)
    return np.random.default_rng(seed % 2**64).permutation(len(distinct))[places]


def _no_later_than_parents(turns: np.ndarray, train: Task, is_real: np.ndarray) -> np.ndarray:
    units = np.unique(
        np.append(np.asarray(train.groups), np.asarray(train.partners)), return_inverse=True
    )[1]
    parents, earliest = units.reshape(2, -1), np.full(units.max() + 1, turns.max())
    np.minimum.at(earliest, parents[0, is_real], turns[is_real])
    return np.where(is_real, turns, np.minimum(turns, earliest[parents].min(axis=0)))


def _sums_of_earlier_turns(terms: np.ndarray, codes: np.ndarray, turns: np.ndarray) -> np.ndarray:
    """For each row, the sum over the rows that have its label and an earlier turn."""
    label_keys = codes * (turns.max() + 1)
    order = np.argsort(label_keys + turns, kind="stable")
    keys = (label_keys + turns)[order]
    running = np.concatenate([np.zeros_like(terms[:1]), terms[order].cumsum(axis=0)])
    sums = np.empty_like(terms)
    sums[order] = running[keys.searchsorted(keys)] - running[keys.searchsorted(label_keys[order])]
    return sums

"""Made-up rows that stand for the training data, so that a model file holds no real row for it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.data.task import Task

_ROWS = 32
_MOST_ROWS_SORTED, _MOST_CELLS_SORTED = 2000, 100_000


def background_of(train: Task) -> Table:
    """Each column holds evenly spaced quantiles of its values in a random order. Texts are empty,
    and so are the rows of a sparse table."""
    features, random = train.features, np.random.default_rng(0)
    attributes = _without_texts(features.attributes)
    if features.is_sparse:
        from scipy.sparse import csr_array

        return Table(attributes, csr_array((_ROWS, len(attributes))))
    counted = np.flatnonzero(train.is_counted)
    most = np.clip(_MOST_CELLS_SORTED // (len(attributes) + 1), _ROWS, _MOST_ROWS_SORTED)
    rows = random.choice(counted, most, replace=False) if len(counted) > most else counted
    values, weights = features.take(rows).values, train.weights[rows]
    order = values.argsort(axis=0)
    shares = weights[order].cumsum(axis=0) / weights.sum()
    places = np.array([(shares < (at + 0.5) / _ROWS).sum(axis=0) for at in range(_ROWS)])
    cells = np.take_along_axis(values, np.take_along_axis(order, places, axis=0), axis=0)
    cells[:, [each.is_unstructured for each in attributes]] = np.nan
    return Table(attributes, random.permuted(cells, axis=0))


def unknown_background(attributes: Sequence[Attribute]) -> Table:
    """For a model that kept none: rows in which every value is missing."""
    return Table(_without_texts(attributes), np.full((_ROWS, len(attributes)), np.nan))


def _without_texts(attributes: Sequence[Attribute]) -> list[Attribute]:
    return [replace(each, labels=()) if each.is_unstructured else each for each in attributes]

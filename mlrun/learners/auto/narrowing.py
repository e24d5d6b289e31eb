"""A narrower table for the members whose time grows with every word and label."""

import numpy as np

from mlrun.data.task import Task
from mlrun.filters.bag_of_words import BagOfWords
from mlrun.filters.filter import Chain, Transform, fitted
from mlrun.filters.remove import KeptColumns
from mlrun.filters.target_encode import fit_label_means

_MOST_SPARSE_COLUMNS = 1000
_MOST_LABELS = 100


def narrowed(train: Task, seed: int, effort: float) -> tuple[Chain, Task]:
    """The commonest words or fullest sparse columns, and target statistics for many labels."""
    steps: list[Transform] = []
    most = round(_MOST_SPARSE_COLUMNS * effort)
    if any(attribute.type == "string" for attribute in train.features.attributes):
        words, train = BagOfWords(weighting="binary", words=most, pairs=False).fit(train, seed)
        steps.append(words)
    features = train.features
    if features.is_sparse and len(features.attributes) > most:
        filled = np.bincount(features.cells.indices, minlength=len(features.attributes))
        is_word = np.array([attribute.is_word for attribute in features.attributes])
        kept, train = fitted(KeptColumns.of(features, np.lexsort([-filled, is_word])[:most]), train)
        steps.append(kept)
    attributes = train.features.attributes
    if columns := [at for at, each in enumerate(attributes) if len(each.labels) > _MOST_LABELS]:
        means, train = fit_label_means(train, columns, seed)
        steps.append(means)
    return Chain(tuple(steps)), train

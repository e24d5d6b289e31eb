"""Drawing training rows so that each class has a chosen number of them."""

from collections.abc import Callable

import numpy as np

from mlrun.data.task import Task
from mlrun.filters.filter import Unchanged, kept_rows, require_class
from mlrun.support.java_random import JavaRandom
from mlrun.support.memory import require_memory

BYTES_FOR_A_ROW = 48
ONLY_FOR_CLASSES = "Leave this filter out, or use --task classification if the numbers are labels."


def resized_classes(
    train: Task, seed: int, name: str, wanted: Callable[[np.ndarray], np.ndarray]
) -> tuple[Unchanged, Task]:
    """`wanted` gives new sizes for those of the classes that have rows. Within a class, no row is
    taken again before all have been taken. Rows without a class or a weight stay as they are."""
    require_class(train, name, ONLY_FOR_CLASSES)
    rows = JavaRandom(seed).shuffled(np.flatnonzero((train.classes >= 0) & (train.weights > 0)))
    rows = rows[np.argsort(train.classes[rows], kind="stable")]
    sizes = np.unique_counts(train.classes[rows]).counts
    each, spare = np.divmod(np.floor(wanted(sizes) + 0.5).astype(np.int64), sizes)
    turns = np.arange(len(rows)) - np.repeat(sizes.cumsum() - sizes, sizes)
    copies = np.ones(len(train), dtype=np.int64)
    copies[rows] = np.repeat(each, sizes) + (turns < np.repeat(spare, sizes))
    require_memory(
        BYTES_FOR_A_ROW * float(copies.sum()), f"{name[:-1]}ing to {copies.sum():,} rows"
    )
    summary = f"{name.capitalize()}d the training rows from {len(train):,} to {copies.sum():,}."
    return kept_rows(train, np.repeat(np.arange(len(train)), copies), summary)

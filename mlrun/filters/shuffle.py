"""Putting the training rows in a random order."""

from dataclasses import dataclass

import numpy as np

from mlrun.data.task import Task
from mlrun.filters.filter import Filter, Unchanged, filters
from mlrun.support.java_random import JavaRandom
from mlrun.validation.own_seed import own_seed_option, seed_of


@filters.register("shuffle")
@dataclass(frozen=True, kw_only=True)
class Shuffle(Filter):
    """Put the training rows in a random order.

    Weka calls this Randomize.
    """

    own_seed: int | None = own_seed_option()

    def fit(self, train: Task, seed: int) -> tuple[Unchanged, Task]:
        rows = JavaRandom(seed_of(self, seed)).shuffled(np.arange(len(train)))
        return Unchanged("Shuffled the training rows."), train.take(rows)

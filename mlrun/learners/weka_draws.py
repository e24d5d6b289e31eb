"""How Weka's learners seed one another, and resample for those that take no row weights."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.numbering import class_position
from mlrun.support.java_random import JavaRandom, string_hash

Seeded = TypeVar("Seeded")


def has_own_seed(component: object) -> bool:
    return getattr(component, "own_seed", None) is not None


def reseeded(component: Seeded, random: JavaRandom) -> Seeded:
    """The component with the next seed draw. One without a seed of its own draws nothing."""
    if not has_own_seed(component):
        return component
    return replace(component, own_seed=random.seed_draw())  # type: ignore[type-var]


def takes_weights(learner: object) -> bool:
    """Whether Weka's counterpart does. All of our learners do."""
    return getattr(learner, "weka_takes_weights", True)


def resampled(train: Task, random: JavaRandom, count: int | None = None) -> Task:
    """Rows drawn by their weights, as copies of weight 1, in the order of the draws."""
    rows = random.weighted_draws(train.weights, len(train) if count is None else count)
    # The copies of a row form a group, so that inner validation cannot test on one of them.
    grouped = train if train.groups is not None else replace(train, groups=np.arange(len(train)))
    return grouped.take(rows).with_weights(np.ones(len(rows)))


def needs_resampling(learner: object, train: Task) -> bool:
    """Whether the rows' weights differ, and the learner's counterpart takes none."""
    return not takes_weights(learner) and bool((train.weights != train.weights[0]).any())


def for_learner(learner: object, train: Task, seed: int) -> Task:
    """The rows, or where the learner needs it a resample from a data-seeded generator."""
    return resampled(train, data_seeded(train, seed)) if needs_resampling(learner, train) else train


def data_seeded(train: Task, seed: int) -> JavaRandom:
    """A generator that depends on the text of one row, which the seed picks."""
    from mlrun.data.writers.weka_cells import weka_spellers

    row = train.take([JavaRandom(seed).below(len(train))])
    attributes, cells = list(row.features.attributes), row.features.values[0]
    place = class_position(train)
    attributes.insert(place, train.target)
    cells = np.insert(cells, place, row.outcomes)
    shown = np.flatnonzero(cells) if train.features.is_sparse else np.arange(len(cells))
    table = Table([attributes[at] for at in shown], cells[None, shown])
    texts = [spell(table.column(at))[0] for at, spell in enumerate(weka_spellers(table))]
    text = ",".join(texts)
    if train.features.is_sparse:
        text = "{" + ",".join(map("{} {}".format, shown, texts)) + "}"
    return JavaRandom(string_hash(text) + seed)

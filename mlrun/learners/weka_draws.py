"""How Weka's learners seed one another, and resample for those that take no row weights."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import TypeVar

import numpy as np

from mlrun.data.attribute import Attribute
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


def resampled_for(
    learner: object, train: Task, random: JavaRandom, count: int | None = None
) -> Task:
    """One of Weka's learners that split their rows does not keep the copies of a row together."""
    sample = resampled(train, random, count)
    return (
        replace(sample, groups=None) if has_own_seed(learner) and train.groups is None else sample
    )


def bag_size(train: Task, percent: float) -> int:
    return max(1, int(len(train) * (percent / 100)))


def needs_resampling(learner: object, train: Task) -> bool:
    """Whether the rows' weights differ, and the learner's counterpart takes none."""
    return not takes_weights(learner) and bool((train.weights != train.weights[0]).any())


def for_learner(learner: object, train: Task, seed: int) -> Task:
    """The rows, or where the learner needs it a resample from a data-seeded generator."""
    return resampled(train, data_seeded(train, seed)) if needs_resampling(learner, train) else train


def data_seeded(train: Task, seed: int) -> JavaRandom:
    """A generator that depends on the text of one row, which the seed picks."""
    return seeded_by_rows(train, [JavaRandom(seed).below(len(train))], [seed])[0]


def seeded_by_rows(train: Task, rows: Sequence[int], seeds: Sequence[int]) -> list[JavaRandom]:
    """For each seed, the generator that it gives together with the text of its row."""
    from mlrun.data.cell_texts import spelt_rows
    from mlrun.data.writers.weka_cells import rounding_speller, weka_spellers

    def spelt(attributes: list[Attribute], cells: np.ndarray) -> Iterator[str]:
        table = Table(attributes, cells)
        return chain.from_iterable(spelt_rows(table, weka_spellers(table)))

    def sparse_text(row: np.ndarray) -> str:
        shown = np.flatnonzero(row).tolist()
        texts = (
            number
            if attributes[at].type == "numeric"
            else next(spelt([attributes[at]], row[None, [at]]))
            for at, number in zip(shown, rounding_speller(6)(row[shown]), strict=True)
        )
        return "{" + ",".join(map("{} {}".format, shown, texts)) + "}"

    picked, attributes, place = (
        train.take(rows),
        [*train.features.attributes],
        class_position(train),
    )
    attributes.insert(place, train.target)
    cells = np.insert(picked.features.values, place, picked.outcomes, axis=1)
    texts = map(sparse_text, cells) if train.features.is_sparse else spelt(attributes, cells)
    return [JavaRandom(string_hash(text) + seed) for text, seed in zip(texts, seeds, strict=True)]

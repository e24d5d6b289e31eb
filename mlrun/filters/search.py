"""Searching for the set of columns with which a learner does best."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mlrun.data.task import Task
from mlrun.filters.remove import kept_columns
from mlrun.support.threads import thread_map
from mlrun.validation.learner import Learner
from mlrun.validation.metrics import Metric
from mlrun.validation.resampling import resample_variants
from mlrun.validation.splits import inner_splits

Subset = tuple[int, ...]
"""Column positions, rising."""

_CROSSOVER_RATE = 0.6


class Trial(NamedTuple):
    columns: Subset
    score: float


def toggled(subset: Subset, column: int) -> Subset:
    """With the column added, or taken out if it is there."""
    return tuple(sorted({*subset} ^ {column}))


class SubsetScorer:
    """Scores subsets on the same inner folds, each only once."""

    def __init__(self, train: Task, learner: Learner, metric: Metric, folds: int, seed: int):
        self.task = train.take(train.is_counted)
        self.learner, self.metric = learner, metric
        self.width = len(train.features.attributes)
        self.splits = inner_splits(self.task, folds, seed)
        self.scores: dict[Subset, float] = {}

    def trials(self, subsets: Sequence[Subset]) -> list[Trial]:
        new = [subset for subset in dict.fromkeys(subsets) if subset not in self.scores]
        self.scores.update(zip(new, thread_map(self._score, new), strict=True))
        return [Trial(subset, self.scores[subset]) for subset in subsets]

    def merit(self, trial: Trial) -> tuple[float, int]:
        """Largest for the best score and then the fewest columns; an undefined score is worst."""
        score = float(f"{self.metric.better * trial.score:.12g}")  # rounding must not break a tie
        return -np.inf if np.isnan(score) else score, -len(trial.columns)

    def best(self, trials: Sequence[Trial]) -> Trial:
        return max(trials, key=self.merit)

    def _score(self, subset: Subset) -> float:
        task = self.task.with_features(kept_columns(self.task.features, np.array(subset)))
        splits = (split._replace(task=task) for split in self.splits)
        return self.metric.of(resample_variants([self.learner], splits)[0])


def stepwise(scorer: SubsetScorer, forward: bool, size: int | None, patience: int) -> list[Trial]:
    """Add or drop the best column, until `size` are left or `patience` steps bring no gain."""
    everything = tuple(range(scorer.width))
    path = [] if forward else scorer.trials([everything])
    held = () if forward else everything
    last_size = min(size or (scorer.width if forward else 1), scorer.width)
    while len(held) != last_size:
        subsets = [toggled(held, at) for at in everything if (at in held) != forward]
        path.append(scorer.best(scorer.trials(subsets)))
        held = path[-1].columns
        if size is None and scorer.best(path) not in path[-patience:]:
            break
    return path


def genetic(
    scorer: SubsetScorer, size: int | None, population: int, generations: int, seed: int
) -> Iterator[Trial]:
    """The best of each generation, which also survives into the next. Parents win a tournament of
    two; a child mixes their columns, and has one column switched on average."""
    rng = np.random.default_rng(seed % 2**32)
    most = size or scorer.width
    genes = rng.random((population, scorer.width)) < min(0.5, most / scorer.width)
    for _ in range(generations):
        for row in genes:
            row[rng.permutation(np.flatnonzero(row))[most:]] = False
            row[rng.integers(scorer.width)] |= not row.any()
        trials = scorer.trials([tuple(np.flatnonzero(row).tolist()) for row in genes])
        order = sorted(range(population), key=lambda at: scorer.merit(trials[at]), reverse=True)
        yield trials[order[0]]
        ranked = genes[order]
        mothers, fathers = ranked[rng.integers(population, size=(2, 2, population)).min(axis=0)]
        crossed = rng.random((population, 1)) < _CROSSOVER_RATE
        genes = np.where(crossed & (rng.random(genes.shape) < 0.5), fathers, mothers)
        genes ^= rng.random(genes.shape) < 1 / scorer.width
        genes[0] = ranked[0]

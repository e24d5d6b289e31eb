"""Breiman's random forest, for classes and for numbers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, Self

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.trees.forest_model import RandomForestModel, smoothed
from mlrun.learners.trees.growth import grow_bagged
from mlrun.learners.trees.parameters import TreeParameters
from mlrun.learners.trees.random_tree import RandomTreeOptions
from mlrun.learners.trees.temperature import fit_temperature, tempered
from mlrun.learners.trees.training_data import TrainingData
from mlrun.learners.trees.tree import Trees
from mlrun.learners.weka_draws import bag_size, seeded_by_rows
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.support.java_random import JavaRandom
from mlrun.support.memory import require_memory_per_job
from mlrun.support.text import counted
from mlrun.support.threads import thread_map
from mlrun.validation.learner import Data, OutOfFoldFit, learners
from mlrun.validation.own_seed import seed_of

MOST_TREES = 100_000

_FEWEST_VOTING = 30
"""With fewer trees, the third of them that did not draw a row is no likeness of the forest."""

_TEMPERATURE_ROWS = 1000
"""So many rows are enough to choose one number."""

_ROWS_PER_BATCH = 50_000
"""Small trees are grown many to a call, so that the Python around them costs little."""


@learners.register("random-forest")
@dataclass(frozen=True, kw_only=True)
class RandomForest(RandomTreeOptions):
    """Average unpruned trees, each grown on a bootstrap sample with random attributes."""

    accepts: ClassVar[Data] = Data.TABLE | Data.UNLABELLED

    trees: int = option(100, "How many trees to grow.", at_least=1, at_most=MOST_TREES)
    splitter: Literal["best", "random"] = option(
        "best", "Try each attribute's best test, or a random one (extremely randomised trees)."
    )
    binary: bool = option(True, "Test one nominal value against the rest, not each value.")
    smoothing: float = option(
        1, "Add so many trees that favour no class, so that no probability is 0.", at_least=0
    )
    temperature: float | None = option(
        None,
        "Below 1 the probabilities are bolder than the trees' mean. By default fitted out of bag.",
        above=0,
    )
    out_of_bag: bool = option(True, "Work out the out-of-bag error, for the printed model.")
    method: Literal["fast", "weka"] = option(
        "fast", "weka bags Weka's RandomTree, which shares a row with a gap among all branches."
    )
    sample_percent: float = option(
        100, "The size of a sample, as a share of the training rows.", above=0, at_most=100
    )

    def __post_init__(self) -> None:
        if self.method == "weka" and (self.binary or self.splitter != "best"):
            raise MlrunError(
                "a forest of --method weka takes neither --binary nor --splitter random.",
                "Use the learner random-forest with --method fast, or give --no-binary.",
            )
        if self.method == "fast" and (
            self.min_variance or self.random_ties or self.sample_percent < 100
        ):
            raise MlrunError(
                "--min-variance, --random-ties and --sample-percent need --method weka.",
                "Use the learner RandomForest.",
            )

    def for_scoring(self) -> Self:
        return replace(self, out_of_bag=False)

    def fit(self, train: Task, seed: int) -> RandomForestModel:
        # A row's relatives, its copies or its future would be in the bag and flatter the figure.
        out_of_bag = self.out_of_bag and train.groups is None and train.times is None
        return self._fit(train, seed, out_of_bag)[0]

    def fit_out_of_fold(self, train: Task, seed: int) -> OutOfFoldFit | None:
        if not self._can_judge(train):
            return None
        model, predicted = self.fit_out_of_bag(train, seed)
        rows = _predicted_rows(predicted)
        return (model, rows, predicted[rows]) if len(rows) else None

    def fit_out_of_bag(self, train: Task, seed: int) -> tuple[RandomForestModel, np.ndarray]:
        """The model, and each training row's prediction by the trees that did not draw it; NaN if
        all of them did. These predictions respect neither groups nor time."""
        return self._fit(train, seed, out_of_bag=True)

    def _fit(
        self, train: Task, seed: int, out_of_bag: bool
    ) -> tuple[RandomForestModel, np.ndarray]:
        bagged = train if self.method == "weka" else train.labelled()
        sample = self._temperature_rows(bagged, seed)
        batches, predicted = self._grown(bagged, seed, slice(None) if out_of_bag else sample)
        temperature, error = self.temperature or 1.0, None
        if len(sample):
            of_sample = predicted[sample] if out_of_bag else predicted
            temperature = fit_temperature(of_sample, bagged.classes[sample], bagged.weights[sample])
        if out_of_bag:
            of_labelled = tempered(predicted, temperature) if train.class_count else predicted
            of_labelled = of_labelled[bagged.has_class]
            error = _out_of_bag_error(train.labelled(), of_labelled)
            predicted = np.full((len(train), *predicted.shape[1:]), np.nan)
            predicted[train.has_class] = of_labelled
        attributes = train.features.attributes
        model = RandomForestModel(
            attributes,
            train.target,
            batches,
            self.tried(len(attributes)),
            error,
            out_of_bag,
            self.smoothing,
            temperature,
        )
        return model, predicted

    def _grown(
        self, train: Task, seed: int, judged: np.ndarray | slice
    ) -> tuple[tuple[Trees, ...], np.ndarray]:
        """The trees, and their out-of-bag predictions for the `judged` rows."""
        grow = self._weka_batches if self.method == "weka" else self._fast_batches
        step = max(1, _ROWS_PER_BATCH // len(train))
        parts = [range(at, min(at + step, self.trees)) for at in range(0, self.trees, step)]
        cells = (train.features if isinstance(judged, slice) else train.features.take(judged)).cells
        batches, voters = [], np.zeros(cells.shape[0])
        sums = np.zeros((len(voters), train.class_count or 1))
        for batch, draws in grow(train, TrainingData(train), parts, seed_of(self, seed)):
            require_memory_per_job(
                batch.byte_count() / len(batch.roots) * self.trees,
                f"a forest of {counted(self.trees, 'tree')} on {counted(len(train), 'row')}",
                "Use fewer --trees.",
            )
            batches.append(batch)
            if len(voters):
                drawn = np.ascontiguousarray(draws[:, judged])
                voters += (drawn == 0).sum(axis=0)
                batch.add_predictions(sums, cells, part=1 / self.trees, skipped=drawn)
        voters = np.where(voters > 0, voters, np.nan)[:, None]
        means = sums / (voters / self.trees)
        predicted = smoothed(means, voters, self.smoothing) if train.class_count else means[:, 0]
        return tuple(batches), predicted

    def _temperature_rows(self, train: Task, seed: int) -> np.ndarray:
        """The rows whose out-of-bag predictions choose the temperature; none if they cannot."""
        is_fitted = self.temperature is None and train.class_count and self._can_judge(train)
        rows = np.flatnonzero(train.is_counted) if is_fitted else np.empty(0, np.intp)
        if len(rows) <= _TEMPERATURE_ROWS:
            return rows
        return np.sort(np.random.default_rng(seed % 2**64).permutation(rows)[:_TEMPERATURE_ROWS])

    def _can_judge(self, train: Task) -> bool:
        """Whether out-of-bag predictions are like the forest's for new rows."""
        return train.groups is None and train.times is None and self.trees >= _FEWEST_VOTING

    def _fast_batches(
        self, train: Task, data: TrainingData, parts: list[range], seed: int
    ) -> Iterator[tuple[Trees, np.ndarray]]:
        """Some trees at a time, and how often each of them drew each row."""
        tried = self.tried(len(data.nominal))
        settings = TreeParameters(self.splitter, self.min_leaf, self.max_depth, tried, self.binary)
        random = JavaRandom(seed)
        seeded = [(len(part), random.below(2**30)) for part in parts]
        return thread_map(lambda part: grow_bagged(data, settings, *part), seeded)

    def _weka_batches(
        self, train: Task, data: TrainingData, parts: list[range], seed: int
    ) -> Iterator[tuple[Trees, np.ndarray]]:
        random, size = JavaRandom(seed), bag_size(train, self.sample_percent)
        seeds, has_class = [random.seed_draw() for _ in range(self.trees)], train.has_class

        def bag(tree: int) -> np.ndarray:
            drawn = JavaRandom(seed + tree).weighted_draws(train.weights, size)
            copies = np.bincount(drawn, minlength=len(train)) * has_class
            return copies if copies.any() else has_class

        def grow(part: range) -> tuple[Trees, np.ndarray]:
            draws = np.array([bag(tree) for tree in part], np.int32)
            own = seeds[part.start : part.stop]
            bags = zip(map(np.flatnonzero, draws), own, strict=True)
            picked = [rows[JavaRandom(each).below(len(rows))] for rows, each in bags]
            generators = seeded_by_rows(train, picked, own)
            return self.grow(data, draws.astype(float), generators, bootstrap=True), draws

        return thread_map(grow, parts)


def _predicted_rows(predicted: np.ndarray) -> np.ndarray:
    """Those that some tree did not draw."""
    return np.flatnonzero(~np.isnan(predicted.reshape(len(predicted), -1)[:, 0]))


def _out_of_bag_error(train: Task, predicted: np.ndarray) -> float | None:
    scored = _predicted_rows(predicted)
    if not len(scored):
        return None
    weights, predicted = train.weights[scored], predicted[scored]
    if train.class_count:
        return float(np.average(predicted.argmax(axis=1) != train.classes[scored], weights=weights))
    halves = predicted / 2 - train.outcomes[scored] / 2
    scale = float(np.abs(halves).max()) or 1.0  # so that no square overflows
    return 2 * scale * float(np.average((halves / scale) ** 2, weights=weights)) ** 0.5

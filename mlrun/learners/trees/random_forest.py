"""Breiman's random forest, for classes and for numbers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, Self

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.trees.growth import grow_bagged
from mlrun.learners.trees.parameters import TreeParameters
from mlrun.learners.trees.random_tree import RandomTreeOptions
from mlrun.learners.trees.temperature import fit_temperature, tempered
from mlrun.learners.trees.training_data import TrainingData
from mlrun.learners.trees.tree import Trees, require_sound
from mlrun.learners.trees.wording import number, ranking
from mlrun.learners.weka_draws import bag_size, seeded_by_rows
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.support.java_random import JavaRandom
from mlrun.support.memory import require_memory_per_job
from mlrun.support.stored import stored
from mlrun.support.text import aligned, counted, decimals
from mlrun.support.threads import thread_map
from mlrun.validation.learner import Data, Model, OutOfFoldFit, learners
from mlrun.validation.own_seed import seed_of

MOST_TREES = 100_000

_FEWEST_VOTING = 30
"""With fewer trees, the third of them that did not draw a row is no likeness of the forest."""

_TEMPERATURE_ROWS = 1000

_ROWS_PER_BATCH = 50_000
"""Small trees are grown many to a call, so that the Python around them costs little."""


@stored("forest-model")
@dataclass(frozen=True, eq=False)
class RandomForestModel(Model):
    attributes: tuple[Attribute, ...]
    target: Attribute
    batches: tuple[Trees, ...]
    tried: int
    out_of_bag_error: float | None
    """The error rate or root mean squared error; None if it is unknown."""
    out_of_bag_wanted: bool
    smoothing: float
    temperature: float

    def __post_init__(self) -> None:
        fitting = [batch.fits(self.attributes, self.target) for batch in self.batches]
        require_sound(bool(fitting) and all(fitting) and self.smoothing >= 0)
        require_sound(self.temperature > 0)

    @property
    def tree_count(self) -> int:
        return sum(len(batch.roots) for batch in self.batches)

    def predict(self, features: Table) -> np.ndarray:
        means, trees = np.zeros((len(features), len(self.target.labels) or 1)), self.tree_count
        # Weka divides the summed probabilities by their total, which decides ties.
        is_summed = self.target.is_nominal and self.batches[0].share is not None
        for batch in self.batches:
            batch.add_predictions(means, features.cells, part=1.0 if is_summed else 1 / trees)
        if is_summed:
            means /= means.cumsum(axis=1)[:, -1:]
        if not self.target.is_nominal:
            return means[:, 0]
        return tempered(_smoothed(means, trees, self.smoothing), self.temperature)

    def importance(self) -> np.ndarray:
        """Each attribute's part of all that the tests gain in information or squared error."""
        gains = np.zeros(len(self.attributes))
        for batch in self.batches:
            tests = batch.child_count > 0
            gains += np.bincount(
                batch.column[tests], (batch.gain * batch.weight)[tests], len(gains)
            )
        return gains / (gains.sum() or 1)

    def describe(self) -> str:
        error = self.out_of_bag_error
        if not self.out_of_bag_wanted:
            out_of_bag = "Out-of-bag error: not worked out"
        elif error is None:
            out_of_bag = "Out-of-bag error: unknown, as every tree drew every row"
        elif self.target.is_nominal:
            out_of_bag = f"Out-of-bag error: {decimals(100 * error)} %"
        else:
            out_of_bag = f"Out-of-bag root mean squared error: {number(error)}"
        lines = [
            f"Random forest of {counted(self.tree_count, 'tree')}, trying {self.tried:,} of "
            f"{counted(len(self.attributes), 'attribute')} at each node",
            "",
            f"Mean size of a tree: {decimals(self._size() / self.tree_count, 1)}",
            out_of_bag,
            *([f"Temperature: {decimals(self.temperature, 2)}"] if self.temperature != 1 else []),
            "",
            ranking(
                "Attribute importance, as a part of all gain", self.attributes, self.importance()
            ),
        ]
        return "\n".join(lines).rstrip()

    def explain(self, row: Table) -> str:
        answers, tests = zip(*(_paths(batch, row.values) for batch in self.batches), strict=True)
        each = np.concatenate(answers)
        if self.target.is_nominal:
            votes, means = np.bincount(each.argmax(axis=1), minlength=each.shape[1]), each.mean(0)
            order = [at for at in np.argsort(-means, kind="stable")[:10] if means[at] > 0]
            predicted = self.predict(row)[0]
            rows = [(self.target.labels[at], votes[at], f"{predicted[at]:.3f}") for at in order]
            summary = aligned([("class", "trees for it", "probability"), *rows])
        else:
            low, high = np.quantile(each, [0.05, 0.95], method="nearest")
            summary = (
                f"The mean of the trees is {number(self.predict(row)[0])}; "
                f"90% of them lie from {number(low)} to {number(high)}."
            )
        title, per_tree = "Tests on the row's path, per tree", np.sum(tests, axis=0) / len(each)
        return f"{summary}\n\n{ranking(title, self.attributes, per_tree, 10)}".rstrip()

    def facts(self) -> dict[str, float | str]:
        leaves = sum(int(np.count_nonzero(batch.child_count == 0)) for batch in self.batches)
        return {"size": self._size(), "leaves": leaves}

    def _size(self) -> int:
        return sum(len(batch.kind) for batch in self.batches)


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
        rows = np.flatnonzero(~np.isnan(predicted.reshape(len(train), -1)[:, 0]))
        return (model, rows, predicted[rows]) if len(rows) else None

    def fit_out_of_bag(self, train: Task, seed: int) -> tuple[RandomForestModel, np.ndarray]:
        """The model, and each training row's prediction by the trees that did not draw it; NaN if
        all of them did. These predictions respect neither groups nor time."""
        return self._fit(train, seed, out_of_bag=True)

    def _fit(
        self, train: Task, seed: int, out_of_bag: bool
    ) -> tuple[RandomForestModel, np.ndarray]:
        has_class, bagged = train.has_class, train if self.method == "weka" else train.labelled()
        features, data = bagged.features, TrainingData(bagged)
        grow = self._weka_batches if self.method == "weka" else self._fast_batches
        step = max(1, _ROWS_PER_BATCH // len(bagged))
        parts = [range(at, min(at + step, self.trees)) for at in range(0, self.trees, step)]
        sample = self._temperature_rows(bagged, seed)
        judged = slice(None) if out_of_bag else sample
        cells = features.cells if out_of_bag else features.take(sample).cells
        batches, voters = [], np.zeros(cells.shape[0])
        sums = np.zeros((len(voters), train.class_count or 1))
        for batch, draws in grow(bagged, data, parts, seed_of(self, seed)):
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
        means, temperature, error = sums / (voters / self.trees), self.temperature or 1.0, None
        predicted = _smoothed(means, voters, self.smoothing) if train.class_count else means[:, 0]
        if len(sample):
            temperature = fit_temperature(
                predicted[sample] if out_of_bag else predicted,
                bagged.classes[sample],
                bagged.weights[sample],
            )
        if out_of_bag:
            predicted = tempered(predicted, temperature) if train.class_count else predicted
            is_scored = ~np.isnan(voters[:, 0]) & bagged.has_class
            error = _out_of_bag_error(bagged, predicted, is_scored)
            labelled = predicted[bagged.has_class]
            predicted = np.full((len(train), *predicted.shape[1:]), np.nan)
            predicted[has_class] = labelled
        model = RandomForestModel(
            features.attributes,
            train.target,
            tuple(batches),
            self.tried(data),
            error,
            out_of_bag,
            self.smoothing,
            temperature,
        )
        return model, predicted

    def _temperature_rows(self, train: Task, seed: int) -> np.ndarray:
        """The rows whose out-of-bag predictions choose the temperature; none if they cannot."""
        is_fitted = self.temperature is None and train.class_count and self._can_judge(train)
        rows = np.flatnonzero(train.is_counted) if is_fitted else np.empty(0, np.intp)
        return np.sort(np.random.default_rng(seed % 2**64).permutation(rows)[:_TEMPERATURE_ROWS])

    def _can_judge(self, train: Task) -> bool:
        """Whether out-of-bag predictions are like the forest's for new rows."""
        return train.groups is None and train.times is None and self.trees >= _FEWEST_VOTING

    def _fast_batches(
        self, train: Task, data: TrainingData, parts: list[range], seed: int
    ) -> Iterator[tuple[Trees, np.ndarray]]:
        """Some trees at a time, and how often each of them drew each row."""
        settings = TreeParameters(
            self.splitter, self.min_leaf, self.max_depth, self.tried(data), self.binary
        )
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
            draws, own = (
                np.array([bag(tree) for tree in part], np.int32),
                seeds[part.start : part.stop],
            )
            bags = zip(map(np.flatnonzero, draws), own, strict=True)
            picked = [rows[JavaRandom(each).below(len(rows))] for rows, each in bags]
            generators = seeded_by_rows(train, picked, own)
            return self.grow(data, draws.astype(float), generators, bootstrap=True), draws

        return thread_map(grow, parts)


def _smoothed(means: np.ndarray, trees: np.ndarray | int, smoothing: float) -> np.ndarray:
    """The trees' mean probabilities, with `smoothing` more trees that favour no class."""
    share = smoothing / (trees + smoothing)
    return means * (1 - share) + share / means.shape[1]


def _paths(batch: Trees, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each tree's answer for one row, and how often their paths test each attribute."""
    answers, tests = np.zeros((len(batch.roots), batch.class_count or 1)), np.zeros(batch.width)
    parents = batch.parents()
    for tree, ends in enumerate(batch.leaves_of(values)):
        for node, share in ends:
            entries = slice(*batch.starts[node : node + 2])
            part = share / batch.weight[node] if batch.class_count else share
            answers[tree, batch.label[entries]] += part * batch.amount[entries]
            while (node := parents[node]) >= 0:
                tests[batch.column[node]] += share
    return answers, tests


def _out_of_bag_error(train: Task, predicted: np.ndarray, scored: np.ndarray) -> float | None:
    if not scored.any():
        return None
    weights, predicted = train.weights[scored], predicted[scored]
    if train.class_count:
        return float(np.average(predicted.argmax(axis=1) != train.classes[scored], weights=weights))
    halves = predicted / 2 - train.outcomes[scored] / 2
    scale = float(np.abs(halves).max()) or 1.0  # so that no square overflows
    return 2 * scale * float(np.average((halves / scale) ** 2, weights=weights)) ** 0.5

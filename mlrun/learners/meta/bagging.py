"""Bagging (Breiman, 1996)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np

from mlrun.data.task import Task
from mlrun.filters.filter import Chain
from mlrun.learners.meta.committee import Combining, Committee
from mlrun.learners.meta.filtered import FilteredModel
from mlrun.learners.meta.measurement_errors import ErrorShape, Measurements
from mlrun.learners.weka_draws import bag_size, resampled_for, reseeded
from mlrun.spec.options import option
from mlrun.support.java_random import JavaRandom
from mlrun.support.text import counted
from mlrun.support.threads import thread_map
from mlrun.validation.learner import BOTH_TASKS, Data, Learner, Model, fit_model, learners
from mlrun.validation.own_seed import own_seed_option, seed_of


@learners.register("bagging")
@dataclass(frozen=True, kw_only=True)
class Bagging(Learner):
    """Average the models of bootstrap samples."""

    accepts: ClassVar[Data] = Data.ANY
    tasks: ClassVar[tuple[str, ...]] = BOTH_TASKS

    base: Learner | None = option(None, "What to fit; by default c45, or regression-tree.")
    size: int = option(30, "How many models to fit.", at_least=1, at_most=100_000)
    sample_percent: float = option(
        100, "The size of a sample, as a share of the training rows.", above=0, at_most=100
    )
    sampling: Literal["weights", "weka-copies", "weka-weights"] = option(
        "weights",
        "weights counts a row's draws in its weight; the others draw as Weka does, and keep the "
        "draws as copies or as weights.",
    )
    own_seed: int | None = own_seed_option()
    errors: Mapping[str, Any] = option(
        {},
        "Measurements and their columns of errors, as in '{mass: mass_error}'. Each model draws "
        "its values from value ± error, and no error is a predictor.",
    )
    error_shape: ErrorShape = option(
        "normal", "Whether an error is a standard deviation, or the bound of a uniform draw."
    )

    @property
    def error_columns(self) -> tuple[str, ...]:
        return tuple(map(str, self.errors.values()))

    def fit(self, train: Task, seed: int) -> Model:
        tree = "c45" if train.kind == "classification" else "regression-tree"
        base = self.base or learners.build(tree)
        measured = Measurements.of(train, self.errors, self.error_shape) if self.errors else None
        seed, as_weka = seed_of(self, seed), self.sampling != "weights"
        seeds = JavaRandom(seed)
        bases = [reseeded(base, seeds) if as_weka else base for _ in range(self.size)]

        def fit_member(number: int) -> Model:
            rows, entropy = train, [seed % 2**64, number]
            if measured:
                rows = measured.drawn(np.random.default_rng([*entropy, 1]))
            if as_weka:
                return self._fit_as_weka(bases[number], rows, seed + number)
            return self._fit_weighted(base, rows, np.random.default_rng(entropy))

        members = tuple(thread_map(fit_member, range(self.size), may_be_quick=as_weka))
        title = f"Bagging of {counted(self.size, 'model')} of {base}"
        combining: Combining = "normalised" if as_weka else "average"
        model = Committee(title, members, (1.0,) * self.size, combining)
        return FilteredModel(Chain((measured.without_errors,)), model) if measured else model

    def _fit_weighted(self, base: Learner, train: Task, rng: np.random.Generator) -> Model:
        labelled = np.flatnonzero(train.has_class)
        draws = max(1, round(len(labelled) * self.sample_percent / 100))
        # Weights rather than copies, which a base with inner validation could test on.
        copies = np.bincount(rng.choice(labelled, draws), minlength=len(train))
        copies[~train.has_class] = 1  # for a base that learns from them
        sample = train.with_weights(train.weights * copies)
        return fit_model(base, sample, int(rng.integers(2**31 - 1)))

    def _fit_as_weka(self, base: Learner, train: Task, seed: int) -> Model:
        random, draws = JavaRandom(seed), bag_size(train, self.sample_percent)
        if self.sampling == "weka-copies":
            sample = resampled_for(base, train, random, draws)
        else:
            rows = random.weighted_draws(train.weights, draws)
            sample = train.with_weights(np.bincount(rows, minlength=len(train)))
        return fit_model(base, sample if sample.is_counted.any() else train, seed % 2**31)

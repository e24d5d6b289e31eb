"""Bagging (Breiman, 1996)."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.meta.committee import Committee
from mlrun.spec.options import option
from mlrun.support.text import counted
from mlrun.support.threads import thread_map
from mlrun.validation.learner import BOTH_TASKS, Data, Learner, Model, fit_model, learners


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

    def fit(self, train: Task, seed: int) -> Committee:
        tree = "c45" if train.kind == "classification" else "regression-tree"
        base = self.base or learners.build(tree)
        labelled = np.flatnonzero(train.has_class)
        draws = max(1, round(len(labelled) * self.sample_percent / 100))

        def fit_sample(number: int) -> Model:
            rng = np.random.default_rng([seed, number])
            # Weights rather than copies, which a base with inner validation could test on.
            copies = np.bincount(rng.choice(labelled, draws), minlength=len(train))
            copies[~train.has_class] = 1  # for a base that learns from them
            sample = train.with_weights(train.weights * copies)
            return fit_model(base, sample, int(rng.integers(2**31 - 1)))

        members = tuple(thread_map(fit_sample, range(self.size)))
        title = f"Bagging of {counted(self.size, 'model')} of {base}"
        return Committee(title, members, (1.0,) * self.size)

"""Splitting the error into what differs between training sets and what they all share."""

from collections.abc import Sequence

import numpy as np

from mlrun.analysis.options import REPEAT_ADVICE
from mlrun.data.task import Task
from mlrun.support.errors import MlrunError
from mlrun.support.memory import require_memory
from mlrun.support.progress import tracked
from mlrun.support.threads import thread_map
from mlrun.validation.evaluation import Setup
from mlrun.validation.learner import Learner
from mlrun.validation.predictions import Predictions
from mlrun.validation.resampling import resample_variants


def decompose(
    variants: Sequence[Learner], setup: Setup, truth: np.ndarray | None = None
) -> dict[str, np.ndarray]:
    """For each variant, the parts of the squared error, or of the 0/1 loss as Kohavi and Wolpert
    (1996) define them. `truth` is each row's class without noise."""
    task = setup.problem.task
    require_memory(
        8 * len(variants) * len(task) * (task.class_count + 3),
        f"bias and variance at {len(variants):,} values",
        "Try fewer values.",
    )
    tallies = [_RowSums(task) for _ in variants]
    runs = thread_map(lambda split: resample_variants(variants, [split]), setup.splits())
    for run in tracked(runs, setup.scheme.split_count(task), "training sets"):
        for tally, predictions in zip(tallies, run, strict=True):
            tally.add(predictions.scored())
    parts = [tally.parts(truth) for tally in tallies]
    return {name: np.array([each[name] for each in parts]) for name in parts[0]}


class _RowSums:
    """Running sums over the models that tested each row."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.tests = np.zeros(len(task))
        self.losses = np.zeros(len(task))
        self.sums = np.zeros((len(task), task.class_count or 1))
        """The votes for each class, or the sum of the residuals."""

    @np.errstate(all="ignore")
    def add(self, scored: Predictions) -> None:
        self.tests[scored.rows] += 1
        if self.task.class_count:
            self.losses[scored.rows] += scored.decisions != scored.outcomes
            self.sums[scored.rows, scored.decisions] += 1
        else:
            residuals = scored.predicted - scored.outcomes
            self.losses[scored.rows] += residuals**2
            self.sums[scored.rows, 0] += residuals

    @np.errstate(all="ignore")
    def parts(self, truth: np.ndarray | None) -> dict[str, float]:
        rows = np.flatnonzero(self.tests > 1)
        if not len(rows):
            raise MlrunError("no row with a class was tested twice.", REPEAT_ADVICE)
        tests = self.tests[rows]
        error, means = self.losses[rows] / tests, self.sums[rows] / tests[:, None]
        squares = (means**2).sum(axis=1)
        spread = (1 - squares) / 2 if self.task.class_count else error - squares
        # The mean of a few models varies itself, which would otherwise pass for bias.
        variance = np.maximum(spread, 0) * tests / (tests - 1)
        if truth is None:
            parts = {"bias_and_noise": error - variance, "variance": variance}
        else:
            noise = self.task.outcomes[rows] - truth[rows]
            bias = (means[:, 0] + noise) ** 2 - variance / tests
            parts = {"bias": bias, "variance": variance, "noise": noise**2}
        weights = self.task.weights[rows]
        return {k: np.average(v, weights=weights) for k, v in {"error": error, **parts}.items()}

"""What the learners share that keep fewer rows than they are given."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.neighbours.model import VotingLearner, VotingModel
from mlrun.learners.neighbours.space import DistanceScaling, Space
from mlrun.learners.neighbours.votes import outcome_unit
from mlrun.spec.options import option
from mlrun.support.stored import stored
from mlrun.support.text import aligned, counted
from mlrun.validation.learner import BOTH_TASKS


@dataclass(frozen=True, kw_only=True)
class Reducer(VotingLearner):
    kept_noun: ClassVar[str] = "row"

    def fit(self, train: Task, seed: int) -> "ReducedModel":
        space = Space(self, train)
        kept = self.reduce(space, seed)
        return ReducedModel(self, kept, self.k_for(kept), space.scaling, len(train))

    def reduce(self, space: Space, seed: int) -> Task:
        """At least one row to stand for `space.train`."""
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class MistakeReducer(Reducer):
    """Chooses rows by whether their neighbours predict them."""

    tasks: ClassVar[tuple[str, ...]] = BOTH_TASKS

    tolerance: float = option(
        0.5,
        "In regression, the largest error that is no mistake, in standard deviations of the class.",
        at_least=0,
    )

    def largest_error(self, train: Task) -> float:
        """By how much a predicted class code or number may be off."""
        if train.kind == "classification":
            return 0.0
        unit = outcome_unit(train)
        outcomes = train.outcomes * unit
        deviations = outcomes - np.average(outcomes, weights=train.weights)
        variance = float(np.average(deviations**2, weights=train.weights))
        return self.tolerance * variance**0.5 / unit


@stored("reduced-knn-model", scaling="yardstick")
class ReducedModel(VotingModel):
    learner: Reducer
    scaling: DistanceScaling
    given: int
    """How many training rows there were."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.scaling.low.shape == self.scaling.high.shape == self.space.metric.kinds.shape:
            raise ValueError("the ranges do not fit the stored rows")

    @cached_property
    def space(self) -> Space:
        return Space(self.learner, self.train, self.scaling)

    def describe(self) -> str:
        kept = counted(len(self.train), self.learner.kept_noun)
        text = (
            f"Kept {kept} for {counted(self.given, 'training row')} "
            f"({len(self.train) / self.given:.1%})\n{self.method()}"
        )
        if self.train.kind == "regression":
            return text
        counts = np.bincount(self.train.classes, minlength=self.train.class_count)
        by_class = zip(self.train.target.labels, counts, strict=True)
        return f"{text}\n\n{aligned([('Class', 'Kept'), *by_class])}"

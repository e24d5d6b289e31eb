"""Several models whose answers are combined: what bagging, boosting, voting and blending fit."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.support.stored import stored
from mlrun.support.text import decimals
from mlrun.support.threads import thread_map
from mlrun.validation.answers import Answers
from mlrun.validation.learner import Learner, MetaModel, Model, fit_model
from mlrun.validation.predictions import certain, softmax

Combining = Literal["average", "majority", "softmax"]

_MEMBERS_DESCRIBED = 10


@stored("committee-model")
@dataclass(frozen=True, eq=False)
class Committee(MetaModel):
    title: str
    members: tuple[Model, ...]
    weights: tuple[float, ...]
    combining: Combining = "average"

    def answer(self, features: Table) -> Answers:
        answers = thread_map(lambda member: member.answer(features), self.members)
        if self.combining == "softmax":
            weighted = zip(self.weights, map(_ballots, answers), strict=True)
            return Answers(softmax(np.asarray(sum(weight * each for weight, each in weighted))))
        if self.combining == "majority":
            answers = (Answers(_ballots(Answers(each.predicted)), each.chosen) for each in answers)
        return averaged(answers, self.weights)

    def describe(self) -> str:
        shown = [
            f"Member {at + 1}, weight {decimals(self.weights[at])}:\n\n{member.describe().strip()}"
            for at, member in enumerate(self.members[:_MEMBERS_DESCRIBED])
        ]
        hidden = len(self.members) - len(shown)
        return "\n\n".join([self.title, *shown, *([f"And {hidden} more."] if hidden else [])])

    def facts(self) -> dict[str, float | str]:
        return {"size": total_size(self.members), "members": len(self.members)}


def averaged(answers: Iterable[Answers], weights: Sequence[float]) -> Answers:
    """The weighted mean of the probabilities or numbers. In deciding, a member with a decision
    rule gives all its weight to the class that it chose."""
    total: Any = 0
    votes = None
    for weight, each in zip(weights, answers, strict=True):
        if votes is None and each.chosen is not None:
            votes = total
        if votes is not None:
            votes = votes + weight * (each.predicted if each.chosen is None else _ballots(each))
        total = total + weight * each.predicted
    return Answers(total / sum(weights), None if votes is None else votes.argmax(axis=1))


def _ballots(answers: Answers) -> np.ndarray:
    return certain(answers.decisions, answers.predicted.shape[1])


def fit_members(members: Sequence[Learner], train: Task, seed: int) -> tuple[Model, ...]:
    return tuple(thread_map(lambda member: fit_model(member, train, seed), members))


def total_size(models: Sequence[Model]) -> float:
    return sum(float(model.facts().get("size", 0)) for model in models)

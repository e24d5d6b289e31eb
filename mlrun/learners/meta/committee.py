"""Several models whose answers are combined: what bagging, boosting, voting and blending fit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.support.stored import stored
from mlrun.support.text import decimals
from mlrun.support.threads import thread_map
from mlrun.validation.learner import Learner, Model, fit_model
from mlrun.validation.predictions import certain, softmax

Combining = Literal["average", "majority", "softmax"]

_MEMBERS_DESCRIBED = 10


@stored("committee-model")
@dataclass(frozen=True, eq=False)
class Committee(Model):
    title: str
    members: tuple[Model, ...]
    weights: tuple[float, ...]
    combining: Combining = "average"

    def predict(self, features: Table) -> np.ndarray:
        answers = thread_map(lambda member: self._answer(member, features), self.members)
        total = sum(weight * each for weight, each in zip(self.weights, answers, strict=True))
        total = np.asarray(total)
        return softmax(total) if self.combining == "softmax" else total / sum(self.weights)

    def _answer(self, member: Model, features: Table) -> np.ndarray:
        answer = member.predict(features)
        if self.combining == "average":
            return answer
        return certain(answer.argmax(axis=1), answer.shape[1])

    def describe(self) -> str:
        shown = [
            f"Member {at + 1}, weight {decimals(self.weights[at])}:\n\n{member.describe().strip()}"
            for at, member in enumerate(self.members[:_MEMBERS_DESCRIBED])
        ]
        hidden = len(self.members) - len(shown)
        return "\n\n".join([self.title, *shown, *([f"And {hidden} more."] if hidden else [])])

    def facts(self) -> dict[str, float | str]:
        return {"size": total_size(self.members), "members": len(self.members)}


def fit_members(members: Sequence[Learner], train: Task, seed: int) -> tuple[Model, ...]:
    return tuple(thread_map(lambda member: fit_model(member, train, seed), members))


def total_size(models: Sequence[Model]) -> float:
    return sum(float(model.facts().get("size", 0)) for model in models)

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

Rule = Literal["average", "majority", "winner", "product", "minimum", "maximum", "median"]
Combining = Rule | Literal["softmax", "sum", "normalised"]

_REDUCTIONS: dict[str, Any] = {
    "sum": np.sum,
    "product": np.prod,
    "minimum": np.min,
    "maximum": np.max,
    "median": np.median,
}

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
        if self.combining == "winner":
            return Answers(_winners(np.array([each.predicted for each in answers])))
        if self.combining in _REDUCTIONS:
            return Answers(_reduced(np.array([a.predicted for a in answers]), self.combining))
        if self.combining == "majority":
            answers = (Answers(_ballots(Answers(each.predicted)), each.chosen) for each in answers)
        return averaged(answers, self.weights, by_total=self.combining == "normalised")

    def describe(self) -> str:
        shown = [
            f"Member {at + 1}, weight {decimals(self.weights[at])}:\n\n{member.describe().strip()}"
            for at, member in enumerate(self.members[:_MEMBERS_DESCRIBED])
        ]
        hidden = len(self.members) - len(shown)
        return "\n\n".join([self.title, *shown, *([f"And {hidden} more."] if hidden else [])])

    def facts(self) -> dict[str, float | str]:
        return {"size": total_size(self.members), "members": len(self.members)}


def averaged(
    answers: Iterable[Answers], weights: Sequence[float], by_total: bool = False
) -> Answers:
    """The weighted mean of the probabilities or numbers. In deciding, a member with a decision
    rule gives all its weight to the class that it chose. Dividing probabilities `by_total`, and
    not by the weights, rounds as Weka's Bagging does."""
    total: Any = 0
    votes = None
    for weight, each in zip(weights, answers, strict=True):
        if votes is None and each.chosen is not None:
            votes = total
        if votes is not None:
            votes = votes + weight * (each.predicted if each.chosen is None else _ballots(each))
        total = total + weight * each.predicted
    divisor = total.cumsum(axis=1)[:, -1:] if by_total and total.ndim == 2 else sum(weights)
    return Answers(total / divisor, None if votes is None else votes.argmax(axis=1))


def _reduced(predicted: np.ndarray, rule: str) -> np.ndarray:
    """The first axis is the members'. Where they rule out every class, their mean answers."""
    combined = _REDUCTIONS[rule](predicted, axis=0)
    if combined.ndim == 1:
        return combined
    is_possible = combined.any(axis=1, keepdims=True)
    shares = np.where(is_possible, combined, predicted.mean(axis=0))
    # Twice, and summed from first to last, gives Weka's last bit, which decides ties in ROC areas.
    for _ in range(2):
        shares = shares / shares.cumsum(axis=1)[:, -1:]
    return shares


def _winners(predicted: np.ndarray) -> np.ndarray:
    """A member votes for each of its best classes, and the mean probability settles a tie."""
    votes = (predicted == predicted.max(axis=2, keepdims=True)).sum(axis=0)
    is_tie = (votes == votes.max(axis=1, keepdims=True)).sum(axis=1) > 1
    winners = np.where(is_tie, predicted.sum(axis=0).argmax(axis=1), votes.argmax(axis=1))
    return certain(winners, predicted.shape[2])


def _ballots(answers: Answers) -> np.ndarray:
    return certain(answers.decisions, answers.predicted.shape[1])


def fit_members(members: Sequence[Learner], train: Task, seed: int) -> tuple[Model, ...]:
    return tuple(thread_map(lambda member: fit_model(member, train, seed), members))


def total_size(models: Sequence[Model]) -> int:
    return sum(int(model.facts().get("size", 0)) for model in models)

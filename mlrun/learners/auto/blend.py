"""Weighting members by their out-of-fold predictions, and the leaderboard that shows it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.meta.committee import averaged, total_size
from mlrun.support.stored import stored
from mlrun.support.text import aligned, counted, readable
from mlrun.validation.answers import Answers
from mlrun.validation.learner import MetaModel, Model

_PICKS = 20
_LEAST_PROBABILITY = 1e-15


@stored("blend-model")
@dataclass(frozen=True, eq=False)
class Blend(MetaModel):
    """The tuples have an entry for each member that was tried, the heaviest first."""

    names: tuple[str, ...]
    weights: tuple[float, ...]
    losses: tuple[float, ...]
    members: tuple[Model, ...]
    """Only those that have any weight."""
    metric: str
    loss: float
    rows: int
    """How many rows had an out-of-fold prediction."""

    @classmethod
    def of(
        cls,
        names: Sequence[str],
        models: Sequence[Model],
        predicted: Sequence[np.ndarray],
        held_out: Task,
    ) -> "Blend":
        scorer = _Scorer(held_out)
        each = np.array([scorer.reduced(one) for one in predicted])
        weights, losses = _greedy_weights(each, scorer), scorer.losses(each)
        order = np.lexsort([losses, -weights])
        return cls(
            tuple(names[at] for at in order),
            tuple(weights[order].tolist()),
            tuple(losses[order].tolist()),
            tuple(models[at] for at in order if weights[at]),
            scorer.metric,
            float(scorer.losses(weights @ each)),
            len(held_out),
        )

    def answer(self, features: Table) -> Answers:
        answers = (member.answer(features) for member in self.members)
        return averaged(answers, self.weights[: len(self.members)])

    def describe(self) -> str:
        entries = zip(self.names, self.weights, self.losses, strict=True)
        rows = [
            ("member", "weight", self.metric),
            *((name, f"{weight:.2f}", readable(loss)) for name, weight, loss in entries),
            ("the blend", "", readable(self.loss)),
        ]
        return (
            f"Leaderboard, from out-of-fold predictions for {counted(self.rows, 'row')}\n\n"
            f"{aligned(rows)}\n\n"
            "These rows also chose the weights, so the figures are a little optimistic."
        )

    def facts(self) -> dict[str, float | str]:
        parts = zip(self.weights, self.names, strict=True)
        chosen = " + ".join(f"{weight:.2g} {name}" for weight, name in parts if weight)
        return {"size": total_size(self.members), "chosen": chosen}


class _Scorer:
    """Scores blends from one number a row, which blends as the predictions do: the probability
    of the true class, or the error."""

    def __init__(self, held_out: Task) -> None:
        self.rows, self.shares = held_out, held_out.weights / held_out.weights.sum()
        self.metric = "log_loss" if held_out.class_count else "rmse"

    def reduced(self, predicted: np.ndarray) -> np.ndarray:
        if self.rows.class_count:
            return predicted[np.arange(len(predicted)), self.rows.classes]
        return predicted - self.rows.outcomes

    def losses(self, reduced: np.ndarray) -> np.ndarray:
        if self.rows.class_count:
            return -np.log(np.maximum(reduced, _LEAST_PROBABILITY)) @ self.shares
        with np.errstate(over="ignore"):
            return np.sqrt(reduced**2 @ self.shares)


def _greedy_weights(each: np.ndarray, scorer: _Scorer) -> np.ndarray:
    """Ensemble selection with replacement (Caruana et al., 2004)."""
    picks = np.zeros(len(each))
    for size in range(1, _PICKS + 1):
        picks[scorer.losses((picks @ each + each) / size).argmin()] += 1
    return picks / _PICKS

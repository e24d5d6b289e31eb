"""What the models that keep training rows have in common."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.columns import cell_text
from mlrun.learners.neighbours.search import Neighbours
from mlrun.learners.neighbours.space import DistanceLearner, Space
from mlrun.learners.neighbours.votes import Votes, Voting, predict_by_votes, vote_weights
from mlrun.spec.options import option
from mlrun.support.record import Record
from mlrun.support.text import aligned, counted, decimals, significant
from mlrun.validation.learner import Model

_MOST_LISTED = 15
_ATTRIBUTES_WIDTH = 72  # characters


@dataclass(frozen=True, kw_only=True)
class VotingLearner(DistanceLearner):
    votes: Votes = option("equal", "How a neighbour's distance weighs its vote.")


class NeighboursModel(Model, Record):
    """Stored rows, which are indexed only once something is asked of them."""

    learner: DistanceLearner
    train: Task
    k: int

    def __post_init__(self) -> None:
        train, outcomes = self.train, self.train.outcomes
        if not 1 <= self.k <= len(train) == len(train.features) == len(train.weights):
            raise ValueError("the stored rows, their classes and k do not fit together")
        if train.class_count and not 0 <= outcomes.min() <= outcomes.max() < train.class_count:
            raise ValueError("a stored row has a class that is not declared")

    @cached_property
    def space(self) -> Space:
        return Space(self.learner, self.train)

    def facts(self) -> dict[str, float | str]:
        return {"size": len(self.train)}

    def neighbour_list(self, found: Neighbours, weights: np.ndarray) -> str:
        """One query's neighbours as a table, with their share of `weights` and first attributes."""
        shown = self.train.take(found.rows[:_MOST_LISTED])
        columns = [
            ["Distance", *map(decimals, self.space.metric.root(found.totals[:_MOST_LISTED]))],
            ["Weight", *(f"{share:.1%}" for share in weights[:_MOST_LISTED] / weights.sum())],
            _written(shown.target, shown.outcomes),
        ]
        width = 0
        for at, attribute in enumerate(shown.features.attributes):
            column = _written(attribute, shown.features.column(at))
            width += max(map(len, column)) + 2
            if at and width > _ATTRIBUTES_WIDTH:
                columns.append(["..."] * len(column))
                break
            columns.append(column)
        count = len(found.rows)
        nearest = f"{count:,} nearest stored rows" if count > 1 else "nearest stored row"
        ties = f" (k is {self.k}, and rows tie for the last place)" if count > self.k else ""
        lines = [f"The {nearest}{ties}:", aligned(zip(*columns, strict=True), ">><")]
        if rest := count - len(shown):
            lines.append(f"and {rest:,} more")
        return "\n".join(lines)


class VotingModel(NeighboursModel):
    learner: VotingLearner

    def predict(self, features: Table) -> np.ndarray:
        voting = Voting(self.k, self.learner.votes)
        return predict_by_votes(self.space, self.space.queries(features), voting)

    def explain(self, row: Table) -> str:
        found = self.space.search.around(self.space.queries(row), self.k)
        weights = self.train.weights[found.rows]
        votes = vote_weights(self.learner.votes, weights, self.space.mean_differences(found.totals))
        return self.neighbour_list(found, votes if votes.any() else weights)

    def method(self) -> str:
        return (
            f"using {counted(self.k, 'nearest neighbour')}, "
            f"{self.learner.distance} distance and {self.learner.votes} votes"
        )


def _written(attribute: Attribute, values: np.ndarray) -> list[str]:
    def cell(value: float) -> str:
        is_number = attribute.type == "numeric" and not np.isnan(value)
        return significant(value, 6) if is_number else cell_text(attribute, value)

    return [attribute.name, *map(cell, values)]

"""What the models that keep training rows have in common."""

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.task import Task
from mlrun.learners.neighbours.metric import Metric
from mlrun.learners.neighbours.search import Neighbours
from mlrun.learners.neighbours.votes import Votes, cast
from mlrun.support.text import aligned, counted, decimals
from mlrun.validation.learner import Model

_MOST_LISTED = 15
_MOST_COLUMNS = 8


class StoredRowsModel(Model):
    train: Task
    k: int

    def __post_init__(self) -> None:
        """Kernels index by the classes and by the rows, which a damaged file may have changed."""
        train, outcomes = self.train, self.train.outcomes
        if not 1 <= self.k <= len(train) == len(train.features) == len(train.weights):
            raise ValueError("the stored rows, their classes and k do not fit together")
        if train.class_count and not 0 <= outcomes.min() <= outcomes.max() < train.class_count:
            raise ValueError("a stored row has a class that is not declared")

    def neighbour_list(
        self, found: Neighbours, metric: Metric, votes: Votes, spacings: np.ndarray
    ) -> str:
        """One query's neighbours as a table, with their first attributes."""
        weights = self.train.weights[found.rows]
        ballots = cast(votes, weights, spacings)
        ballots = ballots if ballots.any() else weights
        shown = self.train.take(found.rows[:_MOST_LISTED])
        attributes = shown.features.attributes[:_MOST_COLUMNS]
        columns = [
            ["Distance", *map(decimals, metric.root(found.totals[:_MOST_LISTED]))],
            ["Vote", *(f"{share:.1%}" for share in ballots[:_MOST_LISTED] / ballots.sum())],
            _written(shown.target, shown.outcomes),
            *(_written(each, shown.features.column(at)) for at, each in enumerate(attributes)),
        ]
        ties = f" (k is {self.k}, and the last tie)" if len(found.rows) > self.k else ""
        lines = [f"The {counted(len(found.rows), 'nearest stored row')}{ties}:"]
        lines.append(aligned(zip(*columns, strict=True), ">><"))
        if rest := len(found.rows) - len(shown):
            lines.append(f"and {rest:,} more")
        return "\n".join(lines)


def _written(attribute: Attribute, values: np.ndarray) -> list[str]:
    def cell(value: float) -> str:
        if np.isnan(value):
            return "?"
        if attribute.type == "date":
            return str(np.datetime64(int(value), "ms").astype("datetime64[s]"))
        return f"{value:.6g}" if attribute.is_numeric else attribute.labels[int(value)]

    return [attribute.name, *map(cell, values)]

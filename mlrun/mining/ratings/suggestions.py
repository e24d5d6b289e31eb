"""A user's top items."""

from typing import NamedTuple

import numpy as np

from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.mining.ratings.options import ListOptions
from mlrun.mining.ratings.pearson import PearsonModel
from mlrun.support.errors import MlrunError, did_you_mean
from mlrun.support.text import listed


class Suggestion(NamedTuple):
    item: str
    predicted: float
    neighbours: int


class Neighbour(NamedTuple):
    user: str
    weight: float
    common: int


class Suggestions(NamedTuple):
    user: str
    ratings: int
    mean: float
    items: list[Suggestion]
    neighbours: list[Neighbour]
    """The users whose weight, times the items that it rests on, is strongest; none by item."""


def suggest(model: PearsonModel, task: Task, user: str, options: ListOptions) -> Suggestions:
    """The items that others have rated and this user has not, best first."""
    users, items = (attribute.labels for attribute in task.features.attributes)
    rated = task.take(task.is_counted)
    own = rated.features.column(0) == (users.index(user) if user in users else -1)
    if not own.any():
        raise MlrunError(
            f"there is no rating by the user '{user}'.{did_you_mean(user, set(users) - {user})}",
            f"The users are: {listed(users, 6)}.",
        )
    code, rated_items = users.index(user), rated.features.column(1).astype(np.intp)
    popularity = np.bincount(rated_items)
    popularity[rated_items[own]] = 0
    unseen = np.flatnonzero(popularity)
    pairs = Table(task.features.attributes, np.column_stack([np.full(len(unseen), code), unseen]))
    estimates, neighbours = model.estimates(pairs)
    vouched = np.minimum(neighbours, options.min_neighbours)
    best = np.lexsort([-popularity[unseen], -estimates, -vouched])[: options.top]
    predicted = model.within_limits(estimates)
    top = [Suggestion(items[unseen[at]], float(predicted[at]), int(neighbours[at])) for at in best]
    nearest = []
    if model.learner.by == "user":
        weights, common = model.weights_of(code)
        order = np.argsort(-np.abs(weights) * common, kind="stable")
        strongest = order[: min(options.top, np.count_nonzero(weights))]
        nearest = [Neighbour(users[at], float(weights[at]), int(common[at])) for at in strongest]
    ratings = rated.outcomes[own]
    return Suggestions(user, len(ratings), float((ratings / len(ratings)).sum()), top, nearest)

"""From a query's neighbours to its prediction."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.neighbours import votes_kernel
from mlrun.learners.neighbours.search import Neighbours, Queries
from mlrun.learners.neighbours.space import Space

Votes = Literal["equal", "inverse", "inverse-square", "similarity"]

_NEAREST = 0.001  # added to a distance, so that an equal row has a finite vote
# When all rows vote, their order changes only the last digit; for many it is not worth its time.
_LEAST_UNORDERED = 1000


class Voting(NamedTuple):
    """How many neighbours are asked, and how their distance counts."""

    k: int
    votes: Votes


def vote_weights(votes: Votes, weights: np.ndarray, distances: np.ndarray) -> np.ndarray:
    if votes == "equal":
        return weights
    if votes == "similarity":
        return weights * (1 - distances).clip(min=0)
    inverse = weights / (distances + _NEAREST)
    return inverse if votes == "inverse" else inverse / (distances + _NEAREST)


def prediction_shape(task: Task) -> tuple[int, ...]:
    return (task.class_count,) if task.kind == "classification" else ()


def outcome_unit(task: Task) -> float:
    """A power of two by which the class can be multiplied, and then squared without overflow."""
    return float(2.0 ** -np.frexp(np.abs(task.outcomes).max())[1].clip(-1000, 1000))


def predict_by_votes(space: Space, queries: Queries, voting: Voting) -> np.ndarray:
    return predict_by_votings(space, queries, [voting])[:, 0]


def predict_by_votings(space: Space, queries: Queries, votings: Sequence[Voting]) -> np.ndarray:
    """Predictions by query and voting, from one search."""
    row_counts = np.full(len(queries.table), float(len(space.train)))
    if queries.excluded is not None:
        row_counts -= queries.excluded[:, 1] - queries.excluded[:, 0]
    ks = [voting.k for voting in votings]
    return space.search.summarise(
        queries,
        max(ks),
        lambda found: count_votes(space, found, votings, row_counts[found.queries]),
        (len(votings), *prediction_shape(space.train)),
        ordered=min(ks) < max(len(space.train), _LEAST_UNORDERED),
    )


def count_votes(
    space: Space,
    found: Neighbours,
    votings: Sequence[Voting],
    row_counts: np.ndarray,
    ties_by_distance: bool = False,
) -> np.ndarray:
    """Predictions by query and voting. `row_counts` says how many rows each query had to go by.
    Rows tie by their sums of differences, or by their distances, whose rounding makes more ties."""
    train, distances = space.train, space.mean_differences(found.totals)
    outcomes, weights = train.outcomes[found.rows], train.weights[found.rows]
    votes = {
        kind: vote_weights(kind, weights, distances)
        for kind in {voting.votes for voting in votings}
    }
    predicted = np.empty((len(found.queries), len(votings), *prediction_shape(train)))
    tied_by = distances if ties_by_distance else found.totals
    ends = np.empty(len(found.queries), np.int64)
    for at, voting in enumerate(votings):
        votes_kernel.ends_at(found.starts, tied_by, voting.k, ends)
        ballots = found.starts, ends, outcomes, votes[voting.votes]
        if train.kind == "classification":
            votes_kernel.class_shares(*ballots, row_counts, predicted[:, at])
        else:
            with np.errstate(over="ignore", invalid="ignore"):
                votes_kernel.means(*ballots, weights, predicted[:, at])
    return predicted

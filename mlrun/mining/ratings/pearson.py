"""Ratings predicted by Pearson-weighted neighbours (Breese, Heckerman and Kadie, 1998)."""

from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

import numpy as np

from mlrun.data.retyping import looked_up
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.mining.grouping import grouped, run_starts
from mlrun.mining.ratings.pearson_kernel import Neighbourhood
from mlrun.spec.options import option
from mlrun.spec.registry import Registry
from mlrun.support.progress import tracked
from mlrun.support.text import counted
from mlrun.support.threads import available_jobs, thread_map
from mlrun.validation.learner import REGRESSION, Data, Learner, Model

recommenders: Registry["Pearson"] = Registry("learner", "mlrun.mining.ratings")

_PARTS_FOR_A_JOB = 16
_ROUNDING = 1e-12


class GroupedRatings(NamedTuple):
    """The ratings by user, or by item: number i has the entries `starts[i]:starts[i + 1]`."""

    starts: np.ndarray
    others: np.ndarray
    deviations: np.ndarray


@dataclass(frozen=True, eq=False)
class PearsonModel(Model):
    """Its pairs hold the column of the neighbours first: users, or in the item-based method items.
    Ratings are in units of `scale`."""

    learner: "Pearson"
    sides: tuple[GroupedRatings, GroupedRatings]
    means: tuple[np.ndarray, np.ndarray]
    """NaN for one that has no rating."""
    mean: float
    limits: tuple[float, float]
    scale: float

    def predict(self, features: Table) -> np.ndarray:
        return self.within_limits(self.estimates(features)[0])

    def within_limits(self, estimates: np.ndarray) -> np.ndarray:
        return np.clip(estimates, *self.limits) * self.scale

    def estimates(self, features: Table) -> tuple[np.ndarray, np.ndarray]:
        """Each pair's rating before `within_limits`, and how many neighbours it comes from."""
        first, second = map(features.column, self.learner.columns)
        own, other = looked_up(first, self.means[0]), looked_up(second, self.means[1])
        estimates = np.where(np.isnan(own), np.nan_to_num(other, nan=self.mean), own)
        neighbours = np.zeros(len(features), np.int32)
        known = np.flatnonzero(~np.isnan(own + other))
        known = known[grouped(first[known].astype(np.int32), len(self.means[0]))[0]]

        def vote(rows: np.ndarray) -> None:
            deviations, counts = np.empty(len(rows)), np.empty(len(rows), np.int32)
            pairs = first[rows].astype(np.int32), second[rows].astype(np.int32)
            self._neighbourhood().predict(*pairs, deviations, counts)
            estimates[rows] += deviations
            neighbours[rows] = counts

        starts = np.flatnonzero(run_starts(first[known]))
        step = len(starts) // (_PARTS_FOR_A_JOB * available_jobs()) + 1
        parts = np.split(known, starts[step::step])
        list(tracked(thread_map(vote, parts), len(parts), "predictions"))
        return estimates, neighbours

    def weights_of(self, code: int) -> tuple[np.ndarray, np.ndarray]:
        """Everyone's weight as a neighbour of this one, and how many ratings they share."""
        return self._neighbourhood().weights_of(code)

    def describe(self) -> str:
        ratings = counted(len(self.sides[0].others), "rating")
        return f"Pearson-weighted {self.learner.by}s, from {ratings}."

    def _neighbourhood(self) -> Neighbourhood:
        learner = self.learner
        options = learner.k or 0, learner.negative, learner.min_common, learner.significance
        return Neighbourhood(tuple(self.sides[0]), tuple(self.sides[1]), options)


@recommenders.register("pearson")
@dataclass(frozen=True, kw_only=True)
class Pearson(Learner):
    """A user's mean, moved by how far like-minded users rate the item from theirs. It takes two
    nominal columns, user and item, in which no pair repeats."""

    accepts: ClassVar[Data] = Data.NOMINAL
    tasks: ClassVar[tuple[str, ...]] = REGRESSION

    by: Literal["user", "item"] = option("user", "Whether neighbours are users or items.")
    k: int | None = option(
        None, "How many of the strongest neighbours predict a rating; by default all.", at_least=1
    )
    negative: bool = option(
        False, "Also use neighbours of opposite taste, whose weight is negative."
    )
    min_common: int = option(1, "How many ratings neighbours must have in common.", at_least=1)
    significance: int = option(
        1, "Scale a weight down if it rests on fewer common ratings than this.", at_least=1
    )

    @property
    def columns(self) -> tuple[int, int]:
        return (0, 1) if self.by == "user" else (1, 0)

    def fit(self, train: Task, seed: int) -> PearsonModel:
        codes = [train.features.column(at).astype(np.int32) for at in self.columns]
        sizes = [len(train.features.attributes[at].labels) for at in self.columns]
        # A power of two changes no digit, and keeps the squares of any ratings finite.
        scale = float(np.ldexp(0.5, np.frexp(np.abs(train.outcomes).max())[1]))
        ratings = train.outcomes / scale
        with np.errstate(invalid="ignore"):
            own, other = (
                np.bincount(each, ratings, size) / np.bincount(each, minlength=size)
                for each, size in zip(codes, sizes, strict=True)
            )
        deviations = ratings - own[codes[0]]
        deviations[np.abs(deviations) < _ROUNDING] = 0
        order, first_starts = grouped(codes[0], sizes[0])
        by_first = GroupedRatings(first_starts, codes[1][order], deviations[order])
        # Regrouping leaves each item's users in rising order, which the cache likes.
        regrouped, second_starts = grouped(by_first.others, sizes[1])
        by_second = GroupedRatings(
            second_starts, codes[0][order][regrouped], by_first.deviations[regrouped]
        )
        limits = float(ratings.min()), float(ratings.max())
        mean = float(ratings.mean())
        return PearsonModel(self, (by_first, by_second), (own, other), mean, limits, scale)

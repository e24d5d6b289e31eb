"""k nearest neighbours: Weka's IBk."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Literal, Self

import numpy as np

from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.neighbours.ranges import widened_by, without_each_row
from mlrun.learners.neighbours.search import Neighbours, Queries
from mlrun.learners.neighbours.space import DistanceLearner, Space
from mlrun.learners.neighbours.stored import StoredRowsModel
from mlrun.learners.neighbours.votes import Poll, Votes, prediction_shape, tally
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.support.text import counted
from mlrun.validation.learner import BOTH_TASKS, learners


@learners.register("knn")
@dataclass(frozen=True, kw_only=True)
class KNearest(DistanceLearner):
    """Let the closest training rows vote. Weka calls this IBk."""

    tasks: ClassVar[tuple[str, ...]] = BOTH_TASKS

    k: int | Literal["all"] = option(
        1, "How many neighbours vote; rows that tie with the last vote too.", at_least=1
    )
    votes: Votes = option("equal", "How a neighbour's distance weighs its vote.")
    ranges: Literal["training", "widening"] = option(
        "training", "Scale by the training rows alone, or let test rows widen the ranges as in Weka."
    )
    choose_k: bool = option(False, "Choose among 1 to k by leave-one-out on the training rows.")
    choose_by: Literal["absolute", "squared"] = option(
        "absolute", "The error that choose-k minimises in regression."
    )

    def fit(self, train: Task, seed: int) -> "KNearestModel":
        return KNearestModel(self, train, self._best_k(train) if self.choose_k else self._k(train))

    def leave_one_out(self, task: Task, seed: int) -> np.ndarray | None:
        if self.choose_k or self.learns_from_classes(task):
            return None
        space = Space(self, task)
        rows, ranges = space.search.rows, space.search.ranges
        if self.ranges == "training":  # widened by the row left out, they are those of all rows
            ranges = without_each_row(ranges, rows)
        queries = Queries.apart_from_self(rows, ranges, _traits(task))
        return self.polled(space, task, queries, [Poll(self._k(task), self.votes)])[:, 0]

    def predict_then_learn(self, task: Task, seed: int) -> np.ndarray:
        if self.choose_k:
            raise MlrunError(
                "knn cannot choose k afresh for every row.", "Leave out choose-k, and give k."
            )
        unknown = 1 / task.class_count if task.class_count else np.nan
        predicted = np.full((len(task), *prediction_shape(task)), unknown)
        start = 1
        while start < len(task):
            # A run of rows shares one index, in which each is barred from the rows after it.
            stop = start + 1 if self.learns_from_classes(task) else min(2 * start, len(task))
            predicted[start:stop] = self._predict_run(task, start, stop)
            start = stop
        return predicted

    @classmethod
    def predict_variants(
        cls, variants: Sequence[Self], train: Task, features: Table, seed: int
    ) -> Iterator[np.ndarray]:
        sharing: dict[KNearest, dict[int, Poll]] = {}
        for at, variant in enumerate(variants):
            common = replace(variant, k=1, votes="equal", choose_k=False, choose_by="absolute")
            sharing.setdefault(common, {})[at] = Poll(variant.fit(train, seed).k, variant.votes)
        predicted: dict[int, np.ndarray] = {}
        for common, polls in sharing.items():
            space = Space(common, train)
            queries = common.queries(space, features)
            each = common.polled(space, train, queries, list(polls.values())).swapaxes(0, 1)
            predicted.update(zip(polls, each, strict=True))
        return (np.ascontiguousarray(predicted[at]) for at in range(len(variants)))

    def queries(self, space: Space, features: Table) -> Queries:
        table = space.placed(features)
        widening = self.ranges == "widening"
        return Queries(table, widened_by(space.search.ranges, table) if widening else None)

    def polled(
        self, space: Space, train: Task, queries: Queries, polls: Sequence[Poll]
    ) -> np.ndarray:
        """Predictions by query and poll, from one search."""
        row_counts = np.full(len(queries.table), float(len(train)))
        if queries.barred is not None:
            row_counts -= queries.barred[:, 1] - queries.barred[:, 0]

        def vote(found: Neighbours) -> np.ndarray:
            return tally(train, found, self.spacings(space, found), polls, row_counts[found.queries])

        ks, shape = [poll.k for poll in polls], (len(polls), *prediction_shape(train))
        return space.search.summarise(queries, max(ks), vote, shape, min(ks) < len(train))

    def spacings(self, space: Space, found: Neighbours) -> np.ndarray:
        """The distances by which votes are weighed."""
        return space.mean_differences(found.totals, like_weka=self.ranges == "widening")

    def _k(self, train: Task) -> int:
        return len(train) if self.k == "all" else min(self.k, len(train))

    def _best_k(self, train: Task) -> int:
        if self.k == "all":
            raise MlrunError("choose-k needs the largest k to try.", "Give a number, such as -k 25.")
        if len(train) == 1:
            return 1
        space, polls = Space(self, train), [Poll(k + 1, self.votes) for k in range(self._k(train))]

        def errors(found: Neighbours) -> np.ndarray:
            row_counts = np.full(len(found.queries), float(len(train)))
            predicted = tally(train, found, self.spacings(space, found), polls, row_counts)
            actual = train.outcomes[found.queries, None]
            if train.kind == "classification":
                return predicted.argmax(axis=2) != actual
            unit = 2.0 ** -np.frexp(np.abs(train.outcomes).max())[1].clip(-1000, 1000)
            return np.abs(predicted * unit - actual * unit) ** (1 + (self.choose_by == "squared"))

        queries = Queries.apart_from_self(space.search.rows, traits=_traits(train))
        summed = space.search.summarise(queries, len(polls), errors, (len(polls),)).sum(axis=0)
        return int(summed.argmin()) + 1

    def _predict_run(self, task: Task, start: int, stop: int) -> np.ndarray:
        before, run = task.take(np.arange(start)), task.features.take(np.arange(start, stop))
        if stop == start + 1:
            return self.fit(before, 0).predict(run)
        seen, delay = task.take(np.arange(stop)), int(self.ranges == "training")
        ranges = widened_by(Space(self, before).search.ranges, run, delay)
        barred = np.column_stack([np.arange(start, stop), np.full(len(run), stop)])
        polls = [Poll(self._k(seen), self.votes)]
        return self.polled(Space(self, seen), seen, Queries(run, ranges, barred), polls)[:, 0]


@dataclass(frozen=True, eq=False)
class KNearestModel(StoredRowsModel):
    learner: KNearest
    train: Task
    k: int

    @cached_property
    def _space(self) -> Space:
        return Space(self.learner, self.train)

    def predict(self, features: Table) -> np.ndarray:
        queries = self.learner.queries(self._space, features)
        polls = [Poll(self.k, self.learner.votes)]
        return self.learner.polled(self._space, self.train, queries, polls)[:, 0]

    def describe(self) -> str:
        learner = self.learner
        chosen = f", chosen from 1 to {learner.k} by leave-one-out" if learner.choose_k else ""
        return (
            f"Instance-based model of {counted(len(self.train), 'row')}\n"
            f"using {counted(self.k, 'nearest neighbour')}{chosen}, "
            f"with {learner.distance} distance and {learner.votes} votes"
        )

    def explain(self, row: Table) -> str:
        found = self._space.search.around(self.learner.queries(self._space, row), self.k)
        spacings = self.learner.spacings(self._space, found)
        return self.neighbour_list(found, self._space.metric, self.learner.votes, spacings)

    def facts(self) -> dict[str, float | str]:
        return {"size": len(self.train)} | ({"k": self.k} if self.learner.choose_k else {})


def _traits(task: Task) -> np.ndarray:
    """Equal rows with the same class and weight can stand in for each other."""
    return np.column_stack([task.outcomes, task.weights])

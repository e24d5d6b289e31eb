"""Locally weighted learning: a model of its own for every query."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from itertools import islice, pairwise
from threading import RLock
from time import thread_time
from typing import ClassVar, Literal

import numpy as np

from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.neighbours.model import NeighboursModel
from mlrun.learners.neighbours.search import Neighbours
from mlrun.learners.neighbours.space import DistanceLearner
from mlrun.learners.neighbours.votes import prediction_shape
from mlrun.spec.options import option
from mlrun.support.stored import stored
from mlrun.support.text import counted
from mlrun.support.threads import using_jobs
from mlrun.validation.answers import Answers
from mlrun.validation.learner import (
    BOTH_TASKS,
    Learner,
    Model,
    check_abilities,
    fit_model,
    learners,
)

# The ridge steadies a fit on few rows that lie close together.
_DEFAULT_BASE = {"classification": "naive-bayes", "regression": "linear --ridge 1"}
_FALL_OFF = {
    "linear": lambda shares: 1 - shares,
    "tricube": lambda shares: (1 - shares**3) ** 3,
    "gaussian": lambda shares: np.exp(-2 * shares**2),
}
_BANDWIDTH = 1.0001  # of the farthest neighbour's distance, so that it keeps some weight
_QUICK_FIT_SECONDS = 0.0015
_QUERIES_PER_TABLE = 7  # with under an eighth of a table's rows, a fit would rank them afresh
_TURN = RLock()


@learners.register("local")
@dataclass(frozen=True, kw_only=True)
class Local(DistanceLearner):
    """Fit a learner on each query's neighbours, weighted by their distance. With linear, this is
    locally weighted regression."""

    tasks: ClassVar[tuple[str, ...]] = BOTH_TASKS

    k: int | Literal["all"] = option(50, "How many neighbours each fit is given.", at_least=1)
    base: Learner | None = option(
        None, "The learner to fit. By default naive-bayes, or linear with a ridge of 1."
    )
    weighting: Literal["linear", "tricube", "gaussian", "equal"] = option(
        "linear", "How a row's weight falls from the query to the farthest neighbour."
    )

    def fit(self, train: Task, seed: int) -> "LocalModel":
        base = self.base or learners.build(_DEFAULT_BASE[train.kind])
        check_abilities(base, train)
        self.check_distance(train)
        return LocalModel(self, train, self.k_for(train), base, seed)


@stored("local-model")
class LocalModel(NeighboursModel):
    learner: Local
    base: Learner
    seed: int

    def predict(self, features: Table) -> np.ndarray:
        return self.answer(features).predicted

    def answer(self, features: Table) -> Answers:
        """The search gathers one array, so each row's chosen class, or -1, is its last column."""

        def predictions(found: Neighbours) -> Iterator[np.ndarray]:
            for at, model in enumerate(self._models(found)):
                answer = model.answer(features.take(found.queries[at : at + 1]))
                chosen = [-1] if answer.chosen is None else answer.chosen
                yield np.column_stack([answer.predicted, chosen])

        def predict_each(found: Neighbours) -> np.ndarray:
            each = predictions(found)
            first = [next(each)]  # it pays for what the others share, so the second is timed
            started = thread_time()
            first += islice(each, 1)
            is_quick = thread_time() - started < _QUICK_FIT_SECONDS
            with _taking_turns() if is_quick else nullcontext():
                return np.concatenate([*first, *each])

        queries, shape = self.space.queries(features), prediction_shape(self.train)
        width = (self.train.class_count or 1) + 1
        gathered = self.space.search.summarise(queries, self.k, predict_each, (width,))
        predicted, chosen = gathered[:, :-1].reshape(-1, *shape), gathered[:, -1]
        ruled = chosen >= 0
        return Answers(predicted).with_choices([(ruled, chosen[ruled])] if ruled.any() else [])

    def describe(self) -> str:
        return (
            f"Locally weighted model of {counted(len(self.train), 'row')}\n"
            f"fitting {self.base} on {counted(self.k, 'nearest neighbour')}, "
            f"with {self.learner.distance} distance and {self.learner.weighting} weighting"
        )

    def explain(self, row: Table) -> str:
        found = self.space.search.around(self.space.queries(row), self.k)
        model = next(self._models(found))
        listed = self.neighbour_list(found, self._weights(found.rows, found.totals))
        return f"{listed}\n\nFitted on them, {self.base}:\n{model.explain(row) or model.describe()}"

    def _models(self, found: Neighbours) -> Iterator[Model]:
        """A few queries' neighbours are copied into one small table, so that their fits share
        what is worked out once for a table, such as its ranks."""
        for first in range(0, len(found.queries), _QUERIES_PER_TABLE):
            starts = found.starts[first : first + _QUERIES_PER_TABLE + 1]
            span = slice(starts[0], starts[-1])
            rows, totals = found.rows[span], found.totals[span]
            near = self.train.take(rows)
            if _QUERIES_PER_TABLE * self.k < len(self.train):  # or the stored table is as small
                near = near.with_features(Table(near.features.attributes, near.features.cells))
            for start, end in pairwise((starts - starts[0]).tolist()):
                weights = self._weights(rows[start:end], totals[start:end])
                own = near.take(np.arange(start, end)).with_weights(weights)
                yield fit_model(self.base, own, self.seed)

    def _weights(self, rows: np.ndarray, totals: np.ndarray) -> np.ndarray:
        """They keep their sum, because learners read a weight as a number of rows."""
        weights, farthest = self.train.weights[rows], totals.max()
        if self.learner.weighting == "equal" or farthest == 0:
            return weights
        shares = self.space.metric.root(totals / farthest) / _BANDWIDTH
        near = weights * _FALL_OFF[self.learner.weighting](shares)
        return near * (weights.sum() / near.sum())


@contextmanager
def _taking_turns() -> Iterator[None]:
    """Quick fits are nearly all Python, and side by side they only fight over the GIL.
    One job, so that no fit waits for a thread that is waiting for its turn."""
    with _TURN, using_jobs(1):
        yield

"""k nearest neighbours: Weka's IBk."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, Self

import numpy as np

from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.neighbours.model import VotingLearner, VotingModel
from mlrun.learners.neighbours.ranges import widened_by, without_each_row
from mlrun.learners.neighbours.search import Neighbours, Queries
from mlrun.learners.neighbours.space import Space
from mlrun.learners.neighbours.votes import (
    Voting,
    count_votes,
    outcome_unit,
    predict_by_votes,
    predict_by_votings,
    prediction_shape,
)
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.support.stored import stored
from mlrun.support.text import counted
from mlrun.validation.answers import Answers
from mlrun.validation.learner import BOTH_TASKS, Model, learners
from mlrun.validation.splits import splits_forward, unit_count


@learners.register("knn")
@dataclass(frozen=True, kw_only=True)
class KNearest(VotingLearner):
    """Let the closest training rows vote. Weka calls this IBk."""

    tasks: ClassVar[tuple[str, ...]] = BOTH_TASKS

    ranges: Literal["training", "widening"] = option(
        "training",
        "Scale by the training rows alone, or let test rows widen the ranges as in Weka.",
    )
    dates: bool = option(True, "Whether dates add to the distance, which in Weka they do not.")
    choose_k: bool = option(False, "Choose among 1 to k by leave-one-out on the training rows.")
    choose_by: Literal["absolute", "squared"] = option(
        "absolute", "The error that choose-k minimises in regression."
    )

    @property
    def widens(self) -> bool:
        return self.ranges == "widening"

    @property
    def measures_dates(self) -> bool:
        return self.dates

    def fit(self, train: Task, seed: int) -> "KNearestModel":
        self.check_distance(train)
        k = self._best_k(train) if self.choose_k else self.k_for(train)
        return KNearestModel(self, train, k)

    def update(self, model: Model, new: Task, earlier_weight: float, seed: int) -> "KNearestModel":
        """A k that was chosen stays."""
        assert isinstance(model, KNearestModel)
        old = model.train
        rows = Task(
            _stacked(old.features, new.features),
            old.target,
            np.append(old.outcomes, new.outcomes),
            np.append(old.weights, new.weights),
        )
        self.check_distance(rows)
        return KNearestModel(self, rows, model.k if self.choose_k else self.k_for(rows))

    def leave_one_out(self, task: Task, seed: int) -> np.ndarray | None:
        if self.choose_k or self.learns_from_classes(task):
            return None
        space = Space(self, task)
        ranges = space.search.ranges
        if not self.widens:  # widened by the row left out, they are those of all rows
            ranges = without_each_row(ranges, space.search.rows)
        return predict_by_votes(space, space.own_rows(ranges), Voting(self.k_for(task), self.votes))

    def predict_then_learn(self, task: Task, seed: int) -> np.ndarray:
        if self.choose_k:
            raise MlrunError(
                "knn cannot choose k afresh for every row.", "Leave out choose-k, and give k."
            )
        unknown = 1 / task.class_count if task.class_count else np.nan
        predicted = np.full((len(task), *prediction_shape(task)), unknown)
        start = 1
        while start < len(task):
            # A run of rows shares one index, in which each is excluded from the rows after it.
            stop = start + 1 if self.learns_from_classes(task) else min(2 * start, len(task))
            predicted[start:stop] = self._predict_run(task, start, stop)
            start = stop
        return predicted

    @classmethod
    def predict_variants(
        cls, variants: Sequence[Self], train: Task, features: Table, seed: int
    ) -> Iterator[Answers]:
        sharing: dict[KNearest, dict[int, Voting]] = {}
        for at, variant in enumerate(variants):
            common = replace(variant, k=1, votes="equal", choose_k=False, choose_by="absolute")
            sharing.setdefault(common, {})[at] = Voting(variant.fit(train, seed).k, variant.votes)
        predicted: dict[int, np.ndarray] = {}
        for learner, votings in sharing.items():
            space = Space(learner, train)
            each = predict_by_votings(space, space.queries(features), list(votings.values()))
            predicted.update(zip(votings, each.swapaxes(0, 1), strict=True))
        return (Answers(predicted[at]) for at in range(len(variants)))

    def _best_k(self, train: Task) -> int:
        if self.k == "all":
            raise MlrunError(
                "choose-k needs the largest k to try.", "Give a number, such as -k 25."
            )
        if unit_count(train) == 1:
            return 1
        train, excluded = _with_excluded_rows(train)
        space, unit = Space(self, train), outcome_unit(train)
        votings = [Voting(k + 1, self.votes) for k in range(self.k_for(train))]

        def errors(found: Neighbours) -> np.ndarray:
            row_counts = np.full(len(found.queries), float(len(train)))
            predicted = count_votes(space, found, votings, row_counts, ties_by_distance=True)
            actual = train.outcomes[found.queries, None]
            if train.kind == "classification":
                return predicted.argmax(axis=2) != actual
            return np.abs(predicted * unit - actual * unit) ** (1 + (self.choose_by == "squared"))

        queries = (
            space.own_rows() if excluded is None else Queries(space.search.rows, None, excluded)
        )
        by_row = space.search.summarise(queries, len(votings), errors, (len(votings),))
        if excluded is not None:
            # The earliest have no past.
            by_row = by_row[excluded[:, 1] - excluded[:, 0] < len(train)]
        return int(by_row.sum(axis=0).argmin()) + 1

    def _predict_run(self, task: Task, start: int, stop: int) -> np.ndarray:
        before, run = task.take(np.arange(start)), task.features.take(np.arange(start, stop))
        if stop == start + 1:
            return self.fit(before, 0).predict(run)
        seen, delay = task.take(np.arange(stop)), int(not self.widens)
        space = Space(self, before)
        run = space.placed(run)
        ranges = widened_by(space.search.ranges, run, delay)
        excluded = np.column_stack([np.arange(start, stop), np.full(len(run), stop)])
        voting = Voting(self.k_for(seen), self.votes)
        return predict_by_votes(Space(self, seen), Queries(run, ranges, excluded), voting)


@stored("knn-model")
class KNearestModel(VotingModel):
    learner: KNearest

    def describe(self) -> str:
        text = f"Instance-based model of {counted(len(self.train), 'row')}\n{self.method()}"
        if self.learner.choose_k:
            text += f"\nk was chosen from 1 to {self.learner.k} by leave-one-out"
        return text

    def facts(self) -> dict[str, float | str]:
        return super().facts() | ({"k": self.k} if self.learner.choose_k else {})


def _stacked(old: Table, new: Table) -> Table:
    if not old.is_sparse:
        return Table(old.attributes, np.asfortranarray(np.vstack([old.values, new.values])))
    from scipy import sparse

    return Table(old.attributes, sparse.vstack([old.cells, sparse.csr_array(new.cells)], "csr"))


def _with_excluded_rows(train: Task) -> tuple[Task, np.ndarray | None]:
    """The rows reordered, and for each the run of rows that must not predict it: those that are no
    earlier, or else its group. Synthetic rows are left out, as they betray their sources."""
    if train.partners is not None:
        train = train.take(np.isnan(train.partners))
    if train.times is not None and splits_forward(train):
        order = train.times.argsort(kind="stable")[: np.count_nonzero(~np.isnan(train.times))]
        times = train.times[order]
        ends = np.full(len(order), len(order))
        return train.take(order), np.column_stack([times.searchsorted(times), ends])
    if train.groups is None:
        return train, None
    order = train.groups.argsort(kind="stable")
    groups = train.groups[order]
    own_group = [groups.searchsorted(groups, side) for side in ("left", "right")]
    return train.take(order), np.column_stack(own_group)

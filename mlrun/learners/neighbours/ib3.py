"""IB3 (Aha, Kibler and Albert, 1991): IB2 that drops rows with a poor accuracy record."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.neighbours.growing import Candidates, GrowingSet
from mlrun.learners.neighbours.ib3_kernel import AccuracyRecords
from mlrun.learners.neighbours.reduction import Reducer
from mlrun.learners.neighbours.space import Space
from mlrun.spec.options import option
from mlrun.support.java_random import JavaRandom
from mlrun.validation.learner import learners

_JUDGES_LISTED = 2  # an accepted row may lose its standing during a run


@learners.register("ib3")
@dataclass(frozen=True, kw_only=True)
class IB3(Reducer):
    """Keep the rows that were predicted wrongly and then proved to predict others well."""

    accept: float = option(
        0.9,
        "The confidence needed that a row beats its class's frequency.",
        above=0,
        at_most=0.9999,
    )
    drop: float = option(
        0.75, "The confidence needed that a row falls short of it.", above=0, at_most=0.9999
    )

    def reduce(self, space: Space, seed: int) -> Task:
        train, random = space.train, JavaRandom(seed)
        growing = GrowingSet(space, random)
        zs = [NormalDist().inv_cdf((1 + level) / 2) for level in (self.accept, self.drop)]
        records = AccuracyRecords(
            train.classes, train.weights / train.weights.mean(), growing.is_kept, *zs
        )
        records.count_class(growing.order[0])
        with np.errstate(all="ignore"):
            for kept, run in growing.runs():
                _take_in(run, kept, growing, records, random)
        rows = np.flatnonzero(growing.is_kept)
        accepted = records.accepted(rows)
        # A class too small to prove any of its rows keeps the undecided ones.
        proved = np.bincount(train.classes[rows], accepted, train.class_count) > 0
        rows = rows[accepted | ~proved[train.classes[rows]]]
        return train.take(rows) if len(rows) else train


def _take_in(
    run: np.ndarray,
    kept: np.ndarray,
    growing: GrowingSet,
    records: AccuracyRecords,
    random: JavaRandom,
) -> None:
    """Only rows as near as an arrival's nearest accepted one matter to it."""
    accepted = kept[records.accepted(kept)]
    if len(accepted):
        _, limits = growing.kth_nearest(accepted, run, _JUDGES_LISTED)
        candidates = tuple(growing.candidates(kept, run, limits))
    else:
        candidates = tuple(Candidates.none(run))
    turn = 0
    while (turn := records.judge_in_turn(candidates, turn)) < len(run):
        rows, totals = growing.everything_from(run[turn])
        judge = records.nearest_accepted(rows, totals, 0, len(rows))
        if judge < 0 and len(rows):
            judge = random.below(len(rows))
        records.judge_by(judge, run[turn], rows, totals, 0, len(rows))
        turn += 1

"""IB3 (Aha, Kibler and Albert, 1991): IB2 that tells noisy rows by their record."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.neighbours.growing import GrowingSet
from mlrun.learners.neighbours.ib3_kernel import Records
from mlrun.learners.neighbours.reduction import Reducer
from mlrun.learners.neighbours.space import Space
from mlrun.spec.options import option
from mlrun.support.java_random import JavaRandom
from mlrun.validation.learner import learners

_SHORTLIST = 16  # nearly always holds an accepted row, which spares measuring all the kept ones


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
        train, kept, random = space.train, GrowingSet(space), JavaRandom(seed)
        zs = [NormalDist().inv_cdf((1 + level) / 2) for level in (self.accept, self.drop)]
        records = Records(train.classes, train.weights / train.weights.mean(), kept.is_kept, *zs)
        classes = train.classes.tolist()
        with np.errstate(all="ignore"):
            for row, candidates, totals, horizon in kept.arrivals(random, _SHORTLIST):
                records.count_class(row)
                judge = records.nearest_accepted(candidates, totals)
                if judge < 0 or totals[judge] >= horizon:
                    candidates, totals = kept.everything_from(row)
                    judge = records.nearest_accepted(candidates, totals)
                if judge < 0 and len(candidates):
                    judge = random.below(len(candidates))
                if judge >= 0:
                    records.score(row, candidates, totals, totals[judge])
                if judge < 0 or classes[candidates[judge]] != classes[row]:
                    kept.keep(row)
        rows = np.flatnonzero(kept.is_kept)
        accepted = np.array([records.is_accepted(row) for row in rows.tolist()], bool)
        # A class too small to prove any of its rows keeps the undecided ones.
        proved = np.bincount(train.classes[rows], accepted, train.class_count) > 0
        rows = rows[accepted | ~proved[train.classes[rows]]]
        return train.take(rows) if len(rows) else train

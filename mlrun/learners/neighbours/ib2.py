"""IB2 (Aha, Kibler and Albert, 1991): one pass of condensed nearest neighbours."""

from dataclasses import dataclass

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.neighbours.growing import GrowingSet
from mlrun.learners.neighbours.ib2_kernel import keep_mistakes
from mlrun.learners.neighbours.reduction import MistakeReducer
from mlrun.learners.neighbours.space import Space
from mlrun.support.java_random import JavaRandom
from mlrun.validation.learner import learners


@learners.register("ib2")
@dataclass(frozen=True, kw_only=True)
class IB2(MistakeReducer):
    """Keep only the rows that the nearest row kept so far gets wrong."""

    def reduce(self, space: Space, seed: int) -> Task:
        train, growing = space.train, GrowingSet(space, JavaRandom(seed))
        outcomes, allowed = np.ascontiguousarray(train.outcomes), self.largest_error(train)
        with np.errstate(all="ignore"):
            for kept, run in growing.runs():
                judges, totals = growing.kth_nearest(kept, run, 1)
                if (np.abs(outcomes[judges] - outcomes[run]) > allowed).any():
                    rivals = tuple(growing.candidates(kept[:0], run, totals))
                    keep_mistakes(rivals, judges, totals, outcomes, allowed, growing.is_kept)
        return train.take(growing.is_kept.view(bool))

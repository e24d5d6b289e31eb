"""IB2 (Aha, Kibler and Albert, 1991): one pass of condensed nearest neighbours."""

from dataclasses import dataclass

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.neighbours.growing import GrowingSet
from mlrun.learners.neighbours.reduction import MistakeReducer
from mlrun.learners.neighbours.space import Space
from mlrun.support.java_random import JavaRandom
from mlrun.validation.learner import learners


@learners.register("ib2")
@dataclass(frozen=True, kw_only=True)
class IB2(MistakeReducer):
    """Keep only the rows that the nearest row kept so far gets wrong."""

    def reduce(self, space: Space, seed: int) -> Task:
        outcomes, allowed = space.train.outcomes.tolist(), self.largest_error(space.train)
        kept = GrowingSet(space)
        with np.errstate(all="ignore"):
            for row, candidates, totals, _ in kept.arrivals(JavaRandom(seed), depth=1):
                guess = outcomes[candidates[totals.argmin()]] if len(candidates) else None
                if guess is None or abs(guess - outcomes[row]) > allowed:
                    kept.keep(row)
        return space.train.take(kept.is_kept.view(bool))

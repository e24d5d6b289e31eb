"""Edited nearest neighbours (Wilson, 1972)."""

from dataclasses import dataclass

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.neighbours.reduction import MistakeReducer
from mlrun.learners.neighbours.space import Space
from mlrun.learners.neighbours.votes import Voting, predict_by_votes
from mlrun.spec.options import option
from mlrun.validation.learner import learners


@learners.register("enn")
@dataclass(frozen=True, kw_only=True)
class EditedNeighbours(MistakeReducer):
    """Drop the rows that their own neighbours get wrong, and let the rest vote."""

    edit_k: int = option(3, "How many neighbours judge a training row.", at_least=1)
    passes: int = option(1, "The most times to edit; it stops once nothing is dropped.", at_least=1)

    def reduce(self, space: Space, seed: int) -> Task:
        allowed = self.largest_error(space.train)
        for _ in range(self.passes):
            right = self._predicted_rightly(space, allowed)
            if right.all() or not right.any():
                break
            space = Space(self, space.train.take(right), space.scaling)
        return space.train

    def _predicted_rightly(self, space: Space, allowed: float) -> np.ndarray:
        train = space.train
        if len(train) == 1:
            return np.ones(1, bool)
        predicted = predict_by_votes(space, space.own_rows(), Voting(self.edit_k, self.votes))
        if train.kind == "regression":
            return np.abs(predicted / 2 - train.outcomes / 2) <= allowed / 2
        # A tie is no reason to drop a row; otherwise the later classes would lose more of theirs.
        return predicted[np.arange(len(train)), train.classes] == predicted.max(axis=1)

"""The loss of each single prediction, which figures average and tests of significance compare."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mlrun.support.errors import MlrunError
from mlrun.validation.answers import Answers
from mlrun.validation.predictions import Predictions

_LEAST_PROBABILITY = 1e-15


class Losses(NamedTuple):
    """Of some answers to the scored rows. With classes, errors are summed over all of them."""

    scored: Predictions
    answers: Answers
    entries: np.ndarray
    """Which of the answers each row has, so that a baseline's few need not be repeated."""

    @staticmethod
    def of(scored: Predictions) -> "Losses":
        return Losses(scored, scored.answers, np.arange(len(scored)))

    @staticmethod
    def of_zeror(scored: Predictions) -> "Losses":
        return Losses(scored, Answers(scored.baselines), scored.baseline_rows)

    def zero_one(self) -> np.ndarray:
        return 1.0 * (self.answers.decisions[self.entries] != self.scored.classes)

    def absolute(self) -> np.ndarray:
        if self.scored.kind == "regression":
            return np.abs(self.answers.predicted[self.entries] - self.scored.outcomes)
        return 2 * (1 - self._of_actual_class())

    def squared(self) -> np.ndarray:
        if self.scored.kind == "regression":
            return self.absolute() ** 2
        right, predicted = self._of_actual_class(), self.answers.predicted
        of_others = np.einsum("ij,ij->i", predicted, predicted)[self.entries] - right**2
        return np.maximum(of_others, 0) + (1 - right) ** 2

    def log(self) -> np.ndarray:
        return -np.log(np.maximum(self._of_actual_class(), _LEAST_PROBABILITY))

    def cost(self) -> np.ndarray:
        if self.scored.costs is None:
            raise MlrunError("a cost needs a cost matrix.", "Give one with the option 'costs'.")
        return self.scored.costs[self.scored.classes, self.answers.decisions[self.entries]]

    def _of_actual_class(self) -> np.ndarray:
        return self.answers.predicted[self.entries, self.scored.classes]


ROW_LOSSES: dict[str, Callable[[Losses], np.ndarray]] = {
    **dict.fromkeys(("accuracy", "correct", "error_rate", "incorrect"), Losses.zero_one),
    **dict.fromkeys(("mae", "rae"), Losses.absolute),
    **dict.fromkeys(("mse", "rmse", "rrse", "r2", "brier"), Losses.squared),
    **dict.fromkeys(("total_cost", "average_cost"), Losses.cost),
    "log_loss": Losses.log,
}
"""The metrics that order learners as the mean of a loss does."""

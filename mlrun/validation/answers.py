"""What a model says about some rows: probabilities or numbers, and the decision for each."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from mlrun.support.record import Record


class Answers(Record):
    """Every field has one entry for each row."""

    predicted: np.ndarray
    """A row of class probabilities, or one number."""
    chosen: np.ndarray | None = None
    """The classes that a decision rule chose, such as a threshold. None if there is no rule."""
    intervals: np.ndarray | None = None
    """A lower and an upper bound, or for each class whether it is in the row's set of labels."""

    def __len__(self) -> int:
        return len(self.predicted)

    @cached_property
    def decisions(self) -> np.ndarray:
        """Without a rule, the most probable class, the first on a tie; or the number itself."""
        if self.chosen is not None:
            return self.chosen
        return self.predicted.argmax(axis=1) if self.predicted.ndim == 2 else self.predicted

    @property
    def confidence(self) -> np.ndarray:
        """The probability of each row's decision."""
        return self.predicted[np.arange(len(self)), self.decisions]

    def take(self, rows: np.ndarray | slice) -> "Answers":
        chosen, intervals = (e if e is None else e[rows] for e in (self.chosen, self.intervals))
        return Answers(self.predicted[rows], chosen, intervals)

    def for_classes(self, count: int) -> "Answers":
        """A test file may have classes that training lacked. Their probability is 0."""
        if self.predicted.ndim == 1 or self.predicted.shape[1] >= count:
            return self
        unseen = (0, 0), (0, count - self.predicted.shape[1])
        sets = None if self.intervals is None else np.pad(self.intervals, unseen)
        return Answers(np.pad(self.predicted, unseen), self.chosen, sets)

    def with_choices(self, choices: Sequence[tuple[np.ndarray | slice, np.ndarray]]) -> "Answers":
        """With other decisions for some rows, given as pairs of positions and classes."""
        if not choices:
            return self
        chosen = self.decisions.copy()
        for rows, classes in choices:
            chosen[rows] = classes
        return replace(self, chosen=chosen)

    @staticmethod
    def joined(parts: Sequence["Answers"]) -> "Answers":
        has_rule = any(part.chosen is not None for part in parts)
        return Answers(
            np.concatenate([part.predicted for part in parts]),
            np.concatenate([part.decisions for part in parts]) if has_rule else None,
            joined_intervals([part.intervals for part in parts]),
        )


def joined_intervals(parts: Sequence[np.ndarray | None]) -> np.ndarray | None:
    """None unless every part has them."""
    known = [part for part in parts if part is not None]
    return np.concatenate(known) if len(known) == len(parts) else None

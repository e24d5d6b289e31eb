"""What validation yields. Metrics, reports and plots are functions of it."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.support.record import Record
from mlrun.validation.answers import Answers, joined_intervals

_PER_ROW = ("rows", "outcomes", "weights", "splits", "baseline_rows")


class Predictions(Record):
    """One entry for each time that a row was tested, in the order of the splits."""

    target: Attribute
    rows: np.ndarray
    """Positions in the data set that was tested."""
    outcomes: np.ndarray
    weights: np.ndarray
    answers: Answers
    splits: np.ndarray
    """The split that tested the row, from 0."""
    baselines: np.ndarray
    """ZeroR's answer from each training set; `baseline_rows` says which one a row has."""
    baseline_rows: np.ndarray
    costs: np.ndarray | None = None
    """The cost of each actual (row) and predicted (column) class."""

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def kind(self) -> str:
        return "classification" if self.target.is_nominal else "regression"

    @property
    def class_count(self) -> int:
        return len(self.target.labels)

    @cached_property
    def classes(self) -> np.ndarray:
        """The actual class codes, of predictions that are all `scored`."""
        return self.outcomes.astype(np.int32)

    @property
    def split_count(self) -> int:
        return int(self.splits.max(initial=0)) + 1

    @property
    def predicted(self) -> np.ndarray:
        return self.answers.predicted

    @property
    def decisions(self) -> np.ndarray:
        return self.answers.decisions

    def take(self, entries: np.ndarray | slice) -> "Predictions":
        taken = {name: getattr(self, name)[entries] for name in _PER_ROW}
        return replace(self, answers=self.answers.take(entries), **taken)

    def scored(self) -> "Predictions":
        """The entries that count: those with a class and a weight."""
        counts = ~np.isnan(self.outcomes) & (self.weights > 0)
        return self if counts.all() else self.take(counts)

    def of_baseline(self) -> "Predictions":
        """ZeroR's predictions, for pooled figures: entries of one training set and class, which
        it treats alike, are merged. With costs, it decides for the cheapest constant answer."""
        merged = self.scored()
        if self.class_count:
            kinds = merged.baseline_rows * np.intp(self.class_count) + merged.classes
            weights = np.bincount(kinds, merged.weights)
            example = np.zeros(len(weights), np.intp)
            example[kinds] = np.arange(len(kinds))
            merged = replace(merged.take(example[weights > 0]), weights=weights[weights > 0])
        chosen = None if self.costs is None else np.full(len(merged), merged.cheapest_class())
        return replace(merged, answers=Answers(self.baselines[merged.baseline_rows], chosen))

    def are_zerors(self) -> bool:
        """Whether each prediction is that of the baseline."""
        return all(
            np.array_equal(self.predicted[rows], self.baselines[self.baseline_rows[rows]])
            for rows in (slice(1), slice(None))  # the first row nearly always tells
        )

    def with_constant_decision(self) -> "Predictions":
        """For ZeroR's: one class for all splits, the commonest in their training sets. Each split's
        own commonest class is the one that its test rows lack, which pools to less than chance."""
        if self.kind == "regression" or self.answers.chosen is not None:
            return self
        chosen = self.constant_decisions()[self.baseline_rows]
        return replace(self, answers=replace(self.answers, chosen=chosen))

    def constant_decisions(self) -> np.ndarray:
        """That class for each of `baselines`. They differ only where an episode lacks it."""
        uses = np.bincount(self.baseline_rows, self.weights, len(self.baselines))
        shares = (uses @ self.baselines / (uses.sum() or 1)).round(9)
        return np.where(self.baselines > 0, shares, -1).argmax(axis=1)

    def cheapest_class(self) -> int:
        """The class that would cost least as the answer for every row, by `costs`."""
        scored = self.scored()
        totals = np.bincount(scored.classes, scored.weights, self.class_count)
        return int((totals @ np.asarray(self.costs)).argmin())

    @staticmethod
    def pooled(parts: Iterable["Predictions"]) -> "Predictions":
        """The parts joined, with their splits numbered on. Each can be freed once it is added."""
        parts = iter(parts)
        first = next(parts)
        buffers = {name: bytearray() for name in (*_PER_ROW, "predicted", "baselines")}
        choices, intervals = [], []
        entries = splits = baselines = 0
        for part in chain([first], parts):
            rows = part.baseline_rows + baselines
            numbered = replace(part, splits=part.splits + splits, baseline_rows=rows)
            for name, buffer in buffers.items():
                buffer += np.asarray(getattr(numbered, name), getattr(first, name).dtype).tobytes()
            if part.answers.chosen is not None:
                choices.append((slice(entries, entries + len(part)), part.answers.chosen))
            intervals.append(part.answers.intervals)
            entries += len(part)
            splits += part.split_count
            baselines += len(part.baselines)
        joined: dict[str, Any] = {}
        for name, buffer in buffers.items():
            like = getattr(first, name)
            joined[name] = np.frombuffer(buffer, like.dtype).reshape(-1, *like.shape[1:])
        answers = Answers(joined.pop("predicted"), intervals=joined_intervals(intervals))
        return replace(first, answers=answers.with_choices(choices), **joined)


def certain(classes: np.ndarray, class_count: int) -> np.ndarray:
    """One-hot probabilities: 1 for each row's class, and 0 for the others."""
    return (classes[:, None] == np.arange(class_count)).astype(np.float64)


def softmax(scores: np.ndarray) -> np.ndarray:
    """Probabilities from scores that are their logarithms, but for a constant in each row."""
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)

"""Splits that train on the past and test on what follows it.

Rows of one timestamp stay on one side. A row without a time is on neither.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from mlrun.data.task import Task
from mlrun.support.errors import MlrunError
from mlrun.support.text import counted
from mlrun.validation.resampling import Split


class Timeline:
    """A task's rows in order of time. Only rows that can be scored decide where it is cut."""

    def __init__(self, task: Task) -> None:
        if task.times is None:
            raise MlrunError(
                "a split by time needs a column of dates or numbers to go by.",
                "Name it with --time COLUMN.",
            )
        self._task = task
        known = np.count_nonzero(~np.isnan(task.times))
        self._rows = np.argsort(task.times, kind="stable")[:known]
        times = task.times[self._rows]
        scored = times[task.is_counted[self._rows]]
        self._scored_count = len(scored)
        self._scored_before = np.flatnonzero(np.diff(scored, prepend=-np.inf))
        self._starts = np.append(times.searchsorted(scored[self._scored_before]), known)
        self.timestamp_count = len(self._scored_before)

    def folds(self, count: int, seed: int, gap: int = 0) -> Iterator[Split]:
        """`count` + 1 stretches of about equal size, each but the first tested after training on
        those before it, less the last `gap` timestamps. With one row for each timestamp these are
        the splits of scikit-learn's TimeSeriesSplit."""
        if self.timestamp_count <= count:
            raise MlrunError(
                f"{counted(self.timestamp_count, 'timestamp')} cannot fill {count} forward folds.",
                f"Use --folds {self.timestamp_count - 1} or fewer, or --time none.",
            )
        turns = np.arange(count)
        sizes = self._scored_count - (count - turns) * (self._scored_count // (count + 1))
        # However uneven the timestamps are, each stretch gets at least one.
        spare = np.clip(self._nearest_timestamps(sizes) - turns, 1, self.timestamp_count - count)
        firsts = np.maximum.accumulate(spare) + turns
        if gap >= firsts[0]:
            raise MlrunError(
                f"a gap of {counted(gap, 'timestamp')} leaves the first fold nothing to train on.",
                f"Use --gap {firsts[0] - 1} or less, or fewer --folds.",
            )
        for first, end in pairwise([*firsts, self.timestamp_count]):
            yield self._split(first, end, gap, seed)

    def holdout(self, percent: float, seed: int) -> Split:
        """Train on about the earliest `percent` of the rows, cut between two timestamps."""
        if self.timestamp_count < 2:
            raise MlrunError("all rows with a class have the same timestamp.", "Add --time none.")
        (first,) = self._nearest_timestamps(np.array([self._scored_count * percent / 100]))
        return self._split(max(first, 1), self.timestamp_count, 0, seed)

    def _nearest_timestamps(self, sizes: np.ndarray) -> np.ndarray:
        """For each size, the timestamp before which there are about that many rows."""
        midpoints = (self._scored_before[:-1] + self._scored_before[1:]) / 2
        return midpoints.searchsorted(sizes, side="right")

    def _split(self, first: int, end: int, gap: int, seed: int) -> Split:
        rows, starts = self._rows, self._starts
        return Split(
            self._task, rows[: starts[first - gap]], rows[starts[first] : starts[end]], seed
        )

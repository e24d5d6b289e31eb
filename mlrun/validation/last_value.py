"""The baseline of a forecast: the class stays what it was at the end of the training rows."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from mlrun.data.task import Task
from mlrun.validation.answers import Answers
from mlrun.validation.predictions import Predictions
from mlrun.validation.resampling import Split


def last_known_values(
    held_out: Predictions, splits: Iterable[Split], series: np.ndarray | None
) -> Predictions:
    """`held_out` with the mean, or the class shares, of each split's latest training timestamp.
    `series` numbers each row's group from 0; a group that training has gets its own last value."""
    predicted = np.empty_like(held_out.predicted)
    for number, split in enumerate(splits):
        rows = split.train_rows[split.task.is_counted[split.train_rows]]
        train = split.task.take(rows)
        guesses = _last_values(train, np.zeros(len(rows), np.intp), 1)
        if series is not None:
            own = _last_values(train, series[rows], series.max() + 1)
            guesses = np.where(np.isnan(own), guesses, own)[series[split.test_rows]]
        predicted[held_out.splits == number] = guesses if train.class_count else guesses[:, 0]
    return replace(held_out, answers=Answers(predicted))


def _last_values(train: Task, series: np.ndarray, count: int) -> np.ndarray:
    """A row for each series, NaN for one without training rows."""
    assert train.times is not None
    latest = np.full(count, -np.inf)
    np.fmax.at(latest, series, train.times)
    is_last = train.times == latest[series]
    last, series = train.take(is_last), series[is_last]
    totals = np.zeros((count, last.class_count or 1))
    if last.class_count:
        np.add.at(totals, (series, last.classes), last.weights)
    else:
        np.add.at(totals[:, 0], series, last.weights * last.outcomes)
    with np.errstate(invalid="ignore"):
        return totals / np.bincount(series, last.weights, count)[:, None]

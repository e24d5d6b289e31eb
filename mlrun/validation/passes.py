"""Validation in one pass over the rows, for learners that can spare a fit for each row."""

from time import perf_counter

import numpy as np

from mlrun.data.task import Task
from mlrun.support.errors import MlrunError
from mlrun.support.java_random import JavaRandom
from mlrun.validation.answers import Answers
from mlrun.validation.baseline import (
    baseline,
    baselines_before_each_row,
    baselines_without_each_row,
)
from mlrun.validation.learner import Learner, training_rows
from mlrun.validation.predictions import Predictions
from mlrun.validation.resampling import Run
from mlrun.validation.splits import row_folds


def leave_one_out(learner: Learner, task: Task, seed: int) -> Run | None:
    """The same as one fold for each row, or None where the learner needs those folds."""
    counts = task.is_counted
    train = training_rows(learner, task)
    if task.groups is not None or not 2 <= len(train) == counts.sum():
        return None
    started = perf_counter()
    one_pass = learner.leave_one_out(train, seed)
    if one_pass is None:
        return None
    predicted, baselines = np.empty((2, len(task), *one_pass.shape[1:]))
    predicted[counts], baselines[counts] = one_pass, baselines_without_each_row(train)
    if not counts.all():  # leaving out a row that is not learnt from changes nothing
        predicted[~counts] = learner.fit(train, seed).predict(task.features.take(~counts))
        baselines[~counts] = baseline(train)
    seconds = perf_counter() - started
    order, _ = row_folds(task, len(task), JavaRandom(seed))
    predictions = _predictions(task, np.arange(len(task)), predicted, order.argsort(), baselines)
    return Run(predictions.take(order), len(task) - 1, 0.0, seconds, {})


def prequential(learner: Learner, task: Task, windows: int, seed: int) -> Run:
    """Test each row and then learn it. Consecutive windows stand in for folds."""
    if task.groups is not None:
        raise MlrunError(
            "prequential validation follows the file, so it cannot keep groups apart.",
            "Leave out --group and --copies, add --id none if the group is a guess, "
            "or use --validation cv.",
        )
    stream = training_rows(learner, task).labelled()
    rows = np.flatnonzero(task.is_counted)
    started = perf_counter()
    predicted = learner.predict_then_learn(stream, seed)
    seconds = perf_counter() - started
    splits = np.arange(len(rows)) * min(windows, len(rows)) // len(rows)
    predictions = _predictions(stream, rows, predicted, splits, baselines_before_each_row(stream))
    if task.kind == "regression":
        predictions = predictions.take(slice(1, None))  # nothing precedes the first row
    return Run(predictions, len(rows), 0.0, seconds, {})


def _predictions(
    task: Task,
    rows: np.ndarray,
    predicted: np.ndarray,
    splits: np.ndarray,
    baselines: np.ndarray,
) -> Predictions:
    own = np.arange(len(task))
    return Predictions(
        task.target, rows, task.outcomes, task.weights, Answers(predicted), splits, baselines, own
    )

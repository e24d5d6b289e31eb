"""Validation in one pass over the rows, for learners that can spare a fit for each row."""

from collections.abc import Callable
from time import perf_counter

import numpy as np

from mlrun.data.task import Task
from mlrun.support.errors import MlrunError
from mlrun.support.java_random import JavaRandom
from mlrun.validation.baseline import baselines_before_each_row, baselines_without_each_row
from mlrun.validation.learner import Learner, training_rows
from mlrun.validation.predictions import Predictions
from mlrun.validation.resampling import Run
from mlrun.validation.splits import row_folds


def leave_one_out(learner: Learner, task: Task, seed: int) -> Run | None:
    """The same as one fold for each row, or None where the learner needs those folds."""
    train = training_rows(learner, task).labelled()
    if task.groups is not None or len(train) < 2 or len(train) < len(task):
        return None
    started = perf_counter()
    predicted = learner.leave_one_out(task, seed)
    if predicted is None:
        return None
    seconds = perf_counter() - started
    rows = np.arange(len(task))
    order, _ = row_folds(task, len(task), JavaRandom(seed))
    predictions = _predictions(task, rows, predicted, order.argsort(), baselines_without_each_row)
    return Run(predictions.take(order), len(task) - 1, 0.0, seconds, {})


def prequential(learner: Learner, task: Task, windows: int, seed: int) -> Run:
    """Test each row and then learn it. Consecutive windows stand in for folds."""
    if task.groups is not None:
        raise MlrunError(
            "prequential validation follows the file, so it cannot keep groups apart.",
            "Leave out --group, or use --validation cv.",
        )
    stream = training_rows(learner, task).labelled()
    rows = np.flatnonzero(~np.isnan(task.outcomes) & (task.weights > 0))
    started = perf_counter()
    predicted = learner.predict_then_learn(stream, seed)
    seconds = perf_counter() - started
    splits = np.arange(len(rows)) * min(windows, len(rows)) // len(rows)
    predictions = _predictions(stream, rows, predicted, splits, baselines_before_each_row)
    if task.kind == "regression":
        predictions = predictions.take(slice(1, None))  # nothing precedes the first row
    return Run(predictions, len(rows), 0.0, seconds, {})


def _predictions(
    task: Task,
    rows: np.ndarray,
    predicted: np.ndarray,
    splits: np.ndarray,
    baselines: Callable[[Task], np.ndarray],
) -> Predictions:
    own = np.arange(len(task))
    return Predictions(
        task.target, rows, task.outcomes, task.weights, predicted, splits, baselines(task), own
    )

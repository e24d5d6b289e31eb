"""Measuring whether a score rests on having seen each test row's subject, whatever its name."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mlrun.data.checks.repeats import by_first_appearance
from mlrun.data.task import Task
from mlrun.support.errors import MlrunError
from mlrun.validation.evaluation import Evaluation
from mlrun.validation.losses import Losses
from mlrun.validation.memorable import is_serial, memorable_column
from mlrun.validation.predictions import Predictions
from mlrun.validation.resampling import Split, resample

_SCHEMES = ("cv", "holdout", "loo", "bootstrap")
_SPLITS_FOR_EACH_FIT = 5
"""The measuring may take a fifth of the run."""
_MOST_FITS = 4
_TESTED_ROWS = 2000
"""So many rows are quick to predict for any learner; past them a sixth is tested."""
_FEWEST_ROWS_FOR_EACH_VALUE = 1.5
_LEAST_LOSS_OF_SKILL = 0.05
"""As a share of ZeroR's squared error, so in the units of R squared."""
_LEAST_ERROR_RATIO = 1.2
"""Smaller training sets alone raise the squared error by less."""
_LEAST_Z = 2


class UnseenValues(NamedTuple):
    column: str
    value_count: int
    predictions: Predictions
    """For rows whose value of the column no training row had."""


def measure_unseen_values(evaluation: Evaluation) -> UnseenValues | None:
    """None unless the learner does clearly worse on new values of a column than it was scored."""
    setup, task = evaluation.setup, evaluation.setup.problem.task
    if setup.scheme.name not in _SCHEMES or setup.problem.group or setup.problem.time:
        return None
    if (column := memorable_column(task)) is None:
        return None
    name, values = task.features.attributes[column].name, task.features.column(column)
    groups = by_first_appearance(values)
    if len(task) < _FEWEST_ROWS_FOR_EACH_VALUE * (groups.max() + 1):
        return None
    if is_serial(values):
        others = np.delete(np.arange(len(task.features.attributes)), column)
        task = task.with_features(task.features.select(others.tolist()))
    fits = min(len(evaluation.facts) // _SPLITS_FOR_EACH_FIT, _MOST_FITS)
    try:
        unseen = (
            _held_out(evaluation, task, groups, fits)
            if fits
            else _held_out_of_a_small_fit(evaluation, task, groups)
        )
    except MlrunError:  # what the user asked for has run, and a learner may need all those rows
        return None
    if unseen is None or not _is_clearly_worse(
        unseen.scored(), evaluation.held_out.scored(), len(task)
    ):
        return None
    value_count = int(groups.max()) + 1 - int(np.isnan(values).any())
    return UnseenValues(name, value_count, unseen)


def _held_out(evaluation: Evaluation, task: Task, groups: np.ndarray, fits: int) -> Predictions:
    """All but one fold of a grouped cross-validation."""
    setup = evaluation.setup
    most = max(_TESTED_ROWS, len(task) // 6) // fits
    random = np.random.default_rng(setup.seed)
    # Dealing the groups at random is much quicker than the balanced folds of `--group`.
    folds = (random.permutation(groups.max() + 1) % (fits + 1))[groups]
    rows = random.permutation(len(task))
    sides = (folds[rows] == fold for fold in range(fits))
    grouped = replace(task, groups=groups)
    splits = [Split(grouped, rows[~tested], rows[tested][:most], setup.seed) for tested in sides]
    runs = resample(evaluation.learner, splits)
    return replace(Predictions.pooled(run.predictions for run in runs), costs=setup.costs)


def _held_out_of_a_small_fit(
    evaluation: Evaluation, task: Task, groups: np.ndarray
) -> Predictions | None:
    """A run of few fits affords only one, on the rows of some values. That is worse for its size
    alone, so it counts only if it does better on more rows of its own values."""
    setup, tested = evaluation.setup, evaluation.held_out
    trained = len(evaluation.facts) * (len(task) - len(tested) / tested.split_count)
    size = int(min(trained / _SPLITS_FOR_EACH_FIT, len(task) / 2))
    random = np.random.default_rng(setup.seed)
    turns = random.permutation(groups.max() + 1)[groups]
    own = random.permutation(turns.argsort(kind="stable")[: size * 3 // 2])
    train, known = own[:size], own[size:][:_TESTED_ROWS]
    others = np.unique(tested.rows[turns[tested.rows] > turns[own].max()])
    new = random.permutation(others)[: max(_TESTED_ROWS, len(others) // _SPLITS_FOR_EACH_FIT)]
    split = Split(replace(task, groups=groups), train, np.append(known, new), setup.seed)
    (run,) = resample(evaluation.learner, [split])
    both = replace(run.predictions, costs=setup.costs).scored()
    errors, is_new = _squared_errors(Losses.of(both)), np.isin(both.rows, new)
    if is_new.all() or not is_new.any():
        return None
    is_worse = errors[is_new].mean() > _LEAST_ERROR_RATIO * errors[~is_new].mean()
    return both.take(is_new) if is_worse else None


def _is_clearly_worse(unseen: Predictions, seen: Predictions, row_count: int) -> bool:
    """By the squared errors of the same rows, which show a loss even where one class is rare."""
    tests = np.bincount(seen.rows, minlength=row_count)
    unseen = unseen.take(tests[unseen.rows] > 0)
    if not len(unseen):
        return False
    summed = np.bincount(seen.rows, _squared_errors(Losses.of(seen)), row_count)
    before = summed[unseen.rows] / tests[unseen.rows]
    losses = _squared_errors(Losses.of(unseen)) - before
    baseline = _squared_errors(Losses.of_zeror(unseen)).mean()
    with np.errstate(over="ignore", invalid="ignore"):
        chance = _LEAST_Z * losses.std() / len(losses) ** 0.5
    least = max(_LEAST_LOSS_OF_SKILL * baseline, (_LEAST_ERROR_RATIO - 1) * before.mean(), chance)
    return bool(before.mean() < baseline and losses.mean() > least)


def _squared_errors(losses: Losses) -> np.ndarray:
    return losses.scored.weights * losses.squared()

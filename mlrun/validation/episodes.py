"""N-way, K-shot episodes: a few classes, a few rows of each."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from mlrun.data.problem import Problem
from mlrun.data.retyping import distinct
from mlrun.data.task import Task
from mlrun.support.errors import MlrunError
from mlrun.support.text import listed
from mlrun.validation.metrics import find_metric
from mlrun.validation.predictions import Predictions
from mlrun.validation.resampling import Split

_USUAL_WAYS = 5


def usual_ways(task: Task, shots: int) -> int:
    return max(2, min(_USUAL_WAYS, len(_rows_by_class(task, shots))))


def _rows_by_class(task: Task, shots: int) -> list[np.ndarray]:
    """Of the classes that have a row to test on besides their shots."""
    usable = np.where(task.weights > 0, task.classes, -1)
    members = [np.flatnonzero(usable == code) for code in range(task.class_count)]
    return [rows for rows in members if len(rows) > shots]


def episode_splits(
    task: Task, ways: int, shots: int, queries: int, episodes: int, seed: int
) -> Iterator[Split]:
    if task.kind != "classification" or task.groups is not None:
        raise MlrunError("episodes need a nominal class and no groups.", "Use --validation cv.")
    members = _rows_by_class(task, shots)
    if len(members) < ways:
        raise MlrunError(
            f"{ways}-way, {shots}-shot episodes need {ways} classes with more than "
            f"{shots} rows, and there are {len(members)}.",
            "Lower --ways or --shots.",
        )
    rng = np.random.default_rng(seed)
    for _ in range(episodes):
        chosen = [members[at] for at in rng.choice(len(members), ways, replace=False)]
        # Equal numbers from every class, so that chance is 1 in `ways`.
        size = min(shots + queries, *map(len, chosen))
        drawn = np.array([rng.choice(rows, size, replace=False) for rows in chosen])
        train, test = drawn[:, :shots].ravel(), drawn[:, shots:].ravel()
        yield Split(task, rng.permutation(train), test, seed, trained_classes_only=True)


def as_novel(test: Problem, base: Task) -> Problem:
    """Test data to draw episodes from: it declares only its own classes, which should be new."""
    from mlrun.data.matching import new_class_warnings

    task = test.task
    if task.kind != "classification":
        return test
    expected = new_class_warnings(task.target, base.target)
    warnings = [each for each in test.dataset.warnings if each not in expected]
    present = distinct(task.classes[task.has_class])
    if shared := [task.target.labels[code] for code in present[np.isin(present, base.classes)]]:
        warnings.append(
            f"The learner is prepared on classes that the episodes have too: {listed(shared)}. "
            "The figures are optimistic about new classes."
        )
    target = replace(task.target, labels=tuple(task.target.labels[code] for code in present))
    outcomes = np.where(task.has_class, present.searchsorted(task.classes), np.nan)
    return test._replace(
        dataset=replace(test.dataset, warnings=tuple(warnings)),
        task=replace(task, target=target, outcomes=outcomes),
    )


def accuracy_interval(predictions: Predictions) -> dict[str, float]:
    """The mean accuracy of an episode, with its 95% confidence interval."""
    accuracies = find_metric("accuracy").per_split(predictions)
    error = accuracies.std(ddof=1) / np.sqrt(len(accuracies))
    mean, margin = accuracies.mean(), NormalDist().inv_cdf(0.975) * error
    return {"mean_accuracy": mean, "interval_low": mean - margin, "interval_high": mean + margin}

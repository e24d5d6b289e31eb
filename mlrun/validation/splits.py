"""Dividing a task's rows into training and test rows, as Weka does wherever Weka can."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from mlrun.data.checks.repeats import by_first_appearance
from mlrun.data.retyping import distinct
from mlrun.data.task import Task
from mlrun.support.errors import MlrunError
from mlrun.support.java_random import JavaRandom
from mlrun.support.memory import require_memory_per_job
from mlrun.support.text import counted
from mlrun.validation.forward import Timeline
from mlrun.validation.learner import Learner
from mlrun.validation.predictions import Predictions
from mlrun.validation.resampling import Split, resample_variants
from mlrun.validation.stratify_kernel import assign_groups, group_by_class


def unit_count(task: Task) -> int:
    """How many things there are to divide: groups where there are any, or else rows."""
    return len(task) if task.groups is None else len(distinct(task.groups))


def fold_splits(task: Task, folds: int, seed: int) -> Iterator[Split]:
    """Cross-validation, stratified for a nominal class. Groups stay whole."""
    units = unit_count(task)
    if not 2 <= folds <= units:
        raise MlrunError(
            f"{_counted_units(task)} cannot fill {max(folds, 2)} folds.",
            f"Use --folds {units} or fewer." if units > 1 else "Use more data.",
        )
    random = JavaRandom(seed)
    order, bounds = (row_folds if task.groups is None else _group_folds)(task, folds, random)
    for start, end in pairwise(bounds):
        train = random.shuffled(np.concatenate([order[:start], order[end:]]))
        yield Split(task, train, order[start:end], seed)


def inner_splits(train: Task, folds: int, seed: int) -> list[Split]:
    """Folds within a training set, for a learner that validates others: as many as it can fill.
    They go forward where there are times, and otherwise keep groups whole."""
    size = 8 * min(folds, len(train)) * len(train)
    require_memory_per_job(size, f"listing {folds:,} inner folds", "Use fewer inner folds.")
    if splits_forward(train):
        timeline = Timeline(train)
        splits = timeline.folds(min(folds, timeline.timestamp_count - 1), seed)
        return [_without_synthetic_leaks(split, is_forward=True) for split in splits]
    if unit_count(train) < 2:
        raise MlrunError(
            f"{_counted_units(train)} cannot be split again inside a training set.",
            "Use more data, or a learner without inner validation."
            + " If the groups are no subjects, add --id none." * (train.groups is not None),
        )
    splits = fold_splits(train, min(folds, unit_count(train)), seed)
    return list(map(_without_synthetic_leaks, splits))


def _without_synthetic_leaks(split: Split, is_forward: bool = False) -> Split:
    """No synthetic row is tested on, and none that was made from a test row is trained on. Going
    forward, such a row is as late as the test row."""
    task, train, test = split.task, split.train_rows, split.test_rows
    if task.partners is None or task.groups is None:
        return split
    if not is_forward:
        train = train[~np.isin(task.partners[train], task.groups[test])]
    return split._replace(train_rows=train, test_rows=test[np.isnan(task.partners[test])])


def out_of_fold(
    variants: Sequence[Learner], train: Task, folds: int, seed: int
) -> list[Predictions]:
    """Each learner's predictions on the inner splits. `rows` says which rows of `train` they are
    for, alike for all learners: going forward, the earliest rows get none."""
    return resample_variants(variants, inner_splits(train, folds, seed))


def splits_forward(train: Task) -> bool:
    """Whether a learner's own splits go by time. Rows that are all of one timestamp have no future
    to train on, and are split like any others."""
    return train.times is not None and len(distinct(train.times[train.is_counted])) > 1


def holdout_split(task: Task, percent: float, seed: int, order: str | None = None) -> Split:
    """Unless an order is given, the latest rows are held out if there are times, else any."""
    if order == "time" or (order is None and splits_forward(task)):
        return _without_synthetic_leaks(Timeline(task).holdout(percent, seed), is_forward=True)
    random = JavaRandom(seed)
    rows = np.arange(len(task))
    if task.groups is not None:
        train, test = _group_holdout(task, percent, random, order)
    elif order == "stratified":
        train, test = _stratified_holdout(task, percent, random)
    else:
        rows = rows if order == "file" else random.shuffled(rows)
        train, test = np.split(rows, [int(len(rows) * percent / 100 + 0.5)])
    if not len(train) or not len(test):
        raise MlrunError(
            f"{percent:g}% of {_counted_units(task)} leaves none for "
            f"{'testing' if len(train) else 'training'}.",
            "Choose another --train-percent.",
        )
    return _without_synthetic_leaks(Split(task, train, test, seed))


def whole_split(task: Task, seed: int, test: Task | None = None) -> Split:
    """Train on every row; test on another file, or on the same rows."""
    tested = task if test is None else test
    return Split(task, np.arange(len(task)), np.arange(len(tested)), seed, test)


def bootstrap_splits(task: Task, samples: int, seed: int) -> Iterator[Split]:
    """Draw rows, or groups, with replacement, and test on those that were not drawn."""
    if unit_count(task) < 2:
        raise MlrunError(f"{_counted_units(task)} cannot be resampled.", "Use more data.")
    # The copies of a row form a group, so that inner validation cannot test on one of them.
    units = np.arange(len(task)) if task.groups is None else by_first_appearance(task.groups)
    grouped = replace(task, groups=units)
    rng, count = np.random.default_rng(seed), units.max() + 1
    for _ in range(samples):
        copies = np.ones(len(task), dtype=np.int64)
        while copies.all():
            copies = np.bincount(rng.integers(count, size=count), minlength=count)[units]
        train = rng.permutation(np.repeat(np.arange(len(task)), copies))
        yield Split(grouped, train, np.flatnonzero(copies == 0), seed)


def _counted_units(task: Task) -> str:
    return counted(unit_count(task), "row" if task.groups is None else "group")


def row_folds(task: Task, folds: int, random: JavaRandom | None) -> tuple[np.ndarray, np.ndarray]:
    """The rows in the order of their test folds, and where each fold starts."""
    order = random.shuffled(np.arange(len(task))) if random else np.arange(len(task))
    if task.kind == "classification":
        group_by_class(order, task.classes[order])
        order = np.concatenate([order[fold::folds] for fold in range(folds)])
    numbers = np.arange(folds + 1)
    return order, numbers * (len(task) // folds) + np.minimum(numbers, len(task) % folds)


def _group_folds(task: Task, folds: int, random: JavaRandom) -> tuple[np.ndarray, np.ndarray]:
    """Each group goes to the fold that has least of its classes. Large ones tend to come first,
    which evens the folds out, but chance has enough say for every seed to give other folds."""
    groups = by_first_appearance(np.asarray(task.groups))
    sizes = np.bincount(groups)
    chance = 0.1 + random.shuffled(np.arange(len(sizes))) / len(sizes)
    turns = np.argsort(-sizes * chance, kind="stable").argsort()[groups]
    classes = task.classes + 1 if task.kind == "classification" else np.zeros_like(groups)
    width = int(classes.max()) + 1
    counts = np.bincount(turns * width + classes, minlength=len(sizes) * width).reshape(-1, width)
    shares, fold_by_turn = counts / np.maximum(counts.sum(axis=0), 1), np.empty_like(sizes)
    # The constant makes the smaller fold win a tie, and so leaves no fold empty.
    assign_groups(shares, 1e-9 / len(task), np.zeros((folds, width)), fold_by_turn)
    fold_of_row = fold_by_turn[turns]
    return np.argsort(fold_of_row, kind="stable"), np.cumsum([0, *np.bincount(fold_of_row)])


def _stratified_holdout(
    task: Task, percent: float, random: JavaRandom
) -> tuple[np.ndarray, np.ndarray]:
    """The random split of Weka's Experimenter."""
    rows = random.shuffled(np.arange(len(task)))
    strata = [rows]
    if task.kind == "classification":
        classes = task.classes[rows]
        strata = [rows[classes == code] for code in (*range(task.class_count), -1)]
    parts = []
    for stratum in strata:
        whole, fraction = divmod(len(stratum) * percent / 100, 1)
        parts.append(np.split(stratum, [int(whole) + (random.uniform() < fraction)]))
    train, test = map(np.concatenate, zip(*parts, strict=True))
    if task.kind == "regression":
        return train, test
    return random.shuffled(train), random.shuffled(test)


def _group_holdout(
    task: Task, percent: float, random: JavaRandom, order: str | None
) -> tuple[np.ndarray, np.ndarray]:
    """Whole groups train, until their rows come closest to the percentage."""
    if order == "stratified":
        raise MlrunError("a holdout cannot be both stratified and grouped.", "Use --validation cv.")
    groups = by_first_appearance(np.asarray(task.groups))
    queue = np.arange(groups.max() + 1)
    queue = queue if order == "file" else random.shuffled(queue)
    sizes = np.bincount(groups)[queue].cumsum()[: max(len(queue) - 1, 1)]
    trains = np.isin(groups, queue[: np.abs(sizes - len(task) * percent / 100).argmin() + 1])
    return np.flatnonzero(trains), np.flatnonzero(~trains)

"""Finding a column whose single values a learner could memorise, as it can a subject's number.

This only screens, on a sample and without a learner. `unseen_values.py` does the measuring.
"""

import numpy as np

from mlrun.data.retyping import distinct
from mlrun.data.task import Task
from mlrun.validation.predictions import certain

_FEWEST_VALUES = 10
_FEWEST_REPEATS = 20
_LARGEST_SHARE_OF_A_VALUE = 0.25
_LEAST_EXPLAINED = 0.05
"""The share of the class's variance that only the column's single values account for."""
_LEAST_Z = 4
_MOST_PATTERN = 1 / 3
_SCREENED_ROWS = 2000
_SCREENED_COLUMNS = 50
_SCREENED_CLASSES = 10


def memorable_column(task: Task) -> int | None:
    """The column of many repeated values that tells most of what is left of the class after smooth
    trends in all numbers and the effects of all short lists of labels. A measurement, whose
    neighbouring values say much the same, tells little of that."""
    if task.features.is_sparse:
        return None
    rows = _sample(task)
    attributes = task.features.attributes[:_SCREENED_COLUMNS]
    sample = task.features.take(rows)
    columns = {
        at: sample.column(at) for at, each in enumerate(attributes) if not each.is_unstructured
    }
    levels = {at: distinct(values) for at, values in columns.items()}
    codes = {at: levels[at].searchsorted(values) for at, values in columns.items()}
    candidates = [at for at in columns if _has_many_repeats(levels[at], codes[at])]
    if not candidates:
        return None
    unordered = {at for at in columns if attributes[at].is_nominal}
    unordered |= {at for at in candidates if is_serial(task.features.column(at))}
    effects = [_effects(codes[at], len(levels[at]), at in unordered) for at in columns]
    residuals = _residuals(np.vstack(effects), _standard_outcomes(task.take(rows)))
    explained = {
        at: _explained(residuals, codes[at], len(levels[at]), at in unordered) for at in candidates
    }
    best = max(candidates, key=explained.__getitem__)
    return best if explained[best] >= _LEAST_EXPLAINED else None


def is_serial(values: np.ndarray) -> bool:
    """Whether the values count the file's blocks of rows from 0 or 1. Such numbers are labels, and
    if the file was sorted by the class, even a new one gives it away through its neighbours."""
    if values[0] not in (0, 1):
        return False
    steps = np.diff(values)
    return bool((steps >= 0).all() and values[-1] <= 2 * np.count_nonzero(steps))


def _sample(task: Task) -> np.ndarray:
    """It grows with the root of the rows, so that even rare values come in pairs."""
    rows = np.flatnonzero(task.is_counted)
    size = max(_SCREENED_ROWS, int(15 * len(rows) ** 0.5))
    if len(rows) <= size:
        return rows
    return np.sort(np.random.default_rng(0).choice(rows, size, replace=False))


def _has_many_repeats(levels: np.ndarray, codes: np.ndarray) -> bool:
    """Of labels, dates or whole numbers. The last code is that of a missing value."""
    sizes = np.bincount(codes, minlength=len(levels) + 1)
    return bool(
        len(levels) >= _FEWEST_VALUES
        and sizes[:-1].sum() - len(levels) >= _FEWEST_REPEATS
        and sizes.max() <= _LARGEST_SHARE_OF_A_VALUE * len(codes)
        and not (levels % 1).any()
    )


def _effects(codes: np.ndarray, level_count: int, is_label: bool) -> np.ndarray:
    """Rows of a design matrix: indicators of a few labels, or a cubic in a number's rank."""
    if is_label:
        return certain(codes, level_count if level_count < _FEWEST_VALUES else 0).T
    is_known = codes < level_count
    ranks = np.where(is_known, 2 * codes / max(level_count - 1, 1) - 1, 0)
    return np.array([is_known, ranks, ranks * ranks, ranks * ranks * ranks])


def _standard_outcomes(task: Task) -> np.ndarray:
    """The class, or indicators of the commonest classes, centred and with squares that sum to 1."""
    if task.kind == "classification":
        commonest = np.argsort(-np.bincount(task.classes), kind="stable")[:_SCREENED_CLASSES]
        outcomes = (task.classes[:, None] == commonest) * 1.0
    else:
        outcomes = task.outcomes[:, None]
    centred = outcomes - outcomes.mean(axis=0)
    return centred / (np.linalg.norm(centred) or 1)


def _residuals(effects: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
    """Of a ridge regression."""
    effects = effects - effects.mean(axis=1, keepdims=True)
    slopes = np.linalg.solve(effects @ effects.T + np.eye(len(effects)), effects @ outcomes)
    return outcomes - effects.T @ slopes


def _are_effects_of_a_quantity(effects: np.ndarray) -> bool:
    """Whether neighbouring numbers have like effects, as hours do, or one extreme number has most
    of the effect. The numbers of subjects show neither."""
    squares = (effects**2).sum(axis=0)
    in_common = (effects[:, 1:] * effects[:, :-1]).sum()
    return bool(max(in_common, squares.max()) > _MOST_PATTERN * squares.sum())


def _explained(residuals: np.ndarray, codes: np.ndarray, level_count: int, is_label: bool) -> float:
    """Omega squared (one-way analysis of variance) of the values that repeat; 0 within chance."""
    repeats = (codes < level_count) & (np.bincount(codes)[codes] > 1)
    residuals, codes = residuals[repeats], distinct(codes[repeats]).searchsorted(codes[repeats])
    level_count = int(codes.max()) + 1
    residuals = residuals - residuals.mean(axis=0)
    sums = np.array([np.bincount(codes, column) for column in residuals.T])
    scaled = sums / np.bincount(codes) ** 0.5
    between = (scaled**2).sum()
    if not is_label and _are_effects_of_a_quantity(scaled):
        return 0.0
    free_between, free_within = level_count - 1, len(codes) - level_count
    if not free_between:
        return 0.0
    by_chance = ((residuals**2).sum() - between) * free_between / free_within
    spread = by_chance * (2 / free_between + 2 / free_within) ** 0.5
    return float(between - by_chance) if between - by_chance > _LEAST_Z * spread else 0.0

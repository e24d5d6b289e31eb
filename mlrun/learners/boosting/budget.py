"""Settings that follow the size of a training set, so that none need follow the clock."""

from collections.abc import Sequence

import numpy as np

from mlrun.data.task import Task
from mlrun.validation.resampling import Split
from mlrun.validation.splits import inner_splits, unit_count

_FOLDS = 5
_WORK_FOR_ALL_FOLDS = 1e6
_CELLS_PER_COLUMN = 500
"""What searching a column costs, however empty it is."""
_FEWEST_HELD_OUT = 500
_FEWEST_ROWS = 10


def work_per_round(train: Task) -> int:
    """About how many cells a round of boosting reads."""
    features, width = train.features, len(train.features.attributes)
    cells = features.cells.nnz if features.is_sparse else len(train) * width
    trees = train.class_count if train.class_count > 2 else 1
    return max(cells + _CELLS_PER_COLUMN * width, 1) * trees


def usual_rate(train: Task) -> float:
    """Larger steps, and so fewer rounds, where a round is dear."""
    return 0.06 * max(work_per_round(train) / 1e5, 1) ** 0.25


def most_rounds(train: Task) -> int:
    return round(_within(600 * (_WORK_FOR_ALL_FOLDS / work_per_round(train)) ** 0.3, 100, 600))


def usual_leaves(train: Task) -> int:
    return round(_within(len(train) ** 0.5 / 4, 6, 127))


def usual_attribute_share(train: Task) -> float:
    """Among many attributes, most have a near copy."""
    return _within(3 / max(len(train.features.attributes), 1) ** 0.5, 0.2, 0.9)


def folds_within_budget(train: Task, seed: int, effort: float = 1) -> list[Split]:
    """The last few of five inner folds, or all. None where there is too little to divide."""
    if len(train) < _FEWEST_ROWS or unit_count(train) < 2:
        return []
    affordable = round(_FOLDS * effort * _WORK_FOR_ALL_FOLDS / work_per_round(train))
    needed = round(_FOLDS * _FEWEST_HELD_OUT / len(train))
    return inner_splits(train, _FOLDS, seed)[-max(affordable, needed, 1) :]


def tested_rows(splits: Sequence[Split]) -> np.ndarray:
    return np.concatenate([split.test_rows for split in splits])


def _within(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)

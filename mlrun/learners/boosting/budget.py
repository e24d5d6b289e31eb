"""Settings that follow the size of a training set, so that none need follow the clock."""

from mlrun.data.task import Task
from mlrun.validation.resampling import Split
from mlrun.validation.splits import inner_splits, unit_count

FOLDS = 5
_WORK_FOR_ALL_FOLDS = 1e6
_FEWEST_HELD_OUT = 500
_FEWEST_ROWS = 10


def work_per_round(train: Task) -> int:
    """The stored cells, times the trees that a round of boosting grows."""
    features = train.features
    cells = features.cells.nnz if features.is_sparse else len(train) * len(features.attributes)
    return cells * _trees_per_round(train)


def usual_rate(train: Task) -> float:
    """Larger steps, and so fewer rounds, where a round is dear."""
    return min(max(0.06 * (work_per_round(train) / 2e5) ** 0.2, 0.06), 0.2)


def usual_leaves(train: Task) -> int:
    return min(max(round((len(train) / _trees_per_round(train)) ** 0.5 / 4), 6), 127)


def folds_within_budget(train: Task, seed: int, effort: float = 1) -> list[Split]:
    """The last few of five inner folds, or all. None where there is too little to divide."""
    if len(train) < _FEWEST_ROWS or unit_count(train) < 2:
        return []
    affordable = round(FOLDS * effort * _WORK_FOR_ALL_FOLDS / max(work_per_round(train), 1))
    needed = round(FOLDS * _FEWEST_HELD_OUT / len(train))
    return inner_splits(train, FOLDS, seed)[-max(affordable, needed, 1) :]


def _trees_per_round(train: Task) -> int:
    return train.class_count if train.class_count > 2 else 1

"""Keeping an outside estimator's own validation from crossing groups or time."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from mlrun.data.task import Task
from mlrun.validation.splits import inner_splits, splits_forward, unit_count

_USUAL_FOLDS = 5


@contextmanager
def splitting_by_role(estimator: Any, train: Task) -> Iterator[None]:
    """While it is fitted, its `cv` is our inner splits, and it stops early only if asked to. A
    split that cannot be replaced gets a warning; it may mislead the model, but not its score."""
    if not splits_forward(train) and train.groups is None:
        yield
        return
    given = estimator.get_params()
    ours: dict[str, Any] = {
        key: False for key in given if key.endswith("early_stopping") and given[key] == "auto"
    }
    if "cv" in given and isinstance(given["cv"], int | None) and unit_count(train) > 1:
        splits = inner_splits(train, given["cv"] or _USUAL_FOLDS, seed=1)
        must_test_every_row = "final_estimator" in given or given.get("ensemble") is False
        if not must_test_every_row or sum(len(split.test_rows) for split in splits) == len(train):
            ours["cv"] = [(split.train_rows, split.test_rows) for split in splits]
    for key in sorted(given.keys() - ours.keys()):
        if _splits_at_random(key, given):
            warnings.warn(
                f"for '{key}' it splits the rows by itself, across groups or time; tuned, "
                "stacking and --calibrate keep those apart.",
                stacklevel=1,
            )
    estimator.set_params(**ours)
    yield
    estimator.set_params(**{key: given[key] for key in ours})


def _splits_at_random(key: str, given: dict[str, Any]) -> bool:
    name = key.rpartition("__")[2]
    if name == "n_iter_no_change":  # gradient boosting's switch for early stopping
        return given[key] is not None and key.replace(name, "early_stopping") not in given
    return name == "cv" or (name in ("early_stopping", "probability") and given[key] is True)

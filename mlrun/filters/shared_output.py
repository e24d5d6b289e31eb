"""Filtering a table once for all the folds that are views of it."""

import threading
from typing import Any

from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.filter import Fitted, fitted


class _LatestOutput:
    """A source has one for each kind of transform, so memory does not grow where folds disagree."""

    def __init__(self, source: Table, kind: str) -> None:
        self.lock = threading.Lock()
        self.key: object = None
        self.transform: Any = None
        self.table: Any = None


def fitted_once(transform: Fitted, train: Task, key: object) -> tuple[Fitted, Task]:
    """As `fitted`, for a transform that `key` determines and that most folds have in common.

    They get views of one output, so the learner shares its own work between them too. Nothing
    leaks, since a transform maps each row whatever the others are.
    """
    source = train.features.source
    if 2 * len(train) < len(source):
        return fitted(transform, train)
    latest = source.derived(_LatestOutput, type(transform).__name__)
    with latest.lock:
        if latest.key != key:
            latest.table, latest.transform, latest.key = transform.apply(source), transform, key
        output = (
            latest.table if source is train.features else latest.table.take(train.features.rows)
        )
        return latest.transform, train.with_features(output)

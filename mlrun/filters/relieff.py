"""ReliefF: a column is good if it parts rows from their neighbours of other classes only."""

import numpy as np

from mlrun.data.encoding import ColumnStatistics
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.relieff_kernel import neighbour_differences
from mlrun.filters.scaling import ScaledColumns
from mlrun.support.java_random import JavaRandom
from mlrun.support.threads import thread_map

_QUERIES_IN_A_BATCH = 256


def relieff_scores(train: Task, neighbours: int, samples: int | None, seed: int) -> np.ndarray:
    """Judged from all rows, or from so many drawn ones. Weights count only where they are 0."""
    columns = np.ascontiguousarray(_scaled(train.features, train.weights).T[:, train.is_counted])
    train = train.take(train.is_counted)
    count, random = len(train), JavaRandom(seed)
    queries = np.arange(count)
    if samples is not None and samples < count:
        queries = queries[[abs(random.seed_draw()) % count for _ in range(samples)]]
    if train.kind == "classification":
        groups, priors = train.classes, np.bincount(train.classes) / count
        shares = priors / np.where(priors < 1, 1 - priors, 1)[:, None]
        np.fill_diagonal(shares, -1)
    else:
        groups, shares = np.zeros(count, np.int32), np.ones((1, 1))
    labels = np.array([len(each.labels) for each in train.features.attributes], np.int32)
    has_gaps = np.isnan(columns).any(axis=1).view(np.uint8)
    outcomes = _scaled(Table([train.target], train.outcomes[:, None]), train.weights).ravel()

    def sums_of(batch: np.ndarray) -> np.ndarray:
        k = min(neighbours, count)
        return neighbour_differences(columns, labels, has_gaps, groups, batch, shares, outcomes, k)

    batches = np.array_split(queries, len(queries) // _QUERIES_IN_A_BATCH + 1)
    sums = np.sum(list(thread_map(sums_of, batches)), axis=0)
    in_column, in_both, in_class = sums[0, :-1], sums[1, :-1], sums[1, -1]
    if train.kind == "classification":
        return in_column / len(queries)
    rest = len(queries) - in_class
    return in_both / (in_class or 1) - (in_column - in_both) / (rest or 1)


def _scaled(table: Table, weights: np.ndarray) -> np.ndarray:
    numeric = np.flatnonzero([each.is_numeric for each in table.attributes])
    lows, ranges = ColumnStatistics.of(table, weights).scaling("normalise")
    return ScaledColumns(numeric, lows[numeric], ranges[numeric], "").apply(table).values

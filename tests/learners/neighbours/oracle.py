"""Awkward data, and nearest neighbours done the plain way."""

import numpy as np
from scipy.sparse import csr_array

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.data.task import Task
from tests.tasks import numeric_task

KINDS = [
    "normal",
    "flat",
    "mixed",
    "missing",
    "labels",
    "ties",
    "duplicates",
    "offset",
    "outliers",
    "clusters",
    "drift",
    "wide",
    "words",
    "tiny",
    "huge",
]


def awkward_table(kind, count, seed=0):
    rng = np.random.default_rng(seed)
    width = {"flat": 2, "wide": 140, "words": 160}.get(kind, 7)
    cells = rng.normal(size=(count, width))
    labels = {
        "mixed": {1: 3, 4: 2},
        "missing": {0: 4},
        "labels": {2: 90, 3: 40},
        "duplicates": {0: 2},
        "words": {5: 3, 70: 2},
    }.get(kind, {})
    if kind == "ties":
        cells = rng.integers(3, size=cells.shape) * 0.1
    elif kind == "offset":
        cells = 1e8 + cells.round(1) * 1e-3
    elif kind == "outliers":
        cells[rng.integers(count, size=9), rng.integers(width, size=9)] *= 10.0 ** (
            4 * np.arange(9)
        )
    elif kind == "clusters":
        cells += 1e7 * rng.integers(2, size=(count, 1))
    elif kind == "drift":
        cells[:, 0] = np.arange(count)
        cells[: count // 2, 1] = 5
        cells[: count * 3 // 4, 2] = np.nan
    elif kind in ("tiny", "huge"):
        cells *= 1e-30 if kind == "tiny" else 1e30
    for column, size in labels.items():
        cells[:, column] = rng.integers(size, size=count)
    if kind == "duplicates":
        cells = cells[rng.integers(12, size=count)]
    elif kind == "missing":
        cells[rng.random(cells.shape) < 0.3] = np.nan
        cells[:, 5], cells[1:, 6] = np.nan, np.nan
    elif kind == "words":
        cells = cells.round()
        cells[rng.random(cells.shape) < 0.02] = np.nan
        cells[rng.random(cells.shape) > 0.4 / np.arange(1, width + 1) ** 0.7] = 0
        cells[:, 9:12] = rng.integers(1, 5, size=(count, 3))
        cells[count - 3, 10] = cells[[1, 2], 11] = 0
    attributes = [
        Attribute(f"n{at}", "nominal", tuple(map(str, range(labels[at]))))
        if at in labels
        else Attribute(f"x{at}")
        for at in range(width)
    ]
    return Table(attributes, csr_array(cells) if kind == "words" else cells)


def awkward_task(kind, count, classes=3, seed=0):
    rng = np.random.default_rng(seed + 1)
    table, weights = awkward_table(kind, count, seed), rng.integers(1, 3, size=count)
    if not classes:
        return Task(table, Attribute("y"), rng.normal(size=count), weights)
    target = Attribute("y", "nominal", tuple("abcdef"[:classes]))
    return Task(table, target, rng.integers(classes, size=count), weights)


def all_totals(rows, queries, power=2, normalise=True, widening=False, hamming=False):
    """The whole matrix of summed differences, added in column order."""
    totals = np.zeros((len(queries), len(rows)))
    for at, attribute in enumerate(rows.attributes):
        a, b = queries.values[:, [at]], rows.values[:, at]
        if hamming or attribute.is_nominal:
            totals += a != b
            continue
        low, high = np.fmin.reduce(b), np.fmax.reduce(b)
        if widening:
            low, high = np.fmin(np.fmin.accumulate(a), low), np.fmax(np.fmax.accumulate(a), high)
        with np.errstate(all="ignore"):
            if normalise:
                a, b = (np.where(high > low, (x - low) / (high - low), x * 0) for x in (a, b))
                low, high = 0, 1
            known = np.where(np.isnan(a), b, a)
            farthest = np.where(np.isnan(known), high - low, np.fmax(known - low, high - known))
            gaps = np.where(np.isnan(a - b), np.nan_to_num(farthest), np.abs(a - b))
            totals += gaps**power
    return totals


def neighbour_mask(totals, k):
    return totals <= np.sort(totals, axis=1)[:, [min(k, totals.shape[1]) - 1]]


def plain_predictions(train, totals, k):
    votes = neighbour_mask(totals, k) * train.weights
    if train.kind == "regression":
        return votes @ train.outcomes / votes.sum(axis=1)
    sums = votes @ np.eye(train.class_count)[train.classes] + 1 / len(train)
    return sums / sums.sum(axis=1, keepdims=True)


def task_of(rows, outcomes, labels="ab", weights=None):
    return numeric_task(rows, outcomes, labels, weights)

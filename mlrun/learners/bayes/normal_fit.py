"""Fitting the normal naive Bayes model: on all rows at once, on further rows, or row by row."""

from dataclasses import replace

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.bayes import estimates_kernel, factors_kernel
from mlrun.learners.bayes.normal import NormalModel, first_labels
from mlrun.learners.bayes.scores import LEAST_DEVIATION, normalised, steps_of
from mlrun.learners.columns import check_table, label_counts
from mlrun.learners.ranked_rows import RankedRows, stable_order
from mlrun.support.memory import require_memory
from mlrun.validation.baseline import (
    baseline,
    baselines_before_each_row,
    class_weights,
    updated_baseline,
)


def fit_normal(train: Task, like_weka: bool) -> NormalModel:
    attributes, classes = train.features.attributes, train.class_count
    sizes = label_counts(attributes)
    labels = sizes.clip(0).sum()
    require_memory(
        16 * classes * (labels + 3 * len(sizes)),
        f"naive Bayes with {classes:,} classes",
        "Check the class, or leave out attributes that have very many values.",
    )
    counts, precisions = np.ones((labels, classes)), np.empty(len(sizes))
    moments = np.zeros((len(sizes), 3, classes))
    estimator = estimates_kernel.ColumnEstimator(
        first_labels(sizes), counts, precisions, moments, like_weka
    )
    prior = baseline(train)
    if train.features.is_sparse:
        estimator.from_entries(*_sparse_entries(train))
    else:
        ranks, *rows = RankedRows.of(train).in_memory_order()
        estimator.from_ranks(*ranks, *rows)
    return NormalModel(train.target, attributes, prior, counts, precisions, moments, like_weka)


def update_normal(model: NormalModel, new: Task, earlier_weight: float) -> NormalModel:
    """Each attribute keeps the precision that it had."""
    check_table(new.features, model.attributes)
    counts, moments = model.counts.copy(), model.moments.copy()
    for column, first in enumerate(first_labels(label_counts(model.attributes))):
        values = new.features.column(column)
        known = ~np.isnan(values)
        values, classes, weights = values[known], new.classes[known], new.weights[known]
        if first >= 0:
            np.add.at(counts, (first + values.astype(np.intp), classes), weights)
            continue
        # A class's earlier rows join in as one at their mean, and with their own squares.
        totals, means, deviations = moments[column]
        sums = class_sums(
            np.append(means, steps_of(values, model.precisions[column])),
            np.append(np.arange(new.class_count), classes),
            np.append(totals, weights),
            new.class_count,
        )
        sums[2] += totals * np.where(deviations > LEAST_DEVIATION, deviations**2, 0)
        moments[column] = moments_of(sums)
    prior = updated_baseline(model.prior, earlier_weight, new)
    return replace(model, prior=prior, counts=counts, moments=moments)


def class_sums(
    steps: np.ndarray, classes: np.ndarray, weights: np.ndarray, count: int
) -> np.ndarray:
    """Each class's weight, mean, and weighted sum of squares around it."""
    totals = np.bincount(classes, weights, count)
    means = np.bincount(classes, weights * steps, count) / np.where(totals > 0, totals, 1)
    squares = np.bincount(classes, weights * (steps - means[classes]) ** 2, count)
    return np.array([totals, means, squares])


def moments_of(sums: np.ndarray) -> np.ndarray:
    """Tables of `class_sums`, with deviations in place of the squares."""
    moments, totals, squares = sums.copy(), sums[..., 0, :], sums[..., 2, :]
    moments[..., 2, :] = np.sqrt(squares / np.where(totals > 0, totals, 1)).clip(LEAST_DEVIATION)
    return moments


def predict_from_earlier_rows(task: Task, like_weka: bool) -> np.ndarray:
    scores = np.ascontiguousarray(baselines_before_each_row(task))
    products = factors_kernel.Products(scores, like_weka)
    for column, attribute in enumerate(task.features.attributes):
        values = task.features.column(column)
        if attribute.is_numeric:
            is_new = np.zeros(len(task), np.uint8)
            is_new[np.unique(values, return_index=True)[1]] = 1
            products.by_earlier_values(values, is_new, task.classes, task.weights)
        else:
            products.by_earlier_labels(values, len(attribute.labels), task.classes, task.weights)
    return normalised(scores)


def _sparse_entries(train: Task) -> tuple[np.ndarray, ...]:
    """The known cells by column and then value, with one entry for each class's omitted zeros."""
    cells, class_count = train.features.cells, train.class_count
    width, lengths = cells.shape[1], np.diff(cells.indptr)
    classes, weights = np.repeat(train.classes, lengths), np.repeat(train.weights, lengths)

    places = cells.indices.astype(np.int64) * class_count + classes
    stored_rows, stored_weight = (
        np.bincount(places, each, width * class_count).reshape(width, class_count)
        for each in (None, weights)
    )
    omitted = np.nonzero(stored_rows < np.bincount(train.classes, minlength=class_count))
    zero_weights = (class_weights(train) - stored_weight)[omitted].clip(0)

    values = np.concatenate([cells.data, np.zeros(len(zero_weights))])
    columns = np.concatenate([cells.indices, omitted[0]])
    order = values.argsort()[: np.count_nonzero(~np.isnan(values))]
    order = order[stable_order(columns[order])]
    return (
        np.searchsorted(columns[order], np.arange(width + 1)).astype(np.int64),
        values[order],
        np.concatenate([classes, omitted[1]], dtype=np.int32)[order],
        np.concatenate([weights, zero_weights])[order],
    )

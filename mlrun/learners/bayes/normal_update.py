"""Adding rows to a normal naive Bayes model. Each attribute keeps the precision that it had."""

from dataclasses import replace

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.bayes.normal import NormalModel, first_labels, steps_of
from mlrun.learners.bayes.scores import LEAST_DEVIATION
from mlrun.learners.columns import check_table, label_counts
from mlrun.validation.baseline import updated_baseline


def update_normal(model: NormalModel, new: Task, earlier_weight: float) -> NormalModel:
    check_table(new.features, model.attributes)
    counts, moments = model.counts.copy(), model.moments.copy()
    for column, first in enumerate(first_labels(label_counts(model.attributes))):
        values = new.features.column(column)
        known = ~np.isnan(values)
        values, classes, weights = values[known], new.classes[known], new.weights[known]
        if first >= 0:
            np.add.at(counts, (first + values.astype(np.intp), classes), weights)
        else:
            steps = steps_of(values, np.full(len(values), model.precisions[column]))
            moments[column] = _pooled(moments[column], steps, classes, weights)
    prior = updated_baseline(model.prior, earlier_weight, new)
    return replace(model, prior=prior, counts=counts, moments=moments)


def _pooled(
    moments: np.ndarray, steps: np.ndarray, classes: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Each class's weight, mean and deviation. One that was raised to the least counts as 0."""

    def by_class(values: np.ndarray | float) -> np.ndarray:
        return np.bincount(classes, weights * values, moments.shape[1])

    old_weight, old_mean, old_deviation = moments
    weight = old_weight + by_class(1.0)
    divisor = np.where(weight > 0, weight, 1)
    mean = (old_weight * old_mean + by_class(steps)) / divisor
    old_variance = np.where(old_deviation > LEAST_DEVIATION, old_deviation**2, 0)
    squares = old_weight * (old_variance + (old_mean - mean) ** 2)
    squares += by_class((steps - mean[classes]) ** 2)
    return np.array([weight, mean, np.maximum(np.sqrt(squares / divisor), LEAST_DEVIATION)])

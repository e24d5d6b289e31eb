"""Small tasks for the tests of the linear learners and the scikit-learn adapter."""

import numpy as np
from scipy.sparse import csr_array

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.data.task import Task


def numeric_task(cells, outcomes, weights=None, labels=()):
    attributes = [Attribute(f"x{at}") for at in range(cells.shape[1])]
    target = Attribute("y", "nominal", tuple(labels)) if labels else Attribute("y")
    weights = np.ones(len(outcomes)) if weights is None else weights
    return Task(Table(attributes, cells), target, outcomes, weights)


def noisy(rows=200, columns=5, classes=0, density=1.0):
    """A weighted task that is linear but for noise; sparse if `density` is under 1."""
    random = np.random.default_rng(0)
    cells = random.normal(size=(rows, columns)) * (random.random((rows, columns)) < density)
    scores = cells @ random.normal(size=(columns, classes or 1))
    scores += random.normal(size=scores.shape) * scores.std() / 3
    outcomes = scores.argmax(axis=1) if classes else 50 + 10 * scores[:, 0]
    cells *= np.geomspace(1, 100, columns)
    stored = cells if density == 1 else csr_array(cells)
    return numeric_task(stored, outcomes, random.integers(1, 4, rows), "abcdefgh"[:classes])


def standardised(task):
    from sklearn.preprocessing import StandardScaler

    return StandardScaler().fit_transform(task.features.values, sample_weight=task.weights)


def densified(task):
    return task.with_features(Table(task.features.attributes, task.features.values))

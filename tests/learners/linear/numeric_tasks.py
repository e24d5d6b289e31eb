"""Small tasks for the tests of the linear learners and the scikit-learn adapter."""

import numpy as np

from tests.tasks import as_sparse, numeric_task


def noisy(rows=200, columns=5, classes=0, density=1.0):
    """A weighted task that is linear but for noise; sparse if `density` is under 1."""
    random = np.random.default_rng(0)
    cells = random.normal(size=(rows, columns)) * (random.random((rows, columns)) < density)
    scores = cells @ random.normal(size=(columns, classes or 1))
    scores += random.normal(size=scores.shape) * scores.std() / 3
    outcomes = scores.argmax(axis=1) if classes else 50 + 10 * scores[:, 0]
    cells *= np.geomspace(1, 100, columns)
    task = numeric_task(cells, outcomes, "abcdefgh"[:classes], random.integers(1, 4, rows))
    return task if density == 1 else as_sparse(task)


def standardised(task):
    from sklearn.preprocessing import StandardScaler

    return StandardScaler().fit_transform(task.features.values, sample_weight=task.weights)

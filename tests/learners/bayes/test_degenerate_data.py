"""Random tiny tables, full of the values and shapes at which the kernels' loops begin and end."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array

from mlrun.validation.learner import learners
from tests.learners.made_tasks import made
from tests.tasks import fitted, with_cells

SPECS = [
    "naive-bayes",
    "NaiveBayes",
    "NaiveBayesMultinomial",
    "bayes-net",
    "OneR -B 1",
    "JRip -N 0",
]


def tiny_task(random, largest):
    rows, labels = random.choice([1, 2, 3, 30]), random.choice([0, 0, 1, 3], random.integers(4))
    cells = np.empty((rows, len(labels)))
    for column, size in enumerate(labels):
        values = [np.nan, *(range(size) if size else [0, 1, 1e-300, largest])]
        cells[:, column] = random.choice(random.choice(values, 3), rows)
    weights = random.choice([1e-9, 0.3, 1, 1e9], rows)
    task = made(cells, random.integers(3, size=rows), labels.tolist(), weights)
    return with_cells(task, csr_array(cells)) if random.random() < 0.3 else task


@pytest.mark.parametrize("spec", SPECS)
def test_every_tiny_table_gives_probabilities_and_text(spec):
    random, learner = np.random.default_rng(5), learners.build(spec)
    for _ in range(60):
        task = tiny_task(random, 1e99 if "Multinomial" in spec else -1.7e308)
        model = fitted(spec, task)
        results = [model.predict(task.features), learner.leave_one_out(task, 1)]
        results += [learner.predict_then_learn(task, 1)] if learner.is_updatable() else []
        for predicted in (each for each in results if each is not None):
            assert (predicted >= 0).all()
            assert_allclose(predicted.sum(axis=1), 1)
        assert model.predict(task.features.take([])).shape == (0, task.class_count)
        assert "nan" not in model.describe() + model.explain(task.features.take([0]))

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mlrun.api.evaluate import evaluate
from mlrun.learners.bayes.bayes_net import MOST_LINKED_VALUES, MOST_NODES
from mlrun.support.errors import MlrunError
from tests.learners.made_tasks import made
from tests.tasks import fitted, rows_like


def noisy_tree(rows=1500):
    """x0 - x2 - x1 and x2 - x3 - x4, each a noisy copy of its parent shifted by the class."""
    random = np.random.default_rng(0)
    classes = random.integers(2, size=rows)
    cells = np.empty((rows, 5))
    cells[:, 0] = random.integers(3, size=rows)
    for child, parent in [(2, 0), (1, 2), (3, 2), (4, 3)]:
        copied = (cells[:, parent] + classes) % 3
        cells[:, child] = np.where(random.random(rows) < 0.7, copied, random.integers(3, size=rows))
    cells[random.random(cells.shape) < 0.1] = np.nan
    return made(cells, classes, [3] * 5)


def test_it_finds_and_prints_the_tree_behind_the_data():
    model = fitted("bayes-net", noisy_tree())
    assert model.facts() == {"size": 5, "links": 4}
    assert model.describe().endswith(
        "class (2)\n"
        "|   x0 (3)\n"
        "|   |   x2 (3)\n"
        "|   |   |   x1 (3)\n"
        "|   |   |   x3 (3)\n"
        "|   |   |   |   x4 (3)"
    )


def test_missing_values_are_summed_out():
    task = noisy_tree()
    model = fitted("bayes-net", task)
    complete = np.array(list(product(range(3), repeat=5)))
    by_node = complete[:, model.columns].T
    joint = model.prior[:, None] * model.tables[:, by_node[0]]
    for node, table in enumerate(np.split(model.tables[:, 3:], 4, axis=1), start=1):
        joint *= table[:, 3 * by_node[model.parents[node]] + by_node[node]]
    assert_allclose(joint.sum(), 1)
    for hidden in product([False, True], repeat=5):
        row = np.where(hidden, np.nan, [0, 2, 1, 1, 2])
        expected = joint[:, ((complete == row) | hidden).all(axis=1)].sum(axis=1)
        assert_allclose(model.predict(rows_like(task, row))[0], expected / expected.sum())


def test_tables_are_pulled_towards_the_class_alone():
    task = made([[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1], [2, 2], [3, 1, 1, 1])
    model = fitted("bayes-net --smoothing 2", task)
    first, second = 5 / 8 * 4 / 6 * (3 + 2 * 4 / 6) / 5, 3 / 8 * 2 / 4 * (0 + 2 * 2 / 4) / 3
    assert_allclose(model.predict(task.features)[0, 0], first / (first + second))
    lines = model.explain(task.features.take([0])).splitlines()
    assert lines[0] == f"Log odds of a against b: {np.log(first / second):.3f}"
    assert lines[1] == f"  {np.log((3 + 2 * 4 / 6) / 5 * 3):+.3f}  x1 = v0"


def test_numbers_are_discretised():
    assert evaluate("iris.arff", "bayes-net").to_dict()["summary"]["accuracy"] > 0.9


def test_an_attribute_with_very_many_values_stays_out_of_the_tree():
    values = np.arange(600) % (MOST_LINKED_VALUES + 1)
    cells = np.column_stack([values, values % 2, values % 4])
    task = made(cells, np.arange(600) // 300, [MOST_LINKED_VALUES + 1, 2, 4])
    assert fitted("bayes-net", task).parents.tolist() == [-1, -1, 1]


def test_too_many_attributes_are_refused():
    task = made(np.zeros((2, MOST_NODES + 1)), [0, 1], [2] * (MOST_NODES + 1))
    with pytest.raises(MlrunError, match=r"takes up to 2,000 attributes .* there are 2,001"):
        fitted("bayes-net", task)


def test_damaged_models_are_refused():
    model = fitted("bayes-net", noisy_tree(200))
    changes = {
        "parents": model.parents + 1,
        "columns": model.columns + 1,
        "tables": model.tables[:, 1:],
    }
    for field, value in changes.items():
        with pytest.raises(ValueError, match="node"):
            replace(model, **{field: value})

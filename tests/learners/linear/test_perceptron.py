from dataclasses import replace

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from mlrun.learners.linear.perceptron import Perceptron
from mlrun.support.java_random import JavaRandom
from tests.learners.linear.numeric_tasks import noisy, standardised
from tests.learners.made_tasks import mixed
from tests.tasks import fitted, with_cells


def test_the_model_is_the_mean_of_the_weights_after_each_row():
    task = noisy(60, classes=2)
    inputs, signs = np.column_stack([standardised(task), np.ones(60)]), 2 * task.outcomes - 1
    weights, history = np.zeros(6), []
    for row in JavaRandom(1).shuffled(np.arange(60)):
        if signs[row] * (inputs[row] @ weights) <= 0:
            weights = weights + task.weights[row] * signs[row] * inputs[row]
        history.append(weights)
    model = fitted("perceptron --epochs 1", task)
    found, expected = np.append(model.slopes[:, 1], model.intercepts[1]), np.mean(history, axis=0)
    assert_allclose(found / np.linalg.norm(found), expected / np.linalg.norm(expected))


def test_a_streams_prediction_knows_neither_its_class_nor_later_rows():
    task = mixed(50)
    whole = Perceptron().predict_then_learn(task, 1)
    assert_allclose(whole[0], 1 / 3)
    for row in (1, 2, 5, 16, 17, 40):
        cells, outcomes = task.features.values.copy(), task.outcomes.copy()
        cells[row + 1 :, 0], outcomes[row:] = 1e6, (outcomes[row:] + 1) % 3
        weights = np.where(np.arange(50) < row, task.weights, 9)
        changed = replace(with_cells(task, cells), outcomes=outcomes, weights=weights)
        assert_array_equal(Perceptron().predict_then_learn(changed, 1)[: row + 1], whole[: row + 1])


def test_it_learns_from_a_stream_in_any_units():
    task = noisy(1000, classes=3)
    predicted = Perceptron().predict_then_learn(with_cells(task, task.features.values + 1e6), 1)
    assert (predicted.argmax(axis=1) == task.classes)[500:].mean() > 0.78

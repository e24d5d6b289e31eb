from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mlrun.learners.linear.mlp import MultilayerPerceptron
from mlrun.learners.linear.network_kernel import Backpropagation
from tests.learners.linear.numeric_tasks import noisy
from tests.tasks import fitted, numeric_task, sample

ACTIVATIONS = {
    "sigmoid": lambda sums: 1 / (1 + np.exp(-sums)),
    "tanh": np.tanh,
    "relu": lambda sums: np.maximum(sums, 0),
}
LOSSES = [
    lambda sums: np.log(np.exp(sums).sum()) - sums[1],
    lambda sums: ((ACTIVATIONS["sigmoid"](sums) - [0, 1, 0]) ** 2).sum() / 2,
    lambda sums: (sums[0] - 1) ** 2 / 2,
]


def layers(weights, shapes):
    ends = np.cumsum([rows * units for rows, units in shapes])
    return map(np.reshape, np.split(weights, ends[:-1]), shapes)


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("loss", range(3))
def test_gradients_equal_finite_differences(activation, loss):
    task = noisy(20, classes=0 if loss == 2 else 3)
    model = fitted(f"mlp --hidden 6,5 --epochs 1 --activation {activation}", task)
    layout, gradient = model.layout, np.zeros_like(model.weights)

    def error(weights):
        signals = layout.encoding.matrix(task.features)[0]
        for layer in layers(weights, layout.shapes):
            sums = np.append(signals, 1) @ layer
            signals = ACTIVATIONS[activation](sums)
        return 2 * LOSSES[loss](sums)

    network = layout.network(model.weights, task.features)
    Backpropagation(network, gradient, loss, 0.0).add_row(0, 1.0, 2.0, 0)
    nudges = 1e-6 * np.eye(len(gradient))
    expected = [(error(model.weights + by) - error(model.weights - by)) / 2e-6 for by in nudges]
    assert_allclose(gradient, expected, atol=1e-5)


@pytest.mark.parametrize("learner", ["mlp", "mlp --dropout 0.3", "MultilayerPerceptron -H 4 -N 80"])
def test_it_learns_what_no_line_separates(learner):
    cells = np.random.default_rng(0).uniform(-1, 1, (200, 2))
    task = numeric_task(cells, cells.prod(axis=1) > 0, labels="ab")
    assert (
        fitted(learner, task).predict(task.features).argmax(axis=1) == task.classes
    ).mean() > 0.88


def test_it_fits_a_curve_in_the_classs_own_units():
    cells = np.linspace(-1, 1, 200)[:, None]
    task = numeric_task(cells, 5e6 + 1e4 * cells[:, 0] ** 2)
    assert_allclose(fitted("mlp", task).predict(task.features), task.outcomes, atol=800)


def test_penalties_limit_the_weights():
    def norms(options):
        model = fitted(f"mlp --hidden 4 --epochs 20 --learning-rate 0.05 {options}", sample("iris"))
        each = layers(model.weights, model.layout.shapes)
        return np.concatenate([np.linalg.norm(layer[:-1], axis=0) for layer in each])

    assert norms("--max-norm 0.5").max() == pytest.approx(0.5)
    assert norms("--l2 0.1").sum() < norms("").sum() / 2


def test_early_stopping_keeps_the_best_epoch():
    task = noisy(classes=2, columns=30)
    model = fitted("mlp --patience 3", task)
    best = model.facts()["best epoch"]
    assert model.facts()["epochs"] == best + 3
    assert_allclose(fitted(f"mlp --epochs {best}", task).weights, model.weights)


def test_early_stopping_holds_out_whole_groups():
    learned, held_out = MultilayerPerceptron()._parts(
        replace(noisy(), groups=np.arange(200) % 20), 1
    )
    assert len(held_out) == 20
    assert not set(learned.groups) & set(held_out.groups)


def test_a_diverging_run_starts_again_more_slowly():
    model = fitted("mlp --solver sgd --learning-rate 20 --epochs 5", noisy())
    assert model.facts()["learning rate after diverging"] < 20


def test_weights_that_do_not_fit_the_layers_are_refused():
    model = fitted("mlp --epochs 1", noisy())
    with pytest.raises(ValueError, match="do not fit its layers"):
        replace(model, weights=model.weights[:-1])

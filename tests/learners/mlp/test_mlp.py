from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mlrun.learners.mlp.inputs import NetworkInputs
from mlrun.learners.mlp.mlp import MultilayerPerceptron
from mlrun.learners.mlp.training import BatchTraining, OnlineTraining, Rows
from mlrun.validation.learner import learners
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


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("loss", range(3))
def test_gradients_under_dropout_equal_finite_differences(activation, loss):
    task = noisy(20, classes=0 if loss == 2 else 3)
    options = f"--activation {activation} --loss {'squared' if loss else 'cross-entropy'}"
    model = fitted(f"mlp --hidden 6,5 --bins 0 --epochs 1 {options}", task)
    network, weights = model.network, model.weights.astype(float)
    row, gradient = network.inputs.matrix(task.features)[:1].astype(float), np.zeros_like(weights)
    masks = [np.array([[1, 0, 1, 1, 1, 1]]), np.array([[1, 1, 1, 0, 1]])]

    def error(weights):
        signals = row[0]
        for layer, mask in zip(network.layers(weights), [*masks, 1], strict=True):
            sums = np.append(signals, 1) @ layer
            signals = ACTIVATIONS[activation](sums) * mask
        return 2 * LOSSES[loss](sums)

    layers = network.layers(weights), network.layers(gradient)
    network.backpropagate(*layers, row, np.array([1]), np.array([2.0]), masks)
    nudges = 1e-6 * np.eye(len(gradient))
    expected = [(error(weights + by) - error(weights - by)) / 2e-6 for by in nudges]
    assert_allclose(gradient, expected, atol=1e-6)


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize(
    ("loss", "classes"), [("cross-entropy", 3), ("squared", 3), ("squared", 0)]
)
def test_the_online_kernel_takes_the_steps_of_batches_of_one(activation, loss, classes):
    task = noisy(20, classes=classes)
    learner = learners.build(f"MultilayerPerceptron -H 4,3 -L 0.05 -N 1 --l2 0.01 --loss {loss}")
    model = replace(learner, activation=activation).fit(task, 1)
    given = model.network, Rows.of(model.network, task), learner._settings(len(task), 1)
    online, batched = (
        training(*given, model.weights.copy(), np.random.default_rng(0)).run_epoch(0)
        for training in (OnlineTraining, BatchTraining)
    )
    assert_allclose(online, batched, atol=1e-5)


def test_numbers_are_scaled_by_quartiles_clipped_softly_and_cut_into_pieces():
    task = numeric_task(np.array([[0, 10, 20, 30, 1e300, np.nan] * 3]).T, np.arange(18.0))
    matrix = NetworkInputs.fit(task, "robust", 2).matrix(task.features)[:6]
    scaled = np.array([-1, -0.5, 0, 0.5, 1e9, 0])
    clipped = scaled / np.sqrt(1 + (scaled / 3) ** 2)
    pieces = np.array([np.interp(clipped, ends, [0, 0.5]) for ends in ([clipped[0], 0], [0, 3])]).T
    expected = np.column_stack([clipped, pieces - pieces.mean(axis=0), [0, 0, 0, 0, 0, 1]])
    assert_allclose(matrix, expected, atol=1e-6)


def test_the_input_penalty_shuts_out_noise():
    cells = np.random.default_rng(0).normal(size=(300, 20))
    task = numeric_task(cells, cells[:, 0] > 0, labels="ab")

    def share_of_noise(penalty):
        model = fitted(f"mlp --bins 0 --validation-percent 0 --input-penalty {penalty}", task)
        sizes = np.linalg.norm(model.network.layers(model.weights)[0][:-1], axis=1)
        return sizes[1:].sum() / sizes.sum()

    assert share_of_noise(4) < share_of_noise(0) / 2


@pytest.mark.parametrize(
    "learner", ["mlp", "mlp --dropout 0.3", "MultilayerPerceptron -H 8 -N 120"]
)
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
        model = fitted(
            f"mlp --hidden 4 --dropout 0 --learning-rate 0.1 --solver sgd {options}", sample("iris")
        )
        each = model.network.layers(model.weights)
        return np.concatenate([np.linalg.norm(layer[:-1], axis=0) for layer in each])

    assert norms("--max-norm 0.5").max() == pytest.approx(0.5, rel=1e-5)
    assert norms("--l2 0.1").sum() < norms("").sum() / 2


def test_early_stopping_keeps_the_best_epoch():
    task = noisy(classes=2, columns=30)
    model = fitted("mlp --solver sgd --schedule constant --patience 3", task)
    best = model.facts()["best epoch"]
    assert model.facts()["epochs"] == best + 3
    assert_allclose(
        fitted(f"mlp --solver sgd --schedule constant --epochs {best}", task).weights, model.weights
    )


def test_rows_given_for_validation_choose_the_epoch_unless_their_class_is_unknown():
    task, learner = noisy(classes=3), MultilayerPerceptron(hidden=(8,), patience=2)
    train = task.take(task.classes < 2)
    contrary = replace(train, outcomes=1 - train.outcomes)
    best = [learner.fit_with_validation(train, each, 1).facts() for each in (contrary, train)]
    assert best[0]["best epoch"] < best[1]["best epoch"]
    unknown = task.take(task.classes == 2)
    assert learner.fit_with_validation(train, unknown, 1).findings == {"epochs": 40}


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

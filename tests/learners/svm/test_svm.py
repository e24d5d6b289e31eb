import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.svm import SVC, SVR

import mlrun
from mlrun.api.evaluate import evaluate
from mlrun.support.threads import thread_map, using_jobs
from tests.learners.linear.numeric_tasks import noisy, standardised
from tests.tasks import densified, fitted, numeric_task, sample

KERNELS = {
    "linear": {"kernel": "linear"},
    "rbf": {"kernel": "rbf", "gamma": 0.2},
    "polynomial": {"kernel": "poly", "gamma": 0.2, "coef0": 1},
}


def test_the_preset_has_wekas_figures():
    summary = evaluate("iris.arff", "SMO").to_dict()["summary"]
    assert summary["correct"] == 144
    assert summary["mae"] == pytest.approx(0.231111111)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("classes", [2, 4])
def test_votes_equal_scikit_learns_predictions(kernel, classes):
    task = noisy(classes=classes)
    inputs = standardised(task)
    expected = SVC(**KERNELS[kernel]).fit(inputs, task.classes, task.weights).predict(inputs)
    votes = fitted(f"svm --kernel {kernel} --probabilities votes", task).predict(task.features)
    assert_array_equal(votes.argmax(axis=1), expected)
    margins = fitted(f"svm --kernel {kernel}", task).predict(task.features)
    unbeaten = np.isclose(votes.max(axis=1), 2 / classes)
    assert_array_equal(margins.argmax(axis=1)[unbeaten], expected[unbeaten])


@pytest.mark.parametrize("kernel", KERNELS)
def test_regression_equals_scikit_learns_on_a_standardised_class(kernel):
    task = noisy()
    inputs, spread = standardised(task), np.cov(task.outcomes, aweights=task.weights, ddof=0) ** 0.5
    expected = SVR(**KERNELS[kernel]).fit(inputs, task.outcomes / spread, task.weights)
    found = fitted(f"svm --kernel {kernel}", task).predict(task.features)
    assert_allclose(found / spread, expected.predict(inputs), atol=0.01)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_sparse_data_gives_the_dense_answer(kernel):
    task, learner = noisy(100, 140, classes=3, density=0.1), f"svm --kernel {kernel}"
    expected = fitted(learner, densified(task)).predict(task.features)
    assert_allclose(fitted(learner, task).predict(task.features), expected, atol=0.01)


def test_many_rows_get_nearly_the_exact_planes_on_any_number_of_threads():
    task = noisy(1800, classes=3)
    inputs = standardised(task)
    exact = SVC(kernel="linear").fit(inputs, task.classes, task.weights)
    with using_jobs(4):
        models = list(thread_map(lambda _: fitted("svm --kernel linear", task), range(4)))
    assert_allclose(models[0].slopes.T, exact.coef_, atol=0.15)
    for model in models[1:]:
        assert_array_equal(model.slopes, models[0].slopes)


def test_many_small_classes_get_nearly_the_exact_votes():
    classes = np.arange(5200) % 13
    cells = np.random.default_rng(0).normal(size=(5200, 13)) + 4 * np.eye(13)[classes]
    task = numeric_task(cells, classes, "abcdefghijklm")
    exact = SVC(kernel="linear").fit(standardised(task), classes).predict(standardised(task))
    votes = fitted("svm --kernel linear --probabilities votes", task).predict(task.features)
    assert (votes.argmax(axis=1) == exact).mean() > 0.99


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_predicting_in_blocks_changes_nothing(kernel, monkeypatch):
    task = noisy(classes=4)
    model = fitted(f"svm --kernel {kernel}", task)
    expected = model.predict(task.features)
    monkeypatch.setattr("mlrun.learners.svm.svm_models._CELLS_PER_BLOCK", 500)
    assert_allclose(model.predict(task.features), expected)


def test_many_rows_get_nearly_the_exact_tube():
    task = noisy(1200)
    inputs, spread = standardised(task), np.cov(task.outcomes, aweights=task.weights, ddof=0) ** 0.5
    exact = SVR(kernel="linear").fit(inputs, task.outcomes / spread, task.weights)
    found = fitted("svm --kernel linear", task).predict(task.features)
    assert_allclose(found / spread, exact.predict(inputs), atol=0.05)


def test_an_explanation_uses_the_plane_between_the_two_likeliest_classes():
    task = sample("iris")
    model, row = fitted("SMO", task), task.features.take([149])
    margin = model.encoding.matrix(row)[0] @ model.slopes[:, 2] + model.intercepts[2]
    assert float(model.explain(row).split()[-1]) == pytest.approx(-margin, rel=1e-4)


def test_smoreg_comes_close_to_wekas_error():
    assert mlrun.evaluate("cpu.arff", "SMOreg").summary["mae"] == pytest.approx(34.8638, rel=0.01)


def test_the_text_of_many_classes_leaves_out_pairs():
    codes = np.arange(80) % 40
    task = numeric_task(codes[:, None] + 0.0, codes, [f"c{code}" for code in range(40)])
    assert "280 pairs of classes not shown." in fitted("SMO", task).describe()

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression

import mlrun
from mlrun.learners.meta.calibration_map import METHODS, fit_calibration
from mlrun.validation.predictions import softmax
from tests.tasks import fitted, numeric_task


def drawn(rows, classes, seed=0):
    """True log odds, and rows whose classes were drawn from them."""
    rng = np.random.default_rng(seed)
    scores = rng.normal(size=(rows, classes))
    outcomes = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
    return scores, numeric_task(scores, outcomes, "abcde"[:classes])


def test_sigmoid_is_a_logistic_regression_on_the_log_odds():
    scores, task = drawn(3000, 2)
    skewed = 1.7 * scores + [0, 0.8]
    odds = np.diff(skewed)
    expected = LogisticRegression(C=1e6).fit(odds, task.classes).predict_proba(odds)
    calibration = fit_calibration(softmax(skewed), task, "sigmoid")
    assert_allclose(calibration.apply(softmax(skewed)), expected, atol=2e-3)


@pytest.mark.parametrize("method", ["auto", *METHODS])
@pytest.mark.parametrize("classes", [2, 5])
def test_overconfidence_is_undone(method, classes):
    scores, task = drawn(4000, classes)
    corrected = fit_calibration(softmax(2.5 * scores), task, method).apply(softmax(2.5 * scores))
    assert np.abs(corrected - softmax(scores)).mean() < 0.025


def test_true_probabilities_are_left_alone():
    scores, task = drawn(2000, 3)
    assert fit_calibration(softmax(scores), task, "auto").method == "none"


def test_two_classes_keep_their_order():
    scores, task = drawn(2000, 2)
    calibration = fit_calibration(softmax(scores**3), task, "class-splines")
    rising = np.linspace(0, 1, 200)
    assert (np.diff(calibration.apply(np.column_stack([rising, 1 - rising]))[:, 0]) > 0).all()


def test_a_learner_that_memorises_is_judged_on_rows_that_it_has_not_seen():
    rng = np.random.default_rng(0)
    noise = numeric_task(rng.normal(size=(400, 3)), rng.integers(2, size=400), "ab")
    assert_allclose(fitted("knn --calibrate", noise).predict(noise.features), 0.5, atol=0.1)


def test_the_relatives_of_a_row_do_not_vouch_for_it():
    rng = np.random.default_rng(0)
    groups = np.arange(150).repeat(4)
    values, outcomes = rng.normal(size=(150, 3))[groups], rng.integers(2, size=150)[groups]
    task = numeric_task(values, outcomes, "ab", groups=groups)
    for learner in ("knn", "random-forest --trees 30"):
        assert fitted(f"{learner} --calibrate", task).predict(task.features).max() < 0.8


@pytest.mark.parametrize(
    "learner", ["knn", "random-forest", {"learner": "knn", "tune": {"k": [1]}}]
)
def test_rows_without_a_class_are_passed_over(learner):
    values = np.random.default_rng(0).normal(size=200)
    task = numeric_task(values, np.where(np.arange(200) % 4, values > 0, np.nan), "ab")
    predicted = fitted({"learner": learner, "calibrate": True}, task).predict(task.features)
    assert np.abs(predicted[:, 1] - (values > 0)).mean() < 0.05


def test_it_lowers_the_log_loss_of_naive_bayes():
    plain, calibrated = (
        mlrun.evaluate("vote.arff", "naive-bayes", calibrate=flag).summary["log_loss"]
        for flag in (False, True)
    )
    assert calibrated < 0.6 * plain

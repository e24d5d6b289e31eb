from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression

from mlrun.data.attribute import Attribute
from tests.learners.linear.numeric_tasks import noisy, standardised
from tests.tasks import fitted, numeric_task, sample


def test_the_preset_has_wekas_coefficients():
    model = fitted("Logistic", sample("diabetes"))
    slopes, intercepts = model.coefficients(model.contrast(0, 1)[:, None])
    weka = [-0.1232, -0.0352, 0.0133, -0.0006, 0.0012, -0.0897, -0.9452, -0.0149, 8.4047]
    assert_allclose([*slopes[:, 0], *intercepts], weka, atol=1e-4)
    rows = [line.split() for line in model.describe().splitlines() if line.startswith("pedi")]
    assert_allclose([float(row[1]) for row in rows], [-0.9452, 0.3886], atol=1e-4)


@pytest.mark.parametrize(
    ("task", "c", "tolerance"),
    [
        (noisy(classes=2), 1, 1e-4),
        (noisy(classes=4), 0.5, 1e-4),
        (noisy(200, 1300, classes=3, density=0.05), 0.5, 1e-3),
        (noisy(30_000, 20, classes=4), 0.5, 1e-2),
    ],
    ids=["two classes", "four classes", "sparse and wide", "single precision"],
)
def test_it_finds_the_optimum_that_scikit_learn_does(task, c, tolerance):
    inputs = standardised(task)
    expected = LogisticRegression(C=c, tol=1e-8, max_iter=2000)
    expected.fit(inputs, task.classes, task.weights)
    found = fitted("logistic", task).predict(task.features)
    assert_allclose(found, expected.predict_proba(inputs), atol=tolerance)


@pytest.mark.parametrize("learner", ["Logistic", "logistic --ridge 0"])
@pytest.mark.parametrize("rows", [100, 12_000])
def test_separable_classes_are_separated(learner, rows):
    cells = np.random.default_rng(0).normal(size=(rows, 30))
    task = numeric_task(cells, cells[:, :6].argmax(axis=1), labels="abcdef")
    predicted = fitted(learner, task).predict(task.features).argmax(axis=1)
    assert (predicted == task.classes).mean() > 0.999


def test_many_classes_take_few_steps():
    rng = np.random.default_rng(0)
    classes = rng.integers(60, size=3000)
    cells = rng.normal(size=(3000, 50)) + rng.normal(scale=0.3, size=(60, 50))[classes]
    task = numeric_task(cells, classes, labels=[f"c{at}" for at in range(60)])
    assert fitted("logistic", task).facts()["iterations"] < 25


def test_a_class_that_training_lacks_is_never_predicted():
    task = noisy(classes=2)
    gapped = replace(
        task, target=Attribute("y", "nominal", tuple("abc")), outcomes=2 * task.outcomes
    )
    found = fitted("logistic", gapped).predict(task.features)
    assert_allclose(found[:, ::2], fitted("logistic", task).predict(task.features))
    assert not found[:, 1].any()


def test_it_says_when_it_ran_out_of_iterations():
    assert "Converged: no" in fitted("Logistic -M 2", sample("iris")).describe()
    assert "converged" not in fitted("Logistic", sample("iris")).facts()


def test_an_explanation_ends_in_the_log_odds_of_the_two_likeliest_classes():
    task = sample("iris")
    model, row = fitted("logistic", task), task.features.take([149])
    lines, probabilities = model.explain(row).splitlines(), model.predict(row)[0]
    assert lines[0].startswith("The score of 'Iris-virginica' over 'Iris-versicolor'")
    log_odds = np.log(probabilities[2] / probabilities[1])
    assert float(lines[-1].split()[-1]) == pytest.approx(log_odds, rel=1e-4)

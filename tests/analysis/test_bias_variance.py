import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import mlrun
from mlrun.api.curve import curve


@pytest.fixture
def sine():
    random = np.random.default_rng(1)
    x = random.uniform(0, 6, 1500)
    return pd.DataFrame({"x": x, "f": np.sin(x), "y": np.sin(x) + random.normal(0, 0.5, len(x))})


def test_the_parts_add_up_and_variance_falls_as_k_grows(sine):
    report = curve("bias-variance", sine, "knn", vary={"k": [1, 5, 25, 600]}, truth="f", samples=15)
    parts = report.curves[0].points
    assert_allclose(parts["bias"] + parts["variance"] + parts["noise"], parts["error"], rtol=0.06)
    assert_allclose(parts["noise"], 0.25, rtol=0.08)
    assert (np.diff(parts["variance"]) < 0).all()
    assert parts["bias"][-1] > 5 * parts["bias"][-2]
    assert [each.name for each in report.setup.problem.task.features.attributes] == ["x"]
    assert "cannot be told" not in report.text()


def test_the_variance_of_a_mean_is_the_textbooks(sine):
    rows = sine[:50]
    parts = curve("bias-variance", rows, "zeror", samples=300).curves[0].points
    assert_allclose(parts["variance"], rows["y"].var() / len(rows), rtol=0.2)


def test_variance_of_the_zero_one_loss_is_half_the_disagreement_of_two_models():
    settings = {"folds": 2, "repeats": 4}
    rows = mlrun.evaluate("diabetes.arff", "J48", **settings).predictions
    answers = rows["predicted"].to_numpy().reshape(-1, 4)
    disagreement = (answers[:, :, None] != answers[:, None]).sum(axis=(1, 2)).mean() / 12
    report = curve("bias-variance", "diabetes.arff", "J48", **settings)
    parts, error = report.curves[0].points, (rows["predicted"] != rows["actual"]).mean()
    assert_allclose(parts["variance"], disagreement / 2)
    assert_allclose([parts["error"], parts["bias_and_noise"] + parts["variance"]], error)
    assert "Noise cannot be told from bias on real data" in report.text()

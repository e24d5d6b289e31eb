import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.preprocessing import PolynomialFeatures

import mlrun
from mlrun.support.errors import MlrunError
from tests.filters.tasks import NAN, filtered, names, task_of


def test_the_terms_are_those_of_scikit_learn():
    values = np.random.default_rng(0).normal(size=(20, 3))
    table = filtered("polynomial --degree 3", task_of(dict(zip("abc", values.T, strict=True))))
    reference = PolynomialFeatures(3, include_bias=False).fit(values)
    assert_allclose(table.values, reference.transform(values))
    expected = reference.get_feature_names_out(list("abc"))
    assert names(table) == [name.replace(" ", "*") for name in expected]


def test_powers_alone_skip_labels_and_keep_gaps():
    task = task_of({"x": [2, NAN], "colour": ["red", "blue"], "y": [3, -1]})
    table = filtered("polynomial --no-products", task)
    assert names(table) == ["x", "colour", "y", "x^2", "y^2"]
    assert_array_equal(table.values[:, 3:], [[4, 9], [NAN, 1]])


def test_years_are_centred_and_named_so():
    table = filtered("polynomial --degree 3", task_of({"year": [1990, 2020]}))
    assert names(table) == ["year", "(year-2005)^2", "(year-2005)^3"]
    assert table.values[0].tolist() == [1990, 225, -3375]


@pytest.mark.parametrize("start", [0, 1990])
def test_the_training_error_of_each_degree_is_that_of_numpys_fit(start):
    x = start + np.arange(30.0)
    y = np.sin(x / 5) + np.random.default_rng(1).normal(0, 0.3, 30)
    for degree in (1, 2, 3, 6, 9, 12):
        report = mlrun.evaluate(
            pd.DataFrame({"x": x, "y": y}),
            "linear",
            filters=[f"polynomial --degree {degree}"],
            validation="training",
        )
        errors = np.polynomial.Polynomial.fit(x, y, degree)(x) - y
        assert report.summary["rmse"] == pytest.approx(np.mean(errors**2) ** 0.5, rel=1e-4)


def test_local_quadratics_recover_a_parabola():
    x = np.linspace(-3, 3, 40)
    base = {"learner": "linear", "filters": ["polynomial"]}
    report = mlrun.evaluate(pd.DataFrame({"x": x, "y": x * x}), "local", base=base, k=8, folds=4)
    assert report.summary["rmse"] < 1e-6


def test_too_many_terms_are_refused():
    task = task_of({f"x{at}": [0, 1] for at in range(100)})
    with pytest.raises(MlrunError, match="more than 100,000 terms"):
        filtered("polynomial --degree 5", task)


def test_a_validation_curve_over_the_degree_shows_overfitting():
    x = np.linspace(0, 1, 20)
    rows = pd.DataFrame({"x": x, "y": np.sin(6 * x) + np.random.default_rng(0).normal(0, 0.2, 20)})
    vary = {"degree": [1, 3, 14]}
    curve = mlrun.curve("validation", rows, "linear", filters=["polynomial"], vary=vary)
    table = curve.to_pandas()
    assert table["in_sample"].is_monotonic_decreasing
    assert table["out_of_sample"].argmin() == 1

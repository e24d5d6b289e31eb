import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import ElasticNet, Ridge

from mlrun.api.evaluate import evaluate
from mlrun.support.weka_sort import weka_order
from tests.learners.linear.numeric_tasks import noisy, standardised
from tests.tasks import densified, fitted, numeric_task, rows_like, sample


def difference_task(gap):
    a, noise = np.random.default_rng(1).normal(size=(2, 100))
    return numeric_task(np.column_stack([a, a + gap * noise]), a - (a + gap * noise))


@pytest.mark.parametrize("gap", [0.3, 1e-3, 1e-6, 1e-9])
def test_it_recovers_a_difference_of_correlated_columns(gap):
    slopes, intercepts = fitted("linear", difference_task(gap)).coefficients(np.ones((1, 1)))
    assert_allclose([*slopes[:, 0], *intercepts], [1, -1, 0], atol=1e-6)


def test_the_preset_says_what_it_dropped():
    model = fitted("LinearRegression", difference_task(0.3))
    assert "\nDropped as collinear: x1" in model.describe()
    assert fitted("LinearRegression -C", difference_task(0.3)).facts() == {"size": 2}


def test_the_preset_has_wekas_equation_and_errors():
    assert fitted("LinearRegression", sample("cpu")).describe() == (
        "Linear Regression Model\n\nclass =\n\n      0.0491 * MYCT +\n      0.0152 * MMIN +\n"
        "      0.0056 * MMAX +\n      0.6298 * CACH +\n      1.4599 * CHMAX +\n    -56.075 \n\n"
        "Dropped as weak: CHMIN"
    )
    summary = evaluate("cpu.arff", "LinearRegression").to_dict()["summary"]
    assert_allclose([summary["mae"], summary["rmse"]], [41.0886088, 69.556016], rtol=1e-8)


def test_the_preset_nests_labels_as_weka_does():
    task = sample("weather.numeric", class_="temperature")
    assert fitted("LinearRegression -S 1 -C", task).describe().splitlines()[4:] == [
        "      7.447  * outlook=overcast,sunny +",
        "     -1.3667 * outlook=sunny +",
        "      0.1593 * humidity +",
        "      4.6102 * windy=FALSE +",
        "      2.7132 * play=no +",
        "     52.6661",
    ]


@pytest.mark.parametrize("rows", range(30, 38))
def test_of_equal_columns_the_first_is_dropped(rows):
    cells = np.random.default_rng(rows).normal(size=(rows, 3))
    task = numeric_task(cells[:, [0, 1, 1]], cells @ [1, 1, 0.1])
    assert fitted("LinearRegression", task).facts()["dropped as weak"] == "x1"


def test_wekas_order_sorts_but_moves_ties():
    keys = np.random.default_rng(0).integers(9, size=200).tolist()
    assert [keys[at] for at in weka_order(keys)] == sorted(keys)
    assert weka_order([0] * 5) == [0, 3, 2, 1, 4]


@pytest.mark.parametrize("shape", [(200, 5), (10, 40)])
def test_ridge_equals_scikit_learns(shape):
    task = noisy(*shape)
    expected = Ridge(7).fit(standardised(task), task.outcomes, task.weights)
    found = fitted("linear --ridge 7", task).predict(task.features)
    assert_allclose(found, expected.predict(standardised(task)))


def test_copies_of_a_column_share_its_slope_and_a_constant_has_none():
    column = np.arange(20.0)
    task = numeric_task(np.column_stack([column, column, column * 0 + 0.1]), 4 * column + 1)
    assert " ".join(fitted("linear", task).describe().split()).endswith("y = 2 * x0 + 2 * x1 + 1")


@pytest.mark.parametrize("learner", ["linear", "linear --ridge 3", "lasso"])
def test_sparse_data_gives_the_dense_answer(learner):
    task = noisy(300, 140, density=0.1)
    model = fitted(learner, task)
    assert model.encoding.is_sparse
    expected = fitted(learner, densified(task)).predict(task.features)
    assert_allclose(model.predict(task.features), expected, atol=0.02)


@pytest.mark.parametrize("learner", ["linear", "LinearRegression", "lasso"])
@pytest.mark.parametrize(("offset", "unit"), [(1e8, 1), (0, 1e300), (0, 1e-300)])
def test_units_do_not_matter(learner, offset, unit):
    task = noisy()
    moved = numeric_task(
        offset + unit * task.features.values, unit * task.outcomes, weights=task.weights
    )
    found = fitted(learner, moved).predict(moved.features) / unit
    assert_allclose(found, fitted(learner, task).predict(task.features), atol=1e-5)


@pytest.mark.parametrize(("learner", "share"), [("lasso", 1), ("elastic-net --l1-share 0.7", 0.7)])
def test_shrinking_is_scikit_learns_in_standard_units(learner, share):
    task = noisy()
    deviation = np.cov(task.outcomes, aweights=task.weights, ddof=0) ** 0.5
    expected = ElasticNet(0.3, l1_ratio=share, tol=1e-9)
    expected.fit(standardised(task), task.outcomes / deviation, task.weights)
    model = fitted(f"{learner} --penalty 0.3", task)
    assert_allclose(model.slopes[:, 0], expected.coef_, atol=1e-4)
    assert model.facts()["size"] == np.count_nonzero(expected.coef_) < 5


@pytest.mark.parametrize(("rows", "width", "density"), [(90, 30, 1), (25, 60, 1), (70, 140, 0.1)])
@pytest.mark.parametrize("share", [1, 0.3])
def test_shrinking_is_scikit_learns_on_tall_wide_and_sparse_data(rows, width, density, share):
    task = noisy(rows, width, **({"density": density} if density < 1 else {}))
    deviation = np.cov(task.outcomes, aweights=task.weights, ddof=0) ** 0.5
    expected = ElasticNet(0.05, l1_ratio=share, tol=1e-12, max_iter=100_000)
    expected.fit(standardised(densified(task)), task.outcomes / deviation, task.weights)
    model = fitted(f"elastic-net --penalty 0.05 --l1-share {share}", task)
    assert model.encoding.is_sparse == (density < 1)
    assert_allclose(model.slopes[:, 0], expected.coef_, atol=1e-5)
    assert model.facts()["size"] == np.count_nonzero(expected.coef_)


def test_columns_that_share_a_factor_take_few_passes():
    cells = np.random.default_rng(0).normal(size=(300, 41))
    cells = cells[:, 1:] + 4 * cells[:, :1]
    task = numeric_task(cells, cells @ np.cos(np.arange(40)))
    expected = ElasticNet(0.001, l1_ratio=1, tol=1e-12, max_iter=100_000)
    expected.fit(standardised(task), task.outcomes / task.outcomes.std())
    model = fitted("lasso --penalty 0.001 --iterations 600", task)
    assert "converged" not in model.facts()
    assert_allclose(model.slopes[:, 0], expected.coef_, atol=1e-4)
    assert fitted("lasso --penalty 0.001 --iterations 5", task).facts()["converged"] == "no"


def test_the_lasso_takes_copied_and_constant_columns():
    column = np.arange(20.0)
    task = numeric_task(np.column_stack([column, column, column * 0 + 0.1]), column)
    slopes = fitted("lasso --penalty 0.25", task).slopes[:, 0]
    assert_allclose([slopes[:2].sum(), slopes[2]], [0.75, 0])


def test_an_explanation_adds_up_from_the_average_row():
    cells = np.array([[0.0, 0], [2, 0], [0, 4], [2, 4]])
    task = numeric_task(cells, 1 + cells @ [3, -5])
    assert fitted("linear", task).explain(rows_like(task, [2, 4])).splitlines() == [
        "y, from its largest terms:",
        "  average training row   -6",
        "  x1 = 4                -10",
        "  x0 = 2                 +3",
        "  this row              -13",
    ]


def test_the_preset_keeps_as_many_columns_as_weka_where_they_outnumber_the_rows():
    cells = np.random.default_rng(1).normal(size=(40, 200)).round(2)
    model = fitted("LinearRegression", numeric_task(cells, (cells[:, 0] + cells[:, 1]).round(2)))
    assert model.facts()["size"] == 124

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.compose import TransformedTargetRegressor
from sklearn.linear_model import LinearRegression

from mlrun.support.errors import MlrunError
from mlrun.validation.learner import learners
from tests.tasks import fitted, numeric_task, rows_like


@pytest.mark.parametrize(
    ("scale", "least", "forward", "back"),
    [("log", 1, np.log, np.exp), ("log", 0, np.log1p, np.expm1), ("sqrt", 0, np.sqrt, np.square)],
)
def test_it_equals_scikit_learns(scale, least, forward, back):
    rng = np.random.default_rng(0)
    values = rng.random((80, 2))
    outcomes = np.append(least, np.exp(3 + values[1:] @ [1, 2] + rng.normal(0, 0.1, 79)))
    task = numeric_task(values, outcomes)
    peer = TransformedTargetRegressor(LinearRegression(), func=forward, inverse_func=back)
    model = fitted(f"linear --class-transform {scale}", task)
    assert_allclose(model.predict(task.features), peer.fit(values, outcomes).predict(values), 1e-5)


def test_wild_rows_get_finite_predictions_that_are_not_negative():
    task = numeric_task([1, 2, 3, 4], [1, 4, 9, 17])
    for scale in ("log", "sqrt"):
        predicted = fitted(f"linear --class-transform {scale}", task).predict(
            rows_like(task, [-1e9], [1e200])
        )
        assert predicted[0] == 0
        assert np.isfinite(predicted[1] ** 2)


def test_negative_values_are_refused():
    with pytest.raises(MlrunError, match="0 or more, and 'y' holds -2"):
        fitted("linear --class-transform log", numeric_task([1, 2, 3], [1, -2, 3]))


def test_an_extreme_row_gets_twice_the_largest_training_value_unless_the_ceiling_is_lifted():
    task = numeric_task([1, 2, 3, 4], [2, 4, 8, 16])
    rows = rows_like(task, [4.5], [10])
    model = fitted("linear --class-transform log", task)
    assert_allclose(model.predict(rows), [2**4.5, 32], 1e-5)
    assert "transformed back, to at most 32." in model.describe()
    unbounded = fitted("transformed --base linear --ceiling none", task)
    assert_allclose(unbounded.predict(rows), [2**4.5, 1024], 1e-5)


def test_an_update_with_larger_values_raises_the_ceiling():
    old, new = numeric_task([1, 2], [2, 4]), numeric_task([8, 9], [200, 400])
    learner = learners.build("knn --class-transform log")
    model = learner.update(learner.fit(old, 1), new, 2, 1)
    assert_allclose(model.predict(new.features), [200, 400])

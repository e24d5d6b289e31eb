import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from tests.tasks import fitted, numeric_task


@pytest.mark.parametrize("labels", ["", "ab", "abc"])
def test_the_copied_trees_predict_as_scikit_learns_do(labels):
    rng = np.random.default_rng(0)
    outcomes = rng.integers(len(labels) or 9, size=200)
    values = rng.normal(size=(200, 3)) + outcomes[:, None]
    values[rng.random(values.shape) < 0.2] = np.nan
    task = numeric_task(values, outcomes, labels)
    ours = fitted("gradient-boosting --rounds 5", task).predict(task.features)
    declared = HistGradientBoostingClassifier if labels else HistGradientBoostingRegressor
    theirs = declared(max_iter=5).fit(values, outcomes)
    assert_allclose(ours, theirs.predict_proba(values) if labels else theirs.predict(values), 1e-6)

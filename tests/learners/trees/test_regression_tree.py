from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.tree import DecisionTreeRegressor

from mlrun.learners.trees import regression_tree
from tests.tasks import fitted, mixed_task, numeric_task


def noisy_step(rows=400, step=5.0):
    rng = np.random.default_rng(0)
    values = rng.random((rows, 3)).astype(np.float32)
    return numeric_task(values, step * (values[:, 1] > 0.5) + rng.normal(size=rows))


@pytest.mark.parametrize("complexity", [0, 0.0005, 0.002, 0.1])
def test_a_given_complexity_prunes_as_scikit_learn_does(complexity):
    task = noisy_step()
    peer = DecisionTreeRegressor(min_samples_leaf=5, ccp_alpha=complexity * task.outcomes.var())
    peer.fit(task.features.values, task.outcomes)
    model = fitted(f"regression-tree --complexity {complexity}", task)
    assert model.facts()["leaves"] == peer.get_n_leaves()
    assert_allclose(model.predict(task.features), peer.predict(task.features.values))


def test_the_errors_of_all_complexities_at_once_are_those_of_each_pruned_tree():
    task = mixed_task("regression", 900)
    train, test = task.take(np.arange(600)), task.take(np.arange(600, 900))
    assert np.isnan(test.features.values).any()
    models = [
        fitted(f"regression-tree --complexity {c}", train) for c in regression_tree.COMPLEXITIES
    ]
    each = [test.weights @ (model.predict(test.features) - test.outcomes) ** 2 for model in models]
    grown = regression_tree.RegressionTree()._grow(train)
    assert_allclose(regression_tree._errors(grown, test, 1.0), each)


def test_pruning_keeps_the_step_and_drops_the_noise():
    tree = fitted("regression-tree", noisy_step()).tree
    assert (len(tree.kind), tree.column[0], tree.value[0]) == (3, 1, pytest.approx(0.5, abs=0.01))
    assert fitted("regression-tree", noisy_step(step=0)).facts()["leaves"] == 1


@pytest.mark.parametrize(("unit", "origin"), [(1e300, 0), (1e-300, 0), (1, 1e9)])
def test_the_unit_and_origin_of_the_class_do_not_matter(unit, origin):
    task = noisy_step()
    moved = replace(task, outcomes=task.outcomes * unit + origin)
    plain, predicted = (fitted("regression-tree", t).predict(t.features) for t in (task, moved))
    assert_allclose((predicted - origin) / unit, plain, atol=1e-5)

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import random_array

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.learners.boosting.boosted_trees import BoostedTrees
from mlrun.learners.boosting.library import lightgbm, read_trees
from mlrun.support.errors import MlrunError
from mlrun.support.threads import using_jobs
from tests.tasks import fitted, numeric_task, rows_like


def with_labels(task, count):
    """The second attribute becomes nominal."""
    towns = Attribute("town", "nominal", tuple(f"t{at}" for at in range(count)))
    return task.with_features(Table([Attribute("x"), towns], task.features.values))


def towns_task(labels="abc"):
    """Town 40 has no row."""
    rng = np.random.default_rng(0)
    values = np.column_stack([rng.normal(size=800), rng.integers(40, size=800)])
    outcomes = (values[:, 1] + (values[:, 0] > 0) + (rng.random(800) < 0.2)) % 3
    values[rng.random(values.shape) < 0.1] = np.nan
    return with_labels(numeric_task(values, outcomes, labels), 41)


def grown(task, **parameters):
    parameters |= {"verbosity": -1, "num_threads": 1, "num_leaves": 5, "min_data_per_group": 5}
    rows = lightgbm().Dataset(task.features.values, task.outcomes, categorical_feature=[1])
    booster = lightgbm().Booster(parameters, rows)
    for _ in range(6):
        booster.update()
    scores = booster.num_model_per_iteration()
    return booster, read_trees(booster.model_to_string(), scores, np.array([False, True]))


@pytest.mark.parametrize(
    "parameters", [{}, {"objective": "multiclass", "num_class": 4}, {"min_data_in_leaf": 500}]
)
def test_the_copied_trees_score_as_lightgbms_do(parameters):
    task = towns_task()
    booster, trees = grown(task, **parameters)
    rows = rows_like(task, *task.features.values, [0.5, 40], [0.5, 4000])
    expected = booster.predict(rows.values, raw_score=True, num_threads=1)
    assert_allclose(trees.scores(rows), expected.reshape(len(rows), -1))
    tests = trees.columns >= 0
    assert_array_equal(trees.covers[trees.children[tests, :2]].sum(axis=1), trees.covers[tests])


def test_a_weighted_sum_of_trees_scores_as_its_parts_do():
    task = towns_task()
    one, other = (grown(task.take(range(start, 800)))[1] for start in (0, 400))
    expected = 0.25 * one.scores(task.features) + 0.75 * other.scores(task.features)
    both = BoostedTrees.weighted_sum([one, other], [0.25, 0.75])
    assert_allclose(both.scores(task.features), expected)


def test_damaged_sets_of_labels_are_refused():
    trees = grown(towns_task())[1]
    for damage in ({"set_words": trees.set_words[:-1]}, {"set_starts": trees.set_starts[:-1]}):
        with pytest.raises(ValueError, match="sets of labels"):
            replace(trees, **damage)


def test_a_gap_that_training_lacked_takes_the_larger_branch():
    values = np.arange(200.0)
    task = numeric_task(values, values >= 30, "ab")
    assert fitted("gradient-boosting", task).predict(rows_like(task, np.nan))[0, 1] > 0.9


def test_it_stops_at_once_on_noise_and_goes_on_where_there_is_more_to_learn():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(400, 3))
    noise = fitted("gradient-boosting", numeric_task(values, rng.normal(size=400)))
    signal = fitted("gradient-boosting", numeric_task(values, values[:, 0] * values[:, 1]))
    assert noise.facts()["rounds"] <= 20
    assert signal.facts()["rounds"] > 100


def test_given_rounds_are_all_run_on_all_rows():
    model = fitted("gradient-boosting --rounds 13 --leaves 3 --row-share 1", towns_task())
    assert model.describe() == "Gradient boosting, 13 rounds\n39 trees with 195 nodes"
    assert (model.trees.covers[model.trees.roots] == 800).all()


def test_early_stopping_does_not_depend_on_the_jobs_and_prints_nothing(capfd):
    task, predicted = towns_task(), []
    for jobs in (1, 3):
        with using_jobs(jobs):
            predicted.append(fitted("gradient-boosting", task).predict(task.features))
    assert_array_equal(*predicted)
    assert capfd.readouterr() == ("", "")


def test_early_stopping_is_not_fooled_by_a_groups_other_rows():
    rng = np.random.default_rng(0)
    groups = np.arange(60).repeat(8)
    task = numeric_task(rng.normal(size=(60, 3))[groups], rng.normal(size=60)[groups])
    by_row = fitted("gradient-boosting", task).facts()["rounds"]
    assert fitted("gradient-boosting", replace(task, groups=groups)).facts()["rounds"] < by_row / 2


def test_hundreds_of_labels_are_all_told_apart():
    towns = np.arange(300.0).repeat(10)
    task = with_labels(numeric_task(np.column_stack([0 * towns, towns]), towns % 2, "ab"), 300)
    model = fitted("gradient-boosting", task)
    assert_array_equal(model.predict(task.features).argmax(axis=1), task.classes)
    assert model.describe().endswith("Target statistics of: town.")


def test_wide_sparse_data_is_never_made_dense(monkeypatch):
    cells = random_array((400, 300), density=0.1, format="csr", rng=np.random.default_rng(0))
    task = numeric_task(cells.toarray(), cells.toarray()[:, 7] > 0, "ab")
    task = task.with_features(Table(task.features.attributes, cells))
    monkeypatch.delattr(Table, "values")
    predicted = fitted("gradient-boosting", task).predict(task.features)
    assert_array_equal(predicted.argmax(axis=1), task.classes)


@pytest.mark.parametrize("quantile", [0.1, 0.9])
def test_the_quantile_loss_finds_the_quantile(quantile):
    rng = np.random.default_rng(0)
    spreads = rng.choice([1, 5], 3000)
    task = numeric_task(spreads, spreads * rng.exponential(size=3000))
    model = fitted(f"gradient-boosting --loss quantile --quantile {quantile}", task)
    expected = -np.log(1 - quantile) * np.array([1, 5])
    assert_allclose(model.predict(rows_like(task, 1, 5)), expected, 0.2)


def test_the_poisson_loss_finds_the_mean_count():
    rng = np.random.default_rng(0)
    rates = rng.choice([0.5, 20], 2000)
    task = numeric_task(rates, rng.poisson(rates))
    model = fitted("gradient-boosting --loss poisson", task)
    assert_allclose(model.predict(rows_like(task, 0.5, 20)), [0.5, 20], 0.15)


@pytest.mark.parametrize(
    ("options", "labels", "message"),
    [
        ("--loss poisson", "", "is for counts, and 'y' holds -1"),
        ("--loss quantile", "ab", "needs a numeric class"),
        ("--quantile 0.9", "", "has no effect"),
    ],
)
def test_a_loss_that_does_not_suit_is_refused(options, labels, message):
    task = numeric_task([1, 2], [0, 1 if labels else -1], labels)
    with pytest.raises(MlrunError, match=message):
        fitted(f"gradient-boosting {options}", task)


def test_a_fit_imports_no_heavy_library_and_leaves_lightgbm_whole():
    program = """
import sys, mlrun
mlrun.evaluate("iris.arff", "gradient-boosting --rounds 2", folds=2)
assert not {"sklearn", "pandas", "lightgbm"} & set(sys.modules)
import lightgbm, pandas
rows = pandas.DataFrame({"x": pandas.Categorical(["a", "b"] * 50)})
model = lightgbm.LGBMClassifier(n_estimators=5, n_jobs=1).fit(rows, [0, 1] * 50)
assert model.score(rows, [0, 1] * 50) == 1
"""
    subprocess.run([sys.executable, "-c", program], check=True)

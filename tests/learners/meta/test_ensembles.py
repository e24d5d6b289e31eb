from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

import mlrun
from tests.tasks import fitted, mixed_task, numeric_task


def test_samme_gives_scikit_learns_votes():
    rng = np.random.default_rng(0)
    classes = rng.integers(4, size=200)
    values = rng.normal(size=(200, 3)) + classes[:, None] * [1, 0.5, 0]
    task = numeric_task(values, classes, "abcd")
    ours = fitted("adaboost --rounds 8", task)
    stump = DecisionTreeClassifier(max_depth=1, criterion="entropy")
    theirs = AdaBoostClassifier(stump, n_estimators=8).fit(values, classes)
    assert_allclose(ours.weights, theirs.estimator_weights_)
    assert (ours.predict(task.features).argmax(axis=1) == theirs.predict(values)).all()


def test_bagging_beats_its_unstable_base():
    alone, bagged = (mlrun.evaluate("glass.arff", each).summary for each in ("c45", "bagging"))
    assert bagged["accuracy"] > alone["accuracy"] + 0.03


def test_a_vote_weighs_its_members():
    task = mixed_task("classification")
    knn, bayes = (fitted(name, task).predict(task.features) for name in ("knn", "naive-bayes"))
    spec = {"learner": "vote", "members": ["knn", "naive-bayes"], "weights": [1, 3]}
    assert_allclose(fitted(spec, task).predict(task.features), (knn + 3 * bayes) / 4)
    majority = fitted(spec | {"combine": "majority"}, task).predict(task.features)
    assert set(majority.ravel()) <= {0, 0.25, 0.75, 1}


def test_stacking_does_not_trust_a_member_that_memorises():
    rng = np.random.default_rng(0)
    task = numeric_task(rng.random(300), rng.random(300))
    stacked = fitted({"learner": "stacking", "members": ["knn"]}, task)
    assert stacked.predict(task.features).std() < 0.25 * task.outcomes.std()


def test_the_report_takes_the_learners_costs():
    spec = {"learner": "cost-sensitive", "base": "naive-bayes", "costs": {"bad": {"good": 9}}}
    report = mlrun.evaluate("labor.arff", spec)
    assert report.summary["total_cost"] == 9 * report.confusion[0][1] + report.confusion[1][0]


def test_self_training_moves_the_boundary_to_the_gap_in_the_unlabelled_rows():
    positions = np.concatenate([np.linspace(0, 4, 30), np.linspace(8, 12, 30)])
    task = numeric_task(positions, positions > 6, "ab")
    few = replace(
        task, outcomes=np.where(np.isin(range(60), [0, 1, 30, 31]), task.outcomes, np.nan)
    )
    query = numeric_task([5], [0], "ab").features
    assert fitted("knn", few).predict(query).argmax() == 1
    assert fitted("self-training --base knn --certainty 0.6", few).predict(query).argmax() == 0


@pytest.mark.parametrize("ensemble", ["bagging --size 2", "adaboost --rounds 2"])
def test_an_ensemble_passes_on_the_rows_without_a_class(ensemble):
    frame = mlrun.load("iris.arff").to_pandas()
    frame.loc[frame.index % 3 > 0, "class"] = None
    assert "of 100 rows without one" in str(mlrun.train(frame, f"{ensemble} --base self-training"))

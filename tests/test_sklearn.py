"""The scikit-learn estimators."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

pytest.importorskip("sklearn")

from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import mlrun
from mlrun.sklearn import Classifier, Regressor


def checks_that_cannot_apply(estimator):
    reason = {
        "JRip": "It grows and prunes on separate rows, which the copies of a row would straddle.",
        "regression-tree": "It prunes by inner folds, which the copies of a row would straddle.",
    }.get(estimator.spec)
    checks = (f"check_sample_weight_equivalence_on_{form}_data" for form in ("dense", "sparse"))
    return dict.fromkeys(checks, reason) if reason else {}


@parametrize_with_checks(
    [Classifier("J48"), Classifier("JRip"), Regressor("linear"), Regressor("regression-tree")],
    expected_failed_checks=checks_that_cannot_apply,
    xfail_strict=True,
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def columns_and_class(name):
    frame = mlrun.load(name).to_pandas()
    return frame.iloc[:, :-1], frame.iloc[:, -1]


@pytest.mark.parametrize("name", ["iris.arff", "vote.arff"])
def test_a_classifier_gives_the_probabilities_of_a_trained_model(name):
    X, y = columns_and_class(name)
    fitted = pickle.loads(pickle.dumps(Classifier("J48").fit(X, y)))
    expected = mlrun.predict(mlrun.train(name, "J48"), name)
    assert_allclose(fitted.predict_proba(X), expected[[f"p_{c}" for c in fitted.classes_]])
    assert list(fitted.predict(X)) == list(expected["predicted"])


def test_a_search_reaches_the_spec_and_its_options():
    X, y = columns_and_class("iris.arff")
    grid = [{"classifier__spec": ["zeror"]}, {"classifier__k": [5, 95]}]
    search = GridSearchCV(make_pipeline(StandardScaler(), Classifier("knn")), grid, cv=3).fit(X, y)
    assert search.best_params_ == {"classifier__k": 5}
    assert search.cv_results_["mean_test_score"][0] == pytest.approx(1 / 3, abs=0.02)


def test_a_threshold_decides_and_labels_keep_their_type():
    X, y = np.arange(20.0)[:, None], np.arange(20) >= 10
    fitted = Classifier("threshold", base="zeror", positive="True", at=0.2).fit(X, y)
    assert fitted.predict(X).tolist() == [True] * 20


def test_a_regressor_takes_labels_and_an_unseen_one():
    X = pd.DataFrame({"size": [1.0, 2, 3, 4] * 3, "town": list("aaaabbbbcccc")}, index=range(5, 17))
    fitted = Regressor("linear", ridge=0).fit(X, 2 * X["size"] + 10 * (X["town"] == "b"))
    predicted = fitted.predict(pd.DataFrame({"size": [5.0, 5], "town": ["b", "new"]}))
    assert predicted[0] == pytest.approx(20)
    assert np.isfinite(predicted[1])


def test_a_wrong_option_is_a_value_error_with_advice():
    with pytest.raises(ValueError, match=r"no option 'vote'.*votes"):
        Classifier("knn", vote="equal").fit([[0], [1]], [0, 1])

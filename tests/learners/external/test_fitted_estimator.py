from dataclasses import replace

import pytest
from numpy.testing import assert_array_equal
from skops.io import dumps

from mlrun.learners.external.fitted_estimator import FittedEstimator
from mlrun.support.errors import MlrunError
from tests.tasks import fitted, sample

TREES = "sklearn.ensemble.ExtraTreesClassifier --n-estimators 2"
STAGES = "sklearn.ensemble.GradientBoostingClassifier --n-estimators 2"
HISTOGRAMS = "sklearn.ensemble.HistGradientBoostingClassifier --max-iter 2"
LIGHTGBM = "lightgbm.LGBMClassifier --n-estimators 2"
SVC = "sklearn.svm.SVC"


@pytest.mark.parametrize("learner", [TREES, STAGES, HISTOGRAMS, LIGHTGBM, SVC])
def test_an_estimator_comes_back_from_bytes(learner):
    task = sample("iris")
    model = fitted(learner, task)
    loaded = replace(model, fitted=FittedEstimator.from_bytes(model.fitted.to_bytes()))
    assert_array_equal(loaded.predict(task.features), model.predict(task.features))


def far_child(forest):
    forest.estimators_[1].tree_.children_left[0] = 10**6


def endless_descent(forest):
    forest.estimators_[1].tree_.children_right[0] = 0


def far_column(boosting):
    boosting._predictors[1][2].nodes["feature_idx"][0] = 4


def surplus_scores(boosting):
    boosting.estimators_ = boosting.estimators_.reshape(1, -1)


def surplus_vectors(machine):
    machine._n_support[0] += 1


def far_leaf(boosting):
    text = boosting.booster_.model_to_string()
    boosting.booster_.model_from_string(text.replace("left_child=-1", "left_child=99", 1))


@pytest.mark.parametrize(
    ("learner", "damage"),
    [
        (TREES, far_child),
        (TREES, endless_descent),
        (HISTOGRAMS, far_column),
        (STAGES, surplus_scores),
        (SVC, surplus_vectors),
        (LIGHTGBM, far_leaf),
    ],
)
def test_damaged_indices_are_refused(learner, damage):
    estimator = fitted(learner, sample("iris")).fitted.estimator
    damage(estimator)
    with pytest.raises(MlrunError, match="has indices outside its arrays"):
        FittedEstimator.from_bytes(dumps(estimator))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (dumps({"call": print}), r"types that are not allowed: builtins\.print"),
        (dumps([0] * 99, compression=8), "it is compressed"),
        (b"not an archive", "loading the estimator failed"),
    ],
    ids=["function", "compressed", "garbage"],
)
def test_other_content_is_refused(data, message):
    with pytest.raises(MlrunError, match=message):
        FittedEstimator.from_bytes(data)

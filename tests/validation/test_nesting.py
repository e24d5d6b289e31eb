import pytest

from mlrun.experiments.entrants import named_learners
from mlrun.learners.bayes.naive_bayes import NaiveBayes
from mlrun.spec.component import layers
from mlrun.support.errors import MlrunError
from mlrun.validation.learner import learners
from tests.tasks import fitted, sample

RULE = {"learner": "threshold", "base": "naive-bayes", "positive": "democrat"}
TUNED_RULE = RULE | {"tune": {"at": [0.2, 0.4, 0.6, 0.8]}}
TUNED = {"learner": "knn", "tune": {"k": [1, 3]}}


@pytest.mark.parametrize(
    ("spec", "order"),
    [
        ("knn --interval 0.9 --calibrate -k 3", "conformal calibrated knn"),
        ("J48 --calibrate -C 0.1", "calibrated c45"),
        (TUNED | {"calibrate": True, "filters": ["impute"]}, "calibrated tuned filtered knn"),
        (
            TUNED | {"interval": 0.9, "class_transform": "log", "filters": ["impute"]},
            "conformal tuned transformed filtered knn",
        ),
        (
            RULE | {"calibrate": True, "filters": ["balance"], "interval": 0.9},
            "conformal threshold calibrated filtered naive-bayes",
        ),
        (
            {"learner": TUNED_RULE, "calibrate": True, "filters": ["balance"]},
            "tuned threshold calibrated filtered naive-bayes",
        ),
        ({"learner": "knn --calibrate", "filters": ["upsample"]}, "calibrated filtered knn"),
        ({"learner": "knn --interval 0.9", "calibrate": True}, "conformal calibrated knn"),
        ({"learner": "knn --calibrate", "calibrate": True}, "calibrated knn"),
        ({"learner": "knn --calibrate --interval 0.9", "interval": "none"}, "calibrated knn"),
        ("knn --calibrate --no-calibrate", "knn"),
        ({"tune": {"learner": ["knn", "c45"]}, "calibrate": True}, "calibrated tuned knn"),
    ],
)
def test_wrappers_nest_in_one_order(spec, order):
    learner = learners.build(spec)
    assert " ".join(layer.name for layer in layers(learner)) == order
    assert learners.build(learner.spec()) == learners.build(str(learner)) == learner


def test_a_sweep_may_vary_a_shorthand():
    swept = named_learners({"learner": "knn", "sweep": {"calibrate": [False, True]}})
    assert [each.learner.name for each in swept] == ["knn", "calibrated"]


def test_a_wrong_value_is_refused():
    with pytest.raises(MlrunError, match="'interval' takes a number"):
        learners.build("knn --interval 90")


@pytest.mark.parametrize(
    ("spec", "fits"),
    [
        ("naive-bayes --calibrate --interval 0.9", 5 + 1),
        (RULE | {"calibrate": True, "interval": 0.9}, 5 + 1),
        (TUNED_RULE | {"interval": 0.9}, 5 + 1),
    ],
)
def test_wrappers_share_their_inner_folds(spec, fits, monkeypatch):
    calls, fit = [], NaiveBayes.fit
    monkeypatch.setattr(NaiveBayes, "fit", lambda *given: calls.append(1) or fit(*given))
    fitted(spec, sample("vote"))
    assert len(calls) == fits


def test_a_shorthand_for_the_other_task_is_named():
    with pytest.raises(MlrunError, match="--calibrate is for classification"):
        fitted("knn --calibrate", sample("cpu"))

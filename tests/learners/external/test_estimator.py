import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import RidgeClassifier

from mlrun.support.errors import MlrunError
from mlrun.support.threads import thread_map, using_jobs
from mlrun.validation.learner import learners
from tests.learners.linear.numeric_tasks import noisy, standardised
from tests.tasks import fitted, sample, with_cells

TREES = "sklearn.ensemble.ExtraTreesClassifier"
DISCRIMINANT = "sklearn.discriminant_analysis.LinearDiscriminantAnalysis"


def test_an_estimator_gets_its_parameters_the_seed_and_the_weights():
    task = noisy(classes=3)
    expected = ExtraTreesClassifier(5, max_depth=3, random_state=7)
    expected.fit(standardised(task), task.classes, task.weights)
    found = fitted(f"{TREES} --n-estimators 5 --max_depth 3", task, 7).predict(task.features)
    assert_allclose(found, expected.predict_proba(standardised(task)))


def test_words_become_typed_parameters_without_an_import():
    learner = learners.build(
        "absent.Model -C 0.5 --max-depth None --warm true --sizes [3,4] -k rbf"
    )
    expected = {"C": 0.5, "max_depth": None, "warm": True, "sizes": [3, 4], "k": "rbf"}
    assert learner.spec()["parameters"] == expected
    assert learners.build(learner.spec()) == learners.build(str(learner)) == learner


@pytest.mark.parametrize("classes", [2, 3])
def test_scores_stand_in_for_probabilities(classes):
    task = noisy(classes=classes)
    expected = RidgeClassifier().fit(standardised(task), task.classes, task.weights)
    found = fitted("sklearn.linear_model.RidgeClassifier", task).predict(task.features)
    assert_array_equal(found.argmax(axis=1), expected.predict(standardised(task)))
    assert len(np.unique(found[:, 0])) == len(task)


def test_weights_repeat_rows_or_are_refused_where_an_estimator_takes_none():
    task = noisy(classes=2)
    repeated = task.take(np.repeat(np.arange(len(task)), task.weights.astype(int)))
    expected = fitted(DISCRIMINANT, repeated.with_weights(np.ones(len(repeated))))
    assert_allclose(
        fitted(DISCRIMINANT, task).predict(task.features), expected.predict(task.features)
    )
    with pytest.raises(MlrunError, match="LinearDiscriminantAnalysis takes no row weights"):
        fitted(DISCRIMINANT, task.with_weights(task.weights / 2))


@pytest.mark.parametrize("learner", ["svm", "gradient-boosting --rounds 3", DISCRIMINANT])
def test_training_may_lack_classes(learner):
    task = sample("iris")
    last = task.features.take([149])
    assert_array_equal(fitted(learner, task.take(np.arange(50, 100))).predict(last), [[0, 1, 0]])
    found = fitted(learner, task.take(np.arange(50, 150))).predict(last)[0]
    assert found[0] == 0 < found[2]


def test_class_weights_are_given_by_label():
    learner = "sklearn.linear_model.LogisticRegression --class-weight '{Iris-virginica: 9}'"
    model = fitted(learner, sample("iris").take(np.arange(50, 150)))
    assert model.fitted.estimator.class_weight == {0: 1, 1: 9}


def test_boosting_learns_from_a_gap_and_takes_an_empty_column():
    task = noisy(classes=2)
    cells = np.column_stack([np.where(task.classes, np.nan, 1.0), np.full((200, 4), np.nan)])
    task = with_cells(task, cells)
    found = fitted("gradient-boosting --rounds 5", task).predict(task.features)
    assert_array_equal(found.argmax(axis=1), task.classes)


def test_each_fit_keeps_its_own_warning(recwarn):
    specs = [f"sklearn.linear_model.LogisticRegression --max-iter {count}" for count in (1, 500)]
    with using_jobs(2):
        short, long = thread_map(lambda spec: fitted(spec, sample("iris")), specs)
    assert "failed to converge" in short.facts()["warning"]
    assert not long.facts()
    assert not recwarn


def test_lightgbm_is_quiet(capfd):
    pytest.importorskip("lightgbm")
    assert "petallength" in fitted("lightgbm.LGBMClassifier", sample("iris")).describe()
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("this.s", "'this.s' is not a scikit-learn classifier or regressor class."),
        ("sklearn.datasets.load_iris", "is not a scikit-learn classifier or regressor class."),
        ("sklearn.pipeline.Pipeline", "is not a scikit-learn classifier or regressor class."),
        ("pytest.__main__.X", "is not imported, as '__main__' is private or a program."),
        ("rich.diagnose.X", "is not imported, as 'rich' does not depend on scikit-learn."),
        ("absent.Model", "no package 'absent' is installed."),
        ("sklearn.absent.Model", "there is no module 'sklearn.absent'."),
        ("sklearn.svm.SVCC", "sklearn.svm has no class 'SVCC'. Did you mean 'SVC'?"),
        ("sklearn.svm.SVC --kernal rbf", "SVC has no parameter 'kernal'. Did you mean 'kernel'?"),
        ("sklearn.svm.SVC -C -3", "SVC failed: The 'C' parameter of SVC must be"),
        ("sklearn.svm.SVC --verbose 1", "'verbose' would print among the results."),
        ("sklearn.svm.SVR", "SVR cannot do classification, and the class 'class' is nominal."),
    ],
)
def test_mistakes_are_explained(spec, message):
    with pytest.raises(MlrunError) as caught:
        fitted(spec, sample("iris"))
    assert message in caught.value.message


def test_a_module_is_imported_from_the_path_but_not_from_the_current_folder(tmp_path, monkeypatch):
    source = "from sklearn.naive_bayes import GaussianNB\nclass Mine(GaussianNB): pass\n"
    (tmp_path / "my_models.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    with monkeypatch.context() as inside, pytest.raises(MlrunError, match="in the current folder"):
        inside.chdir(tmp_path)
        fitted("my_models.Mine", sample("iris"))
    assert "my_models" not in sys.modules
    model = fitted("my_models.Mine", sample("iris"))
    with pytest.raises(MlrunError, match=r"Mine cannot be saved.*not allowed: my_models\.Mine"):
        model.fitted.to_bytes()


def unfitted(spec):
    return learners.build(learners.build(spec).spec()).unfitted(sample("iris"), 1)


@pytest.mark.parametrize("given", ["--C inf --tol 1e-100", {"C": np.inf, "tol": 1e-100}])
def test_infinity_and_tiny_numbers_are_numbers(given):
    path = "sklearn.linear_model.LogisticRegression"
    estimator = unfitted(
        f"{path} {given}" if isinstance(given, str) else {"learner": path, **given}
    )
    assert (estimator.C, estimator.tol) == (np.inf, 1e-100)


@pytest.mark.parametrize(
    "given",
    [
        {"estimator": "sklearn.ensemble.ExtraTreesClassifier --max_depth 2"},
        {"estimator": {"learner": "sklearn.ensemble.ExtraTreesClassifier", "max_depth": 2}},
        {"estimator": "sklearn.ensemble.ExtraTreesClassifier", "estimator__max_depth": 2},
        {"estimator": ExtraTreesClassifier(max_depth=2)},
    ],
)
def test_a_parameter_may_be_another_estimator(given):
    inner = unfitted({"learner": "sklearn.ensemble.BaggingClassifier", **given}).estimator
    assert (type(inner), inner.max_depth, inner.random_state) == (ExtraTreesClassifier, 2, 1)


def test_an_inner_estimator_is_checked_like_an_outer_one():
    with pytest.raises(MlrunError, match="not a scikit-learn classifier or regressor"):
        unfitted("sklearn.ensemble.BaggingClassifier --estimator pathlib.Path")
    with pytest.raises(MlrunError, match="takes an estimator, not 'J48'"):
        unfitted("sklearn.ensemble.BaggingClassifier --estimator J48")

import pandas as pd
import pytest
from numpy.testing import assert_allclose

import mlrun
from mlrun.api.curve import curve


@pytest.mark.parametrize("settings", [{}, {"validation": "holdout"}, {"test": "iris.arff"}])
def test_all_training_rows_give_the_score_of_evaluate(settings):
    (found,) = curve("learning", "iris.arff", "J48", sizes=[20, 100], **settings).curves
    report = mlrun.evaluate("iris.arff", "J48", **settings)
    assert_allclose(found.points["out_of_sample"][-1], report.summary["accuracy"])
    assert_allclose(*found.points["training_rows"] * [5, 1], atol=2.5)


def test_small_samples_keep_the_shares_of_the_classes():
    rows = pd.DataFrame({"x": range(100), "c": ["rare"] * 20 + ["common"] * 80})
    (found,) = curve("learning", rows, "zeror", sizes=[10, 50], folds=2, id="none").curves
    assert_allclose(found.points["training_rows"], [5, 25])
    assert_allclose(found.points["in_sample"], 0.8)
    assert_allclose(found.points["in_sample_std"], 0)


def test_small_samples_are_whole_groups():
    rows = pd.DataFrame({"g": list("abcdefgh") * 7, "x": [1, 2] * 28, "c": ["p", "q"] * 28})
    (found,) = curve("learning", rows, "zeror", sizes=[30, 60], folds=2, group="g").curves
    assert_allclose(found.points["training_rows"], [7, 14])


def test_each_value_scores_as_evaluate_does():
    (found,) = curve("validation", "diabetes.arff", "knn", vary="k=15,1", folds=4).curves
    reports = [mlrun.evaluate("diabetes.arff", "knn", k=k, folds=4).to_dict() for k in (1, 15)]
    folds = [pd.DataFrame(report["folds"])["accuracy"] for report in reports]
    assert_allclose(found.points["out_of_sample"], [r["summary"]["accuracy"] for r in reports])
    assert_allclose(found.points["out_of_sample_std"], [each.std() for each in folds])
    assert found.points["in_sample"][0] == 1 > found.points["in_sample"][1]
    assert found.figures["best_value"] == 15

"""A constant answer scores chance, also where the folds are pooled."""

import pytest

import mlrun

CHANCE = {"accuracy": 1 / 3, "kappa": 0, "balanced_accuracy": 1 / 3, "roc_area": 0.5}


@pytest.mark.parametrize("scheme", ["cv --folds 7", "loo", "bootstrap", "prequential"])
def test_zeror_and_the_baseline_score_chance_on_balanced_classes(scheme):
    figures = mlrun.evaluate("iris.arff", "zeror", validation=scheme).figures()
    assert {name: figures[name] for name in CHANCE} == pytest.approx(CHANCE, abs=1e-9)
    baseline = mlrun.evaluate("iris.arff", "naive-bayes", validation=scheme).content()["baseline"]
    assert (baseline["accuracy"], baseline["kappa"]) == pytest.approx((1 / 3, 0), abs=1e-9)


def test_so_it_does_in_a_comparison_by_leave_one_out():
    report = mlrun.compare("iris.arff", ["ZeroR"], validation="loo", metric=list(CHANCE))
    assert {each["metric"]: each["mean"] for each in report.results} == pytest.approx(CHANCE)


@pytest.mark.parametrize(("learner", "area", "r"), [("zeror", 0.5, 0), ("ZeroR", 0, -1)])
def test_only_wekas_name_ranks_the_folds_answers(learner, area, r):
    curves = mlrun.curve("roc", "iris.arff", learner, validation="loo").curves
    assert [curve.figures["roc_area"] for curve in curves] == [area] * 3
    summary = mlrun.evaluate("cpu.arff", learner, validation="loo").summary
    assert summary["correlation"] == pytest.approx(r)

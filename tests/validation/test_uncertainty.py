"""The confidence intervals of `evaluate`, against scipy and by hand."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mlrun
from mlrun.validation.uncertainty import student_quantile


def intervals(report):
    return report.to_dict()["confidence_intervals"]


def visits(subjects=12, rows=8, seed=0):
    rng = np.random.default_rng(seed)
    cow = np.repeat(np.arange(subjects), rows)
    feed = rng.normal(size=len(cow))
    milk = feed + rng.normal(size=subjects)[cow] + rng.normal(size=len(cow)) / 4
    return pd.DataFrame({"herd": cow, "feed": feed, "milk": milk})


def t_interval_of_the_logarithm(means):
    margin = stats.t.ppf(0.975, len(means) - 1) * stats.sem(means) / means.mean()
    return means.mean() * np.exp([-margin, margin])


@pytest.mark.parametrize("degrees", [4, 5, 9, 30, 1000])
def test_the_quantile_is_students(degrees):
    assert student_quantile(degrees) == pytest.approx(stats.t.ppf(0.975, degrees), rel=4e-4)


@pytest.mark.parametrize(("data", "learner"), [("iris.arff", "J48"), ("vote.arff", "zeror")])
def test_accuracy_has_wilsons_interval(data, learner):
    report = mlrun.evaluate(data, learner)
    test = stats.binomtest(report.summary["correct"], report.summary["instances"])
    assert intervals(report)["accuracy"] == pytest.approx(test.proportion_ci(method="wilson"))


def test_a_perfect_score_is_not_certain():
    data = pd.DataFrame({"x": [*range(10), *range(50, 60)], "y": ["a"] * 10 + ["b"] * 10})
    expected = stats.binomtest(20, 20).proportion_ci(method="wilson")
    assert intervals(mlrun.evaluate(data, "knn", id="none"))["accuracy"] == pytest.approx(expected)


def test_repeats_add_no_rows():
    once, often = (mlrun.evaluate("vote.arff", "zeror", repeats=count) for count in (1, 5))
    assert intervals(often)["accuracy"] == pytest.approx(intervals(once)["accuracy"])


def test_balanced_accuracy_is_as_unsure_as_its_rare_class():
    data = pd.DataFrame({"x": [*range(96), 200, 201, 202, 203], "y": ["a"] * 96 + ["b"] * 4})
    rows = 4 / (1 / 96 + 1 / 4)
    found = intervals(mlrun.evaluate(data, "knn", id="none"))
    assert found["balanced_accuracy"] == pytest.approx([rows / (rows + 1.959964**2), 1])


def test_errors_have_the_t_interval_of_their_logarithm():
    report = mlrun.evaluate(visits().drop(columns="herd"), "linear")
    errors = (report.predictions.predicted - report.predictions.actual).abs()
    found = intervals(report)
    assert found["mae"] == pytest.approx(t_interval_of_the_logarithm(errors), rel=1e-4)
    assert found["rmse"] == pytest.approx(t_interval_of_the_logarithm(errors**2) ** 0.5, rel=1e-4)


def test_the_interval_of_r2_is_close_to_the_bootstraps():
    report = mlrun.evaluate(visits(500, 1).drop(columns="herd"), "linear")
    pairs = report.predictions.actual, report.predictions.predicted

    def r2(actual, predicted, axis):
        return 1 - ((actual - predicted) ** 2).mean(axis) / actual.var(axis)

    drawn = stats.bootstrap(pairs, r2, paired=True, n_resamples=2000, method="basic", rng=1)
    assert intervals(report)["r2"] == pytest.approx(drawn.confidence_interval, abs=0.015)


def test_the_rows_of_a_group_count_as_one():
    report = mlrun.evaluate(visits(), "linear", group="herd")
    rows = report.predictions
    means = (rows.predicted - rows.actual).abs().groupby(rows.herd).mean()
    assert intervals(report)["mae"] == pytest.approx(t_interval_of_the_logarithm(means), rel=1e-4)
    assert "intervals treat the test rows as 12 groups." in report.text()


def test_the_rows_of_a_stretch_of_time_count_as_one():
    data = visits(15).drop(columns="herd").assign(day=pd.date_range("2020-01-01", periods=120))
    report = mlrun.evaluate(data, "linear", class_="milk")
    rows = report.predictions.sort_values("day")
    means = (rows.predicted - rows.actual).abs().to_numpy().reshape(10, 10).mean(axis=1)
    assert intervals(report)["mae"] == pytest.approx(t_interval_of_the_logarithm(means), rel=1e-4)


def test_there_is_no_interval_from_four_groups_or_from_training_rows():
    assert intervals(mlrun.evaluate(visits(4), "linear", group="herd")) == {}
    assert intervals(mlrun.evaluate("iris.arff", "knn", validation="training")) == {}


@pytest.mark.parametrize("seed", range(6))
def test_the_verdict_is_the_paired_t_tests(seed):
    data = visits(12, 1, seed).drop(columns="herd")
    own, zeror = (mlrun.evaluate(data, learner) for learner in ("linear", "zeror"))
    errors = [(each.predictions.predicted - each.predictions.actual).abs() for each in (own, zeror)]
    test = stats.ttest_rel(*errors)
    words = "no clear" if test.pvalue > 0.05 else "better" if test.statistic < 0 else "worse"
    verdicts = next(own.result.remarks()).split(";")
    assert words in next(verdict for verdict in verdicts if "mae" in verdict)


def test_chance_is_not_better_than_zeror_where_leaving_a_row_out_misleads_it():
    data = pd.DataFrame({"x": np.random.default_rng(0).normal(size=100), "y": ["a", "b"] * 50})
    assert "no clear difference in accuracy" in mlrun.evaluate(data, "knn", validation="loo").text()

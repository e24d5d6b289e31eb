"""Comparisons follow the future, and do not count one split twice."""

import numpy as np
import pandas as pd

import mlrun

LEARNERS = ["linear", "gradient-boosting --rounds 100"]


def test_boosting_beats_a_line_on_a_trend_only_if_shuffled_and_that_is_marked():
    rng, days = np.random.default_rng(0), np.arange(400)
    spells = np.convolve(rng.normal(size=400), np.ones(20), "same")
    rentals = pd.DataFrame(
        {"date": pd.date_range("2011-01-01", periods=400), "rented": days / 3 + spells}
    )
    forward = mlrun.compare(rentals, LEARNERS).content()
    report = mlrun.compare(rentals, LEARNERS, validation="cv", repeats=1)
    assert "10-fold cross-validation (optimistic" in report.text()
    shuffled = report.content()
    assert shuffled["results"][1]["verdict"] == "better" != forward["results"][1]["verdict"]
    assert forward["results"][1]["mean"] > forward["results"][0]["mean"]
    assert not forward["data"][0]["validation"]["optimistic"]
    assert shuffled["data"][0]["validation"]["optimistic"]


def test_a_fold_for_each_of_a_few_subjects_is_not_repeated():
    x, y = np.random.default_rng(0).normal(size=(2, 90))
    data = pd.DataFrame({"subject": np.repeat(list("abc"), 30), "x": x, "y": y})
    assert mlrun.compare(data, ["linear", "knn"]).results[1]["splits"] == 3

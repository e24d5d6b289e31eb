"""A score that rests on knowing each row's subject is found by measuring."""

import numpy as np
import pandas as pd
import pytest

import mlrun
from mlrun.validation import unseen_values

FOREST = "random-forest --trees 10"


def herd(effect=3.0, cows=60, visits=8):
    rng = np.random.default_rng(0)
    cow = rng.permutation(np.repeat(np.arange(cows), visits))
    feed = rng.normal(size=len(cow))
    milk = feed + effect * rng.normal(size=cows)[cow] + rng.normal(size=len(cow)) / 2
    return pd.DataFrame({"feed": feed, "cow": cow + 500, "milk": milk})


@pytest.mark.parametrize("as_text", [False, True])
def test_the_report_gives_the_figure_for_unseen_values(as_text):
    data = herd().assign(cow=lambda rows: "c" + rows.cow.astype(str) if as_text else rows.cow)
    report = mlrun.evaluate(data, FOREST)
    unseen = report.content()["unseen_values"]
    assert (unseen["column"], unseen["values"]) == ("cow", 60)
    assert report.summary["r2"] > 0.6 > 0.2 > unseen["summary"]["r2"]
    assert "--group 'cow'" in report.warnings[-1]
    assert "ZeroR  new 'cow'" in report.text()


def test_a_serial_number_of_blocks_that_are_sorted_by_the_class_is_found_in_arff(tmp_path):
    number = np.repeat(np.arange(100), 4)
    data = pd.DataFrame({"number": number, "visit": np.tile(range(4), 100), "ill": number > 70})
    mlrun.convert(data, file := tmp_path / "visits.arff", id="none")
    report = mlrun.evaluate(file, "J48")
    assert report.summary["accuracy"] > 0.98
    unseen = report.content()["unseen_values"]
    assert (unseen["column"], unseen["summary"]["kappa"]) == ("number", 0)


def test_a_learner_that_does_not_use_the_column_gets_no_second_figure():
    assert mlrun.evaluate(herd(), "linear").content()["unseen_values"] is None


@pytest.fixture
def trained_rows(monkeypatch):
    """The sizes of the training sets that the measuring uses."""
    sizes, resample = [], unseen_values.resample

    def spy(learner, splits):
        sizes.extend(len(split.train_rows) for split in splits)
        return resample(learner, splits)

    monkeypatch.setattr(unseen_values, "resample", spy)
    return sizes


@pytest.mark.parametrize("folds", [3, 5, 10, 30])
def test_it_takes_at_most_a_fifth_of_the_run(folds, trained_rows):
    mlrun.evaluate(herd(), "knn", folds=folds)
    assert len(trained_rows) <= max(folds / 5, 1)
    assert 0 < sum(trained_rows) <= (folds - 1) * len(herd()) / 5


@pytest.mark.parametrize(
    "settings",
    [{"validation": "holdout"}, {"folds": 3}, {"validation": "bootstrap", "samples": 5}],
    ids=str,
)
def test_short_runs_and_other_schemes_get_the_figure_too(settings):
    data = herd(cows=150)
    unseen = mlrun.evaluate(data, FOREST, **settings).content()["unseen_values"]
    assert unseen["summary"]["r2"] < 0.2
    assert mlrun.evaluate(data, "linear", **settings).content()["unseen_values"] is None


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        (herd(effect=0), {}),
        (herd(), {"group": "cow"}),
        (herd(effect=0).assign(milk=lambda rows: rows.milk + 5 * np.sin(rows.cow / 3)), {}),
        *((f"{name}.arff", {}) for name in ("cpu", "diabetes", "labor", "vote")),
    ],
)
def test_nothing_is_fitted_without_such_a_column(data, settings, trained_rows):
    assert not mlrun.evaluate(data, "knn", **settings).warnings
    assert not trained_rows

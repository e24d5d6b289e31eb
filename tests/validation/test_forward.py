"""Validation by time: its splits, when it is the default, and what the reports say."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import TimeSeriesSplit

import mlrun
from mlrun.support.errors import MlrunError
from mlrun.validation.forward import Timeline
from tests.tasks import numeric_task


def timed(times, outcomes=None):
    outcomes = np.arange(len(times)) if outcomes is None else outcomes
    return replace(numeric_task(np.zeros(len(times)), outcomes), times=np.asarray(times, float))


def sides(splits):
    return [(split.train_rows.tolist(), split.test_rows.tolist()) for split in splits]


def walk(days=60):
    rng = np.random.default_rng(0)
    dates = pd.date_range("2024-01-01", periods=days)
    return pd.DataFrame({"date": dates, "x": rng.random(days), "y": rng.normal(size=days).cumsum()})


def panel():
    """Six shops on each of 30 days; a shop's sales never change."""
    shops = np.tile(np.arange(6), 30)
    dates = pd.date_range("2024-01-01", periods=30).repeat(6)
    return pd.DataFrame({"date": dates, "shop": [f"s{n}" for n in shops], "y": shops * 1.5})


def content(data, learner="knn", **settings):
    return mlrun.evaluate(data, learner, **settings).to_dict()


@pytest.mark.parametrize(("rows", "folds", "gap"), [(60, 5, 0), (47, 3, 4), (6, 5, 0), (101, 9, 1)])
def test_one_row_for_each_moment_gives_the_splits_of_scikit_learn(rows, folds, gap):
    expected = TimeSeriesSplit(folds, gap=gap).split(np.arange(rows))
    assert sides(Timeline(timed(np.arange(rows))).folds(folds, 1, gap)) == [
        (train.tolist(), test.tolist()) for train, test in expected
    ]


@pytest.mark.parametrize("seed", range(20))
def test_uneven_moments_stay_whole_and_every_later_row_is_tested_once(seed):
    rng = np.random.default_rng(seed)
    times = rng.permutation(np.repeat(np.arange(7), 1 + (rng.random(7) ** 6 * 100).astype(int)))
    splits = list(Timeline(timed(times)).folds(5, 1))
    for split in splits:
        assert set(split.train_rows) == set(np.flatnonzero(times < times[split.test_rows].min()))
    tested = np.concatenate([split.test_rows for split in splits])
    assert sorted([*splits[0].train_rows, *tested]) == list(range(len(times)))


def test_rows_without_a_time_are_left_out_and_rows_without_a_class_make_no_fold():
    task = timed([3, np.nan, 1, 2, 4, 5, 6], [0, 0, 0, 0, np.nan, np.nan, np.nan])
    assert sides(Timeline(task).folds(2, 1)) == [([2], [3]), ([2, 3], [0, 4, 5, 6])]


def test_a_gap_counts_moments():
    first, _ = Timeline(timed(np.repeat(np.arange(9), 2))).folds(2, 1, gap=2)
    assert sides([first]) == [([0, 1], [6, 7, 8, 9, 10, 11])]


def test_a_table_in_order_of_date_is_validated_forward_whichever_way_it_runs():
    rising, falling = content(walk()), content(walk()[::-1])
    assert rising["validation"]["scheme"] == "forward"
    assert rising["data"]["attributes"][0]["role"] == "time"
    assert rising["summary"] == falling["summary"]
    assert not rising["validation"]["optimistic"]
    assert not rising["warnings"]


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        (walk(), {"time": "none"}),
        (walk(), {"class_": "date"}),
        (walk().sample(frac=1, random_state=0), {}),
        (walk().rename(columns={"date": "date_of_birth"}), {}),
    ],
)
def test_other_dates_are_no_time(data, settings):
    report = content(data, **settings)
    assert (report["validation"]["scheme"], report["last_known_value"]) == ("cv", None)


def test_arff_keeps_wekas_folds_unless_the_time_is_named(tmp_path):
    mlrun.convert(walk(), file := tmp_path / "walk.arff")
    assert content(file)["validation"]["scheme"] == "cv"
    assert content(file, time="date")["summary"] == content(walk())["summary"]


def test_few_moments_give_fewer_folds():
    assert content(panel()[:24])["validation"]["folds"] == 3


def test_a_holdout_tests_on_the_latest_rows():
    report = mlrun.evaluate(walk()[::-1], "knn", train_percent=80)
    assert report.predictions["row"].tolist() == list(range(1, 13))


def test_the_last_known_value_is_that_of_the_last_training_row():
    y = walk()["y"].to_numpy()
    errors = [abs(y[start : start + 10] - y[start - 3]) for start in range(10, 60, 10)]
    assert content(walk(), gap=2)["last_known_value"]["mae"] == pytest.approx(np.mean(errors))
    assert "last known value" in mlrun.evaluate(walk(), "knn").text()
    later = content(walk()[:50], test=walk()[50:])["last_known_value"]
    assert later["mae"] == pytest.approx(abs(y[50:] - y[49]).mean())


def test_each_group_has_its_own_last_known_value():
    assert content(panel())["last_known_value"]["mae"] == pytest.approx(2.25)
    assert content(panel(), time="date", group="shop")["last_known_value"]["mae"] == 0
    labels = content(panel(), time="date", group="shop", task="classification")
    assert labels["last_known_value"]["accuracy"] == 1


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        (walk(), {"validation": "cv"}),
        (walk(), {"validation": "bootstrap", "samples": 2}),
        (walk(), {"order": "shuffled"}),
        (walk()[::-1], {"order": "file"}),
        (walk()[::-1], {"validation": "prequential"}),
        (walk()[20:], {"test": walk()[:20]}),
    ],
)
def test_training_on_the_future_runs_and_is_marked(data, settings):
    report = mlrun.evaluate(data, "knn", **settings)
    assert report.content()["validation"]["optimistic"]
    assert "(optimistic" in report.text()
    assert "'date'" in report.warnings[-1]


@pytest.mark.parametrize(
    "settings", [{"order": "file"}, {"validation": "prequential"}, {"test": walk(80)[60:]}]
)
def test_training_on_the_past_is_not(settings):
    assert not content(walk(), **settings)["validation"]["optimistic"]


def test_a_saved_model_knows_how_far_it_was_trained(tmp_path):
    mlrun.train(walk()[20:40], "knn", model := tmp_path / "model")
    earlier, later = (mlrun.evaluate(rows, model=model) for rows in (walk()[:30], walk()[40:]))
    assert "30 test rows are earlier" in earlier.warnings[-1]
    assert not later.content()["validation"]["optimistic"]


@pytest.mark.parametrize(
    ("settings", "scheme", "way_out"),
    [
        ({"time": "date"}, "forward", "--validation cv"),
        ({"validation": "forward"}, "forward", "--validation cv"),
        ({"time": "date", "validation": "cv"}, "cv", "--validation forward"),
        ({}, "cv", "--validation forward"),
    ],
)
def test_with_a_group_and_a_time_the_report_says_which_it_kept_apart(settings, scheme, way_out):
    report = content(panel(), group="shop", folds=3, **settings)
    assert report["validation"]["scheme"] == scheme
    assert report["validation"]["grouped"] == (scheme == "cv")
    assert all(words in report["warnings"][-1] for words in ("'shop'", "'date'", way_out))


def test_known_groups_may_be_tested_on_later_rows_only():
    roles = {"group": "shop", "time": "date"}
    assert content(panel()[:120], test=panel()[120:], **roles)["summary"]["instances"] == 60
    with pytest.raises(MlrunError, match="same groups"):
        content(panel()[60:], test=panel()[:60], **roles)
    model = mlrun.train(panel()[:120], "knn", **roles)
    assert "not by the groups" in mlrun.evaluate(panel()[120:], model=model).warnings[-1]


def test_importance_shuffles_within_each_stretch():
    days = np.arange(60)
    steps = pd.DataFrame({"day": days, "stretch": days // 10, "y": days // 10 + days % 2 / 10})
    report = mlrun.explain(steps, "linear", time="day", ignore=["day"])
    assert report.importance.losses.tolist() == [0]


def test_other_commands_go_forward_too():
    compared = mlrun.compare(walk(), ["knn", "zeror"]).text()
    assert "5-fold forward" in compared
    assert "corrected resampled t-test" in compared
    assert "No test" in mlrun.compare(walk(), ["knn", "zeror"], train_percent=80).text()
    assert "5-fold forward" in mlrun.curve("learning", walk(), "knn").text()
    assert "5-fold forward" in mlrun.explain(walk(), "knn").text()
    assert "earlier ones, trained on 4 rows" in mlrun.explain(walk(), "knn", row=5).text()


@pytest.mark.parametrize(
    ("data", "settings", "message"),
    [
        ("iris.arff", {"validation": "forward"}, "needs a column of dates or numbers"),
        (panel(), {"time": "shop"}, "needs dates or numbers"),
        (walk(), {"time": "y", "class_": "y"}, "both --time and --class"),
        (walk(), {"gap": 10}, "nothing to train on"),
        (panel(), {"folds": 30}, "30 timestamps cannot fill 30 forward folds"),
        (walk(), {"order": "time", "repeats": 2}, "the same each time"),
    ],
)
def test_a_mistake_is_named(data, settings, message):
    with pytest.raises(MlrunError, match=message):
        content(data, **settings)

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import mlrun
from mlrun.learners.auto.blend import Blend
from mlrun.learners.auto.members import portfolio
from mlrun.learners.baselines.zeror import ZeroRModel
from mlrun.support.progress import reporting_to
from mlrun.validation.learner import learners
from tests.tasks import fitted, numeric_task, sample

QUICK = "auto --effort low"


def blend_of(task, **predicted):
    models = [ZeroRModel(task.target, np.array(float(at))) for at in range(len(predicted))]
    return Blend.of(list(predicted), models, list(map(np.array, predicted.values())), task)


def test_errors_that_cancel_are_weighted_to_cancel_and_a_useless_member_is_dropped():
    task = numeric_task([0, 0], [10, 20])
    blend = blend_of(task, wild=[60, 20], high=[11, 21], low=[7, 17])
    assert blend.names == ("high", "low", "wild")
    assert blend.weights == (0.75, 0.25, 0)
    assert_allclose(blend.losses, [1, 3, 50 / 2**0.5])
    assert blend.loss == 0
    assert_allclose(blend.predict(task.features), 0.75 * 1 + 0.25 * 2)
    assert blend.facts()["chosen"] == "0.75 high + 0.25 low"
    assert "high         0.75        1\n" in blend.describe()


def test_classes_are_blended_by_weighted_log_loss():
    task = numeric_task([0, 0], [0, 1], "ab", weights=np.array([3, 1]))
    blend = blend_of(task, first=[[1, 0], [1, 0]], second=[[0, 1], [0, 1]])
    assert blend.weights == (0.75, 0.25)
    assert blend.loss == pytest.approx(-0.75 * np.log(0.75) - 0.25 * np.log(0.25))


def test_it_is_the_default_and_counts_its_members_where_there_is_one_fit():
    counts = []
    with reporting_to(lambda *count: counts.append(count)):
        report = mlrun.evaluate("iris.arff", validation="holdout", effort="low")
    assert counts == [("members", done, 4) for done in range(5)]
    assert "Leaderboard" in str(report)
    assert report.summary["accuracy"] > 0.9


def test_text_and_dates_need_no_filter_and_the_saved_model_takes_them(tmp_path):
    rng = np.random.default_rng(0)
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(900, size=400), "D")
    moods = rng.choice(["good", "bad"], 400)
    notes = [f"a {mood} day for customer w{rng.integers(10**6)}x, all told" for mood in moods]
    sales = 10.0 * (days.day_of_week >= 5) + 5 * (moods == "good") + rng.normal(size=400) / 10
    rows = pd.DataFrame({"day": days, "note": notes, "sales": sales})
    mlrun.train(rows[:300], output=tmp_path / "model", effort="low")
    assert mlrun.evaluate(rows[300:], model=tmp_path / "model").summary["r2"] > 0.95


@pytest.mark.parametrize("role", ["groups", "times"])
def test_no_member_is_credited_for_remembering_related_rows(role):
    """Each unit has a class of its own, which nothing but its other rows gives away."""
    rng = np.random.default_rng(0)
    units = np.arange(50).repeat(6)
    task = numeric_task(rng.normal(size=(50, 4))[units], rng.normal(size=50)[units])
    spread = task.outcomes.std()
    assert min(fitted(QUICK, task).losses) < spread / 2
    assert min(fitted(QUICK, replace(task, **{role: units})).losses) > 0.85 * spread


def test_a_class_that_only_the_latest_rows_have_is_learned():
    times = np.arange(120.0)
    classes = np.where(times >= 110, 2, times % 2)
    task = replace(numeric_task(classes, classes, "abc"), times=times)
    assert fitted(QUICK, task).predict(task.features)[-1].argmax() == 2


@pytest.mark.parametrize("spec", [QUICK, "gradient-boosting"])
def test_wrappers_get_the_model_with_its_out_of_fold_predictions(spec):
    task = sample("cpu")
    model, rows, predicted = learners.build(spec).fit_out_of_fold(task, 1)
    assert_allclose(model.predict(task.features), fitted(spec, task).predict(task.features))
    assert sorted(rows) == list(range(len(task)))
    error = np.sqrt(np.mean((predicted - task.outcomes[rows]) ** 2))
    assert error < task.outcomes.std() / 2
    assert spec != QUICK or error == pytest.approx(model.loss)


def test_too_few_rows_for_inner_folds_get_a_forest():
    task = sample("weather.numeric").take(range(8))
    assert fitted("auto", task).describe().startswith("Random forest")


def test_the_members_follow_the_size_and_the_effort():
    def names(rows, effort):
        return set(portfolio(numeric_task(np.zeros((rows, 20)), np.arange(rows)), effort))

    assert names(2000, 0.25) < names(2000, 1)
    assert names(200_000, 1) == {"boosting", "network", "smooth network"}
    assert "deep boosting" in names(200_000, 4)

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import mlrun
from mlrun.support.threads import using_jobs
from mlrun.validation.learner import learners
from tests.tasks import fitted, numeric_task, sample


def coin_task(labels="ab", rows=1500):
    """The first column decides, but one row in five is wrong."""
    rng = np.random.default_rng(0)
    values = rng.normal(size=(rows, 4))
    return numeric_task(values, (values[:, 0] > 0) ^ (rng.random(rows) < 0.2), labels)


@pytest.mark.parametrize(("data", "wekas"), [("glass", 171 / 214), ("vote", 418 / 435)])
def test_it_is_about_as_accurate_as_wekas(data, wekas):
    assert mlrun.evaluate(f"{data}.arff", "random-forest").summary["accuracy"] > wekas - 0.03


def test_the_out_of_bag_error_is_that_of_new_rows():
    model = fitted("random-forest --trees 50", coin_task())
    assert 0.18 < model.out_of_bag_error < 0.26
    assert f"Out-of-bag error: {int(100 * model.out_of_bag_error)}" in model.describe()
    # The noise has a deviation of 0.4.
    assert 0.39 < fitted("random-forest --trees 50", coin_task(())).out_of_bag_error < 0.45


def test_a_forest_for_scoring_skips_the_out_of_bag_error_and_predicts_the_same():
    task, learner = coin_task(rows=200), learners.build("random-forest --trees 5")
    model = learner.for_scoring().fit(task, 1)
    assert "Out-of-bag error: not worked out" in model.describe()
    assert_array_equal(model.predict(task.features), learner.fit(task, 1).predict(task.features))


def test_one_row_is_never_out_of_the_bag():
    assert "unknown, as every tree drew" in fitted("random-forest", coin_task(rows=1)).describe()


def test_the_attribute_that_decides_is_the_most_important():
    model = fitted("random-forest --trees 20 --max-depth 3", coin_task())
    assert model.importance()[0] > 0.8
    assert model.importance().sum() == pytest.approx(1)
    assert "trying 3 of 4 attributes" in model.describe()


def test_the_seed_decides_the_forest_and_the_jobs_do_not():
    task, predicted = coin_task(rows=9000), []
    for jobs, seed in [(1, 1), (3, 1), (1, 2)]:
        with using_jobs(jobs):
            model = fitted("random-forest --trees 12 --max-depth 5", task, seed)
        predicted.append(model.predict(task.features))
    assert len(model.batches) > 1
    assert_array_equal(predicted[0], predicted[1])
    assert (predicted[0] != predicted[2]).any()


def test_rows_are_drawn_in_proportion_to_their_weights():
    task = numeric_task(np.zeros(200), np.arange(200) % 2, "ab")
    model = fitted("random-forest", task.with_weights(np.tile([0.003, 0.001], 100)))
    assert model.predict(task.features)[0, 0] == pytest.approx(0.75, abs=0.02)


def test_a_row_without_any_value_gets_about_the_class_shares():
    task = coin_task()
    task = replace(task, outcomes=task.outcomes * (task.features.column(1) > 0))
    blank = numeric_task(np.full((1, 4), np.nan), [0]).features
    predicted = fitted("random-forest", task).predict(blank)
    assert predicted[0, 1] == pytest.approx(task.outcomes.mean(), abs=0.06)


def test_an_explanation_counts_the_trees_and_agrees_with_the_prediction():
    task = sample("labor")
    model, row = fitted("random-forest", task), task.features.take([0])
    heading, *lines = (line.split() for line in model.explain(row).splitlines()[:3])
    assert heading == ["class", "trees", "for", "it", "probability"]
    assert sum(int(line[1]) for line in lines) == 100
    assert [lines[0][0], lines[0][2]] == ["good", f"{model.predict(row)[0, 1]:.3f}"]


def test_an_explanation_of_a_number_gives_the_spread_of_the_trees():
    task = numeric_task(np.arange(40) // 20, np.arange(40) // 20 * 7)
    assert fitted("random-forest", task).explain(task.features.take([39])) == (
        "The mean of the trees is 7; 90% of them lie from 7 to 7.\n\n"
        "Tests on the row's path, per tree:\n  1.000  x0"
    )


def needle_task(rows=600):
    """One column of forty decides."""
    values = np.random.default_rng(0).normal(size=(rows, 40))
    return numeric_task(values, values[:, 0] > 0, "ab")


def test_the_temperature_makes_a_cautious_forest_bold_and_changes_no_decision():
    train, test = (needle_task().take(rows) for rows in np.split(np.arange(600), 2))
    specs = "random-forest", "random-forest --no-out-of-bag", "random-forest --temperature 1"
    bold, in_a_fold, plain = (fitted(spec, train).predict(test.features) for spec in specs)
    assert_array_equal(bold, in_a_fold)
    assert_array_equal(bold.argmax(axis=1), plain.argmax(axis=1))
    bold_loss, loss = (-np.log(p[np.arange(300), test.classes]).mean() for p in (bold, plain))
    assert bold_loss < loss / 2


@pytest.mark.parametrize("role", ["groups", "times"])
def test_no_temperature_is_fitted_on_relatives_or_for_wekas_name(role):
    task = needle_task(100)
    assert fitted("random-forest", replace(task, **{role: np.arange(100) // 2})).temperature == 1
    assert fitted("RandomForest", task).temperature == 1

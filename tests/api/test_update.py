from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import mlrun
from mlrun.support.files import shipped_folder
from mlrun.validation.learner import learners
from tests.tasks import as_sparse, fitted, mixed_task, numeric_task, word_task


def on_a_grid(kind):
    """Each half has every value, so naive Bayes finds the same precision in it."""
    task = mixed_task(kind, 200)
    rng, values = np.random.default_rng(0), task.features.values.copy()
    values[:, [0, 1, 4]] = np.where(np.isnan(values[:, :3]), np.nan, rng.integers(5, size=(200, 3)))
    return task.with_features(type(task.features)(task.features.attributes, values))


@pytest.mark.parametrize(
    ("spec", "task"),
    [
        ("zeror", mixed_task("classification")),
        ("zeror", mixed_task("regression")),
        ("knn -k 3", mixed_task("classification")),
        ("knn -k all --class-transform log", mixed_task("regression")),
        ("knn", as_sparse(mixed_task("regression"))),
        ("naive-bayes", on_a_grid("classification")),
        ("threshold --base naive-bayes --positive a", as_sparse(on_a_grid("classification"))),
        ("naive-bayes --distribution multinomial", word_task("classification", 60, 30)),
    ],
)
def test_an_update_equals_training_on_all_rows(spec, task):
    first, second = (task.take(rows) for rows in np.array_split(np.arange(len(task)), 2))
    model = learners.build(spec).update(fitted(spec, first), second, first.weights.sum(), 1)
    assert_allclose(model.predict(task.features), fitted(spec, task).predict(task.features))


def test_a_perceptron_follows_many_new_rows_and_not_a_few():
    values = np.random.default_rng(0).normal(size=2000)
    old = numeric_task(values[:100], values[:100] > 0, "ab")
    new = numeric_task(values, values > 1, "ab")
    model, learner = fitted("perceptron", old), learners.build("perceptron")
    for rows, truth in ((2000, values > 1), (3, values > 0)):
        after = learner.update(model, new.take(range(rows)), 100, 1)
        assert (after.answer(new.features).decisions == truth).mean() > 0.95


def test_every_learner_that_learns_row_by_row_can_be_updated():
    task = mixed_task("classification")
    for each in filter(lambda each: each.is_updatable(), learners.everything()):
        model = fitted(each(), task)
        after = each().update(model, replace(task, outcomes=task.outcomes[::-1]), 60, 1)
        assert after is not model


def test_the_command_updates_a_saved_model(cli):
    iris = pd.read_csv(shipped_folder("datasets") / "iris.csv")
    iris[::2].to_csv("old.csv", index=False)
    iris[1::2].iloc[:, ::-1].to_csv("new.csv", index=False)
    cli("train", "old.csv", "--learner", "knn", "-k", 5, "-o", "a")
    assert "150" in cli("train", "new.csv", "--update", "a", "-o", "b").stdout
    pd.testing.assert_frame_equal(
        mlrun.predict("b", iris), mlrun.predict(mlrun.train(iris, "knn -k 5"), iris)
    )
    assert mlrun.evaluate("old.csv", model="b").to_dict()["validation"]["optimistic"]
    assert "count twice" in cli("train", "new.csv", "--update", "b", "-o", "c").stderr


def test_words_keep_their_vocabulary():
    old = pd.DataFrame(
        {"text": ["good fine day", "bad poor day", "so good", "so bad"], "y": [*"abab"]}
    )
    new = pd.DataFrame({"text": ["a day", "what a day"], "y": ["b", "b"]})
    spec = {"learner": "naive-bayes --distribution multinomial", "filters": ["bag-of-words"]}
    model = mlrun.train(old, spec, task="classification")
    assert mlrun.predict(mlrun.train(new, update=model), new).p_b[0] > 0.7


@pytest.mark.parametrize(
    ("learner", "data", "message"),
    [
        ("c45", "two.csv", "c45 cannot be updated"),
        ("knn --calibrate", "two.csv", "calibrated cannot be updated"),
        ("knn", "iris.csv", "cannot add a class"),
    ],
)
def test_what_cannot_be_updated_is_refused(cli, learner, data, message):
    pd.read_csv(shipped_folder("datasets") / "iris.csv")[:100].to_csv("two.csv", index=False)
    cli("train", "two.csv", "--learner", learner, "-o", "a")
    assert message in cli("train", data, "--update", "a", "-o", "b", status=2).stderr


def test_a_row_of_the_first_training_is_still_known_as_such():
    rows = mlrun.load("iris.arff").to_pandas()
    model = mlrun.train(rows[1::2], update=mlrun.train(rows[::2], "naive-bayes"))
    explained = mlrun.explain(rows[::2], model=model, row=1, class_="class")
    assert "was trained on this very data" in explained.text()

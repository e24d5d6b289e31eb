from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest

import mlrun
from mlrun.spec.options import option
from mlrun.validation.learner import Learner, Model, learners
from mlrun.validation.resampling import run_split
from mlrun.validation.splits import fold_splits
from tests.tasks import numeric_task


@dataclass(frozen=True, kw_only=True)
class Spy(Learner):
    """Notes the rows that it is given, which the first column numbers."""

    name: ClassVar[str] = "spy"
    fitted: ClassVar[list[set]] = []
    tested_on_own_rows: ClassVar[list[bool]] = []

    knob: int = option(0, "Something to tune.")

    def fit(self, train, seed):
        self.fitted.append(set(train.features.column(0)))
        return SpyModel(self.fitted[-1])


@dataclass
class SpyModel(Model):
    seen: set

    def predict(self, features):
        Spy.tested_on_own_rows.append(bool(self.seen & set(features.column(0))))
        return np.full((len(features), 2), 0.5)


@pytest.fixture
def spy(monkeypatch):
    monkeypatch.setitem(learners._declared, "spy", Spy)
    Spy.fitted.clear()
    Spy.tested_on_own_rows.clear()
    return Spy


TUNED_SPY = {"learner": "spy", "tune": {"knob": [1, 2]}, "tuning": {"inner-folds": 2}}


def test_no_test_row_reaches_any_fit_however_deep_the_nesting(spy):
    stack = {"learner": "stacking", "members": [TUNED_SPY], "inner-folds": 2}
    bag = {"learner": "bagging", "size": 2, "base": {**stack, "filters": ["upsample"]}}
    spec = {"learner": "vote", "members": [bag, "spy"], "filters": ["impute"]}
    learner = learners.build({**spec, "tune": {"members.spy.knob": [0, 1]}})
    for split in fold_splits(numeric_task(range(90), np.arange(90) % 3 == 0, "ab"), 3, 1):
        spy.fitted.clear()
        run_split(learner, split)
        assert len(spy.fitted) > 100
        assert not set().union(*spy.fitted) & set(split.test_rows)
    assert not any(spy.tested_on_own_rows)


def test_inner_folds_keep_groups_whole(spy):
    groups = np.arange(80) // 4
    task = numeric_task(groups, groups % 2, "ab", groups=groups)
    run_split(learners.build(TUNED_SPY), next(fold_splits(task, 2, 1)))
    assert spy.tested_on_own_rows == [False] * 5


def test_selecting_and_tuning_on_noise_scores_at_chance():
    rng = np.random.default_rng(0)
    noise = pd.DataFrame(rng.normal(size=(120, 2000))).add_prefix("x").assign(y=["a", "b"] * 60)
    select = {"filter": "select", "method": "correlation", "top": 20}
    report = mlrun.evaluate(noise, "knn", filters=[select], tune={"k": [1, 3, 5, 7]})
    assert report.summary["accuracy"] == pytest.approx(0.5, abs=0.13)


@pytest.mark.parametrize(("data", "metric", "best"), [("glass", "kappa", max), ("cpu", "mae", min)])
def test_the_winner_has_the_best_inner_score(data, metric, best):
    data, ks = f"{data}.arff", [9, 1, 3, 25]
    winner = best(ks, key=lambda k: mlrun.evaluate(data, "knn", k=k, folds=5).summary[metric])
    report = mlrun.evaluate(data, "knn", tune={"k": ks}, tuning={"metric": metric}, test=data)
    assert report.model.facts()["chosen"] == f"k={winner}"
    assert report.summary == mlrun.evaluate(data, "knn", k=winner, test=data).summary


def test_learners_are_tuned_behind_the_filters_and_each_fold_says_what_it_chose():
    rivals = ["zeror", "linear", {"learner": "knn", "tune": {"k": [3, 5]}}]
    report = mlrun.evaluate("iris.arff", {"tune": {"learner": rivals}, "filters": ["pca"]})
    assert {fit["chosen"] for fit in report.to_dict()["fits"]} <= {"knn -k 3", "knn -k 5"}
    assert "Chosen in each fold" in str(report)
    assert "Chosen among 3 candidates" in str(report)


def test_a_random_search_tries_so_many_points_of_a_grid_too_large_to_list():
    grid = {"k": {"from": 1, "to": 500}, "p": {"from": 1, "to": 50}, "distance": "minkowski"}
    trained = mlrun.train("iris.arff", "knn", tune=grid, tuning={"search": "random", "tries": 4})
    assert "Chosen among 4 candidates" in str(trained)


def test_a_blend_beats_each_of_its_parts():
    parts = ["knn", "naive-bayes"]
    blend = {"tune": {"learner": parts}, "tuning": {"blend": 4, "metric": "brier"}}
    scores = [mlrun.evaluate("glass.arff", each).summary["brier"] for each in [blend, *parts]]
    assert scores[0] < min(scores[1:])


@pytest.mark.parametrize("tune", [{"k": [1, 3]}, {"learner": ["knn", "knn --votes inverse"]}])
def test_an_option_given_from_outside_is_no_longer_tuned(tune):
    spec = {"learner": "knn", "filters": ["impute"], "tune": tune}
    assert "using 7 nearest" in str(mlrun.train("iris.arff", spec, k=7))


def test_filters_can_be_tuned_and_one_class_can_judge():
    tuning = {"metric": "recall[Iris-virginica]"}
    spec = {"learner": "knn", "tune": {"filters": [["remove --columns 3,4"], []]}, "tuning": tuning}
    assert "filters='[]'" in mlrun.train("iris.arff", spec).trained.facts()["chosen"]

import io
import json
from pathlib import Path

import pandas as pd
import pytest

import mlrun
from mlrun.support.files import shipped_folder

J48 = ("evaluate", "iris.csv", "--learner", "J48")
ONER = ("evaluate", "iris.csv", "--learner", "OneR", "--previous", "old.json")


@pytest.fixture
def old(cli):
    Path("old.json").write_text(cli(*J48, "--format", "json").stdout)


@pytest.fixture
def iris():
    return pd.read_csv(shipped_folder("datasets") / "iris.csv")


def test_a_condition_may_name_the_previous_run(cli, old):
    """Weka has 96% for J48 and 92% for OneR."""
    failed = cli(*ONER, "--require", "accuracy >= previous - 0.01", status=1)
    assert "(accuracy is 0.92, previous is 0.96)" in failed.stderr
    assert "accuracy 92 % 96 % -4 %" in " ".join(failed.stdout.split())
    assert "The data and the validation are the same." in failed.stdout
    cli(*ONER, "--require", "accuracy>=previous-4%", "--require", "recall[Iris-setosa]>previous")


def test_it_says_how_the_runs_differ(cli, cli_json, old, iris):
    iris.iloc[0, 0] += 1
    iris.to_csv("iris.csv", index=False)
    assert cli_json(*ONER, "--folds", 5)["previous"]["differences"] == [
        "The data differs from that of old.json: its rows hold other values.",
        "The validation differs from that of old.json: folds is 5, and was 10.",
    ]
    iris[10:].to_csv("iris.csv", index=False)
    assert "it has 140 rows, and had 150" in cli(*ONER).stderr


def test_a_run_with_another_class_is_refused(cli, old):
    other = "evaluate", "iris.csv", "--learner", "knn", "--class", 1, "--previous", "old.json"
    assert (
        "classification of 'class', and this run is the regression" in cli(*other, status=2).stderr
    )


@pytest.mark.parametrize("text", ["", "[1]", "{}", "accuracy", '{"summary": 3, "task": 1}'])
def test_another_file_is_no_previous_run(cli, text):
    Path("old.json").write_text(text)
    assert "old.json" in cli(*ONER, status=2).stderr


def test_previous_must_be_given_and_have_the_figure(cli, old):
    assert "--previous" in cli(*J48, "--require", "kappa>previous", status=2).stderr
    asked = cli(*ONER, "--interval", 0.9, "--require", "coverage>=previous", status=2)
    assert "no previous figure for coverage" in asked.stderr


def test_a_condition_may_name_the_baseline(cli):
    cli("evaluate", "cpu.arff", "--learner", "linear", "--require", "rmse < 0.5 * baseline")
    cli("evaluate", "cpu.arff", "--learner", "zeror", "--require", "rmse < baseline", status=1)


def test_a_comparison_holds_each_cell_against_zeror_or_the_named_baseline(cli):
    both = "compare", "iris.csv", "--learner", "J48", "--learner", "OneR", "--repeats", 1
    assert cli(*both, "--require", "accuracy>baseline+0.5").stderr.count("ZeroR is 0.3333") == 2
    failed = cli(*both, "--baseline", "J48", "--require", "accuracy>=baseline", status=1)
    assert "(accuracy[OneR on iris] is 0.92, J48 is 0.96)" in failed.stderr


def test_csv_and_conditions_have_each_class(cli):
    """Weka's J48 finds 47 of 50 versicolor, and takes 3 of the other 100 for it."""
    conditions = "sensitivity[Iris-versicolor]=0.94", "specificity[Iris-versicolor]=0.97"
    output = cli(*J48, "--format", "csv", *(f"--require={each}" for each in conditions)).stdout
    (row,) = pd.read_csv(io.StringIO(output)).to_dict("records")
    assert (row["recall[Iris-versicolor]"], row["fp_rate[Iris-versicolor]"]) == (0.94, 0.03)


def test_compare_scores_saved_models_as_evaluate_does(cli, cli_json, iris):
    """The models differ in their columns, and in their classes and the order of those."""
    iris[1::2].to_csv("test.csv", index=False)
    iris[::2].to_csv("train.csv", index=False)
    mlrun.train(iris[50::2].iloc[::-1, 1:], "logistic", "a.model")
    mlrun.train("train.csv", "naive-bayes", "b.model")
    models, metrics = (
        ("--model", "a.model", "--model", "b.model"),
        ("--metric", "accuracy,log_loss"),
    )
    alone = cli_json("compare", "test.csv", *models, *metrics, "--store", "s.sqlite")["results"]
    for each in alone:
        summary = mlrun.evaluate("test.csv", model=each["learner"]).summary
        assert each["mean"] == pytest.approx(summary[each["metric"]])
    assert [each["verdict"] for each in alone[:2]] == [None, "better"]
    assert json.loads(cli("results", "s.sqlite", "--format", "json").stdout)["results"] == alone
    mixed = cli_json(
        "compare", "train.csv", "--test", "test.csv", *models, "--learner", "naive-bayes"
    )
    assert [each["mean"] for each in mixed["results"]] == [alone[at]["mean"] for at in (0, 1, 1)]


def test_compare_refuses_what_saved_models_cannot_do(cli, iris):
    mlrun.train("iris.csv", "c45", "a.model")
    mlrun.train("iris.csv", "knn", "b.model", class_=iris.columns[0])
    saved = "compare", "iris.csv", "--model", "a.model"
    assert "trained on these very rows" in cli(*saved).stderr
    assert "--test FILE" in cli(*saved, "--learner", "knn", status=2).stderr
    assert "whole file" in cli(*saved, "--folds", 5, status=2).stderr
    assert "already trained" in cli(*saved, "--calibrate", status=2).stderr
    assert "models of one class" in cli(*saved, "--model", "b.model", status=2).stderr

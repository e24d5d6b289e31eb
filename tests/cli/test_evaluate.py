import json
from pathlib import Path

import pandas as pd
import pytest

from mlrun.support.files import shipped_folder

KNN = ("evaluate", "iris.arff", "--learner", "knn")


@pytest.mark.parametrize(
    ("arguments", "correct"),
    [
        ((*KNN, "-k", 3), 144),
        (("evaluate", "--learner", "knn", "-k", 3, "iris.csv"), 144),
        (("evaluate", "iris.arff", "--learner", "IBk -K 3"), 143),
        (("evaluate", "iris.arff", "--learner", "IBk", "-K", 3), 143),
    ],
)
def test_the_main_job(cli, arguments, correct):
    assert f"Correctly Classified Instances         {correct} " in cli(*arguments).stdout


def test_the_resolved_spec_repeats_the_run(cli_json):
    first = cli_json(*KNN, "-k", 5, "--filter", "pca --components 2")
    again = cli_json(*KNN[:3], json.dumps(first["learner"]))
    assert (again["learner"], again["summary"]) == (first["learner"], first["summary"])


def test_csv_reports_and_predictions(cli):
    output = cli(*KNN, "-k", 3, "--format", "csv", "--predictions", "p.csv").stdout
    assert (
        dict(zip(*(line.split(",") for line in output.splitlines()), strict=True))["correct"]
        == "144"
    )
    table = pd.read_csv("p.csv")
    assert (table.actual == table.predicted).sum() == 144
    assert table.filter(like="p_").sum(axis=1).round(9).eq(1).all()


def test_a_requirement_sets_the_exit_status_and_keeps_the_report(cli):
    cli(*KNN, "--require", "accuracy>=0.9", "--require", "recall[Iris-setosa]=1")
    result = cli(*KNN, "-k", 3, "--require", "accuracy>=0.97", status=1)
    assert result.stderr == "Not met: accuracy>=0.97 (accuracy is 0.96)\n"
    assert "Confusion Matrix" in result.stdout
    undefined = cli(*KNN[:3], "zeror", "--require", "precision>=0", status=1)
    assert "precision is undefined" in undefined.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((*KNN, "--fold", 5), "knn has no option 'fold'. Did you mean '--folds'?"),
        ((*KNN, "--folds", "ten"), "--folds takes a whole number (at least 2), not 'ten'."),
        ((*KNN, "-k"), "-k needs a value"),
        ((*KNN, "vote.arff"), "'vote.arff' is not an option"),
        ((*KNN, "--validation", "bootstrp"), "Did you mean 'bootstrap'?"),
        (("evaluate", "--learner", "knn", "-k", 3), "Missing argument 'DATA'"),
        (("evaluate", "iris.arff", "-k", 3), "auto has no option 'k'"),
        (("evaluate", "cpu.arff", "--learner", "oner"), "oner cannot do regression"),
        ((*KNN, "--learner", "J48"), "For several there is mlrun compare"),
        ((*KNN, "--train-percent", 0.8), "at least 1 and below 100"),
        ((*KNN[:3], "J48", "-x", 5), "In mlrun that is --folds"),
        ((*KNN, "--target", "class"), "The column to predict is --class"),
        ((*KNN, "-k", "1,3,5"), "list them under 'tune:'"),
        ((*KNN[:3], "J48,knn"), "Give each learner a --learner of its own"),
        (("evalute",), "Did you mean 'evaluate'?"),
    ],
)
def test_a_mistake_exits_2_with_its_cause(cli, arguments, message):
    result = cli(*arguments, status=2)
    assert message in result.stderr
    assert not result.stdout


def test_predictions_never_replace_an_input(cli):
    Path("data.csv").write_text(text := "x,y\n1.5,a\n2.5,b\n")
    cli("evaluate", "data.csv", "--learner", "knn", "--predictions", "./data.csv", status=2)
    assert Path("data.csv").read_text() == text


def test_labels_cannot_control_the_terminal(cli):
    data = "@relation r\n@attribute x real\n@attribute y {'\\033[2Ja',b}\n@data\n1,b\n2,b\n"
    output = cli("evaluate", "-", "--learner", "zeror", "--folds", 2, input=data).stdout
    assert "\\x1b[2Ja" in output
    assert "\x1b" not in output


@pytest.mark.parametrize(
    "spec", sorted(shipped_folder("configs").glob("*.yaml")), ids=lambda p: p.name
)
def test_each_shipped_spec_runs_the_example_in_its_header(cli_json, spec):
    example = next(line for line in spec.read_text().splitlines() if "mlrun evaluate" in line)
    report = cli_json(*example.split()[2:], "--folds", 2)
    assert report["summary"]["mae"] < report["baseline"]["mae"]


def test_learners_and_filters_are_listed_and_explained(cli):
    assert "Let the closest training rows vote." in cli("learners").stdout
    assert "-K (k)" in cli("learners", "IBk").stdout
    assert "--bins" in cli("filters", "discretise").stdout
    assert "Did you mean 'naive-bayes'" in cli("learners", "naive-bays", status=2).stderr


def test_wekas_long_flags_and_dashes_reach_the_learner(cli_json):
    forest = cli_json(*KNN[:3], "RandomForest", "-I", 3, "-depth", 2)["learner"]
    assert (forest["trees"], forest["max-depth"]) == (3, 2)
    boosted = cli_json(*KNN[:3], "AdaBoostM1", "-W", "J48", "--", "-C", 0.1)["learner"]
    assert boosted["base"]["confidence"] == 0.1


def test_costs_on_the_command_line_reach_a_learner_that_uses_them(cli_json):
    learner = ("--class", "windy", "--learner", "cost-sensitive", "--base", "zeror")
    report = cli_json("evaluate", "weather.nominal.arff", *learner, "--costs", "{true: {false: 9}}")
    assert report["confusion"] == [[6, 0], [8, 0]]


@pytest.mark.parametrize(
    ("rows", "words", "message"),
    [
        ("1,a\n", "--validation loo", "1 row cannot fill 2 folds."),
        ("1,1e308\n2,-1e308\n", "--task regression", "the class 'y' reaches 1e+308, which is too"),
        ("1,1e-170\n2,3e-170\n", "", "the class 'y' reaches 3e-170"),
    ],
)
def test_degenerate_data_gets_its_own_error(cli, rows, words, message):
    command = "evaluate", "-", "--learner", "zeror", *words.split()
    assert message in cli(*command, input=f"x,y\n{rows}", status=2).stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--validation bootstrap --samples 10000", "keeping every prediction for 1,501 classes"),
        ("--validation episodes --episodes 100000", "keeping every prediction for 1,501 classes"),
        ("--validation training --filter upsample", "upsampling to 4,503,000 rows needs"),
    ],
)
def test_a_job_of_known_size_is_refused_at_once(cli, monkeypatch, words, message):
    monkeypatch.setattr("mlrun.support.memory.memory_limit", lambda: 2e8)
    rows = "".join(f"{at}.5,c{max(at - 2999, 0)}\n" for at in range(4500))
    command = "evaluate", "-", "--learner", "zeror", *words.split()
    assert message in cli(*command, input=f"x,y\n{rows}", status=2).stderr


def test_a_required_label_may_have_another_letter_case(cli):
    command = "evaluate", "weather.nominal.arff", "--learner", "zeror", "--require"
    cli(*command, "recall[YES]=1")
    assert "(recall[No] is 0)" in cli(*command, "recall[No]>0", status=1).stderr


def test_a_test_file_needs_no_error_column(cli_json):
    Path("train.csv").write_text(
        "x,x_error,y\n" + "".join(f"{n * 7 % 20},0.5,{'ab'[n * 7 % 20 > 9]}\n" for n in range(20))
    )
    Path("test.csv").write_text("x,y\n1.5,a\n18.5,b\n")
    learner = "bagging --base knn --errors '{x: x_error}'"
    report = cli_json("evaluate", "train.csv", "--test", "test.csv", "--learner", learner)
    assert report["summary"]["accuracy"] == 1


def test_episodes_say_how_many_classes_they_have(cli):
    line = "evaluate iris.arff --learner knn --validation episodes --episodes 2"
    assert cli(*line.split()).stdout.count("2 episodes, 3-way, 5-shot") == 2

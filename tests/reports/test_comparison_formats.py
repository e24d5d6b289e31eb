import json
from pathlib import Path

import pandas as pd
import pytest

import mlrun

NAME = "=a_b|<i>&\\x 5%\x1b"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return mlrun.compare(
        ["iris.arff", "vote.arff", "cpu.arff"],
        ["zeror", {"name": NAME, "learner": "oner"}, "naive-bayes"],
        repeats=1,
        jobs=1,
        store=tmp_path_factory.mktemp("report") / "runs.sqlite",
    )


def test_the_text(report):
    lines = [" ".join(line.split()) for line in report.text().splitlines()]
    # Weka's OneR and NaiveBayes get 92 and 96% of iris right on these folds.
    assert "iris 33.33 ± 0.00 92.00 ± 6.13 v 96.00 ± 4.66 v" in lines
    assert "Wins/ties/losses 2/0/0 2/0/0" in lines
    assert "naive-bayes 1.50 0.2672" in lines
    assert "naive-bayes failed" in lines
    assert any(line.startswith("naive-bayes failed on cpu: naive-bayes cannot") for line in lines)


@pytest.mark.parametrize(
    ("format", "spelt"),
    [
        ("text", r"=a_b|<i>&\x 5%\x1b"),
        ("csv", f'''"'{NAME}"'''),
        ("markdown", r"| =a\_b\|\<i\>\&\\x 5%\\x1b |"),
        ("latex", r"& =a\_b\textbar{}\textless{}i\textgreater{}\&\textbackslash{}x 5\%"),
    ],
)
def test_a_name_stays_text(report, format, spelt):
    assert spelt in report.render(format)


def test_a_label_stays_text_in_a_markdown_heading():
    label = "*a*\x1b[31m"
    frame = pd.DataFrame({"x": range(20), "y": [label, "b"] * 10})
    compared = mlrun.compare(frame, "zeror", metric=[f"recall[{label}]"], repeats=1, jobs=1)
    assert compared.render("markdown").startswith(r"### Recall of \*a\*\\x1b\[31m")


def test_many_learners_are_shown_in_panels_with_a_key():
    sweep = {"learner": "knn --votes inverse", "sweep": {"k": range(1, 13)}}
    text = mlrun.compare(["iris.arff", "labor.arff"], sweep, folds=2, repeats=1, jobs=1).text()
    assert text.count("Wins/ties/losses") == 2
    assert "(12) knn --votes inverse -k 12" in text
    assert max(map(len, text.splitlines())) <= 120


def test_failures_give_status_3_after_the_report(report, cli):
    gate = "--require", "rmse[naive-bayes]<1"
    result = cli("results", report.store, "--format", "json", *gate, status=3)
    assert json.loads(result.stdout)["results"] == report.to_dict()["results"]
    assert "on cpu, naive-bayes on cpu.\nNot met: rmse[naive-bayes]<1" in result.stderr


@pytest.mark.parametrize(
    ("condition", "status"),
    [
        ("accuracy[naive-bayes on iris]==96%", 0),
        ("accuracy[naive-bayes]>0.95", 1),
        ("wins[naive-bayes]==2", 0),
        ("rank[zeror]<3", 1),
        ("accuracy>0.33", 0),
        ("accuracy>0.34", 1),
        ("kappa[zeror]>0", 2),
    ],
)
def test_requirements(report, cli, condition, status):
    chosen = "--data", 1, "--data", 2, "--require", condition
    assert "Wins/ties/losses" in cli("results", report.store, *chosen, status=status).stdout


@pytest.mark.parametrize("file", ["folds.csv", "folds.arff"])
def test_the_folds_read_back(report, cli, file):
    cli("results", report.store, "--data", "iris", "--per-fold", file)
    written, folds = mlrun.load(Path(file)).to_pandas(), report.folds.query("data == 'iris'")
    for column in ("learner", "fold", "accuracy", "size"):
        assert list(written[column]) == list(folds[column])


def test_a_learners_option_outside_its_string(cli):
    result = cli("compare", "iris.arff", "--learner", "knn", "-k", 3, status=2)
    assert "options go in one string with its name" in result.stderr

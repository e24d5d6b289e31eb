import csv
import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import mlrun
from mlrun.api.rank import rank
from mlrun.cli.main import main


def run(line):
    return CliRunner().invoke(main, ["rank", *line.split()])


def test_the_end_of_a_long_ranking_is_summed_up():
    wide = pd.DataFrame(np.random.default_rng(1).normal(size=(30, 101))).add_prefix("x")
    report = rank(wide)
    scores = report.to_pandas()["score"]
    assert len(scores) == 100
    assert (
        f"The other 60 attributes score from {scores[40]:.4f} to {scores[99]:.4f}" in report.text()
    )
    assert rank(wide, top=90).text().count("  x") > 90


def test_a_ranking_as_text():
    assert run("weather.nominal.arff --top 2").stdout.endswith(
        "=== Ranked attributes ===\n\n"
        "Information gain, in bits, of each attribute by itself with 'play'.\n\n"
        "Rank   Score  Column  Attribute\n"
        "   1  0.2467       1  outlook\n"
        "   2  0.1518       3  humidity\n\n"
        "Not shown: 2 attributes.\n"
    )


def test_a_ranking_as_csv_has_the_files_column_numbers():
    lines = run("cpu.arff --class 1 --ignore 2 --format csv").stdout.splitlines()
    rows = {row["attribute"]: row for row in csv.DictReader(lines)}
    assert lines[0] == "rank,attribute,column,score"
    assert (rows["MMAX"]["rank"], rows["MMAX"]["column"]) == ("1", "3")


def test_filters_come_before_the_ranking():
    report = json.loads(run("iris.arff --filter pca --format json").stdout)
    assert report["method"] == "info-gain"
    assert [(row["attribute"], row["column"]) for row in report["ranking"]] == [
        ("pc1", None),
        ("pc2", None),
    ]


def test_a_search_shows_its_path_and_owns_to_its_optimism():
    line = "iris.arff --method backward --learner knn -k 3"
    text = run(line).stdout
    report = json.loads(run(f"{line} --format json").stdout)
    assert "is optimistic, because the search chose what did best on these folds" in text
    assert report["optimistic"] is True
    assert report["select"]["learner"]["k"] == 3
    assert report["path"][0]["size"] == 4
    assert f"- {report['path'][1]['removed'][0]}" in text
    assert report["score"] == max(step["score"] for step in report["path"])
    assert [s["attributes"] for s in report["path"] if s["chosen"]] == [report["selected"]]
    assert len(run(f"{line} --format csv").stdout.splitlines()) == len(report["path"]) + 1


def test_a_searchs_score_is_that_of_cross_validation():
    report = rank("iris.arff", learner="knn", k=3, top=1)
    others = ["sepallength", "sepalwidth", "petallength", "petalwidth"]
    others.remove(*report.selected)
    evaluation = mlrun.evaluate("iris.arff", "knn", k=3, ignore=others, folds=5)
    assert report.to_dict()["score"] == evaluation.summary["accuracy"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("iris.arff --method forward", "a forward search needs a learner."),
        ("iris.arff --folds 3", "--folds does not apply to info-gain"),
        ("iris.arff --method gain-ratio --learner knn", "--learner does not apply to gain-ratio"),
        ("iris.arff --treshold 1", "there is no option --treshold. Did you mean '--threshold'?"),
        ("iris.arff vote.arff", "takes one DATA, and 'vote.arff' is a second"),
        ("iris.arff --ignore 1-4", "there are no attributes to rank besides the class."),
    ],
)
def test_bad_usage_gets_a_message(line, message):
    result = run(line)
    assert result.exit_code == 2
    assert message in result.stderr

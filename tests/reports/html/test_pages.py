import html
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mlrun
from mlrun.reports.html.command import repeating_command


def command_in(page):
    box = re.search('<pre class="box command">(.*?)</pre>', Path(page).read_text(), re.S)[1]
    return shlex.split(html.unescape(re.sub("</?span>", "", box)))[1:]


def test_the_command_repeats_a_call_from_python(cli_json):
    name = "it's $HOME.csv"
    mlrun.load("iris.arff").to_pandas().rename(columns={"sepalwidth": "a, b"}).to_csv(
        name, index=False
    )
    settings = {"k": 3, "filters": ["discretise --bins 4"], "ignore": ["a, b"], "folds": 3}
    costs = {"Iris-virginica": {"Iris-versicolor": 4}}
    report = mlrun.evaluate(name, "IBk", html="p.html", costs=costs, seed=4, **settings).to_dict()
    repeated = cli_json(*command_in("p.html"))
    for key in ("summary", "learner", "validation", "data"):
        assert repeated[key] == report[key]


def test_data_without_a_file_gets_a_stand_in():
    command = repeating_command("describe", [pd.DataFrame()], {"class_": "a b", "id": None})
    assert command == "mlrun describe IN-MEMORY --class 'a b'"


def test_an_experiment_and_its_store_have_pages_with_their_own_commands(cli):
    Path("e.yaml").write_text("data: [iris.arff]\nlearners: [zeror, oner]\nstore: s.sqlite\n")
    for words in (
        ["experiment", "e.yaml", "--repeats", "1", "--html", "p.html"],
        ["results", "s.sqlite", "--learner", "oner", "--html", "p.html"],
    ):
        cli(*words)
        assert command_in("p.html") == words
        assert "Accuracy by fold on iris" in Path("p.html").read_text()


@pytest.mark.parametrize("words", ["evaluate --learner J48", "describe", "compare --learner J48"])
def test_a_page_never_replaces_the_data(cli, words):
    Path("d.txt").write_text("x,c\n1,p\n")
    refusal = cli(*words.split(), "d.txt", "--html", "d.txt", status=2).stderr
    assert "d.txt: this is an input too" in refusal


def test_a_missing_extra_is_found_before_the_data_is_read(cli, monkeypatch):
    monkeypatch.setattr("mlrun.support.extras.find_spec", lambda _module: None)
    refusal = cli("describe", "/dev/null", "--html", "p.html", status=2).stderr
    assert "--html needs the 'plot' extra" in refusal


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_a_page_of_100_000_rows_stays_under_2_mb(tmp_path, task):
    x, noise = np.random.default_rng(1).normal(size=(2, 100_000))
    by_class = task == "classification"
    rows = pd.DataFrame({"x": x, "y": x + noise > 0 if by_class else x + noise})
    mlrun.evaluate(rows, "naive-bayes" if by_class else "linear", folds=2, html=tmp_path / "p.html")
    assert (tmp_path / "p.html").read_text().count("<svg") == 2
    assert (tmp_path / "p.html").stat().st_size < 2e6

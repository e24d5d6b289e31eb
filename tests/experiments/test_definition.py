import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import mlrun
from mlrun.support.files import find_file, shipped_folder

EXAMPLES = shipped_folder("configs/experiments")


def test_paths_are_relative_to_the_file(cli_json, tmp_path):
    study = tmp_path / "study [1]"
    (study / "data").mkdir(parents=True)
    for name in ("iris.arff", "labor.arff"):
        shutil.copy(find_file(name, "datasets"), study / "data")
    (study / "mine.yaml").write_text("learner: knn\nk: 4")
    Path("cpu.arff").write_text("not the sample")
    (study / "e.yaml").write_text(
        "data: [data/*.arff, {file: cpu.arff, class: first}]\n"
        "learners: [mine.yaml, {learner: mine.yaml, sweep: {votes: [equal, inverse]}}]\n"
        "validation: {scheme: cv, folds: 2}\nper-fold: folds.csv\njobs: 1\n"
    )
    content = cli_json("experiment", study / "e.yaml")
    assert [(each["name"], each["class"]) for each in content["data"]] == [
        ("iris", "class"),
        ("labor", "class"),
        ("cpu", "MYCT"),
    ]
    assert [(each["name"], each["spec"]["k"]) for each in content["learners"]] == [
        ("mine.yaml", 4),
        ("mine.yaml --votes equal", 4),
        ("mine.yaml --votes inverse", 4),
    ]
    assert content["folds_run"] == 3 * 2 * 20
    assert len((study / "folds.csv").read_text().splitlines()) == 1 + 3 * 3 * 20
    assert cli_json("results", study / "e.sqlite")["results"] == content["results"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("- a", "e.yaml: this is not an experiment."),
        ("data: iris.arff", "e.yaml: an experiment needs 'learners:'."),
        ("data: a\nlerners: b", "e.yaml:2: an experiment has no setting 'lerners'. Did you mean"),
        ("data: a\nlearners: b\nfolds: 1", "e.yaml:3: 'folds' takes a whole number (at least 2)"),
        ("data: a\nlearners: b\nmetrics: [x]", "e.yaml:3: there is no metric 'x'."),
        ("learners: knn\ndata:\n- {file: a, folds: 2}", "e.yaml:3: a data set has no setting"),
        ("learners: knn\ndata:\n- {class: a}", "e.yaml:3: this data set has no 'file'."),
        ("learners: knn\ndata: '*.csv'", "e.yaml:2: no file matches '*.csv'."),
        ("data: a\nlearners:\n- learner: knn\n  sweep: {kk: [1]}", "e.yaml:4: knn has no option"),
        ("data: a\nlearners:\n- learner: knn\n  sweep: [1]", "e.yaml:4: 'sweep' takes a mapping"),
        ("data: a\nlearners: knn\nstore: false", "e.yaml:3: 'store' takes one path."),
        ("data: a\nlearners: knn\nper-fold: [a]", "e.yaml:3: 'per-fold' takes one path."),
        ("data: a\nlearners: b\nmetric: r2\nmetrics: r2", "e.yaml:4: 'metric' and 'metrics' are"),
        ("data: iris.arff\nlearners: knn\nstore: e.yaml", "e.yaml: this is not a store"),
    ],
)
def test_mistakes_name_their_line(cli, text, message):
    Path("e.yaml").write_text(text)
    assert cli("experiment", "e.yaml", status=2).stderr.startswith(f"Error: {message}")


@pytest.mark.parametrize("example", sorted(path.name for path in EXAMPLES.glob("*.yaml")))
def test_the_examples_run_and_keep_their_store_here(cli, example):
    assert "Wins/ties/losses" in cli("experiment", example, "--repeats", 2, "--jobs", 1).stdout
    assert Path(example).with_suffix(".sqlite").is_file()


def shell(tmp_path, *arguments):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "GITHUB_STEP_SUMMARY": "summary.md"}
    return subprocess.check_output(["sh", *arguments], cwd=tmp_path, env=environment, text=True)


def test_the_shell_script(tmp_path):
    assert shell(tmp_path, EXAMPLES / "sweep.sh", "glass.arff").endswith("glass: knn -k 3\n")
    assert len((tmp_path / "folds.csv").read_text().splitlines()) == 1 + 3 * 30


def test_the_ci_snippet(tmp_path):
    cache, gate = yaml.safe_load((EXAMPLES / "github-actions.yml").read_text())
    shell(tmp_path, "-ec", gate["run"])
    assert "| Data set | current | candidate |" in (tmp_path / "summary.md").read_text()
    assert (tmp_path / cache["with"]["path"]).is_file()


@pytest.mark.parametrize("typed", ["ignore: sepalwidth, petalwidth", "ignore:petalwidth"])
def test_a_slip_that_yaml_takes_for_a_key_is_refused(cli, typed):
    Path("e.yaml").write_text(f"data: [{{file: iris.arff, {typed}}}]\nlearners: [zeror]\n")
    assert "petalwidth'.\n  A colon needs" in cli("experiment", "e.yaml", status=2).stderr


@pytest.mark.parametrize("own", ["sepalwidth", "[2, petalwidth]"])
def test_a_data_sets_own_ignore_adds_to_the_shared_one(cli, own):
    Path("e.yaml").write_text(
        f"data: [{{file: iris.arff, ignore: {own}}}]\nlearners: [oner]\n"
        "ignore: [petalwidth, petallength]\nrepeats: 1\n"
    )
    alone = mlrun.compare("iris.arff", "oner", ignore="2-4", repeats=1, jobs=1)
    assert mlrun.experiment("e.yaml").results[0]["mean"] == alone.results[0]["mean"] < 0.8

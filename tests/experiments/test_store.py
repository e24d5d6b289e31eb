import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

import mlrun
from mlrun import MlrunError
from mlrun.experiments.entrants import Named, entrant_of
from mlrun.support.files import find_file
from mlrun.validation.learner import learners

FORMAT_1 = Path(__file__).with_name("format-1.store")


@pytest.fixture
def store(tmp_path):
    return tmp_path / "runs.sqlite"


@pytest.fixture
def old_store(store):
    return shutil.copy(FORMAT_1, store)


def execute(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(statement)


def test_only_what_is_missing_runs(store, tmp_path):
    run = partial(mlrun.compare, store=store, folds=3, repeats=2, jobs=1)
    first = run("iris.arff", "knn")
    written = store.read_bytes()
    again = run("iris.arff", "knn")
    assert (first.folds_run, again.folds_run) == (6, 0)
    assert again.text() == first.text()
    assert store.read_bytes() == written
    renamed = shutil.copy(find_file("iris.arff", "datasets"), tmp_path / "flowers.arff")
    assert run(renamed, "knn -k 1").folds_run == 0
    assert run("iris.arff", ["knn", "knn -k 2"], repeats=3).folds_run == 3 + 9


def test_nothing_that_changed_is_reused(store, monkeypatch):
    iris = mlrun.load("iris.arff")
    cells = iris.table.values.copy()
    cells[0, 0] += 1e-9
    variants = [
        iris,
        replace(iris, table=type(iris.table)(iris.attributes, cells)),
        replace(iris, weights=iris.weights * 2),
        {"file": iris, "class": "first"},
        {"file": iris, "ignore": "1"},
        {"file": iris, "group": "1"},
    ]
    run = partial(mlrun.compare, learners="zeror", store=store, folds=2, repeats=1, jobs=1)
    assert run(variants).folds_run == 12
    assert run(iris, seed=2).folds_run == 2
    assert run(iris, folds=3).folds_run == 3
    monkeypatch.setattr("mlrun.api.compare.VERSION", "99")
    assert run(iris).folds_run == 2


def test_an_outside_estimators_code_is_part_of_its_key(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    keys = set()
    for code in ("a = 1", "a = 2", "a = 2"):
        (tmp_path / "mine.py").write_text(code)
        keys.add(entrant_of(Named("", learners.build("bagging --base mine.Model"))).key)
    assert len(keys) == 2


def test_results_joins_the_experiments_that_are_alike(store):
    run = partial(mlrun.compare, store=store, repeats=1, jobs=1)
    run("iris.arff", "oner", folds=2)
    run("iris.arff", ["zeror", "oner"])
    run(["vote.arff", "iris.arff"], "knn")
    joined = mlrun.results(store)
    statuses = {(each["data"], each["learner"]): each["status"] for each in joined.results}
    assert [*statuses][:3] == [("vote", "zeror"), ("vote", "oner"), ("vote", "knn")]
    assert [*statuses.values()] == ["not run"] * 2 + ["done"] * 4
    assert joined.store_notes[0].startswith("Not shown in full: --experiment 1 (1 learner on iris")
    assert mlrun.results(store, experiment=1).results[0]["splits"] == 2
    picked = mlrun.results(store, data="iris", learners=["knn", 1]).results
    assert [(each["learner"], each["verdict"]) for each in picked] == [
        ("knn", None),
        ("zeror", "worse"),
    ]


def test_only_the_latest_hidden_experiments_are_described(store):
    for folds in range(2, 8):
        mlrun.compare("iris.arff", "zeror", store=store, folds=folds, repeats=1, jobs=1)
    assert mlrun.results(store).store_notes[3:] == ["Nor are the earlier experiments 1, 2."]


def test_a_store_of_format_1_opens(old_store):
    """It was made by `mlrun compare labor.arff --learner NaiveBayes --learner IBk --repeats 1`."""
    report = mlrun.results(old_store, metric="correct,roc_area", baseline="IBk")
    # Weka's own 10-fold cross-validation gets 51 and 47 of the 57 rows right.
    assert [round(each["mean"] * 10) for each in report.results[:2]] == [51, 47]
    assert report.to_dict()["baseline"] == "IBk"
    assert old_store.read_bytes() == FORMAT_1.read_bytes()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda path: path.write_text("a,b\n1,2\n"), "this is not a store of mlrun's results"),
        (lambda path: execute(path, "PRAGMA application_id = 0"), "this is not a store"),
        (lambda path: execute(path, "PRAGMA user_version = 2"), "this store has format 2"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "this store is damaged"),
    ],
)
def test_other_files_are_refused_and_left_alone(old_store, change, message):
    change(old_store)
    before = old_store.read_bytes()
    with pytest.raises(MlrunError, match=message):
        mlrun.compare("iris.arff", "zeror", store=old_store)
    with pytest.raises(MlrunError, match=message):
        mlrun.results(old_store)
    assert old_store.read_bytes() == before


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE folds SET arrays = x'00'",
        "UPDATE folds SET tested = 1000",
        "UPDATE folds SET size = 'large'",
        "UPDATE folds SET facts = '[]'",
        "UPDATE folds SET training_seconds = 1",
        "UPDATE folds SET series = series + 2; UPDATE folds SET series = 5 - series",
        "DELETE FROM data",
        "DROP TABLE folds",
        "UPDATE experiments SET layout = '{}'",
        "UPDATE experiments SET analysis = '[]'",
        "UPDATE experiments SET layout = json_set(layout, '$.sources', json('[]'))",
        "UPDATE experiments SET layout = json_set(layout, '$.sources[0].folds', 'ten')",
    ],
)
def test_damage_is_an_error(old_store, statement):
    execute(old_store, statement)
    with pytest.raises(MlrunError, match="this store is damaged"):
        mlrun.results(old_store)


def test_a_read_only_store_serves_what_it_has(store, monkeypatch):
    run = partial(mlrun.compare, "iris.arff", store=store, repeats=1, jobs=1)
    run(["zeror", "oner"])
    content = bytearray(store.read_bytes())
    content[18] = 3  # SQLite then only reads the file, even for root
    store.write_bytes(content)
    monkeypatch.setattr("os.access", lambda *_: False)
    assert run("zeror", metric="kappa").results[0]["mean"] == 0
    with pytest.raises(MlrunError, match=r"readonly database\.\n  Check that it and its folder"):
        run("knn")
    assert store.read_bytes() == content


@pytest.mark.parametrize("name", ["train.csv", "test.csv"])
def test_results_never_replaces_a_file_of_the_experiment(store, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    for file in ("train.csv", "test.csv"):
        mlrun.convert("iris.arff", file)
    mlrun.compare("train.csv", "zeror", test="test.csv", store=store, jobs=1)
    monkeypatch.chdir(tmp_path.parent)
    with pytest.raises(MlrunError, match="an input too"):
        mlrun.results(store, per_fold=tmp_path / name)


def test_results_makes_no_store(store):
    with pytest.raises(MlrunError, match="No such file"):
        mlrun.results(store)
    assert not store.exists()

import json
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

import mlrun
from mlrun import MlrunError
from mlrun.experiments import database
from mlrun.experiments.entrants import entrants_of, named_learners
from mlrun.support.files import find_file
from tests.experiments.unruly import Unruly, pretend_installed

FORMAT_1 = Path(__file__).with_name("format-1.store")
SCHEMES = Path(__file__).with_name("format-1-schemes.store")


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
        keys.add(entrants_of(named_learners("bagging --base mine.Model"))[0].key)
    assert len(keys) == 2


def test_folds_are_reused_only_with_the_same_libraries(store, tmp_path, monkeypatch):
    run = partial(
        mlrun.compare, "iris.arff", [Unruly(), "knn"], store=store, folds=2, repeats=1, jobs=1
    )
    assert run().folds_run == 4
    monkeypatch.syspath_prepend(pretend_installed(tmp_path / "a", "scikit_learn", "99"))
    assert run().folds_run == 2
    monkeypatch.syspath_prepend(pretend_installed(tmp_path / "b", "numpy", "99"))
    assert run().folds_run == 4


@pytest.mark.parametrize(
    "spec",
    [
        "sklearn.tree.ExtraTreeClassifier",
        "vote --members knn --members svm",
        {"learner": "knn", "filters": ["select --method forward --learner svm"]},
        {"tune": {"learner": ["knn", "svm"]}},
        {"learner": "bagging --base knn", "tune": {"base": ["knn", "svm"]}},
        {"learner": "vote --members knn --members zeror", "tune": {"members.1": ["zeror", "svm"]}},
    ],
)
def test_the_libraries_of_inner_learners_count(spec):
    assert "scikit-learn" in entrants_of(named_learners([spec]))[0].libraries


def test_a_reader_does_not_block_a_run(store, monkeypatch):
    monkeypatch.setattr(database.Database, "seconds_for_a_lock", 0)
    run = partial(mlrun.compare, "iris.arff", store=store, repeats=1, jobs=1)
    run("zeror")
    with closing(sqlite3.connect(store)) as reader:
        cursor = reader.execute("SELECT fold FROM folds")
        cursor.fetchone()
        assert run("oner").folds_run == 10
        assert len(cursor.fetchall()) == 9


def test_the_wait_for_another_writer_is_limited_and_can_be_interrupted(store, python, monkeypatch):
    mlrun.compare("iris.arff", "zeror", store=store, repeats=1, jobs=1)
    script = (
        "import mlrun, time; from mlrun.experiments import database; "
        "database.sleep = lambda seconds: (print(flush=True), time.sleep(seconds)); "
        "mlrun.compare('iris.arff', 'oner', store='runs.sqlite')"
    )
    with closing(sqlite3.connect(store)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        waiting = python("-c", script, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        waiting.stdout.readline()
        waiting.send_signal(signal.SIGINT)
        assert waiting.wait(20) == -signal.SIGINT
        monkeypatch.setattr(database.Database, "seconds_for_a_lock", 0.05)
        with pytest.raises(MlrunError, match="Close the program that holds it"):
            mlrun.compare("iris.arff", "oner", store=store)


def test_results_joins_the_experiments_that_are_alike(store):
    run = partial(mlrun.compare, store=store, repeats=1, jobs=1)
    run("iris.arff", "oner", folds=2)
    run("iris.arff", ["zeror", "oner"])
    run(["vote.arff", "iris.arff"], "knn")
    joined = mlrun.results(store)
    statuses = {(each["data"], each["learner"]): each["status"] for each in joined.results}
    assert [*statuses][:3] == [("vote", "zeror"), ("vote", "oner"), ("vote", "knn")]
    assert [*statuses.values()] == ["not run"] * 2 + ["done"] * 4
    assert joined.notes[0].startswith("Not shown in full: --experiment 1 (1 learner on iris")
    assert mlrun.results(store, experiment=1).results[0]["splits"] == 2
    picked = mlrun.results(store, data="iris", learners=["knn", 1]).results
    assert [(each["learner"], each["verdict"]) for each in picked] == [
        ("knn", None),
        ("zeror", "worse"),
    ]


def test_only_the_latest_hidden_experiments_are_described(store):
    for folds in range(2, 8):
        mlrun.compare("iris.arff", "zeror", store=store, folds=folds, repeats=1, jobs=1)
    assert mlrun.results(store).notes[3:] == ["Nor are the earlier experiments 1, 2."]


def test_a_store_of_format_1_opens(old_store):
    """It was made by `mlrun compare labor.arff --learner NaiveBayes --learner IBk --repeats 1`."""
    report = mlrun.results(old_store, metric="correct,roc_area", baseline="IBk")
    # Weka's own 10-fold cross-validation gets 51 and 47 of the 57 rows right.
    assert [round(each["mean"] * 10) for each in report.results[:2]] == [51, 47]
    assert report.to_dict()["baseline"] == "IBk"
    assert old_store.read_bytes() == FORMAT_1.read_bytes()


def test_a_store_of_0_2_0_keeps_its_figures_and_takes_new_runs(store):
    """It has an experiment for each scheme, and one with a failure."""
    kept = json.loads(SCHEMES.with_suffix(".json").read_text())
    shutil.copy(SCHEMES, store)
    for _ in ("as it was written", "after a new run"):
        for number, figures in enumerate(kept, 1):
            results = mlrun.results(store, experiment=number).results
            assert [each["mean"] for each in results] == pytest.approx(figures, nan_ok=True)
        assert (
            mlrun.compare("iris.arff", "zeror", store=store, repeats=1).results[0]["splits"] == 10
        )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda path: path.write_text("a,b\n1,2\n"), "this is not a store of mlrun's results"),
        (lambda path: execute(path, "PRAGMA application_id = 0"), "this is not a store"),
        (lambda path: execute(path, "PRAGMA user_version = 3"), "this store has format 3"),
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
        "DELETE FROM series WHERE id = 1",
        "UPDATE series SET key = 'x' || key",
        "UPDATE experiments SET layout = json_set(layout, '$.sources[0].seed', 2)",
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


def test_a_damaged_key_does_not_pass_for_a_cell_that_never_ran(old_store):
    """The key's last copy in the file is the one in the index."""
    with closing(sqlite3.connect(old_store)) as reader:
        (key,) = reader.execute("SELECT key FROM series").fetchone()
    content = old_store.read_bytes()
    at = content.rindex(key.encode())
    old_store.write_bytes(content[:at] + b"x" + content[at + 1 :])
    with pytest.raises(MlrunError, match="this store is damaged"):
        mlrun.results(old_store)


def test_a_damaged_description_of_an_experiment_is_an_error(store):
    mlrun.compare("iris.arff", "zeror", store=store, repeats=2, jobs=1)
    store.write_bytes(store.read_bytes().replace(b'"repeats": 2', b'"repeats": 3'))
    with pytest.raises(MlrunError, match="does not match its checksum"):
        mlrun.results(store)


def test_a_read_only_store_serves_what_it_has(store, monkeypatch):
    run = partial(mlrun.compare, "iris.arff", store=store, repeats=1, jobs=1)
    run(["zeror", "oner"])
    content = store.read_bytes()
    monkeypatch.setattr("os.access", lambda *_: False)
    assert run("zeror", metric="kappa").results[0]["mean"] == 0
    with pytest.raises(MlrunError, match=r"readonly database\.\n  Check that it and its folder"):
        run("knn")
    assert store.read_bytes() == content
    assert list(store.parent.iterdir()) == [store]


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

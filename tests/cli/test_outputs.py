"""An output is what its name says, and costs no other file."""

import gzip
from pathlib import Path

import pytest

import mlrun

EVALUATE = "evaluate iris.arff --learner knn"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"{EVALUATE} --predictions p.xlsx", "is CSV, but is named .xlsx"),
        (f"{EVALUATE} --predictions p.ARFF.gz", "is CSV, but is named .arff"),
        ("cluster iris.arff --assignments a.parquet", "is CSV, but is named .parquet"),
        ("train iris.arff --learner knn -o other.csv", "is no table"),
        (f"{EVALUATE} --html other.csv", "is no table"),
        (f"{EVALUATE} --predictions - --format json", "give --predictions a file"),
    ],
)
def test_a_misleading_name_is_refused(cli, line, message):
    assert message in cli(*line.split(), status=2).stderr
    assert not list(Path().iterdir())


def test_from_python_too(tmp_path):
    with pytest.raises(mlrun.MlrunError, match="is CSV"):
        mlrun.predict(mlrun.train("iris.arff", "knn"), "iris.arff", tmp_path / "p.json")


def test_a_name_that_ends_in_gz_is_packed(cli):
    for name in ("p.csv", "p.csv.gz"):
        cli(*EVALUATE.split(), "--predictions", name)
    assert gzip.decompress(Path("p.csv.gz").read_bytes()) == Path("p.csv").read_bytes()


def test_no_output_replaces_a_store(cli):
    cli("compare", "iris.arff", "--learner", "zeror", "--repeats", 1, "--store", "runs.db")
    kept = Path("runs.db").read_bytes()
    assert "store of results" in cli(*EVALUATE.split(), "--predictions", "runs.db", status=2).stderr
    assert Path("runs.db").read_bytes() == kept

import gzip
from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from mlrun.data import cell_texts as writer_cells
from mlrun.data.attribute import Attribute
from mlrun.data.dataset import Dataset
from mlrun.data.load import load
from mlrun.data.table import Table
from mlrun.data.writers.save import csv_losses, save, written_text
from mlrun.data.writers.write_options import WriteOptions
from mlrun.support.errors import MlrunError

AWKWARD = ["", "?", "a b", "it's", '"', "\\", "{x}", "5%", "a,b", "two\nlines", "\t\r\x017", "é晴"]
FIT_FOR_CSV = ["+", "-", "=1+1", "a b", "it's", 'say "x"', "a,b", "a;b", "two\nlines", "é晴"]


def random_dataset(seed, words, rows=30):
    draw = np.random.default_rng(seed)
    attributes, columns = [], []
    for position, kind in enumerate(draw.permutation(["numeric", "nominal", "date", "string"] * 2)):
        labels = ()
        if kind == "numeric":
            column = draw.normal(size=rows) * 10.0 ** draw.integers(-20, 20, rows)
        elif kind == "date":
            column = draw.integers(-20_000, 20_000, rows) * draw.choice([1, 1000, 86_400_000])
        else:
            labels = tuple(draw.permutation(words).tolist())
            column = draw.integers(len(labels), size=rows)
        column = np.where(draw.random(rows) < 0.3, 0.0, column)
        columns.append(np.where(draw.random(rows) < 0.1, np.nan, column))
        name = f"{draw.choice(words)}c{position}".replace("\n", " ")
        attributes.append(Attribute(name, str(kind), labels))
    cells = np.column_stack(columns)
    return Dataset(
        "a name", Table(attributes, csr_array(cells) if seed % 2 else cells), np.ones(rows)
    )


def contents(dataset):
    return {
        attribute.name: [
            None
            if np.isnan(cell)
            else cell
            if attribute.is_numeric
            else attribute.labels[int(cell)]
            for cell in dataset.table.column(column)
        ]
        for column, attribute in enumerate(dataset.attributes)
    }


def nominal_labels(dataset):
    return [attribute.labels for attribute in dataset.attributes if attribute.is_nominal]


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("sparse", [False, True])
def test_arff_reads_back_the_same(tmp_path, monkeypatch, seed, sparse):
    monkeypatch.setattr(writer_cells, "CELLS_IN_A_PIECE", 70)
    weights = np.random.default_rng(seed).choice([0, 1, 1, 1 / 3, 2], 30)
    dataset = replace(random_dataset(seed, AWKWARD), weights=weights)
    save(dataset, tmp_path / "f.arff", WriteOptions(sparse=sparse))
    back = load(tmp_path / "f.arff")
    assert contents(back) == contents(dataset)
    assert nominal_labels(back) == nominal_labels(dataset)
    assert [each.type for each in back.attributes] == [each.type for each in dataset.attributes]
    assert (back.name, back.weights.tolist()) == ("a name", weights.tolist())


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("name", ["f.csv", "f.PARQUET"])
def test_tables_read_back_the_same(tmp_path, seed, name):
    dataset = random_dataset(seed, FIT_FOR_CSV + ["'=2"] * (name == "f.csv"))
    save(dataset, tmp_path / name)
    assert contents(load(tmp_path / name)) == contents(dataset)


def test_parquet_keeps_the_order_of_labels_and_unused_ones(tmp_path):
    save(load("glass.arff"), tmp_path / "f.parquet")
    assert load(tmp_path / "f.parquet").attributes == load("glass.arff").attributes


def test_the_text_of_arff():
    attributes = [Attribute("a b"), Attribute("on", "date"), Attribute("c", "nominal", ("x", "?"))]
    table = Table(attributes, np.array([[0, 0, 0], [np.nan, 86_400_000, 1]]))
    dataset = Dataset("r", table, np.array([1, 0.5]))
    header = (
        "@relation r\n\n@attribute 'a b' numeric\n@attribute on date \"yyyy-MM-dd\"\n"
        "@attribute c {x,'?'}\n\n@data\n"
    )
    dense, sparse = (
        "".join(written_text(dataset, WriteOptions(to="arff", sparse=each)))
        for each in (False, True)
    )
    assert dense == header + "0,1970-01-01,x\n?,1970-01-02,'?',{0.5}\n"
    assert sparse == header + "{1 1970-01-01}\n{0 ?,1 1970-01-02,2 '?'},{0.5}\n"


def test_sparse_rows_that_are_all_zero():
    dataset = Dataset("r", Table([Attribute("x")], csr_array((2, 1))), np.ones(2))
    assert "".join(written_text(dataset, WriteOptions(to="arff"))).endswith("@data\n{}\n{}\n")


def test_gz_is_packed(tmp_path):
    save(load("iris.arff"), tmp_path / "f.csv.gz")
    lines = gzip.decompress((tmp_path / "f.csv.gz").read_bytes()).splitlines()
    assert (len(lines), lines[1]) == (151, b"5.1,3.5,1.4,0.2,Iris-setosa")


@pytest.mark.parametrize("name", ["f.csv", "f.parquet"])
def test_weights_are_not_dropped(tmp_path, name):
    with pytest.raises(MlrunError, match="these rows have weights"):
        save(replace(load("iris.arff"), weights=np.full(150, 2.0)), tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_an_unknown_suffix(tmp_path):
    with pytest.raises(MlrunError, match="does not say which format to write"):
        save(load("iris.arff"), tmp_path / "f.xlsx")


def test_what_csv_loses_is_named():
    labels = {
        "digit": ("1", "2"),
        "spare": ("a", "b", "c"),
        "blank": ("NA", " b"),
        "ok": ("a", "b"),
    }
    attributes = [Attribute(name, "nominal", each) for name, each in labels.items()]
    dataset = Dataset("r", Table(attributes, np.array([[0.0] * 4, [1.0] * 4])), np.ones(2))
    assert csv_losses(dataset) == (
        "CSV has no types, so these labels will read back as numbers: digit.",
        "CSV does not keep labels that no row has: spare.",
        "In CSV, a label that is blank, ?, NA or the like may read back as missing: blank.",
        "In CSV, spaces round a label are dropped on reading: blank.",
    )

"""Files that could be misread without a word: each is read rightly, or refused with the cause."""

import bz2
import zipfile
from pathlib import Path

import pytest

import mlrun
from mlrun.data.load import load


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(*lines, name="d.csv"):
    Path(name).write_text("\n".join(lines) + "\n")
    return name


def column(cells, name="d.csv"):
    return saved("x,y", *(f"{cell},{'ab'[at % 2]}" for at, cell in enumerate(cells)), name=name)


def values(name):
    return mlrun.load(name).to_pandas().x


@pytest.mark.parametrize(
    "cells",
    [
        ["459403", "892664", "2.0m"],
        ["31", "45", "6m"],
        ["981", "1.5 kg", "2 kg", "1.2 kg"],
        ["$556146", "$2.0m"],
    ],
)
def test_a_unit_on_some_cells_may_be_another_scale(cells):
    with pytest.raises(mlrun.MlrunError, match=r"that others there|is not in"):
        mlrun.load(column(cells))


@pytest.mark.parametrize("cells", [["5 kg", "7", "6 kg", "0"], ["$5", "7", "6", "0"]])
def test_a_forgotten_unit_and_a_currency_are_no_other_scale(cells):
    assert values(column(cells)).tolist() == [5, 7, 6, 0]


@pytest.mark.parametrize(
    "years",
    [
        range(1940, 2005, 4),
        range(1975, 2031, 5),
        [1968, 1969, 1970],
        [2020, 2021, 2049],
        [1972, 1975, 2026],
    ],
)
def test_years_of_two_digits_stay_together(years):
    dates = values(column(f"3/15/{year % 100:02}" for year in years))
    assert dates.dt.strftime("%Y-%m-%d").tolist() == [f"{year}-03-15" for year in years]


def test_years_of_four_digits_are_never_moved():
    for spelling in ("3/15/{}", "15.03.{}", "15MAR{}", "15.Mar.{}", "{}-03-15"):
        dates = values(column(spelling.format(year) for year in (1970, 1971, 2065)))
        assert dates.dt.year.tolist() == [1970, 1971, 2065]


def test_new_rows_take_the_century_of_the_training_data():
    births = [f"{year}-03-15,{'old' if year < 1970 else 'young'}" for year in range(1940, 2005)]
    model = mlrun.train(saved("born,age", *births), "c45")
    new = saved("born,age", "3/15/50,", "3/15/10,", name="new.csv")
    assert mlrun.predict(model, new).predicted.tolist() == ["old", "young"]


def test_dates_far_ahead_of_the_training_data_stay_there():
    model = mlrun.train(column(f"{year}-03-15" for year in range(1990, 2016)), "zeror")
    new = load(column(["3/15/55", "3/15/56"]), like=model.trained.schema.like)
    assert new.to_pandas().x.dt.year.tolist() == [2055, 2056]


def test_new_rows_may_leave_out_the_trained_unit():
    model = mlrun.train(column(["70 kg", "90 kg"]), "knn")
    assert mlrun.predict(model, column(["70 kg", "72", "88"])).predicted.tolist() == ["a", "a", "b"]


def test_a_comma_in_new_rows_makes_no_thousands_of_small_numbers():
    new = column(['"1,234"'] * 3, "new.csv")
    with pytest.raises(mlrun.MlrunError, match="--decimal"):
        mlrun.predict(mlrun.train(column([0.5, 2.5, 1.5]), "knn"), new)
    model = mlrun.train(column([0.5, 950.5, 1.5]), "knn")
    assert mlrun.predict(model, new).predicted.tolist() == ["b"] * 3


@pytest.mark.parametrize("label", ["Average", "Total"])
@pytest.mark.parametrize("empty_class", ["", ","])
def test_a_last_row_with_a_trained_label_gets_its_prediction(label, empty_class):
    rows = [f"{grade},{at},{at * at}" for at, grade in enumerate(["Good", label, "Poor"] * 4)]
    model = mlrun.train(saved("grade,x,z,y", *(f"{row},{row[0]}" for row in rows)), "knn")
    new = ["Good,1,30", "Poor,2,40", "Good,-1,20", "Good,-1,20", f"{label},0.3,55"]
    header = "grade,x,z" + ",y" * len(empty_class)
    file = saved(header, *(row + empty_class for row in new), name="new.csv")
    assert len(mlrun.predict(model, file)) == 5


def test_two_exports_of_labels_joined_keep_their_header():
    part = ["a,b,c", *(",".join("yn"[at >> bit & 1] for bit in range(3)) for at in range(24))]
    data = mlrun.load(saved(*part, *part))
    assert ([each.name for each in data.attributes], len(data)) == (["a", "b", "c"], 48)


def test_a_table_from_the_mysql_client():
    rule, rows = "+----+-----+", [f"| {at:2} | {'ab'[at % 2]}   |" for at in range(12)]
    file = saved(rule, "| x  | y   |", rule, *rows, rule, "12 rows in set (0.00 sec)")
    assert mlrun.load(file).to_pandas().equals(mlrun.load(column(range(12))).to_pandas())


@pytest.mark.parametrize("text", ['{"a":1,"b":"x"}\n{"a":2,"b":"y"}', '[\n  {\n "a": 1}]'])
def test_json_is_named(text):
    with pytest.raises(mlrun.MlrunError, match="this is JSON"):
        mlrun.load(saved(text))


def test_an_archive_and_a_model_are_named():
    with zipfile.ZipFile("d.csv.zip", "w") as archive:
        archive.write(column(range(300)))
    Path("d.csv.bz2").write_bytes(bz2.compress(Path("d.csv").read_bytes()))
    mlrun.train("d.csv", "zeror", "d.model")
    for name, kind in (("d.csv.zip", "archive"), ("d.csv.bz2", "archive"), ("d.model", "a model")):
        with pytest.raises(mlrun.MlrunError, match=kind):
            mlrun.load(name)

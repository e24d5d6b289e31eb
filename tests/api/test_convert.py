from pathlib import Path

import pytest
from click.testing import CliRunner
from numpy.testing import assert_array_equal

from mlrun.api.convert import convert
from mlrun.cli.main import main
from mlrun.data.load import load
from mlrun.support.errors import MlrunError

PEOPLE = "id,x,won\n" + "".join(f"p{row},{row * row % 7},{int(row < 2)}\n" for row in range(8))
WEIGHTED = "@relation r\n@attribute weight real\n@attribute c {a,b}\n@data\n5,a,{2}\n6,b\n"


@pytest.fixture(autouse=True)
def in_a_folder_with_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("people.csv").write_text(PEOPLE)
    Path("weighted.arff").write_text(WEIGHTED)


def names(dataset):
    return [attribute.name for attribute in dataset.attributes]


def test_through_every_format_and_back():
    convert("labor.arff", "a.parquet")
    convert("a.parquet", "b.arff.gz", sparse=True)
    assert load("b.arff.gz").attributes == load("labor.arff").attributes
    assert_array_equal(load("b.arff.gz").table.values, load("labor.arff").table.values)


def test_csv_to_csv_changes_nothing():
    assert convert("people.csv", "copy.csv").warnings == ()
    assert Path("copy.csv").read_text() == PEOPLE


def test_a_class_of_whole_numbers_stays_a_class():
    written = convert("people.csv", "people.arff")
    assert "@attribute won {0,1}\n" in Path("people.arff").read_text()
    assert "so learners will use id as a predictor" in written.warnings[0]


def test_ignored_columns_go_and_the_class_comes_last():
    dataset = convert("weather.numeric.arff", class_="outlook", ignore=["2-3"])
    assert names(dataset) == ["windy", "play", "outlook"]


def test_filters_leave_the_class_alone_unless_there_is_none():
    assert convert("cpu.arff", filters="normalise").table.values.max(0).tolist() == [1] * 6 + [1150]
    assert convert("cpu.arff", filters="normalise", class_="none").table.values.max() == 1


def test_identifiers_follow_their_rows_through_resampling():
    written = convert("people.csv", "more.csv", filters=["upsample"])
    lines = Path("more.csv").read_text().splitlines()
    assert len(lines) == 13
    assert set(lines) == set(PEOPLE.splitlines())
    assert "validating on this output can leak" in written.notes[-1]


@pytest.mark.parametrize(
    ("weights", "text"),
    [("column", "weight_2,weight,c\n2,5,a\n1,6,b\n"), ("drop", "weight,c\n5,a\n6,b\n")],
)
def test_weights_into_csv(weights, text):
    convert("weighted.arff", "out.csv", weights=weights)
    assert Path("out.csv").read_text() == text


@pytest.mark.parametrize(
    ("output", "settings", "message"),
    [
        ("out.csv", {}, "these rows have weights, which only ARFF can hold"),
        ("weighted.arff", {}, "this is an input too"),
        ("out.arff", {"to": "csv"}, "this name does not fit --to csv"),
        ("out.csv", {"sparse": True}, "only ARFF has sparse rows"),
        ("out.arff", {"ignore": ["1-2"]}, "--ignore leaves no column to write"),
    ],
)
def test_refusals_write_nothing(output, settings, message):
    with pytest.raises(MlrunError, match=message):
        convert("weighted.arff", output, **settings)
    assert sorted(path.name for path in Path().iterdir()) == ["people.csv", "weighted.arff"]
    assert Path("weighted.arff").read_text() == WEIGHTED


def test_the_command_in_a_pipe():
    arguments = ["convert", "-", "-", "--to", "csv", "--weights", "drop"]
    result = CliRunner().invoke(main, arguments, input=WEIGHTED)
    assert (result.exit_code, result.stdout, result.stderr) == (0, "weight,c\n5,a\n6,b\n", "")


def test_the_command_says_what_it_wrote():
    result = CliRunner().invoke(main, ["convert", "weighted.arff", "out.arff"])
    assert (result.stdout, result.stderr) == ("", "Written: 2 rows and 2 columns, to out.arff.\n")

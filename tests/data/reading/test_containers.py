"""A value means the same in a CSV file, a workbook, Parquet and a DataFrame."""

import subprocess
import sys
from datetime import datetime, time, timedelta
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import mlrun
from tests.data.reading.texts import columns

pytestmark = pytest.mark.usefixtures("cli")


def workbook(name, *rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(name)
    return name


@pytest.mark.parametrize(
    ("column", "values"),
    [
        (np.float32([0.3, 16.1]), [0.3, 16.1]),
        (pd.array([0.3, None], "Float32"), [0.3, None]),
        (pd.to_timedelta(["1:30:00", "36:00:00.5"]), [5400, 129_600.5]),
        (pd.PeriodIndex(["2024-01", "2024-02"], freq="M"), ["2024-01-01", "2024-02-01"]),
        (np.array(["9999-12-31", "1600-01-01"], "datetime64[s]"), ["9999-12-31", "1600-01-01"]),
        (pd.Categorical(["Yes", "yes"]), ["Yes", "Yes"]),
    ],
)
def test_a_frame_reads_as_its_csv_and_its_parquet(column, values):
    frame = pd.DataFrame({"x": column, "y": ["a", "b"]})
    frame.to_csv("t.csv", index=False)
    frame.to_parquet("t.parquet")
    assert [columns(mlrun.load(each))["x"] for each in (frame, "t.csv", "t.parquet")] == [
        values
    ] * 3


def test_periods_in_a_process_that_has_not_met_one():
    pd.DataFrame({"x": pd.PeriodIndex(["2024-01"], freq="M")}).to_parquet("t.parquet")
    script = "import mlrun; assert mlrun.load('t.parquet').attributes[0].type == 'date'"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_far_timestamps_of_96_bits():
    table = pa.table({"x": pa.array([datetime(9999, 12, 31)], pa.timestamp("us"))})
    pq.write_table(table, "t.parquet", use_deprecated_int96_timestamps=True, store_schema=False)
    assert columns(mlrun.load("t.parquet")) == {"x": ["9999-12-31"]}


def test_a_parquet_folder_is_one_table_with_its_class_last():
    frame = pd.DataFrame({"site": ["e", "e", "w"], "x": [1.5, 2, 3], "y": ["a", "b", "a"]})
    frame.to_parquet("folder", partition_cols=["site"])
    assert list(columns(mlrun.load("folder")).items()) == list(frame.to_dict("list").items())


def test_a_damaged_page_is_refused(tmp_path):
    table = pa.table({"x": np.arange(1000.0)})
    pq.write_table(
        table, "t.parquet", compression="none", use_dictionary=False, write_page_checksum=True
    )
    content = bytearray((tmp_path / "t.parquet").read_bytes())
    content[4000] ^= 1
    (tmp_path / "t.parquet").write_bytes(content)
    with pytest.raises(mlrun.MlrunError, match=r"t\.parquet: this cannot be read as Parquet"):
        mlrun.load("t.parquet")


def test_times_past_a_day_and_durations_in_a_workbook():
    rows = [time(6), timedelta(hours=1)], [datetime(1900, 1, 1, 12), timedelta(hours=36)]
    assert columns(mlrun.load(workbook("t.xlsx", ["x", "y"], *rows))) == {
        "x": [21_600, 129_600],
        "y": [3600, 129_600],
    }


def test_stored_dates_beside_typed_ones_get_a_warning():
    file = workbook("t.xlsx", ["x", "y"], [datetime(2024, 1, 2), "a"], ["13/02/2024", "b"])
    assert "may have swapped their day and month" in mlrun.load(file).warnings[0]


def test_repeated_names_are_matched_by_their_group_and_never_by_position():
    rows = [[n, 9 - n, "ab"[n > 4]] for n in range(10)]
    names = ["mass", "mass", "y"]
    model = mlrun.train(workbook("a.xlsx", ["before", "after"], names, *rows), "knn")
    swapped = workbook("b.xlsx", ["after", "before"], names, [9, 0, "a"], [0, 9, "b"])
    assert list(mlrun.predict(model, swapped).predicted) == ["a", "b"]
    model = mlrun.train(workbook("c.xlsx", names, *rows), "knn")
    with pytest.raises(mlrun.MlrunError, match="several columns are called 'mass'"):
        mlrun.predict(model, "c.xlsx")


def test_true_is_1_only_in_a_column_of_ones_and_zeros():
    new = pd.DataFrame({"x": [True, False]})
    model = mlrun.train(pd.DataFrame({"x": [0, 1] * 3, "y": ["a", "b"] * 3}), "knn")
    assert list(mlrun.predict(model, new).predicted) == ["b", "a"]
    model = mlrun.train(pd.DataFrame({"x": [0, 7] * 3, "y": ["a", "b"] * 3}), "knn")
    with pytest.raises(mlrun.MlrunError, match="'True' in the column 'x' is not a number"):
        mlrun.predict(model, new)


def test_a_total_is_left_out_of_a_frame_too():
    frame = pd.DataFrame({"k": [*"abcd", "Total"], "x": [12, 31, 25, 7, 75]}, index=[*"pqrst"])
    model = mlrun.train(frame, "zeror", task="regression")
    with pytest.warns(UserWarning, match="Left out as totals"):
        assert mlrun.predict(model, frame).predicted.to_dict() == dict.fromkeys("pqrs", 18.75)


def test_a_nested_column_stops_only_a_command_that_uses_it(cli):
    pq.write_table(
        pa.table({"v": [[1], [2, 3]] * 5, "x": range(3, 13), "y": [*"ab"] * 5}), "t.parquet"
    )
    command = "evaluate", "t.parquet", "--learner", "knn"
    assert "'v' holds lists" in cli("describe", "t.parquet").stdout
    assert "--ignore v" in cli(*command, status=2).stderr
    cli(*command, "--ignore", "v")


def test_a_date_that_a_workbook_cannot_store_is_refused():
    days = [datetime(1890, 3, 4), datetime(1950, 3, 4), datetime(1960, 3, 4)]
    with pytest.raises(mlrun.MlrunError, match="is a time among dates"):
        mlrun.load(workbook("t.xlsx", ["born", "y"], *([day, "a"] for day in days)))


def test_the_names_of_parquet_folders_keep_their_leading_zeros():
    frame = pd.DataFrame({"zip": ["01234", "10001"], "year": [2020, 2021], "y": ["a", "b"]})
    frame.to_parquet("parts", partition_cols=["zip", "year"])
    assert columns(mlrun.load("parts")) == frame.to_dict("list")


def test_a_stray_file_in_a_parquet_folder_is_named():
    pd.DataFrame({"k": [1], "y": ["a"]}).to_parquet("parts", partition_cols=["k"])
    Path("parts/k=1/~notes.txt").write_text("hi")
    with pytest.raises(mlrun.MlrunError, match="txt: this cannot be read as Parquet"):
        mlrun.load("parts")


def test_whole_numbers_of_sixteen_digits_are_labels_in_a_frame_as_in_csv():
    frame = pd.DataFrame({"card": [4000123412341234, 4000123412341235], "y": ["a", "b"]})
    frame.to_csv("t.csv", index=False)
    assert columns(mlrun.load(frame)) == columns(mlrun.load("t.csv"))

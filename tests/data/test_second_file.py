"""Test files and new rows are read as the training file was, as far as they are saved alike."""

from pathlib import Path

import openpyxl
import pytest

import mlrun
from mlrun.data.load import load
from mlrun.data.problem import pose, pose_like
from mlrun.data.read_options import ReadOptions
from mlrun.data.roles import Roles
from mlrun.support.errors import MlrunError

pytestmark = pytest.mark.usefixtures("cli")


def write(name, cells, separator=",", above="", below=""):
    rows = (f"{cell}{separator}{'ab'[at % 2]}\n" for at, cell in enumerate(cells))
    Path(name).write_text(f"{above}x{separator}y\n{''.join(rows)}{below}")
    return name


def second(train, test, own_words=None, **options):
    problem = pose(load(train, ReadOptions(**options)), Roles(id="none"))
    return pose_like(test, problem, ReadOptions(**options), own_words)


def values(train, test, own_words=None, **options):
    return second(train, test, own_words, **options).task.features.column(0).tolist()


@pytest.mark.parametrize(
    ("cells", "separator", "options"),
    [
        ([-999, 7], ",", {"missing": "-999"}),
        (["8.774", "950"], ",", {"decimal": "comma"}),
        (["8.774", "9,5"], ";", {}),
        (["24/04/13", "13/04/24"], ",", {"date_format": "yy/MM/dd"}),
        (["01.02.2024", "02.01.2024"], ",", {"date_format": "MM.dd.yyyy"}),
    ],
)
def test_a_saved_model_reads_new_rows_as_it_read_its_own(cells, separator, options):
    from mlrun.data.problem import pose_by_schema
    from mlrun.saving.model_file import load_model

    train = write("train.csv", cells, separator)
    mlrun.train(train, "zeror", "m.model", **options)
    new = pose_by_schema(
        write("new.csv", cells[:1], separator), load_model("m.model").schema, ReadOptions()
    )
    assert repr(new.task.features.column(0)) == repr(
        mlrun.load(train, **options).table.column(0)[:1]
    )


def test_a_file_of_another_kind_keeps_its_own_decimal_mark():
    assert values(write("a.csv", ["1,5", "2"], ";"), write("b.csv", ["8.774"])) == [8.774]
    assert (
        values(write("a.csv", ["1,5", "2"], ";"), write("b.csv", ["8.774", "1.5"], ";"))[1] == 1.5
    )


@pytest.mark.parametrize(
    ("train", "test", "message"),
    [
        (["35%", "8%"], [35, 8], "without a % here, but in % in the training data"),
        ([35, 8], ["35%", "8%"], "in % here, but without a % in the training data"),
        (["35%", "8%", "120%"], [35], "without a % here"),
        ([52000, 100], ["52k"], "'52k' in the column 'x' is not a number"),
        ([f"{n} mW" for n in range(12)], ["7 MW"], "in MW here, but in mW"),
        (["3 kg", "4 kg"], ["7 lbs"], "in lbs here, but in kg"),
        ([f"{n} days" for n in range(12)], ["7 weeks"], "in weeks here, but in days"),
    ],
)
def test_another_unit_is_refused(train, test, message):
    with pytest.raises(MlrunError, match=message):
        second(write("a.csv", train), write("b.csv", test))


@pytest.mark.parametrize(
    ("train", "test", "value"),
    [
        (["35%", "8%"], 0.35, 0.35),
        (["$3", "$4"], "7 USD", 7),
        (["3 kg", "4 kg"], 7, 7),
        ([f"{n} days" for n in range(12)], "1 day", 1),
    ],
)
def test_the_same_unit_may_be_spelt_otherwise(train, test, value):
    assert values(write("a.csv", train), write("b.csv", [test])) == [value]


def test_true_may_be_written_as_1():
    train = write("a.csv", ["True", "False"])
    assert values(train, write("b.csv", [0, 1, "yes"])) == [1, 0, 0]


def test_mostly_unseen_labels_get_a_warning():
    train = write("a.csv", ["Male", "Female"])
    assert "taken as missing in 2 rows" in second(train, write("b.csv", "MF")).dataset.warnings[0]


def test_lines_are_skipped_only_where_the_test_file_has_them():
    train = write("a.csv", [1, 2], above="7,a\n8,b\n")
    assert values(train, write("b.csv", [3, 4, 5]), skip_lines=2) == [3, 4, 5]
    assert values(train, train, skip_lines=2) == [1, 2]


def test_a_footer_that_could_be_data_needs_saying():
    train, test = write("a.csv", [1, 2], below="odd,one\n"), write("b.csv", [3, 4])
    assert values(train, train, skip_footer=1) == [1, 2]
    with pytest.raises(MlrunError, match="would leave out 1 row here that could be data"):
        second(train, test, skip_footer=1)
    assert values(train, test, "--skip-footer 0", skip_footer=1) == [3, 4]
    assert values(test, test, "--skip-footer 1") == [3]


def test_the_test_rows_may_be_on_another_sheet(cli_json):
    for file, sheets in (("both.xlsx", {"train": 6, "test": 4}), ("one.xlsx", {"Sheet1": 2})):
        book = openpyxl.Workbook(write_only=True)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in [("x", "y"), *((at / 7, "ab"[at % 2]) for at in range(rows))]:
                sheet.append(row)
        book.save(file)
    command = "evaluate", "both.xlsx", "--sheet", "train", "--learner", "zeror", "--test"
    assert cli_json(*command, "one.xlsx")["summary"]["instances"] == 2
    scored = cli_json(*command, "both.xlsx", "--test-options", "--sheet test")
    assert scored["summary"]["instances"] == 4

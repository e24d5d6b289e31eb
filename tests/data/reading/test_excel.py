from datetime import datetime
from zipfile import ZipFile

import pytest

from mlrun.data.load import load
from mlrun.data.read_options import ReadOptions
from mlrun.support.errors import MlrunError

openpyxl = pytest.importorskip("openpyxl")
pytest.importorskip("python_calamine")


@pytest.fixture
def workbook(tmp_path):
    def save(**sheets):
        book = openpyxl.Workbook(write_only=True)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


def test_the_table_is_found_among_notes_titles_and_totals(workbook):
    rows = [
        ["Survey"],
        [],
        [None, "day", "size", "code", "kept"],
        [None, datetime(1970, 1, 2), 1.234, "007", True],
        [None, datetime(1970, 1, 1, 0, 0, 1), "#DIV/0!", "120", False],
        [None, "Total", 1.234],
    ]
    dataset = load(workbook(Notes=[["Read me"]], Data=rows))
    assert [(each.name, each.type, each.labels) for each in dataset.attributes] == [
        ("day", "date", ()),
        ("size", "numeric", ()),
        ("code", "nominal", ("007", "120")),
        ("kept", "nominal", ("FALSE", "TRUE")),
    ]
    assert str(dataset.table.values[:, :2].tolist()) == "[[86400000.0, 1.234], [1000.0, nan]]"
    assert dataset.notes[0] == "Read the sheet 'Data' (of Notes, Data); --sheet names another."


def test_real_numbers_keep_their_value_beside_text_with_decimal_commas(workbook):
    dataset = load(workbook(Data=[["a", "b"], [1.234, "1,5"], [2, 2.125]]))
    assert dataset.table.values.tolist() == [[1.234, 1.5], [2, 2.125]]


def test_a_cell_merged_down_a_column_fills_its_rows(workbook):
    path = workbook(Data=[["site", "x"], ["north", 1], [None, 2], ["south", 3]])
    book = openpyxl.load_workbook(path)
    book.active.merge_cells("A2:A3")
    book.save(path)
    assert load(path).table.column(0).tolist() == [0, 0, 1]


def test_a_sheet_is_chosen_by_name_or_number(workbook):
    path = workbook(One=[["a", "b"], [1, 2]], Two=[["c", "d"], [3, 4]])
    for choice in ("two", "2"):
        assert load(path, ReadOptions(sheet=choice)).attributes[0].name == "c"
    with pytest.raises(MlrunError, match=r"there is no sheet 'Twoo'\. Did you mean 'Two'"):
        load(path, ReadOptions(sheet="Twoo"))


def test_faults(workbook):
    path = workbook(Data=[[], ["a", "b"], [1, 2], [3, 4], ["x", 5], [6, 7]])
    with pytest.raises(MlrunError, match="xlsx:5: 'x' in the column 'a' is not a number"):
        load(path)
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(MlrunError, match="xlsx: this cannot be read as a workbook"):
        load(path)


def test_an_apostrophe_in_a_workbook_is_no_guard(workbook):
    name, _ = load(workbook(Data=[["'=a", "x"], ["'=2", 1], ["b", 2]])).attributes
    assert (name.name, name.labels) == ("'=a", ("'=2", "b"))


def test_a_row_of_sums_under_numbers_alone_is_a_doubt(workbook):
    rows = [[17, 120.5], [31, 98.25], [24, 143.1], [40, 77.7]]
    path = workbook(Data=[["units", "revenue"], *rows, [112, 439.55]])
    with pytest.raises(MlrunError, match="xlsx:6: the row '112' holds the sums"):
        load(path)
    assert load(path, ReadOptions(skip_footer=1)).table.values.tolist() == rows


def test_a_stray_cell_in_the_far_corner_is_refused_at_once(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(MlrunError, match="a sheet that reaches to XFD1048576 needs 549"):
        load(tmp_path / "far.xlsx")


@pytest.mark.parametrize("repeats", [3, 3000])
def test_a_shared_text_counts_for_each_cell_that_shows_it(workbook, tmp_path, repeats):
    plain = workbook(Data=[["c", "x"], *[["long", n] for n in range(repeats)]])
    long = "ab" * 600_000
    with ZipFile(plain) as parts, ZipFile(tmp_path / "long.xlsx", "w") as archive:
        for name in parts.namelist():
            text = parts.read(name).decode()
            cell = 't="inlineStr"><is><t>long</t></is>'
            archive.writestr(name, text.replace(cell, 't="s"><v>1</v>'))
        texts = f"<sst><si><t>a</t></si><si><t>{long}</t></si></sst>"
        archive.writestr("xl/sharedStrings.xml", texts)
    if repeats == 3:
        assert load(tmp_path / "long.xlsx").attributes[0].labels == (long,)
    else:
        with pytest.raises(MlrunError, match="with their repeats, come to more than the limit"):
            load(tmp_path / "long.xlsx")


def test_ticked_answers_do_not_make_the_comma_a_decimal_mark(workbook):
    rows = [[["1,2", "1,2,3", 2][n % 3], "1.250", [1.5, "other"][n % 2]] for n in range(30)]
    dataset = load(workbook(Data=[["ticked", "dose", "grade"], *rows]))
    assert set(dataset.table.column(1)) == {1.25}
    assert dataset.attributes[2].labels == ("1.5", "other")

import numpy as np
import pytest

from mlrun.api.describe import describe
from mlrun.data.attribute import Attribute
from mlrun.data.dataset import Dataset
from mlrun.data.table import Table
from mlrun.support.errors import MlrunError

ODD = """@relation odd
@attribute id numeric
@attribute same numeric
@attribute gone numeric
@attribute day date yyyy-MM-dd
@attribute fate {up,down,never}
@data
1,7,?,2024-01-01,up
2,7,?,2024-01-01,up
3,7,?,2024-01-03,up,{4}
4,7,?,2024-01-11,down,{2}
5,7,?,2024-01-11,?
"""
ODD_TEXT = """\
=== Data ===

Relation:     odd
Instances:    5 (total weight 9)
Attributes:   5
Class:        fate
Missing:      6 cells (24.0 %)
Duplicates:   none
Constant:     same
Empty:        gone
Id-like:      id

=== Attributes ===

#  Name  Type         Missing  Distinct  Unique
1  id    numeric            0         5       5  id-like
2  same  numeric            0         1       0  constant
3  gone  numeric  5 (100.0 %)         0       0  empty
4  day   date               0         3       1
5  fate  nominal   1 (20.0 %)         2       1  class

=== Numbers ===

Name  Min  Q1  Median  Q3  Max  Mean    Std  Histogram
id      1   2       3   4    5     3  1.581  █ █  █ █ █
same    7   7       7   7    7     7      0  █

=== Dates ===

Name         Min      Median         Max  Histogram
day   2024-01-01  2024-01-03  2024-01-11  █ ▄      █

=== Commonest values ===

fate  up (3), down (1)

=== Class balance ===

Class  Rows  Weight   Share
up        3       6  75.0 %  ██████████████████████████████
down      1       2  25.0 %  ██████████
never     0       0   0.0 %"""


@pytest.fixture
def odd(tmp_path):
    (tmp_path / "odd.arff").write_text(ODD)
    return tmp_path / "odd.arff"


def test_the_text(odd):
    assert describe(odd).text() == ODD_TEXT


def test_rows_that_differ_only_in_their_id_are_duplicates(odd):
    assert describe(odd, id="id").duplicate_rows == 1


def test_iris_has_wekas_figures():
    content = describe("iris.arff").to_dict()
    length = content["columns"][0]
    assert [length[key] for key in ("min", "max", "distinct", "unique")] == [4.3, 7.9, 35, 9]
    assert (round(length["mean"], 3), round(length["std"], 3)) == (5.843, 0.828)
    assert content["summary"]["duplicate_rows"] == 3
    assert [each["rows"] for each in content["classes"]] == [50, 50, 50]


def test_csv_has_a_row_for_each_attribute(odd):
    assert describe(odd).render("csv").splitlines()[::4] == [
        "name,type,role,missing,distinct,unique,min,q1,median,q3,max,mean,std,mode,remark",
        "day,date,predictor,0,3,1,2024-01-01,2024-01-01,2024-01-03,2024-01-11,2024-01-11,,,,",
    ]


@pytest.mark.parametrize("rows", [0, 1, 6])
@pytest.mark.parametrize("cell", [np.nan, 0])
@pytest.mark.parametrize("last", ["numeric", "nominal", "date", "string"])
def test_degenerate_data_is_described(rows, cell, last):
    labels = ("a",) if last in ("nominal", "string") else ()
    table = Table([Attribute("x"), Attribute("y", last, labels)], np.full((rows, 2), cell, float))
    report = describe(Dataset("d", table, np.zeros(rows)))
    assert f"Instances:    {rows}" in report.text()
    assert len(report.render("csv").splitlines()) == 3
    assert report.to_dict()["summary"]["duplicate_rows"] == max(rows - 1, 0)


def test_a_wide_table_shows_its_start_and_its_class():
    table = Table([Attribute(f"x{at}") for at in range(300)], np.eye(3, 300))
    text = describe(Dataset("d", table, np.ones(3))).text()
    assert "300  x299" in text
    assert "251  x250" not in text
    assert "The other 281 attributes: 281 numeric" in text


def test_a_wrong_class_is_an_error():
    with pytest.raises(MlrunError, match="there is no column 'clas'"):
        describe("iris.arff", class_="clas")

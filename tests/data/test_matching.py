import numpy as np
import pytest

from mlrun.data.load import load
from mlrun.data.matching import match_rows
from mlrun.data.problem import pose, pose_like
from mlrun.data.read_options import ReadOptions
from mlrun.data.roles import Roles
from mlrun.support.errors import MlrunError
from tests.data.reading.texts import read

TRAIN_CSV = "id,zone,x,y\n1,in,1.5,0\n2,out,2.5,1\n3,in,3.5,1\n4,far,0.5,0\n5,in,1,0\n"
ARFF = "@relation t\n@attribute y {}\n@attribute x real\n@attribute zone {}\n@data\n"


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (path := tmp_path / "data").write_text(text)
        return path

    return save


@pytest.fixture
def problem(saved):
    return pose(load(saved(TRAIN_CSV)), Roles())


def cells(table):
    return np.nan_to_num(table.values, nan=-1).tolist()


@pytest.mark.parametrize(
    "text",
    [
        "Y,note,x,zone\n1.0,hi,7,far\n0,,8,in\n",
        "8,far,7,1\n9,in,8,0\n",
        ARFF.format("real", "{far,in}") + "1,7,far\n0,8,in\n",
        ARFF.format("{1,0}", "{far,in}") + "{1 7}\n{0 0,1 8,2 in}\n",
    ],
)
def test_columns_and_labels_are_matched_by_name(problem, saved, text):
    task = pose_like(saved(text), problem, ReadOptions()).task
    assert task.features.attributes == problem.task.features.attributes
    assert (task.target.labels, task.classes.tolist()) == (("0", "1"), [1, 0])
    assert cells(task.features) == [[2, 7], [0, 8]]


def test_a_csv_is_matched_to_an_arff(saved):
    problem = pose(load("weather.numeric.arff"), Roles())
    text = "play,windy,humidity,temperature,outlook\nno,false,1,2,rainy\n"
    task = pose_like(saved(text), problem, ReadOptions()).task
    assert (cells(task.features), task.classes.tolist()) == ([[2, 2, 1, 1]], [1])


def test_unseen_labels(problem, saved):
    test = pose_like(saved("id,zone,x,y\n007,moon,1,2\n08,in,2,1\n"), problem, ReadOptions())
    assert cells(test.task.features) == [[-1, 1], [0, 2]]
    assert (test.task.target.labels, test.task.classes.tolist()) == (("0", "1", "2"), [2, 1])
    assert test.ids["id"].tolist() == ["007", "08"]
    assert test.dataset.notes == (
        "'zone' has labels that the training data lacks, taken as missing in 1 row: moon. "
        "Only the filter hierarchy can use them.",
    )
    assert "labels that the training data lacks: 2." in test.dataset.warnings[0]


def test_weights_are_kept(problem, saved):
    path = saved(ARFF.format("{0}", "{in}") + "0,1,in,{2.5}\n")
    assert pose_like(path, problem, ReadOptions()).task.weights.tolist() == [2.5]


def test_rows_to_predict_need_no_class(problem, saved):
    dataset = read("x,zone\n4,out\n", problem.schema)
    rows = match_rows(dataset, problem.schema)
    assert (cells(rows.features), rows.outcomes, rows.ids) == ([[1, 4]], None, {})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("zones,x,y\nin,1,0\n", "'zone' is in the training data, but not here. Did you mean"),
        ("zone,x\nin,1\n", "the class column 'y' is in the training data, but not here."),
        ("zone,x,y\nin,1,?\n", "the class 'y' is missing in every row"),
        ("zone,x,y\nin,high,1\n", ":2: 'high' in the column 'x' is not a number."),
    ],
)
def test_faults(problem, saved, text, message):
    with pytest.raises(MlrunError) as caught:
        pose_like(saved(text), problem, ReadOptions())
    assert message in str(caught.value)

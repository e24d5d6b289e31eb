"""A class whose type was guessed has its labels in natural order."""

import pandas as pd
import pytest

from mlrun.data.load import load
from mlrun.data.problem import pose, pose_like
from mlrun.data.read_options import ReadOptions
from mlrun.data.roles import Roles
from mlrun.data.texts import natural_order

LABELS = ["c10", "B", "c2", "a", "c2", "a"]
SORTED = ("a", "B", "c2", "c10")


def test_natural_order():
    labels = ["-2", "-1", ".5", "1.25", "1.5", "10", "+", "A", "a", "a2", "a10", "b"]
    backwards = labels[::-1]
    assert [backwards[at] for at in natural_order(backwards)] == labels


@pytest.mark.parametrize("name", ["first", "last"])
def test_the_class_is_sorted_wherever_it_stands(name):
    problem = pose(load(pd.DataFrame({"first": LABELS, "last": LABELS})), Roles(class_=name))
    assert problem.task.target.labels == SORTED
    assert [SORTED[code] for code in problem.task.classes] == LABELS
    assert problem.dataset.to_pandas()[name].tolist() == LABELS


def test_a_declared_order_is_kept():
    frame = pd.DataFrame({"x": 1.5, "y": pd.Categorical(LABELS, SORTED[::-1])})
    assert pose(load(frame), Roles()).task.target.labels == SORTED[::-1]


def test_test_labels_may_end_in_a_full_stop():
    problem = pose(load(pd.DataFrame({"x": 1.5, "y": [">50K", "<=50K"]})), Roles())
    test = pose_like(pd.DataFrame({"x": 1.5, "y": [">50K.", "<=50K."]}), problem, ReadOptions())
    assert test.task.classes.tolist() == [1, 0]


@pytest.mark.parametrize("name", ["Survived", "column1"])
def test_a_likelier_class_is_pointed_out(name):
    dataset = load(pd.DataFrame({name: list("ababab"), "x": 1.5}))
    assert pose(dataset, Roles()).dataset.notes == (
        f"The class is the last column, 'x'. If '{name}' is the one to predict, name it with "
        "--class.",
    )
    assert pose(dataset, Roles(class_="x")).dataset.notes == ()

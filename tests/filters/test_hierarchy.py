import pandas as pd
import pytest

import mlrun
from mlrun.data.retyping import as_texts
from mlrun.support.errors import MlrunError
from tests.filters.tasks import filtered, fit, names, task_of

SHAPES = ["closed/polygon/square", "closed/ellipse", "open/arc/bow", None, "closed/polygon/kite"]


def rows(table):
    columns = [as_texts(each, table.column(at)) for at, each in enumerate(table.attributes)]
    return [list(row) for row in zip(*columns, strict=True)]


def test_each_level_is_a_column_and_an_unseen_leaf_keeps_its_ancestors():
    task = task_of({"shape": SHAPES, "note": ["N/A", "a", "b", "c", "d"]})
    table = fit("hierarchy", task.take(range(4)))[0].apply(task.features)
    assert names(table) == ["shape:level1", "shape:level2", "shape:level3", "note"]
    assert [row[:3] for row in rows(table)] == [
        ["closed", "closed/polygon", "closed/polygon/square"],
        ["closed", "closed/ellipse", "closed/ellipse"],
        ["open", "open/arc", "open/arc/bow"],
        ["", "", ""],
        ["closed", "closed/polygon", "(unseen)"],
    ]


def test_a_mapping_gives_the_ancestors():
    spec = {"filter": "hierarchy", "parents": {"square": "polygon", "polygon": "closed"}}
    table = filtered(spec, task_of({"shape": ["square", "line"]}))
    assert rows(table) == [["closed", "polygon", "square"], ["line", "line", "line"]]


@pytest.mark.parametrize("learner", ["logistic", "naive-bayes", "knn", "c45"])
def test_a_leaf_that_only_new_data_has_falls_back_on_its_parent(learner, tmp_path):
    leaves = ["closed/square", "closed/kite", "open/arc", "open/line", "open/wave"] * 8
    pd.DataFrame({"shape": leaves, "y": ["yes", "yes", "no", "no", "no"] * 8}).to_csv(
        tmp_path / "old.csv", index=False
    )
    (tmp_path / "new.csv").write_text("shape,y\nclosed/hexagon,yes\nopen/spiral,no\n")
    old, new = tmp_path / "old.csv", tmp_path / "new.csv"
    assert mlrun.evaluate(old, learner, test=new).summary["accuracy"] == 0.5
    assert mlrun.evaluate(old, learner, test=new, filters=["hierarchy"]).summary["accuracy"] == 1
    mlrun.train(old, learner, filters=["hierarchy"], output=tmp_path / "model")
    with pytest.warns(UserWarning, match="labels that the training data lacks"):
        assert mlrun.predict(tmp_path / "model", new)["predicted"].tolist() == ["yes", "no"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "found no column of labels like a/b"),
        ("--parents '{a: b, b: a}'", "is its own ancestor"),
        ("--parents '{letter: [a, b]}'", "needs one parent for 'letter'"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(MlrunError, match=message):
        fit(f"hierarchy {options}", task_of({"x": ["a", "b"]}))

"""A model in memory answers as `mlrun.predict` does, whatever form the rows have."""

import warnings

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import mlrun

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

ROW = {"id": "c7", "age": 41, "pay": 1200.5, "town": "Ely", "since": "2021-03-04", "paid": True}
OTHER_VALUES = {
    "id": [7, 7.0, " c7 ", None, "NA"],
    "age": [
        None,
        np.nan,
        pd.NA,
        "41",
        "41,5",
        "41.250",
        "1.200",
        "041",
        "-999",
        "0.1234567890123456789",
        -999,
        9999,
        500,
        np.float32(0.3),
        True,
        "old",
        np.inf,
    ],
    "pay": ["$1,200.50", "€3", "12%", 2**60, "?", ""],
    "town": ["ely", " Ely", "Rome", "", "NA", None, 3, ["Ely"]],
    "since": [pd.Timestamp("2021-03-04"), "4 March 2021", None, 5],
    "paid": [False, "True", "TRUE", 1, "yes"],
    "left": [1, 0.0, "1", 5, None],
    "remark": ["anything"],
}


@pytest.fixture(scope="module")
def trained():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({
        "id": [f"c{at}" for at in range(60)],
        "age": random.integers(20, 70, 60),
        "pay": [f"${each:,.2f}" for each in random.uniform(500, 3000, 60)],
        "town": random.choice(["Ely", "York", "Bath"], 60),
        "since": pd.date_range("2020-01-01", periods=60, freq="9D")[random.permutation(60)],
        "paid": random.random(60) < 0.5,
        "left": random.integers(2, size=60),
    })  # fmt: skip
    return mlrun.train(frame, "logistic", id="id", time="none")


def outcome(predict):
    with warnings.catch_warnings(record=True, action="always") as given:
        try:
            return predict(), {str(each.message) for each in given}
        except mlrun.MlrunError as error:
            return None, str(error)


@pytest.mark.parametrize(
    "row",
    [
        ROW,
        {name.upper(): value for name, value in ROW.items()},
        {name: value for name, value in ROW.items() if name != "age"},
        *(ROW | {name: value} for name, values in OTHER_VALUES.items() for value in values),
    ],
    ids=str,
)
def test_one_row_is_read_as_in_a_table(trained, row):
    model, frame = mlrun.load_model(trained), pd.DataFrame({k: [v] for k, v in row.items()})
    expected, remarks = outcome(lambda: mlrun.predict(trained, frame))
    for given in (row, [row], frame):
        table, own_remarks = outcome(lambda given=given: model.predict(given))
        assert own_remarks == remarks
        if expected is not None:
            assert_frame_equal(table, expected)


@pytest.mark.parametrize("index", ["id", "town", "since", ["id", "town"]])
def test_a_rows_index_may_be_a_column(trained, index):
    frame = pd.DataFrame([ROW]).set_index(index)
    assert_frame_equal(mlrun.load_model(trained).predict(frame), mlrun.predict(trained, frame))


def test_many_rows_may_be_mappings_columns_or_a_frame(tmp_path):
    mlrun.train("iris.arff", "J48", tmp_path / "iris.model")
    model, frame = mlrun.load_model(tmp_path / "iris.model"), mlrun.load("iris.arff").to_pandas()
    rows = frame.iloc[[0, 60, 120], :4]
    for given in (rows, rows.to_dict("records"), rows.to_dict("list")):
        assert list(model.predict(given)["predicted"]) == list(frame.iloc[[0, 60, 120], 4])
    assert list(model.predict(rows[1:2]).index) == [60]
    assert model.predict(rows.iloc[0], reasons=1)["reason_1"][0] == "petalwidth = 0.2"
    assert model.predict([]).empty


def test_rows_without_names_are_refused(trained):
    with pytest.raises(mlrun.MlrunError, match="row 1 is of type list"):
        mlrun.load_model(trained).predict([[41, 1200]])


def test_a_class_that_training_lacked_leaves_actual_and_predicted_comparable():
    rows = pd.DataFrame({"x": [0.5, 1.5, 7.5, 8.5], "y": [1, 1, 2, 2]})
    model = mlrun.load_model(mlrun.train(rows, "knn", task="classification"))
    table = model.predict(rows.assign(y=[1, 1, 2, 3]))
    assert (table.actual == table.predicted).tolist() == [True, True, True, False]


def test_a_loaded_model_serves_wherever_a_model_does(tmp_path):
    rows = pd.DataFrame({"x": [0.5, 1.5, 7.5, 8.5], "y": list("aabb")})
    mlrun.train(rows, "knn", tmp_path / "m.model")
    model = mlrun.load_model(tmp_path / "m.model")
    assert mlrun.predict(model, rows).predicted.tolist() == list("aabb")
    assert mlrun.evaluate(rows, model=model).figures()["accuracy"] == 1
    assert mlrun.train(rows[1:], update=model).trained.instances == 7

import numpy as np
import pandas as pd
import pytest

from mlrun.data.load import load
from mlrun.data.read_options import ReadOptions
from mlrun.data.reading.sources import parquet
from mlrun.support.errors import MlrunError
from tests.data.reading.texts import in_chunks

FRAME = pd.DataFrame(
    {
        "size": pd.Categorical(["large", None, "small"], ["small", "medium", "large"]),
        "count": pd.array([1, None, 3], "Int64"),
        "day": pd.to_datetime(["1970-01-01 02:00", None, "1970-01-02 01:00"]).tz_localize("+01:00"),
        "flag": [True, False, True],
        "text": ["1.5", "?", None],
        "key": pd.array([2**60 + 1, 2**60 + 2, None], "Int64"),
    }
)


def assert_is_the_frame(dataset):
    assert [(each.type, each.labels) for each in dataset.attributes] == [
        ("nominal", ("small", "medium", "large")),
        ("numeric", ()),
        ("date", ()),
        ("nominal", ("True", "False")),
        ("numeric", ()),
        ("nominal", (str(2**60 + 1), str(2**60 + 2))),
    ]
    assert np.nan_to_num(dataset.table.values, nan=-1).tolist() == [
        [2, 1, 3_600_000, 0, 1.5, 0],
        [-1, -1, -1, 1, -1, 1],
        [0, 3, 86_400_000, 0, -1, -1],
    ]


def test_a_frame_keeps_its_types_and_the_order_of_its_categories():
    assert_is_the_frame(load(FRAME))


def test_an_apostrophe_in_a_frame_is_no_guard():
    assert load(pd.DataFrame({"x": ["'=2"]})).attributes[0].labels == ("'=2",)


def test_a_named_index_is_a_column_and_options_apply():
    frame = pd.DataFrame({"id": ["a", "b"], 0: [-1, 5], "zone": [2, 1]}).set_index("id")
    dataset = load(frame, ReadOptions(missing=("-1",), nominal_columns=("zone",)))
    assert [each.name for each in dataset.attributes] == ["id", "0", "zone"]
    assert dataset.attributes[2].labels == ("1", "2")
    assert np.isnan(dataset.table.values[0, 1])
    assert frame[0].tolist() == [-1, 5]


@pytest.mark.parametrize("name", ["labor.arff", "weather.nominal.arff"])
def test_to_pandas_and_back(name):
    dataset = load(name)
    again = load(dataset.to_pandas())
    assert again.attributes == dataset.attributes
    assert np.array_equal(again.table.values, dataset.table.values, equal_nan=True)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (pd.DataFrame({"x": [1, np.inf]}), "DataFrame, row 2: 'inf' in the column 'x' is infinite"),
        (pd.DataFrame({"x": [[1], [2]]}), "the column 'x' holds lists"),
        (pd.DataFrame(), "there are no columns"),
        ([1, 2], "data must be a path, a Dataset or a pandas DataFrame, not list"),
    ],
)
def test_faults(data, message):
    with pytest.raises(MlrunError, match=message):
        load(data)


def test_parquet(tmp_path, monkeypatch):
    pytest.importorskip("pyarrow")
    FRAME.to_parquet(path := tmp_path / "t.parquet")
    assert_is_the_frame(load(path))
    monkeypatch.setattr(parquet, "CELLS_IN_A_CHUNK", 6)
    assert [chunk.table.values[0, 1] for chunk in in_chunks(path)] == [1, 3]
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(MlrunError, match=r"t\.parquet: this cannot be read as Parquet"):
        load(path)

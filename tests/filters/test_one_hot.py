import pytest
from numpy.testing import assert_array_equal

from mlrun.support.errors import MlrunError
from tests.filters.tasks import NAN, filtered, names, task_of


def test_indicators_take_their_columns_place():
    task = task_of({"c": ["r", "g", "b", None], "x": [1, NAN, 3, 4], "f": list("nyny")})
    table = filtered("one-hot", task)
    assert names(table) == ["c=r", "c=g", "c=b", "x", "f=y"]
    expected = [[1, 0, 0, 1, 0], [0, 1, 0, NAN, 1], [0, 0, 1, 3, 0], [NAN, NAN, NAN, 4, 1]]
    assert_array_equal(table.values, expected)
    assert names(filtered("one-hot --no-merge-binary --columns f", task))[1:] == ["x", "f=n", "f=y"]


def test_very_many_labels_give_a_sparse_table():
    table = filtered("one-hot", task_of({"code": [f"c{at}" for at in range(1500)]}))
    assert table.is_sparse
    assert table.cells.nnz == 1500


def test_gaps_in_a_column_of_very_many_labels_are_refused_before_they_fill_memory(monkeypatch):
    monkeypatch.setattr("mlrun.support.memory.memory_limit", lambda: 1e8)
    with pytest.raises(MlrunError, match="marking each missing label in all the indicators"):
        filtered("one-hot", task_of({"code": [*map(str, range(2000)), *[None] * 2000]}))

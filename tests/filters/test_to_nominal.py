import pytest
from numpy.testing import assert_array_equal

from tests.filters.tasks import NAN, fit, task_of


@pytest.mark.parametrize("sparse", [False, True])
def test_a_number_that_training_lacks_becomes_missing(sparse):
    columns = {"x": [0, 2, 2, 1, 5], "unknown": [NAN, NAN, NAN, 2, 5], "y": [5, 0, -1, -1, 7]}
    task = task_of(columns, sparse=sparse)
    table = fit("to-nominal", task.take(range(3)))[0].apply(task.features)
    assert [each.labels for each in table.attributes] == [("0", "2"), (), ("-1", "0", "5")]
    assert_array_equal(table.values.T, [[0, 1, 1, NAN, NAN], [NAN] * 5, [2, 1, 0, 0, NAN]])

import math

import pytest
from numpy.testing import assert_allclose

from mlrun.support.errors import MlrunError
from tests.filters.tasks import NAN, filtered, task_of


def test_any_number_has_a_logarithm_and_zero_stays_zero():
    table = filtered("log", task_of({"x": [0, math.e - 1, 1 - math.e, NAN]}, sparse=True))
    assert table.is_sparse
    assert_allclose(table.column(0), [0, 1, -1, NAN])


@pytest.mark.parametrize("sparse", [False, True])
def test_the_plain_logarithm_needs_positive_numbers(sparse):
    task = task_of({"x": [1, math.e], "y": [2, 0]}, sparse=sparse)
    assert_allclose(filtered("log --plain --columns x", task).values, [[0, 2], [1, 0]])
    with pytest.raises(MlrunError, match="'y' holds 0, which has no logarithm"):
        filtered("log --plain", task)

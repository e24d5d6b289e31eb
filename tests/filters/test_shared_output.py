import numpy as np
import pytest
from numpy.testing import assert_array_equal

from tests.filters.tasks import filtered, names, task_of


@pytest.mark.parametrize("spec", ["one-hot", "polynomial", "hierarchy"])
def test_folds_are_views_of_one_output(spec):
    task = task_of({"x": np.arange(12), "shape": ["a/b", "a/c", "d/e"] * 4})
    first, second = (filtered(spec, task.take(rows)) for rows in (range(9), range(11, 2, -1)))
    assert first.source is second.source
    assert_array_equal(first.values[3:], second.values[:2:-1])


def test_folds_that_learn_different_things_get_their_own_output():
    task = task_of({"x": [0, 10, 20, 30]})
    low, high = (
        filtered("polynomial --centre", task.take(rows)) for rows in ([0, 1, 2], [1, 2, 3])
    )
    assert (names(low)[1], names(high)[1]) == ("(x-10)^2", "(x-20)^2")
    assert low.column(1).tolist() == high.column(1).tolist() == [100, 0, 100]

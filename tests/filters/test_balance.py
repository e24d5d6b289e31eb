from numpy.testing import assert_allclose

from tests.filters.tasks import fit, task_of


def test_the_classes_that_have_rows_share_the_total_weight():
    task = task_of({"x": range(5)}, ["a", "a", "b", None, "c"], weights=[1, 5, 2, 7, 1])
    assert_allclose(fit("balance", task.take(range(4)))[1].weights, [4 / 6, 20 / 6, 4, 7])

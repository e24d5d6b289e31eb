import pytest
from numpy.testing import assert_allclose

from tests.filters.tasks import NAN, filtered, fit, task_of
from tests.tasks import sample


def test_normalise_uses_the_training_range_and_does_not_clip():
    task = task_of({"x": [2, 6, NAN, 10], "same": [5, 5, 5, 5], "c": list("abab")})
    transform, _ = fit("normalise", task.take([0, 1, 2]))
    expected = [[0, 0, 0], [1, 0, 1], [NAN, 0, 0], [2, 0, 1]]
    assert_allclose(transform.apply(task.features).values, expected)


def test_standardise_divides_by_the_sample_deviation():
    task = sample("iris")
    values = task.features.values
    expected = (values - values.mean(axis=0)) / values.std(axis=0, ddof=1)
    assert_allclose(filtered("standardise", task).values, expected, atol=1e-12)


@pytest.mark.parametrize(
    ("spec", "expected"),
    [("standardise", [[0, 1], [0, 2], [3**0.5, 3]]), ("normalise", [[0, 0], [0, 0.5], [1, 1]])],
)
def test_sparse_data_stays_sparse(spec, expected):
    table = filtered(spec, task_of({"word": [0, 0, 3], "age": [1, 2, 3]}, sparse=True))
    assert table.is_sparse
    assert_allclose(table.values, expected)

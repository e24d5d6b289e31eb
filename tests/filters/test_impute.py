import pytest
from numpy.testing import assert_array_equal

from mlrun.support.errors import MlrunError
from tests.filters.tasks import NAN, filtered, fit, task_of


def test_the_weighted_mean_and_mode_fill_the_gaps():
    task = task_of({"x": [1, 5, 5, NAN], "c": ["a", "b", "b", None]}, weights=[6, 1, 1, 1])
    assert filtered("impute", task).values[3].tolist() == [2, 0]


def test_a_column_that_was_complete_in_training_is_filled_too():
    task = task_of({"x": [1, 3, NAN], "y": [1, 2, 3]})
    for spec in ("impute", "impute --learner knn"):
        assert fit(spec, task.take([0, 1]))[0].apply(task.features).column(0)[2] == 2


def test_a_learner_predicts_from_the_other_columns_and_not_the_class():
    columns = {"x": [1, 9, NAN, 1], "c": ["a", "b", "b", None], "y": [0, 10, 9, 1]}
    table = filtered("impute --learner knn", task_of(columns, ["p", "q", "p", "q"]))
    assert table.values[2:].tolist() == [[9, 1, 9], [1, 0, 1]]


def test_a_learner_that_cannot_predict_a_column_is_refused():
    with pytest.raises(MlrunError, match="naive-bayes cannot predict the numeric column 'x'"):
        fit("impute --learner naive-bayes", task_of({"x": [1, NAN], "y": [1, 2]}))


def test_only_the_named_columns_are_filled():
    table = filtered("impute --columns y", task_of({"x": [1, NAN], "y": [3, NAN]}))
    assert_array_equal(table.values[1], [NAN, 3])

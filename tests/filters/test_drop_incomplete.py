import mlrun
from tests.filters.tasks import NAN, fit, task_of


def test_incomplete_training_rows_go():
    task = task_of({"x": [1, NAN, 3, 4], "y": [1, 2, NAN, 4]}, ["a", "a", "b", None])
    assert fit("drop-incomplete", task)[1].features.rows.tolist() == [0]
    assert fit("drop-incomplete --columns y", task)[1].features.rows.tolist() == [0, 1, 3]


def test_every_test_row_is_scored():
    report = mlrun.evaluate("vote.arff", "zeror", filters=["drop-incomplete"])
    assert report.summary["instances"] == 435
    assert "Left out 203 incomplete training rows of 435." in report.text()

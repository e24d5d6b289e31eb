"""Models that earlier releases wrote open whole. Their files are never written again."""

import json

import pytest

import mlrun
from tests.saving.keep_models import HERE, answers, rows

KEPT = json.loads((HERE / "format-1/predictions.json").read_text())
# 0.2.0 trained these on train.csv, with --missing=-1 --group customer --id order.
ORDERS = HERE / "format-1/orders"
KEPT_ORDERS = json.loads((ORDERS / "predictions.json").read_text())


@pytest.mark.parametrize("name", KEPT)
def test_a_model_of_format_1_predicts_what_it_did(name):
    file = HERE / f"format-1/{name}.model"
    assert answers(file) == pytest.approx(KEPT[name], rel=1e-6, abs=1e-9)
    assert "=== Model ===" in str(mlrun.show(file))


def test_a_model_of_format_1_still_knows_its_training_rows():
    report = mlrun.evaluate(rows(), model=HERE / "format-1/knn.classification.model")
    assert "optimistic" in str(report)


@pytest.mark.parametrize("name", KEPT_ORDERS)
def test_a_model_of_format_1_reads_dates_units_and_marks_as_it_did(name):
    file = ORDERS / f"{name}.model"
    predicted = mlrun.predict(file, ORDERS / "new.csv")
    for column, kept in KEPT_ORDERS[name].items():
        assert predicted[column].tolist() == pytest.approx(kept, rel=1e-6, abs=1e-9)
    assert "=== Model ===" in str(mlrun.show(file))


def test_a_model_of_format_1_still_knows_its_groups():
    with pytest.raises(mlrun.MlrunError, match="customer"):
        mlrun.evaluate(ORDERS / "train.csv", model=ORDERS / "logistic.model")

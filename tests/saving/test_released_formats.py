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
        is_label = isinstance(kept[0], str)
        assert predicted[column].tolist() == (kept if is_label else pytest.approx(kept, abs=1e-7))
    assert "=== Model ===" in str(mlrun.show(file))


def test_a_model_of_format_1_still_knows_its_groups(tmp_path):
    lines = (ORDERS / "train.csv").read_text().splitlines(keepends=True)
    (tmp_path / "seen.csv").write_text("".join(lines[:20]))
    with pytest.raises(mlrun.MlrunError, match="customer"):
        mlrun.evaluate(tmp_path / "seen.csv", model=ORDERS / "logistic.model")

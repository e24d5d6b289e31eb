"""--row-weights gives a table the weights that ARFF has."""

import numpy as np
import pandas as pd
import pytest

import mlrun
from mlrun.support.errors import MlrunError

ROWS = pd.DataFrame(
    {"x": np.arange(30) % 7 / 2, "y": list("aab") * 10, "w": np.arange(30) % 4 / 2 + 0.5}
)


def test_a_column_of_weights_gives_the_figures_of_the_same_weights_in_arff(tmp_path):
    lines = (f"{x},{y},{{{w}}}" for x, y, w in ROWS.to_numpy())
    header = "@relation r\n@attribute x numeric\n@attribute y {a,b}\n@data\n"
    (file := tmp_path / "weighted.arff").write_text(header + "\n".join(lines))
    report = mlrun.evaluate(ROWS, "naive-bayes", row_weights="w")
    assert report.summary == mlrun.evaluate(file, "naive-bayes").summary
    roles = [each["role"] for each in report.content()["data"]["attributes"]]
    assert roles == ["predictor", "class", "weight"]


def test_test_rows_are_weighted_if_they_have_the_column(tmp_path):
    mlrun.train(ROWS, "J48", model := tmp_path / "model", row_weights="w")
    assert mlrun.evaluate(ROWS[:4], model=model).summary["instances"] == 5
    assert mlrun.evaluate(ROWS[:4][["x", "y"]], model=model).summary["instances"] == 4
    assert mlrun.evaluate(ROWS, "J48", test=ROWS[:4], row_weights="w").summary["instances"] == 5
    assert len(mlrun.predict(model, ROWS[["x"]])) == 30


def test_weights_count_in_clustering_too():
    report = mlrun.cluster(ROWS, ignore=["y"], row_weights="w")
    assert report.rows.weights.tolist() == ROWS.w.tolist()
    assert [each.name for each in report.rows.features.attributes] == ["x"]


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, -2] * 15, "is -2 in row 2"),
        ([1, 1, np.nan] * 10, "is missing in row 3"),
        (0, "0 in every row"),
        (["low", "high"] * 15, "row weights are numbers"),
    ],
)
def test_wrong_weights_are_refused(weights, message):
    with pytest.raises(MlrunError, match=message):
        mlrun.evaluate(ROWS.assign(w=weights), "J48", row_weights="w")

import pandas as pd
import pytest

import mlrun


@pytest.mark.parametrize(
    "wording", ["Correctly Classified", "Kappa", "Mean absolute", "Root mean squared", "Total N"]
)
def test_a_search_for_wekas_wording_finds_one_line(wording):
    assert str(mlrun.evaluate("iris.arff", "knn")).count(wording) == 1


def test_each_question_mark_has_its_reason():
    assert "No row was predicted as 'bad'" in str(mlrun.evaluate("labor.arff", "zeror"))
    assert "Why ?" not in str(mlrun.evaluate("iris.arff", "knn"))
    negative = pd.DataFrame({"x": [1.5, 2.5, 3.5], "y": [-1.5, 2.5, 0.5]})
    assert "RMSLE is undefined" in str(mlrun.evaluate(negative, "zeror", folds=3))


def test_scores_on_seen_rows_are_marked():
    assert "optimistic" in str(mlrun.evaluate("iris.arff", "knn", validation="training"))
    shuffled = mlrun.load("iris.csv").to_pandas().sample(frac=1, random_state=1)
    assert (
        "60 of the 60 test rows"
        in mlrun.evaluate("iris.arff", "knn", test=shuffled[:60]).warnings[0]
    )
    assert not mlrun.evaluate(shuffled[60:], "knn", test=shuffled[:60]).warnings
    assert "optimistic" in str(mlrun.evaluate(shuffled, model=mlrun.train("iris.arff", "knn")))


def test_json_has_the_promised_keys_and_null_for_undefined_figures():
    report = mlrun.evaluate("iris.arff", "zeror").to_dict()
    assert (report["task"], report["data"]["class"]) == ("classification", "class")
    assert report["validation"]["scheme"] == "cv"
    assert report["confusion"] == [[50, 0, 0]] * 3
    assert report["weighted"]["precision"] is None
    assert report["classes"][0]["precision"] == pytest.approx(1 / 3)
    assert [fold["correct"] for fold in report["folds"]] == [5] * 10


def test_predictions_are_in_the_datas_order_with_ids_and_folds():
    frame = mlrun.load("iris.csv").to_pandas()
    frame.insert(0, "fold", [f"flower-{at}" for at in range(150)])
    table = mlrun.evaluate(frame, "knn", k=3, repeats=2, id="fold").predictions
    assert list(table)[:6] == ["row", "fold_id", "repeat", "fold", "actual", "predicted"]
    assert table.row.tolist() == [at // 2 + 1 for at in range(300)]
    assert table.fold_id[5] == "flower-2"
    assert set(table.groupby(["repeat", "fold"]).size()) == {15}
    first = table[table.repeat == 1]
    assert (first.actual == first.predicted).sum() == 144

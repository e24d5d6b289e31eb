import io
from pathlib import Path

import pandas as pd
import pytest

import mlrun


@pytest.fixture
def parcels(cli):
    Path("train.csv").write_text(
        "id,kg,zone,by\n"
        + "".join(f"p{n},{n}.5,0{n % 2},{'van' if n > 9 else 'bike'}\n" for n in range(20))
    )
    cli("train", "train.csv", "--learner", "c45", "-o", "m")


def predicted(cli, text):
    output = cli("predict", "m", "-", input=text).stdout
    return pd.read_csv(io.StringIO(output), dtype={"id": str})


def test_predict_matches_columns_by_name_keeps_ids_and_needs_no_class(cli, parcels):
    table = predicted(cli, "zone;extra;kg;id\n01;x;2,5;007\n00;y;17,5;008\n")
    assert table.to_dict("list") == {
        "row": [1, 2],
        "id": ["007", "008"],
        "predicted": ["bike", "van"],
        "p_bike": [1, 0],
        "p_van": [0, 1],
    }


def test_predict_names_a_missing_column(cli, parcels):
    assert "'kg'" in cli("predict", "m", "-", input="zone,id\n01,a\n", status=2).stderr


def test_predict_numbers_the_rows_across_chunks(cli, parcels):
    table = predicted(cli, "kg,zone\n" + "3.25,01\n15.25,00\n" * 400_000)
    assert table.row.tolist() == list(range(1, 800_001))
    assert table.predicted.tolist() == ["bike", "van"] * 400_000


def test_an_outlier_widens_the_ranges_of_ibk_for_all_later_rows(cli, monkeypatch):
    monkeypatch.setattr("mlrun.api.predict._MOST_ROWS_IN_A_PART", 2)
    Path("train.csv").write_text("x,z,y\n0,0,a\n1,1,b\n")
    cli("train", "train.csv", "--learner", "IBk", "-o", "m")
    assert predicted(cli, "x,z\n0,0.7\n").predicted.tolist() == ["a"]
    assert set(predicted(cli, "x,z\n100,1\n" + "0,0.7\n" * 5).predicted) == {"b"}


@pytest.mark.parametrize("mark", [".", ""])
def test_a_mark_for_missing_is_not_taken_for_an_input_folder(cli, parcels, mark):
    Path("out").mkdir()
    for _ in range(2):
        result = cli("predict", "m", "train.csv", "-o", "out/p.csv", "--missing", mark)
    assert len(pd.read_csv("out/p.csv")) == 20
    assert "as missing" not in result.stderr


def test_a_failed_prediction_leaves_the_old_output(cli, parcels):
    Path("out.csv").write_text("old")
    cli("predict", "m", "-", "-o", "out.csv", input="kg,zone\n1,01\nheavy,01\n", status=2)
    assert Path("out.csv").read_text() == "old"


def test_a_saved_model_scores_as_its_learner_does_on_a_test_file(cli, cli_json):
    vote = mlrun.load("vote.arff").to_pandas()
    vote[:300].to_csv("train.csv", index=False)
    vote[300:].iloc[:, ::-1].to_csv("test.csv", index=False)
    cli("train", "train.csv", "--learner", "naive-bayes", "-o", "m")
    direct = cli_json("evaluate", "train.csv", "--learner", "naive-bayes", "--test", "test.csv")
    saved = cli_json("evaluate", "test.csv", "--model", "m")
    assert saved["summary"] == direct["summary"]
    assert not saved["validation"]["optimistic"]
    assert cli_json("evaluate", "train.csv", "--model", "m")["validation"]["optimistic"]
    assert (
        "already trained"
        in cli("evaluate", "test.csv", "--model", "m", "--folds", 3, status=2).stderr
    )


def test_show_has_the_model_spec_schema_and_size(cli, cli_json, parcels):
    text = cli("show", "m").stdout
    assert "kg <= 9.5: bike" in text
    assert "learner: c45" in text
    assert cli_json("show", "m")["file_bytes"] == Path("m").stat().st_size


def test_python_predicts_from_a_model_in_memory():
    iris = mlrun.load("iris.arff").to_pandas()
    iris["class"] = iris["class"].cat.codes
    model = mlrun.train(iris, "threshold", base="knn", positive=0, task="classification")
    some = iris.sample(50, random_state=1)
    assert (mlrun.predict(model, some.iloc[:, :4]).predicted == some["class"]).all()
    assert "learner: threshold" in str(mlrun.show(model))


def test_a_model_never_replaces_a_spec_that_it_was_built_from(cli):
    Path("inner.yaml").write_text("learner: oner")
    learner = ("--learner", "bagging", "--base", "inner.yaml")
    assert (
        "an input too" in cli("train", "iris.arff", *learner, "-o", "inner.yaml", status=2).stderr
    )
    assert Path("inner.yaml").read_text() == "learner: oner"


def test_predict_carries_a_column_that_training_lacked(cli, parcels):
    output = cli("predict", "m", "-", "--id", "ref", input="ref,kg,zone\n007,1.5,01\n").stdout
    assert output.splitlines()[1].startswith("1,007,bike")


def test_a_model_of_a_folder_of_texts_predicts_a_flat_folder(cli):
    texts = {"old/pos/1": "good day", "old/neg/1": "bad day", "new/a": "so bad", "new/b": "good"}
    for name, text in texts.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    learner = ("--learner", "NaiveBayesMultinomial", "--filter", "bag-of-words")
    cli("train", "old", *learner, "-o", "m")
    table = pd.read_csv(io.StringIO(cli("predict", "m", "new").stdout))
    assert dict(zip(table.file, table.predicted, strict=True)) == {"a": "neg", "b": "pos"}
    assert "an input too" in cli("train", "old", *learner, "-o", "old/pos/1", status=2).stderr


def test_a_model_written_to_a_descriptor_opens(cli):
    with Path("m").open("wb") as file:
        cli("train", "iris.arff", "--learner", "c45", "-o", f"/dev/fd/{file.fileno()}")
    assert "petalwidth" in cli("show", "m").stdout
    refused = cli("train", "iris.arff", "--learner", "c45", "-o", "-", status=2)
    assert "standard output takes the report" in refused.stderr


def test_predictions_in_parts_are_those_of_the_whole(cli, parcels, monkeypatch):
    whole = cli("predict", "m", "train.csv").stdout
    monkeypatch.setattr("mlrun.api.predict._MOST_PROBABILITIES", 13)
    assert cli("predict", "m", "train.csv").stdout == whole

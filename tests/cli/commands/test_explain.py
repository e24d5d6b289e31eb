from pathlib import Path

import pytest

import mlrun
from mlrun.support.errors import MlrunError


@pytest.fixture
def people(cli):
    """Only p7 goes against its neighbours."""
    lines = (f"p{at},{at},{'low' if (at < 20) != (at == 7) else 'high'}\n" for at in range(40))
    Path("people.csv").write_text("name,x,level\n" + "".join(lines))
    return ["people.csv", "--id", "name", "--learner", "knn"]


def test_mistakes_come_most_confident_first(cli_json):
    rows = mlrun.evaluate("diabetes.arff", "logistic").predictions
    wrong = rows[rows["actual"] != rows["predicted"]]
    surest = wrong.filter(like="p_").max(axis=1).nlargest(5).index
    found = cli_json("explain", "diabetes.arff", "--learner", "logistic", "--top", 5)["mistakes"]
    assert [each["row"] for each in found] == wrong["row"][surest].tolist()


def test_a_mistake_has_its_id_and_is_listed_once(cli, people):
    words = ["-k", 5, "--only", "mistakes", "--repeats", 3, "--format", "csv"]
    header, first, *rest = cli("explain", *people, *words).stdout.splitlines()
    assert header == "row,name,actual,predicted,probability"
    assert first.startswith("8,p7,high,low,")
    assert not any("p7" in line for line in rest)


@pytest.mark.parametrize("words", [[], ["--train-percent", 50, "--order", "file"]])
def test_a_row_is_explained_by_a_model_that_has_not_seen_it(cli_json, people, words):
    found = cli_json("explain", *people, "--row-id", "p7", *words)
    assert (found["row"], found["actual"], found["predicted"]) == (8, "high", "low")
    assert found["model"].endswith(f"trained on {39 if words else 36} rows without this one.")


def test_a_saved_model_says_that_it_has_seen_its_training_data(cli, cli_json, people):
    cli("train", *people, "-o", "m")
    found = cli_json("explain", "people.csv", "--model", "m", "--row", 8)
    assert found["predicted"] == "high"
    assert found["model"] == "The saved model, which was trained on this very data."
    assert "trained on these very rows" in cli("explain", "people.csv", "--model", "m").stderr
    Path("new.csv").write_text("name,x\nq,33\n")
    assert "Predicted:    high" in cli("explain", "new.csv", "--model", "m", "--row", 1).stdout


def test_a_tree_behind_filters_exports_as_dot(cli):
    words = ["--learner", "J48", "--filter", "impute", "--dot", "t.dot", "--row", 1]
    assert "petalwidth <= 0." in cli("explain", "iris.arff", *words).stdout
    assert Path("t.dot").read_text().startswith("digraph tree {")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--row 151", "there is no row 151; the data has 150 rows."),
        ("--row-id a", "the data has no identifier column."),
        ("--row 1 --plot a.png", "--plot does not apply with --row."),
        ("--only mistakes --shuffles 2", "--shuffles does not apply with --only mistakes."),
        ("--dot t.dot", "--dot needs a model that is a single tree."),
        ("--validation training", "an explanation cannot use training validation."),
        ("--metric instances", "'instances' does not say which model is better."),
    ],
)
def test_refusals(cli, words, message):
    assert (
        message in cli("explain", "iris.arff", "--learner", "knn", *words.split(), status=2).stderr
    )


def test_a_tree_does_not_replace_a_test_file_named_in_the_scheme(cli):
    cli("convert", "iris.arff", "held.csv")
    before = Path("held.csv").read_text()
    with pytest.raises(MlrunError, match=r"held\.csv"):
        mlrun.explain("iris.arff", "J48", validation="test --test held.csv", dot="held.csv")
    assert Path("held.csv").read_text() == before

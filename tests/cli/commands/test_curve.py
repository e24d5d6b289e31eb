import io
import re
from pathlib import Path

import pandas as pd
import pytest

import mlrun
from mlrun.support.errors import MlrunError


@pytest.mark.parametrize(
    ("words", "columns"),
    [
        ("roc", "class threshold fp_rate tp_rate"),
        ("pr", "class threshold recall precision"),
        ("threshold", "class threshold precision recall f_measure average_cost"),
        ("calibration --bins 4", "class probability observed instances"),
        ("learning", "training_rows in_sample in_sample_std out_of_sample out_of_sample_std"),
        ("bias-variance --samples 8", "error bias_and_noise variance"),
        (
            "bias-variance --samples 8 --vary votes=equal,inverse",
            "value error bias_and_noise variance",
        ),
    ],
)
def test_every_form_of_a_curve(cli, cli_json, words, columns):
    command = ["curve", *words.split(), "iris.arff", "--learner", "knn", "--learner", "IBk -K 5"]
    table = pd.read_csv(io.StringIO(cli(*command, "--format", "csv").stdout))
    assert list(table) == ["learner", *columns.split()]
    assert list(table["learner"].unique()) == ["knn", "IBk -K 5"]
    assert list(cli_json(*command)["curves"][0]["points"]) == list(
        table.drop(columns=["learner", "class"], errors="ignore")
    )
    text = cli(*command).stdout
    assert "└" in text
    assert "\x1b" not in text


def test_one_learner_takes_its_options_as_words(cli):
    words = ["--learner", "J48", "-M", 5, "--vary", "confidence=0.01,0.25", "--plot", "v.svg"]
    assert "best confidence" in cli("curve", "validation", "iris.arff", *words).stdout
    assert ">J48 -M 5<" in Path("v.svg").read_text()


def test_without_the_extra_the_numbers_and_the_install_command_remain(cli, monkeypatch):
    monkeypatch.setattr("mlrun.support.extras.find_spec", lambda _module: None)
    text = cli("curve", "roc", "diabetes.arff", "--learner", "J48").stdout
    assert "tested_positive    0.7514" in text
    assert "-m pip install" in text


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("roc cpu.arff", "a roc curve needs a nominal class, and 'class' is numeric."),
        ("roc iris.arff --bins 3", "--bins does not apply to a roc curve."),
        ("roc iris.arff --positive setosa", "'setosa' is not a class of 'class'."),
        ("roc /dev/null --plot a.gif", "a.gif: the extension does not name a picture format."),
        ("roc iris.arff --learner J48 -k 3", "With several learners, the options of each go in"),
        ("validation iris.arff", "a validation curve needs an option to vary."),
        ("validation iris.arff --vary k", "--vary takes one option and its values."),
        ("validation /dev/null --vary k=0,1", "'k' takes"),
        ("learning iris.arff --validation training", "a learning curve cannot use training"),
        ("bias-variance iris.arff --folds 5", "need several predictions for each row."),
        ("bias-variance iris.arff --truth 1", "--truth needs a numeric class"),
    ],
)
def test_refusals(cli, words, message):
    assert message in cli("curve", *words.split(), "--learner", "knn", status=2).stderr


@pytest.mark.parametrize("words", ["evaluate", "curve roc --format csv", "explain --format json"])
def test_a_run_without_plots_imports_no_plotting_library(process, words):
    run = process(*words.split(), "iris.arff", "--learner", "J48", python=["-X", "importtime"])
    imported = {line.split()[-1] for line in run.communicate()[1].splitlines()}
    assert run.returncode == 0
    assert "numpy" in imported
    assert not imported & {"matplotlib", "plotext", "jinja2"}


def test_a_saved_model_has_the_areas_of_its_evaluation(cli, cli_json):
    cli("train", "iris.arff", "--learner", "naive-bayes", "--output", "m.mlrun")
    curves = cli_json("curve", "roc", "iris.arff", "--model", "m.mlrun")["curves"]
    classes = mlrun.evaluate("iris.arff", model="m.mlrun").evaluation.classes
    assert {each["class"]: each["roc_area"] for each in curves} == {
        label: own["roc_area"] for label, own in classes.items()
    }


@pytest.mark.parametrize(
    ("kind", "settings", "message"),
    [
        ("roc", {"learner": "knn", "model": "m.mlrun"}, "give either a learner or a model"),
        ("learning", {"model": "m.mlrun"}, "trains many models, so it cannot use a saved one"),
        ("learning", {"learner": "knn", "sizes": [0.1, 0.5, 1]}, "none is above 1"),
        (
            "validation",
            {"learner": "knn", "vary": "k=1..9"},
            "neither a list of values nor a range",
        ),
    ],
)
def test_what_is_meant_otherwise_is_refused(kind, settings, message):
    with pytest.raises(MlrunError, match=message):
        mlrun.curve(kind, "iris.arff", **settings)


def test_one_split_has_no_spread(cli):
    words = ["curve", "learning", "iris.arff", "--learner", "knn", "--validation", "holdout"]
    assert not re.search(r"spread|\bstd\b", cli(*words).stdout)


@pytest.mark.parametrize(
    "learner", ["RandomForest -I 3 -depth 2", "Bagging -I 2 -W weka.classifiers.trees.J48 -- -U"]
)
def test_wekas_flags_may_follow_the_learner_as_in_evaluate(cli_json, learner):
    arguments = "iris.arff", "--folds", 2, "--learner", *learner.split()
    (drawn,) = cli_json("curve", "roc", *arguments)["learners"]
    assert drawn["spec"] == cli_json("evaluate", *arguments)["learner"]

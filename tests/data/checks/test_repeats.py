import re

import numpy as np
import pandas as pd
import pytest

import mlrun
from mlrun.data.checks.repeats import copied_share


def noise(rows):
    values = np.random.default_rng(1).normal(size=(rows, 3)).round(3)
    return pd.DataFrame(values, columns=["a", "b", "y"])


@pytest.mark.parametrize("rows", [50, 20_000])
def test_the_share_of_copies(rows):
    assert copied_share(mlrun.load(noise(rows)).table) == 0
    twice = mlrun.load(pd.concat([noise(rows)] * 2)).table
    assert copied_share(twice) == pytest.approx(0.5, abs=0.01)


def test_rows_of_a_few_values_repeat_by_nature():
    assert copied_share(mlrun.load(noise(900).round()).table) == 0
    assert copied_share(mlrun.load("vote.arff").table) == 0


@pytest.mark.parametrize("validation", ["cv", "holdout", "loo", "bootstrap"])
def test_a_table_that_is_padded_with_copies_is_never_tested_on_one(validation):
    thrice = pd.concat([noise(60)] * 3)
    report = mlrun.evaluate(thrice, "knn", validation=validation)
    assert "120 of the 180 rows repeat" in str(report)
    assert (report.predictions.actual != report.predictions.predicted).all()
    assert not report.warnings


def test_copies_can_be_split_and_in_arff_they_are_unless_asked(cli):
    pd.concat([noise(50)] * 2).to_csv("twice.csv", index=False)
    mlrun.convert("twice.csv", "twice.arff")
    for data, *words in (["twice.arff"], ["twice.csv", "--copies", "apart"]):
        done = cli("evaluate", data, "--learner", "knn", *words)
        assert "About 50% of the rows repeat" in done.stderr
        assert "groups whole" not in done.stdout
    asked = mlrun.evaluate("twice.arff", "knn", copies="together")
    assert asked.summary["rmse"] == mlrun.evaluate("twice.csv", "knn").summary["rmse"]
    assert not mlrun.evaluate("twice.arff", "knn", validation="training").warnings


def test_copies_are_not_grouped_where_they_may_be_natural_or_cannot_be_split():
    grades = pd.DataFrame(np.random.default_rng(1).integers(5, size=(200, 7)))
    for frame, settings in (
        (pd.concat([grades] * 2), {}),
        (pd.concat([noise(8)] * 10), {}),
        (pd.concat([noise(50)] * 2), {"validation": "prequential"}),
        (pd.concat([noise(50)] * 2), {"order": "file"}),
        (pd.concat([noise(50)] * 2).assign(y=range(100)), {}),
    ):
        report = mlrun.evaluate(frame, "knn", **settings)
        assert not report.to_dict()["validation"]["grouped"]


def test_of_nested_subjects_the_coarsest_is_the_group_and_must_not_be_tested_on(cli):
    frame = noise(120).assign(sample_id=np.arange(120) // 2, patient_nbr=np.arange(120) // 6)
    frame["y"] += 9 * frame.a[frame.patient_nbr].to_numpy()
    frame.to_csv("d.csv", index=False)
    command = "evaluate", "d.csv", "--class", "y", "--learner", "knn"
    assert "keeping 20 groups whole" in cli(*command).stdout
    assert "same groups of 'patient_nbr'" in cli(*command, "--test", "d.csv", status=2).stderr


def visits(name, spell=str):
    """30 people with 5 rows each, whose class is a coin toss."""
    people = np.arange(150) // 5
    frame = noise(30).iloc[people].reset_index(drop=True)
    frame[["a", "b"]] += noise(150)[["a", "b"]] / 100
    frame["y"] = np.where(frame.y > frame.y.median(), "p", "q")
    return frame.assign(**{name: [spell(each * 7 % 30) for each in people]})


@pytest.mark.parametrize(("name", "spell"), [("Pat_ID", int), ("Donor name", "w{}".format)])
def test_a_column_named_after_subjects_is_a_group(name, spell):
    report = mlrun.evaluate(visits(name, spell), "knn", class_="y")
    assert "keeping 30 groups whole" in str(report)
    assert report.summary["accuracy"] < 0.75


def test_a_column_that_may_be_a_lookup_stays_a_predictor_and_the_warning_names_both_ways():
    report = mlrun.evaluate(visits("merchant", "m{}".format), "knn", class_="y")
    assert "groups whole" not in str(report)
    assert re.search("'merchant' gives the class .* --ignore.* --group", report.warnings[0])


def test_a_saved_model_is_not_scored_on_its_own_groups(cli):
    frame = visits("subject", "{:03}".format)
    frame[:100].to_csv("train.csv", index=False)
    frame[98:].assign(subject=frame.subject[98:].astype(int)).to_csv("test.csv", index=False)
    frame[100:].to_csv("others.csv", index=False)
    cli("train", "train.csv", "--class", "y", "--learner", "knn", "--group", "subject", "-o", "m")
    refusal = cli("evaluate", "test.csv", "--model", "m", status=2).stderr
    assert "same groups of 'subject': 13." in refusal
    cli("evaluate", "test.csv", "--model", "m", "--ignore", "SUBJECT")
    cli("evaluate", "others.csv", "--model", "m")
    assert "optimistic" in cli("evaluate", "train.csv", "--model", "m").stdout


def measured_again(name, effect_only=False):
    """Five rows for each of 40 subjects, whose class is by chance."""
    rng = np.random.default_rng(1)
    subjects, traits = np.arange(200) // 5, rng.normal(size=40)
    frame = noise(200).assign(**{name: subjects})[["a", "b", name, "y"]]
    return frame.assign(y=frame.y / 9 + traits[subjects] if effect_only else traits[subjects] > 0)


@pytest.mark.parametrize("name", ["record_id", "study_id", "RID", "hadm_id", "Rat", "Sample"])
def test_an_identifier_that_fixes_the_class_is_a_group(name):
    assert "keeping 40 groups whole" in str(mlrun.evaluate(measured_again(name), "c45"))


@pytest.mark.parametrize("name", ["resp_code", "Account Name", "store_id", "sample"])
def test_a_category_that_tells_much_of_the_class_is_a_predictor(name):
    assert (
        mlrun.evaluate(measured_again(name, True), "zeror").to_dict()["validation"]["grouped"]
        is False
    )


@pytest.mark.parametrize("name", ["bid", "pick", "position"])
def test_whole_numbers_that_only_look_like_identifiers_are_predictors(name):
    numbers = np.random.default_rng(1).permutation(200) // (2 if name == "bid" else 1)
    frame = noise(200).assign(y=numbers > 50)
    frame.insert(0, name, numbers)
    assert mlrun.evaluate(frame, "c45").summary["accuracy"] > 0.95


@pytest.mark.parametrize("name", ["X", "Obs"])
def test_a_measurement_that_is_named_like_row_numbers_is_a_predictor(name):
    numbers = np.random.default_rng(1).permutation(2000)[:100]
    frame = noise(100).assign(y=numbers > 900)
    frame.insert(0, name, numbers)
    assert mlrun.evaluate(frame, "c45").summary["accuracy"] > 0.95


def test_numbers_of_any_name_that_fix_the_class_get_a_warning():
    warning = mlrun.evaluate(measured_again("cage"), "c45").warnings[0]
    assert re.match("'cage' gives the class 'y' away.*--group", warning)
    assert not mlrun.evaluate(
        measured_again("cage").assign(k=np.arange(200) // 5), "c45", group="k", class_="y"
    ).warnings


@pytest.mark.parametrize(
    ("name", "rows"),
    [("X", 30), ("...1", 30), ("Obs", 30), ("_n", 30), ("level_0", 30), ("S/N", 30), ("V1", 120)],
)
def test_row_numbers_that_were_shuffled_are_no_predictor(name, rows):
    numbers = np.random.default_rng(1).permutation(120)[:rows] + 1
    frame = noise(rows).assign(y=numbers > 60)
    frame.insert(0, name, numbers)
    assert f"'{name}' is taken as an identifier" in str(mlrun.evaluate(frame, "c45"))
    renamed = mlrun.evaluate(frame.rename(columns={name: "age"}), "c45")
    assert "identifier" not in str(renamed)
    assert [each[:15] for each in renamed.warnings] == ["'age' gives the"] * (rows >= 50)


@pytest.mark.parametrize("name", ["id", "Subject", "Patid", "child_id"])
def test_a_few_named_subjects_are_a_group_whatever_the_class(name):
    frame = noise(40).assign(**{name: np.arange(40) % 4})
    report = mlrun.evaluate(frame, "zeror")
    assert "4-fold cross-validation, keeping 4 groups whole" in str(report)
    assert (
        mlrun.describe(frame).to_dict()["data"]["attributes"]
        == report.to_dict()["data"]["attributes"]
    )


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("state", "ABCD"),
        ("store_id", range(4)),
        ("student", ["yes", "no"] * 2),
        ("patient", [0, 1] * 2),
        ("child", range(4)),
    ],
)
def test_a_category_or_a_count_is_no_subject(name, values):
    frame = noise(40).assign(**{name: list(values) * 10})
    assert not mlrun.evaluate(frame, "zeror", class_="y").to_dict()["validation"]["grouped"]

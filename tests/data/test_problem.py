from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import mlrun
from mlrun.data.load import load
from mlrun.data.problem import pose, predictors
from mlrun.data.roles import Roles
from mlrun.support.errors import MlrunError
from tests.data.reading.texts import read

ROWS = 40
_random = np.random.default_rng(1)
NOISE = _random.normal(size=ROWS).round(2)
FLAGS = _random.integers(2, size=ROWS)
SHUFFLED = _random.permutation(ROWS) + 1


def table(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    text = "".join(",".join(map(str, row)) + "\n" for row in rows)
    return read(text)


def names(features):
    return [attribute.name for attribute in features.attributes]


def test_the_class_is_the_last_column_and_the_predictors_are_not_copied():
    dataset = load("iris.arff")
    task = pose(dataset, Roles()).task
    assert (task.target.name, task.kind) == ("class", "classification")
    assert np.shares_memory(task.features.values, dataset.table.values)


def test_roles():
    dataset = table(a=NOISE, site=["y", "x"] * 20, b=NOISE, y=FLAGS, key=SHUFFLED, c=NOISE)
    problem = pose(dataset, Roles(ignore=("last", "1"), group="site", id="key"))
    assert problem.task.target.name == "y"
    assert [(each.name, each.number) for each in problem.task.features.attributes] == [("b", 3)]
    assert problem.task.groups.tolist() == [0, 1] * 20
    assert problem.ids["key"].tolist() == list(map(str, SHUFFLED))
    assert names(predictors(dataset, Roles()).features) == ["a", "site", "b", "y", "c"]


def test_a_few_whole_numbers_are_classes_in_rising_order():
    dataset = table(x=NOISE, y=[10, 2, "", 2] * 10)
    problem = pose(dataset, Roles())
    assert problem.task.target.labels == ("2", "10")
    assert problem.task.classes[:4].tolist() == [1, 0, -1, 0]
    assert problem.dataset.attributes[1].is_nominal
    assert "--task regression" in problem.dataset.notes[-1]
    assert pose(dataset, Roles(task="regression")).task.outcomes[0] == 10
    assert pose(table(x=NOISE, y=SHUFFLED), Roles()).task.kind == "regression"


def test_the_task_overrides_a_declared_type(tmp_path):
    (path := tmp_path / "t.arff").write_text(
        "@relation t\n@attribute a numeric\n@attribute b {5,3}\n@data\n{0 1,1 3}\n{}\n"
    )
    assert pose(load(path), Roles(task="regression")).task.outcomes.tolist() == [3, 5]
    assert pose(load(path), Roles(class_="a")).task.kind == "regression"
    task = pose(load(path), Roles(class_="a", task="classification")).task
    assert (task.target.labels, task.classes.tolist()) == (("0", "1"), [1, 0])


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("n", range(501, 501 + ROWS)),
        ("PassengerId", SHUFFLED * 3),
        ("V1", np.cumsum(1 + FLAGS)),
        ("subjectid", SHUFFLED * 70),
        ("Respondent", SHUFFLED * 70),
        ("employee_code", SHUFFLED * 70),
        ("id", [f"{number:02}" for number in SHUFFLED]),
        ("agent", [f"{number:03}" for number in SHUFFLED]),
        ("who", [f"p{number}" for number in SHUFFLED]),
    ],
)
def test_an_evident_identifier_is_kept_out_as_typed(name, values):
    dataset = table(**{name: values}, x=NOISE, y=FLAGS)
    problem = pose(dataset, Roles())
    assert names(problem.task.features) == ["x"]
    assert problem.ids[name].tolist() == list(map(str, values))
    assert any("--id none" in note for note in problem.dataset.notes)
    assert names(pose(dataset, Roles(id="none")).task.features) == [name, "x"]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("year", range(1980, 1980 + ROWS)),
        ("rank", SHUFFLED),
        ("price", np.sort(SHUFFLED) ** 2),
        ("humid", SHUFFLED * 2),
        ("number_of_rooms", SHUFFLED),
        ("store_id", SHUFFLED % 4),
        ("load", [f"{number}.5 kg" for number in SHUFFLED]),
        ("review", [f"this was my visit number {number}" for number in SHUFFLED]),
    ],
)
def test_a_measurement_is_no_identifier(name, values):
    assert pose(table(**{name: values}, x=NOISE, y=FLAGS), Roles()).ids == {}


def test_naming_one_identifier_keeps_the_others_out():
    dataset = table(n=range(ROWS), ticket=SHUFFLED, x=NOISE, y=np.sort(FLAGS))
    problem = pose(dataset, Roles(id="ticket"))
    assert (names(problem.task.features), list(problem.ids)) == (["x"], ["ticket", "n"])


def test_padded_classes_keep_their_zeros():
    assert pose(table(x=NOISE, y=["01", "12"] * 20), Roles()).task.target.labels == ("01", "12")


@pytest.mark.parametrize(
    "outcomes", [np.repeat(FLAGS[:20], 2), np.repeat(NOISE[:20], 2) + NOISE / 9]
)
def test_repeated_subjects_that_tell_the_class_stay_together(outcomes):
    subjects = np.repeat(SHUFFLED[:20], 2)
    problem = pose(table(x=NOISE[::-1], patient_id=subjects, y=outcomes), Roles())
    assert (names(problem.task.features), list(problem.ids)) == (["x"], ["patient_id"])
    assert problem.task.groups.tolist() == np.repeat(range(20), 2).tolist()
    with_exception = np.append(outcomes[:-1], 1 - outcomes[-1])
    for dataset, roles in (
        (table(patient_id=subjects, y=outcomes), Roles(id="none")),
        (table(store_id=subjects, y=with_exception), Roles()),
        (table(customer_segment_id=subjects, y=with_exception), Roles()),
        (table(patient_id=np.tile(SHUFFLED[:20], 2), y=outcomes), Roles()),
    ):
        task = pose(dataset, roles).task
        assert (task.groups, len(task.features.attributes)) == (None, 1)


@pytest.mark.parametrize(
    ("leak", "outcomes"),
    [
        (np.array(["stay", "left"])[FLAGS], FLAGS),
        (1 - FLAGS, FLAGS),
        (np.where(FLAGS, NOISE.astype(str), ""), FLAGS),
        (NOISE * 1e300, NOISE),
        (np.sort(SHUFFLED) ** 2, np.sort(FLAGS)),
    ],
)
def test_a_column_that_gives_the_class_away_gets_a_warning(leak, outcomes):
    (warning,) = pose(table(x=SHUFFLED, leak=leak, y=outcomes), Roles()).dataset.warnings
    assert warning.startswith("'leak' gives the class 'y' away.")


@pytest.mark.parametrize("name", ["iris", "vote", "cpu", "labor", "contact-lenses", "glass"])
def test_honest_data_gets_no_warning(name):
    assert pose(load(f"{name}.arff"), Roles()).dataset.warnings == ()


@pytest.mark.parametrize(
    ("outcomes", "roles", "message"),
    [
        ([], {}, "there are no rows of data, only a header."),
        (["?"] * ROWS, {}, "the class 'y' is missing in every row."),
        ([f"it is a long text {n}" for n in SHUFFLED], {}, "the class 'y' is free text."),
        ([f"p{n}" for n in SHUFFLED], {}, "the class 'y' has another label in every row"),
        (["a"] * ROWS, {"task": "regression"}, "'a' in the column 'y' is not a number."),
        (FLAGS, {"class_": "y", "ignore": ("2",)}, "both --class and --ignore name the column"),
        (FLAGS, {"ignore": ("1-2",)}, "no column is left to be the class."),
    ],
)
def test_faults(outcomes, roles, message):
    with pytest.raises(MlrunError) as caught:
        pose(table(x=NOISE[: len(outcomes)], y=outcomes), Roles(**roles))
    assert str(caught.value).startswith(f"t.csv: {message}")


def test_a_trailing_identifier_is_not_the_class_and_a_measured_number_is_no_identifier():
    frame = pd.DataFrame(
        {"Reynolds number": [(n * 37 % 41) ** 3 for n in range(40)], "y": ["a", "b"] * 20}
    )
    data = mlrun.evaluate(frame.assign(id=range(40), row_id=range(1, 41)), "knn").to_dict()["data"]
    assert [each["role"] for each in data["attributes"]] == ["predictor", "class", "id", "id"]
    counted = frame.assign(z=range(40), **{"cell number": np.arange(40) * 7 % 43})
    assert mlrun.evaluate(counted, "knn").to_dict()["data"]["class"] == "cell number"


def test_weights_that_add_up_to_one_get_a_warning():
    dataset = table(x=NOISE, y=FLAGS)
    (warning,) = pose(replace(dataset, weights=dataset.weights / 40), Roles()).dataset.warnings
    assert warning.startswith("The weights add up to 1,")

"""Trees, sizes and figures are those that Weka 3.9.7 printed, unless worked out in the test."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import mlrun
from mlrun.data.table import Table
from mlrun.support.errors import MlrunError
from tests.learners.trees.tree_tasks import branches, nominal_task
from tests.tasks import fitted, numeric_task, rows_like, sample

LABOR = """\
J48 pruned tree
------------------

wage-increase-first-year <= 2.5: bad (15.27/2.27)
wage-increase-first-year > 2.5
|   statutory-holidays <= 10: bad (10.77/4.77)
|   statutory-holidays > 10: good (30.96/1.0)

Number of Leaves  : \t3

Size of the tree : \t5"""


def test_it_prints_wekas_tree_with_shared_rows_and_a_raised_subtree():
    assert fitted("J48", sample("labor")).describe() == LABOR


@pytest.mark.parametrize(
    ("data", "flags", "leaves", "size", "mae"),
    [
        ("labor", "-U", 13, 22, 0.0990),
        ("labor", "-B", 7, 13, 0.0994),
        ("labor", "-S", 2, 3, 0.2722),
        ("labor", "-A", 3, 5, 0.2173),
        ("vote", "", 6, 11, 0.0519),
        ("vote", "-O -U -J -M 1", 48, 95, 0.0148),
        ("vote", "-B -A -C 0.5", 6, 11, 0.0607),
        ("glass", "", 30, 59, 0.0169),
        ("glass", "-S", 30, 59, 0.0169),
        ("glass", "-J", 30, 59, 0.0242),
        ("glass", "-C 0.1 -M 5", 11, 21, 0.0821),
        ("diabetes", "", 20, 39, 0.2383),
        ("diabetes", "-U", 22, 43, 0.2333),
        ("diabetes", "-O", 20, 39, 0.2383),
    ],
)
def test_each_flag_gives_wekas_tree(data, flags, leaves, size, mae):
    task = sample(data)
    model = fitted(f"J48 {flags}", task)
    assert model.facts() == {"size": size, "leaves": leaves}
    errors = model.predict(task.features) - np.eye(task.class_count)[task.classes]
    assert np.abs(errors).mean() == pytest.approx(mae, abs=5.1e-5)


def test_iris_gives_the_table_that_lectures_show(cli):
    report = cli("evaluate", "iris.arff", "--learner", "J48", "--validation", "training").stdout
    words = " ".join(report.split())
    for figure in ("statistic 0.97 ", "0.0233", "0.108 ", "5.2482 %", "22.9089 %"):
        assert figure in words
    assert "50 0 0 | a = Iris-setosa 0 49 1 | b = Iris-versicolor 0 2 48 |" in words


@pytest.mark.parametrize("unit", [1e-6, 1e-300, 1e300])
def test_c45_does_not_depend_on_units(unit):
    frame = mlrun.load("iris.arff").to_pandas()
    frame.iloc[:, :4] *= unit
    assert mlrun.evaluate(frame, "c45").summary["correct"] == 144


def test_j48_keeps_wekas_gap_and_c45_shows_small_thresholds():
    task = sample("iris")
    small = task.with_features(Table(task.features.attributes, task.features.values * 1e-6))
    assert branches(fitted("J48", small)) == [": Iris-setosa (150.0/100.0)"]
    assert branches(fitted("c45", small))[0] == "petalwidth <= 6e-07: Iris-setosa (50.0)"


def test_binary_trees_print_thresholds_as_java_does():
    task = numeric_task([5e-4, 5e-4, 3, 3], [0, 0, 1, 1], "ab")
    assert branches(fitted("J48 -B", task)) == ["x0 <= 5.0E-4: a (2.0)", "x0 > 5.0E-4: b (2.0)"]


def test_a_few_heavy_rows_are_split_as_their_copies_would_be_except_in_weka():
    task = numeric_task([1, 2, 3], [0, 0, 1], "ab", weights=np.array([50, 50, 100]))
    assert branches(fitted("c45", task)) == ["x0 <= 2: a (100.0)", "x0 > 2: b (100.0)"]
    assert fitted("J48", task).facts()["leaves"] == 1


def test_a_row_without_a_class_can_supply_the_threshold():
    task = numeric_task([1, 2, 10, 11, 5, 7], [0, 0, 1, 1, np.nan, np.nan], "ab")
    assert branches(fitted("c45", task))[0] == "x0 <= 5: a (2.0)"
    assert branches(fitted("c45", task.labelled()))[0] == "x0 <= 2: a (2.0)"


def test_an_empty_leaf_and_a_missing_value_answer_from_the_parent():
    task = nominal_task("pqr", [0] * 3 + [2] * 5, [0] * 3 + [1] * 5)
    rows = rows_like(task, [0], [1], [np.nan])
    model = fitted("c45", task)
    assert branches(model) == ["x = p: a (3.0)", "x = q: b (0.0)", "x = r: b (5.0)"]
    assert_allclose(model.predict(rows)[:, 0], [1, 3 / 8, 3 / 8])
    smoothed = [4 / 5, 4 / 10, 3 / 8 * 4 / 5 + 5 / 8 * 1 / 7]
    assert_allclose(fitted("c45 --laplace", task).predict(rows)[:, 0], smoothed)


def test_weights_that_sum_to_one_grow_the_unweighted_tree():
    task = numeric_task(range(16), [0] * 8 + [1] * 8, "ab")
    shares = task.with_weights(task.weights / 16)
    assert branches(fitted("c45", shares)) == branches(fitted("c45", task))


def test_whole_weights_count_as_copies():
    task = sample("glass")
    copies = np.random.default_rng(0).integers(1, 4, len(task))
    repeated = task.take(np.arange(len(task)).repeat(copies))
    assert branches(fitted("c45", replace(task, weights=copies))) == branches(
        fitted("c45", repeated)
    )


def test_a_confidence_above_a_half_is_refused():
    with pytest.raises(MlrunError, match=r"'confidence' takes a number \(.*at most 0.5\)"):
        fitted("J48 -C 0.6", sample("iris"))

"""REPTree, RandomTree, their ensembles, PART and M5P. The figures and texts are Weka 3.9.7's."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import mlrun
from mlrun.support.errors import MlrunError
from mlrun.validation.learner import learners
from tests.learners.trees.tree_tasks import nominal_task
from tests.tasks import fitted, mixed_task, numeric_task, rows_like, sample, with_cells


@pytest.mark.parametrize(
    ("data", "learner", "mae", "rmse"),
    [
        ("labor", "REPTree", 0.2891, 0.4433),
        ("glass", "REPTree -P -M 1", 0.0921, 0.3035),
        ("cpu", "REPTree -N 5 -S 7 -L 3", 45.5124, 86.556),
        ("weather.nominal", "REPTree -M 1 -S 2", 0.4808, 0.5547),
        ("labor", "RandomTree -K 3 -S 2", 0.1818, 0.3053),
        ("glass", "RandomTree -B -depth 5", 0.1066, 0.272),
        ("cpu", "RandomTree", 29.2404, 50.3669),
        ("labor", "RandomForest -I 5", 0.218, 0.3274),
        ("glass", "RandomForest -I 5 -P 60 -S 3", 0.1063, 0.2379),
        ("cpu", "RandomForest -I 5", 29.6239, 55.5336),
        ("labor", "Bagging -I 3", 0.2999, 0.3889),
        ("cpu", "Bagging -I 3 -represent-copies-using-weights", 40.1653, 88.2596),
        ("glass", "AdaBoostM1 -I 3 -Q -W REPTree", 0.1435, 0.2542),
        ("iris", "AdaBoostM1 -I 3 -S 2 -W OneR", 0.0448, 0.1872),
        ("labor", "PART", 0.2884, 0.4339),
        ("glass", "PART -U -M 5", 0.1046, 0.2896),
        ("cpu", "M5P", 29.8309, 60.7112),
        ("cpu", "M5P -N -U -R -M 10", 41.6969, 97.2537),
    ],
)
def test_cross_validated_errors_are_wekas(data, learner, mae, rmse):
    summary = mlrun.evaluate(f"{data}.arff", learner).summary
    assert (summary["mae"], summary["rmse"]) == pytest.approx((mae, rmse), abs=5e-5)


PRINTED = {
    ("labor", "REPTree -L 2"): """REPTree
============

wage-increase-first-year < 2.9
|   working-hours < 36 : good (2.18/1) [1/0]
|   working-hours >= 36 : bad (9.82/0.82) [4.32/0.32]
wage-increase-first-year >= 2.9 : good (26/3) [13.68/3]

Size of the tree : 5""",
    ("labor", "RandomTree -depth 2"): """RandomTree
==========

wage-increase-first-year < 2.65
|   education-allowance = yes : bad (7.63/2.13)
|   education-allowance = no : bad (7.63/0.13)
wage-increase-first-year >= 2.65
|   pension = none : good (13.11/4.63)
|   pension = ret_allw : good (6.56/0.31)
|   pension = empl_contr : good (22.07/2.06)

Size of the tree : 8
Max depth of tree: 2""",
    ("labor", "PART"): """working-hours > 36: bad (19.4/1.58)

: good (11.93/2.18)

Number of Rules  : \t3""",
    ("cpu", "M5P"): """|   MMAX >  28000 : LM5 (23/48.302%)

LM num: 1
class = \n\t-0.0055 * MYCT \n\t+ 0.0013 * MMIN \n\t+ 0.0029 * MMAX \n\t+ 0.8007 * CACH """,
}


@pytest.mark.parametrize(("data", "learner"), PRINTED)
def test_the_model_prints_as_wekas(data, learner):
    assert PRINTED[data, learner] in fitted(learner, sample(data)).describe()


@pytest.mark.parametrize("learner", ["rep-tree", "random-tree", "model-tree"])
def test_own_names_do_not_depend_on_the_units_of_the_class_or_the_weights(learner):
    task = mixed_task("regression", 200)
    task = task.with_weights(np.ones(len(task)))
    tiny = replace(task, outcomes=task.outcomes * 2.0**-40, weights=task.weights * 2.0**-30)
    usual, model = fitted(learner, task), fitted(learner, tiny)
    assert model.facts()["size"] == usual.facts()["size"] > 1
    assert_allclose(model.predict(task.features) * 2.0**40, usual.predict(task.features))


@pytest.mark.parametrize("learner", ["REPTree", "RandomTree", "M5P"])
def test_a_large_offset_of_the_class_costs_no_accuracy(learner):
    x = np.arange(90.0)
    task = numeric_task(x, 1e12 + 10 * (x > 40) + x % 2)
    assert np.abs(fitted(learner, task).predict(task.features) - task.outcomes).mean() < 1


def test_a_row_with_a_label_counts_once_in_a_regression_split():
    """Weka counts twice each row that follows the first without a label."""
    task = nominal_task("ab", [np.nan, 0, 0, 1, 1], [5, 0, 0, 10, 10], classes=())
    predicted = fitted("RandomTree", task).predict(rows_like(task, [0], [1]))
    assert_allclose(predicted, [(0.5 * 5) / 2.5, (20 + 0.5 * 5) / 2.5])


def test_no_probability_is_negative():
    task = sample("labor")
    for seed in range(20):
        assert fitted(f"RandomTree -S {seed}", task).predict(task.features).min() >= 0


def test_a_model_tree_finds_two_lines_and_clips_unless_told_not_to():
    x = np.arange(200.0)
    task = numeric_task(x, np.where(x < 100, 2 * x, 1000 + 3 * x))
    rows = rows_like(task, [30], [170], [1000])
    predicted = fitted("model-tree --no-smooth --no-clip", task).predict(rows)
    assert_allclose(predicted, [60, 1510, 4000], 1e-6)
    assert fitted("model-tree", task).predict(rows)[2] == task.outcomes.max()


def test_rep_tree_prunes_on_other_groups():
    """Each row's copy would vouch for any test that was grown on it."""
    rng = np.random.default_rng(0)
    x, y = rng.random(150).repeat(6), rng.normal(size=150).repeat(6)
    alone, grouped = numeric_task(x, y), numeric_task(x, y, groups=np.arange(150).repeat(6))
    assert (
        5 * fitted("rep-tree", grouped).facts()["size"] < fitted("rep-tree", alone).facts()["size"]
    )


def test_part_shares_a_row_without_values_among_its_rules():
    task = sample("labor")
    blank = with_cells(task.take([0]), np.full((1, 16), np.nan)).features
    explanation = fitted("part", task).explain(blank)
    assert [explanation.count(f"Rule {rule} of 3") for rule in (1, 2, 3)] == [1, 1, 1]


@pytest.mark.parametrize("spec", ["RandomForest --binary", "random-forest --min-variance 0.1"])
def test_a_forest_refuses_the_options_of_its_other_method(spec):
    with pytest.raises(MlrunError, match="--method"):
        learners.build(spec)

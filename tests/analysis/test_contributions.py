"""Contributions add up for every learner, and equal Shapley values that are found another way."""

from itertools import combinations
from math import comb

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mlrun.analysis.contributions.models import explainer_for
from mlrun.analysis.contributions.reasons import Reasoner
from mlrun.analysis.contributions.sampled import Sampled
from mlrun.analysis.contributions.tree_shap import boosted_tree_shap
from mlrun.data.background import background_of, unknown_background
from mlrun.data.table import Table
from mlrun.learners.boosting.library import read_trees
from mlrun.learners.trees.tree import Kind
from mlrun.validation.learner import fit_model, learners
from tests.tasks import (
    as_sparse,
    degenerate_tasks,
    example_learner,
    fitted,
    mixed_task,
    numeric_task,
    rows_like,
    sample,
)

EVERY_LEARNER = [(each.name, kind) for each in learners.everything() for kind in each.tasks]


def assert_adds_up(model, features, background):
    answers = model.answer(features)
    reasons = Reasoner(model, background).reasons(features, answers, 2)
    total = reasons.baseline + reasons.contributions.sum(axis=1) + reasons.others
    wanted = answers.confidence if answers.predicted.ndim == 2 else answers.predicted
    assert_allclose(total, wanted, rtol=1e-5, atol=1e-5)
    return reasons


def by_column(explainer, features, output=0):
    mix = np.zeros((len(features), len(explainer.baseline)))
    mix[:, output] = 1
    values = np.zeros(features.values.shape)
    values[:, [term.column for term in explainer.terms]] = explainer.contributions(features, mix)
    return values


@pytest.mark.parametrize(("name", "kind"), EVERY_LEARNER)
def test_every_learners_contributions_add_up_to_its_prediction(name, kind):
    task = mixed_task(kind)
    model = fit_model(example_learner(name, kind), task, 1)
    assert_adds_up(model, task.features.take(range(12)), background_of(task))


@pytest.mark.parametrize(
    ("spec", "kind", "is_sampled"),
    [
        ("c45 --laplace", "classification", False),
        ("c45 --binary", "classification", False),
        ("RandomForest -I 3", "classification", False),
        ("logistic --calibrate --interval 0.8", "classification", False),
        ("gradient-boosting --rounds 5 --class-transform log", "regression", False),
        ("LinearRegression", "regression", False),
        (
            {"learner": "linear", "filters": ["calendar", "one-hot", "normalise"]},
            "regression",
            False,
        ),
        ({"learner": "c45", "filters": ["target-encode", "discretise"]}, "classification", False),
        ({"learner": "vote", "members": ["c45", "logistic"]}, "classification", False),
        ({"learner": "linear", "filters": ["pca"]}, "regression", True),
    ],
)
def test_contributions_pass_through_filters_and_wrappers(spec, kind, is_sampled):
    task = mixed_task(kind)
    reasons = assert_adds_up(fitted(spec, task), task.features, background_of(task))
    assert reasons.is_sampled == is_sampled


@pytest.mark.parametrize(
    "spec", ["c45", "stump", "logistic", "gradient-boosting --rounds 2", "knn"]
)
def test_contributions_add_up_on_degenerate_and_sparse_data(spec):
    tasks = degenerate_tasks("classification").values()
    for task in (*tasks, as_sparse(mixed_task("classification"))):
        assert_adds_up(fitted(spec, task), task.features, background_of(task))


def test_a_model_without_a_background_starts_from_missing_values():
    task = mixed_task("classification")
    background = unknown_background(task.features.attributes)
    assert_adds_up(fitted("naive-bayes", task), task.features, background)


@pytest.mark.parametrize("spec", ["id3", "stump", "c45 --binary", "RandomForest -I 2"])
def test_labels_that_a_node_never_saw_add_up_too(spec):
    task = sample("weather.nominal")
    sizes = [len(each.labels) for each in task.features.attributes]
    every_row = Table(task.features.attributes, np.indices(sizes).reshape(4, -1).T)
    assert_adds_up(fitted(spec, task.take([0, 1, 3, 4, 5, 8, 9])), every_row, background_of(task))


def expected_output(tree, row, known, node=0):
    """The tree's mean probability of the first class, if only these columns are known."""
    if tree.kind[node] == Kind.LEAF:
        entries = slice(*tree.starts[node : node + 2])
        return tree.amount[entries][tree.label[entries] == 0].sum() / tree.weight[node]
    children = tree.first_child[node] + np.arange(tree.child_count[node])
    cell, shares = row[tree.column[node]], tree.weight[children] / tree.weight[node]
    if tree.column[node] in known and not np.isnan(cell):
        branch = cell > tree.value[node] if tree.kind[node] == Kind.AT_MOST else cell
        shares = tree.branch[children] == branch
    return sum(
        s * expected_output(tree, row, known, c) for s, c in zip(shares, children, strict=True)
    )


def shapley_values(tree, row, root=0):
    values, width = np.zeros(len(row)), len(row)
    for column, size in np.ndindex(width, width):
        for known in combinations(set(range(width)) - {column}, size):
            gain = expected_output(tree, row, {*known, column}, root)
            gain -= expected_output(tree, row, set(known), root)
            values[column] += gain / width / comb(width - 1, size)
    return values


def test_a_trees_contributions_are_the_shapley_values_of_the_definition():
    random = np.random.default_rng(0)
    values = random.normal(size=(150, 4))
    outcomes = (values[:, 0] * values[:, 1] + values[:, 2] + values[:, 0] > 0.2) * 1.0
    values[random.random(values.shape) < 0.1] = np.nan
    task = numeric_task(values, outcomes, labels=("a", "b"))
    model = fitted("J48 -U -M 1 -J", task)
    assert len(model.tree.kind) > 8
    expected = [shapley_values(model.tree, row) for row in values[:10]]
    explainer = explainer_for(model, background_of(task))
    assert_allclose(by_column(explainer, task.features.take(range(10))), expected, atol=1e-12)


@pytest.mark.parametrize(
    ("name", "spec", "expected"),
    [
        ("diabetes", "J48", [-0.014266, 0.219563, -0.016604, 0, 0, 0.054592, -0.000627, 0.125052]),
        (
            "cpu",
            "regression-tree",
            [0.176267, -2.676256, -61.111003, 151.374103, 2.920809, 28.122642],
        ),
    ],
)
def test_the_first_rows_contributions_are_those_of_the_shap_package(name, spec, expected):
    """From shap 0.51's TreeExplainer, given the same trees."""
    task = sample(name)
    explainer, output = (
        explainer_for(fitted(spec, task), background_of(task)),
        task.class_count // 2,
    )
    assert_allclose(by_column(explainer, task.features.take([0]), output)[0], expected, atol=1e-6)


def test_a_forests_contributions_are_the_mean_of_its_trees():
    task = sample("iris")
    model, row = fitted("random-forest --trees 4 --smoothing 1", task), task.features.take([70])
    trees = [(batch, root) for batch in model.batches for root in batch.roots]
    expected = sum(shapley_values(batch, row.values[0], root) for batch, root in trees) / (4 + 1)
    assert_allclose(
        by_column(explainer_for(model, background_of(task)), row)[0], expected, atol=1e-12
    )


def test_boosted_contributions_equal_lightgbms():
    lightgbm = pytest.importorskip("lightgbm")
    random = np.random.default_rng(0)
    values = np.column_stack([random.normal(size=(400, 4)), random.integers(40, size=400)])
    outcomes = (values[:, 0] * values[:, 1] > 0) + (values[:, 4] % 3 == 0) * 1
    values[random.random(400) < 0.2, 0] = np.nan
    settings = {"objective": "multiclass", "num_class": 3, "verbose": -1, "num_threads": 1}
    settings |= {"min_data_in_leaf": 3, "min_data_per_group": 3, "cat_smooth": 1}
    booster = lightgbm.train(
        settings, lightgbm.Dataset(values, outcomes, categorical_feature=[4]), 5
    )
    explainer = boosted_tree_shap(read_trees(booster.model_to_string(), 3, np.arange(5) == 4))
    expected = booster.predict(values, pred_contrib=True).reshape(400, 3, 6)
    features = numeric_task(values, outcomes).features
    assert_allclose(explainer.baseline, expected[0, :, -1], atol=1e-10)
    for score in range(3):
        assert_allclose(by_column(explainer, features, score), expected[:, score, :-1], atol=1e-10)


def test_a_linear_contribution_is_the_slope_times_the_distance_from_the_mean():
    values = np.random.default_rng(0).normal(size=(50, 3))
    task = numeric_task(values, values @ [2, -3, 0.5] + 7)
    explainer = explainer_for(fitted("linear --ridge 0", task), background_of(task))
    expected = (values - values.mean(axis=0)) * [2, -3, 0.5]
    assert_allclose(by_column(explainer, task.features), expected, atol=1e-6)


@pytest.mark.parametrize("stored", [lambda task: task, as_sparse])
def test_sampling_splits_a_product_evenly_and_gives_an_idle_column_nothing(stored):
    features = stored(numeric_task([[2, 3, 5, 7], [0, 3, 1, 0]], [0, 0])).features
    background = Table(features.attributes, np.tile([0.0, 0, 2, 0], (4, 1)))
    explainer = Sampled(lambda t: t.column(0) * t.column(1) + t.column(2), background)
    assert_allclose(by_column(explainer, features), [[3, 3, 3, 0], [0, 0, -1, 0]])


def test_the_background_has_the_columns_values_but_not_the_rows():
    values = np.arange(320.0)[:, None] + [0, 1000, 2000]
    background = background_of(numeric_task(values, values[:, 0])).values
    assert_allclose(background.mean(axis=0), values.mean(axis=0), atol=1)
    assert not (np.diff(background) == 1000).all(axis=1).any()


def test_a_row_has_reasons_where_its_probability_and_the_baseline_both_round_to_1():
    task = numeric_task([[90, 10], [10, 90]], [0, 1], labels="ab")
    model, row = fitted("naive-bayes --distribution multinomial", task), rows_like(task, [40, 0])
    reasons = assert_adds_up(model, row, rows_like(task, [30, 0], [30, 0]))
    assert reasons.baseline == model.predict(row)[0, 0] == 1
    assert reasons.names.tolist() == [["x0 = 40", None]]
    assert_allclose(reasons.contributions[0, 0], (11 / 91) ** 30 - (11 / 91) ** 40)

"""What the shared kernels promise every tree learner."""

import importlib.util
import inspect
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.learners.trees import grower, growth, regression_tree, tree
from mlrun.support.errors import MlrunError
from tests.learners.trees.tree_tasks import EVERY_TREE, branches, nominal_task
from tests.tasks import as_sparse, fitted, mixed_task, numeric_task, rows_like


@pytest.mark.parametrize(("spec", "kind"), EVERY_TREE)
def test_a_folds_tree_is_exactly_that_of_a_fresh_table(spec, kind):
    whole = mixed_task(kind, 1500)
    fold = whole.take(np.random.default_rng(1).permutation(1500)[:300])
    fresh = fold.with_features(Table(fold.features.attributes, fold.features.values.copy()))
    shared, alone = fitted(spec, fold), fitted(spec, fresh)
    assert shared.describe() == alone.describe()
    assert_array_equal(shared.predict(whole.features), alone.predict(whole.features))


def mostly_zero_task(kind, rows):
    task = mixed_task(kind, rows)
    kept = np.random.default_rng(2).random(task.features.values.shape) < 0.25
    values = np.where(kept, np.abs(task.features.values), 0)
    return task.with_features(Table(task.features.attributes, values))


@pytest.mark.parametrize(("spec", "kind"), EVERY_TREE)
def test_reading_only_the_filled_cells_gives_the_same_tree(spec, kind, monkeypatch):
    dense = mostly_zero_task(kind, 600)
    sparse = as_sparse(dense)
    assert growth.Training(sparse).sparse_rows is not None
    model = fitted(spec, sparse)
    monkeypatch.setattr(growth, "_MOST_FILLED", 0)
    assert_allclose(model.predict(sparse.features), fitted(spec, dense).predict(dense.features))


def test_a_sparse_table_whose_ranks_cannot_fit_is_refused():
    rows, width = 10**6, 10**5
    table = Table([Attribute("x")] * width, csr_array((rows, width)))
    task = numeric_task(np.zeros(rows), np.arange(rows) % 2, "ab").with_features(table)
    with pytest.raises(MlrunError, match="ranking 1,000,000 rows in each of 100,000 columns needs"):
        fitted("c45", task)


def use_plain_kernels(monkeypatch):
    """Wherever a module of the package has imported from a kernel."""
    for path in Path(growth.__file__).parent.glob("*_kernel.py"):
        name = f"{growth.__package__}.{path.stem}"
        spec = importlib.util.spec_from_file_location(name, path)
        spec.loader.exec_module(plain := importlib.util.module_from_spec(spec))
        for user in (grower, growth, regression_tree, tree):
            for key, value in list(vars(user).items()):
                if getattr(value, "__module__", None) == name:
                    monkeypatch.setattr(user, key, getattr(plain, key))


@pytest.mark.parametrize("make", [mixed_task, mostly_zero_task])
@pytest.mark.parametrize(("spec", "kind"), EVERY_TREE)
def test_the_kernels_give_the_same_model_as_plain_python(spec, kind, make, monkeypatch):
    task = make(kind, 90)
    compiled = fitted(spec, task)
    predicted = compiled.predict(task.features)
    use_plain_kernels(monkeypatch)
    assert inspect.isfunction(grower.Search.choose_tests)
    plain = fitted(spec, make(kind, 90))
    assert plain.describe() == compiled.describe()
    assert_array_equal(plain.predict(task.features), predicted)


@pytest.mark.parametrize(("spec", "kind"), [each for each in EVERY_TREE if "forest" not in each[0]])
def test_a_single_tree_does_not_depend_on_the_size_of_the_batches(spec, kind, monkeypatch):
    task = mixed_task(kind, 1500)
    by_level = fitted(spec, task)
    monkeypatch.setattr(grower, "_BATCH_ROWS", 1)
    by_node = fitted(spec, task)
    assert by_node.describe() == by_level.describe()
    assert_array_equal(by_node.predict(task.features), by_level.predict(task.features))


def gappy_task(rows, unit=1.0):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(rows, 6))
    classes = np.digitize(values.sum(axis=1) + rng.normal(size=rows), [-1, 1])
    gaps = rng.random(values.shape) < 0.5
    return numeric_task(np.where(gaps, np.nan, values.round(2) * unit), classes, "abc")


@pytest.mark.parametrize(
    ("spec", "unit", "rows", "plain", "rules_out"),
    [
        ("c45 --no-prune --no-collapse", 1, 4000, False, True),
        ("c45 --no-prune --no-collapse", 1, 400, True, True),
        ("J48 -U -O -M 1", 1, 4000, False, True),
        ("J48 -U -O", 5e-4, 4000, False, False),  # too close to cut between all neighbours
    ],
)
def test_the_screen_rules_out_only_columns_without_a_test(
    spec, unit, rows, plain, rules_out, monkeypatch
):
    task, ruled_out = gappy_task(rows, unit), []
    if plain:
        use_plain_kernels(monkeypatch)
    make_screen = grower.Screen

    class Watched:
        def __init__(self, *arguments):
            self.screen = make_screen(*arguments)

        def hopeless(self, first, stop):
            findings = self.screen.hopeless(first, stop)
            ruled_out.append(np.any(findings))
            return findings

    monkeypatch.setattr(grower, "Screen", Watched)
    screened = fitted(spec, task)
    assert any(ruled_out) == rules_out
    monkeypatch.setattr(grower, "Screen", lambda *arguments: None)
    assert screened.describe() == fitted(spec, task).describe()


def test_a_few_of_very_many_labels_branch_in_their_declared_order():
    codes = np.random.default_rng(0).permutation(9000)[:50]
    task = nominal_task([f"v{at}" for at in range(9000)], codes, codes % 2)
    model = fitted("id3", task)
    assert_array_equal(model.tree.branch[1:], np.sort(codes))
    assert_array_equal(model.predict(task.features)[:, 1], task.classes)


@pytest.mark.parametrize("spec", ["id3", "J48 -J"])
def test_a_tree_deeper_than_pythons_stack_is_grown_used_and_shown(spec):
    task = numeric_task(np.arange(30_000), np.arange(30_000) // 25 % 2, "ab")
    model = fitted(spec, task)
    assert_array_equal(model.predict(task.features).argmax(axis=1), task.classes)
    assert_allclose(model.predict(rows_like(task, [np.nan])), [[0.5, 0.5]])
    assert len(branches(model)) == model.dot().count("->") == 2 * 1199
    assert model.explain(task.features.take([29_999])).endswith("Leaf: b (25.0)")
    assert max(line.count("|") for line in branches(model)) == 1198


@pytest.mark.parametrize("spec", ["c45", "id3"])
def test_heavy_rows_with_missing_values_do_not_give_more_leaves_than_halves_of_rows(spec):
    rng = np.random.default_rng(0)
    values = np.where(rng.random((200, 5)) < 0.3, np.nan, rng.random((200, 5)))
    task = numeric_task(values, rng.integers(2, size=200), "ab", np.full(200, 1e9))
    assert 20 < fitted(spec, task).facts()["leaves"] <= 400


def test_the_unused_values_of_an_attribute_take_no_nodes_and_one_line():
    task = nominal_task([f"v{at}" for at in range(9000)], [7] * 3 + [8000] * 4, [0] * 3 + [1] * 4)
    model = fitted("c45", task)
    assert len(model.tree.kind) == 3
    assert model.facts() == {"size": 9001, "leaves": 9000}
    assert branches(model) == [
        "x = v7: a (3.0)",
        "x = v8000: b (4.0)",
        "x = any of 8,998 other values: b (0.0)",
    ]


@pytest.mark.parametrize("pair", [(1.0, np.nextafter(1, 2)), (1e308, 1.7e308), (0, 5e-324)])
@pytest.mark.parametrize("spec", ["c45", "id3"])
def test_any_two_different_numbers_can_be_told_apart(spec, pair):
    task = numeric_task(np.repeat(pair, 4), np.repeat([0, 1], 4), "ab")
    assert_array_equal(fitted(spec, task).predict(task.features)[:, 1], task.classes)

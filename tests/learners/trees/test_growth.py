"""What the shared kernels promise every tree learner."""

import importlib.util
import inspect
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import mlrun
from mlrun.data import ranks
from mlrun.data.table import Table
from mlrun.learners.trees import growth, regression_tree, training_data, tree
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
    task = mostly_zero_task(kind, 600)
    assert training_data.TrainingData(task).filled_cells is not None
    predicted = fitted(spec, task).predict(task.features)
    monkeypatch.setattr(training_data, "_MOST_FILLED", 0)
    assert_allclose(predicted, fitted(spec, mostly_zero_task(kind, 600)).predict(task.features))


def use_plain_kernels(monkeypatch):
    """Import the trees' kernels again from their sources, and put them wherever they are used."""
    root = Path(mlrun.__file__).parent
    paths = [*root.glob("learners/trees/*_kernel.py"), root / "data/codes_kernel.py"]
    specs = {}
    for path in paths:
        name = ".".join(path.relative_to(root.parent).with_suffix("").parts)
        specs[name] = importlib.util.spec_from_file_location(name, path)
        monkeypatch.delitem(sys.modules, name)
    finder = SimpleNamespace(find_spec=lambda name, *_: specs.get(name))
    monkeypatch.setattr(sys, "meta_path", [finder, *sys.meta_path])
    for user in map(vars, (growth, regression_tree, training_data, tree)):
        for key, value in list(user.items()):
            if getattr(value, "__module__", None) in specs:
                plain = importlib.import_module(value.__module__)
                monkeypatch.setitem(user, key, getattr(plain, value.__name__))


def sparse_task(kind, rows):
    return as_sparse(mixed_task(kind, rows))


@pytest.mark.parametrize("make", [mixed_task, mostly_zero_task, sparse_task])
@pytest.mark.parametrize(("spec", "kind"), EVERY_TREE)
def test_the_kernels_give_the_same_model_as_plain_python(spec, kind, make, monkeypatch):
    monkeypatch.setattr(ranks, "_MOST_CELLS_PER_STORED", 0)
    task = make(kind, 90)
    compiled = fitted(spec, task)
    predicted = compiled.predict(task.features)
    use_plain_kernels(monkeypatch)
    assert inspect.isfunction(growth.DepthFirstBuilder.build)
    plain = fitted(spec, make(kind, 90))
    assert plain.describe() == compiled.describe()
    assert_array_equal(plain.predict(task.features), predicted)


def gappy_task(rows, unit=1.0):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(rows, 6))
    classes = np.digitize(values.sum(axis=1) + rng.normal(size=rows), [-1, 1])
    gaps = rng.random(values.shape) < 0.5
    return numeric_task(np.where(gaps, np.nan, values.round(2) * unit), classes, "abc")


@pytest.mark.parametrize(
    ("spec", "unit"),
    [
        ("c45 --no-prune --no-collapse", 1),
        ("J48 -U -O -M 1", 1),
        ("J48 -U -O", 5e-4),  # too close to cut between all neighbours
    ],
)
def test_the_screen_never_changes_the_tree(spec, unit, monkeypatch):
    task = gappy_task(4000, unit)
    screened = fitted(spec, task)
    no_column = np.zeros(6, np.uint8)
    monkeypatch.setattr(training_data.TrainingData, "is_spaced_by", lambda *_: no_column)
    assert screened.describe() == fitted(spec, task).describe()


def test_the_screen_rules_columns_out_where_values_are_missing(monkeypatch):
    task, spec, findings = gappy_task(400), "c45 --no-prune --no-collapse", []
    compiled = fitted(spec, task)
    use_plain_kernels(monkeypatch)
    screen = sys.modules[f"{growth.__package__}.screening_kernel"].Screen
    rules_out = screen.rules_out

    def watched(*arguments):
        findings.append(rules_out(*arguments))
        return findings[-1]

    monkeypatch.setattr(screen, "rules_out", watched)
    assert fitted(spec, task).describe() == compiled.describe()
    assert any(findings)


def test_rows_that_reach_many_nodes_come_a_block_at_a_time_and_add_up():
    task = gappy_task(400)
    tree = fitted("RandomTree", task).tree
    blocks = list(tree.visits(task.features.cells, task.weights))
    assert max(len(block.rows) for block in blocks) <= len(tree.kind) + len(task)
    _, nodes, weights = map(np.concatenate, zip(*blocks, strict=True))
    assert len(blocks) > 10
    assert_allclose(np.bincount(nodes, weights), tree.weight)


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

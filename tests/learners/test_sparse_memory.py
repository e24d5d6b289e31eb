"""Trees and rules on wide sparse tables: the same models as on dense ones, in little memory."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mlrun.data import ranks
from mlrun.data.table import Table
from tests.learners.trees.tree_tasks import EVERY_TREE
from tests.tasks import as_sparse, fitted, mixed_task, word_task

TREES_AND_RULES = [*EVERY_TREE, ("ripper", "classification"), ("oner", "classification")]


@pytest.mark.parametrize("cells_per_stored", [0, 1000], ids=["sparse codes", "dense codes"])
@pytest.mark.parametrize(("spec", "kind"), TREES_AND_RULES)
def test_a_sparse_table_gives_the_model_of_its_dense_form(
    spec, kind, cells_per_stored, monkeypatch
):
    """With labels, gaps, and numbers on both sides of zero."""
    monkeypatch.setattr(ranks, "_MOST_CELLS_PER_STORED", cells_per_stored)
    task, rng = mixed_task(kind, 600), np.random.default_rng(2)
    values = np.where(rng.random(task.features.values.shape) < 0.4, task.features.values, 0)
    dense = task.with_features(Table(task.features.attributes, values))
    sparse, fold = as_sparse(dense), rng.permutation(600)[:500]
    expected, model = fitted(spec, dense.take(fold)), fitted(spec, sparse.take(fold))
    assert model.describe() == expected.describe()
    assert_allclose(model.predict(sparse.features), expected.predict(dense.features))


@pytest.mark.parametrize(("spec", "kind"), TREES_AND_RULES)
def test_memory_follows_the_stored_cells(spec, kind):
    task = word_task(kind, rows=2000, words=5000)
    tracemalloc.start()
    fitted(spec, task.take(np.arange(1800))).predict(task.features)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2000 * 5000  # a byte for each cell

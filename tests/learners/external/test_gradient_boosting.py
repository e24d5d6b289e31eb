from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.saving.nodes import Decoder
from mlrun.saving.objects import Builder, Writer
from tests.tasks import as_sparse, fitted, numeric_task, rows_like


@pytest.mark.parametrize("labels", ["", "ab", "abc"])
def test_the_copied_trees_predict_as_scikit_learns_do(labels):
    rng = np.random.default_rng(0)
    outcomes = rng.integers(len(labels) or 9, size=200)
    values = rng.normal(size=(200, 3)) + outcomes[:, None]
    values[rng.random(values.shape) < 0.2] = np.nan
    task = numeric_task(values, outcomes, labels)
    ours = fitted("gradient-boosting --rounds 5", task).predict(task.features)
    declared = HistGradientBoostingClassifier if labels else HistGradientBoostingRegressor
    theirs = declared(max_iter=5).fit(values, outcomes)
    assert_allclose(ours, theirs.predict_proba(values) if labels else theirs.predict(values), 1e-6)


def with_labels(task, count):
    """The second attribute becomes nominal."""
    towns = Attribute("town", "nominal", tuple(f"t{at}" for at in range(count)))
    return task.with_features(Table([Attribute("x"), towns], task.features.values))


def towns_task(labels="abc"):
    """Town 40 has no row."""
    rng = np.random.default_rng(0)
    values = np.column_stack([rng.normal(size=800), rng.integers(40, size=800)])
    outcomes = (values[:, 1] + (values[:, 0] > 0) + (rng.random(800) < 0.2)) % 3
    values[rng.random(values.shape) < 0.1] = np.nan
    return with_labels(numeric_task(values, outcomes, labels), 41)


@pytest.mark.parametrize("labels", ["", "abc"])
@pytest.mark.parametrize("form", [lambda task: task, as_sparse])
def test_many_labels_are_scikit_learns_categories(labels, form):
    task = towns_task(labels)
    model = fitted("gradient-boosting --rounds 5", form(task))
    declared = HistGradientBoostingClassifier if labels else HistGradientBoostingRegressor
    theirs = declared(max_iter=5, categorical_features=[1]).fit(task.features.values, task.outcomes)
    rows = rows_like(task, *task.features.values, [0.5, 40])
    expected = (theirs.predict_proba if labels else theirs.predict)(rows.values)
    assert_allclose(model.predict(rows), expected, 1e-6)
    assert model.describe().endswith("2 encoded columns")


def test_more_labels_than_one_column_holds_are_all_told_apart():
    towns = np.arange(300.0).repeat(25)
    task = with_labels(numeric_task(np.column_stack([0 * towns, towns]), towns % 2, "ab"), 300)
    model = fitted("gradient-boosting --rounds 3", task)
    assert (model.predict(task.features).argmax(axis=1) == task.classes).all()


def test_sets_of_labels_are_stored_and_checked():
    task, blocks = towns_task(), []
    model = fitted("gradient-boosting --rounds 2", task)
    writer = Writer(lambda block: blocks.append(bytearray(block)) or len(blocks) - 1)
    stored = writer.value(model)
    loaded = Builder().value(Decoder(writer.objects, blocks.__getitem__).value(stored))
    assert_allclose(loaded.predict(task.features), model.predict(task.features))
    with pytest.raises(ValueError, match="sets of labels"):
        replace(model, left_sets=model.left_sets[:-1])
    with pytest.raises(ValueError, match="out of range"):
        replace(model.categories, codes=(model.categories.codes[0] + 255,))

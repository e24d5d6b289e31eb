import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mlrun.data.load import load
from mlrun.learners.neighbours import k_means as module
from mlrun.learners.neighbours.k_means import KMeans, Scaling
from mlrun.support.java_random import JavaRandom
from tests.learners.neighbours.oracle import awkward_table
from tests.tasks import numeric_task


def prepared(table, weights=None):
    weights = np.ones(len(table)) if weights is None else weights
    scaling = Scaling.of(table, weights)
    return scaling, KMeans(table.attributes, scaling.points(table), weights)


def test_iris_from_wekas_starting_rows_gives_wekas_clusters():
    table = load("iris.arff").table.select(range(4))
    scaling, k_means = prepared(table)
    starts = [[6.1, 2.9, 4.7, 1.4], [6.2, 2.9, 4.3, 1.3], [6.9, 3.1, 5.1, 2.3]]
    rows = [table.values.tolist().index(start) for start in starts]
    found = k_means.run(k_means.points[rows])
    assert (round(found.error, 4), found.passes) == (6.9981, 6)
    assert np.bincount(found.members).tolist() == [61, 50, 39]
    assert_allclose(scaling.table(found.centres).values[1], [5.006, 3.418, 1.464, 0.244])


@pytest.mark.parametrize("kind", ["mixed", "missing", "flat"])
def test_skipping_settled_points_changes_nothing(kind):
    table, weights = awkward_table(kind, 400), np.arange(400) % 3 + 1.0
    _, k_means = prepared(table, weights)
    points, nominal = k_means.points, np.array([a.is_nominal for a in table.attributes])
    centres = k_means.k_means_plus_plus(6, JavaRandom(1))
    found = k_means.run(centres)
    for _ in range(found.passes):
        gaps = points[:, None] - centres
        members = (np.where(nominal, gaps != 0, gaps) ** 2).sum(axis=2).argmin(axis=1)
        for cluster in range(6):
            own, own_weights = points[members == cluster], weights[members == cluster]
            centres[cluster] = np.average(own, axis=0, weights=own_weights)
            for column in np.flatnonzero(nominal):
                centres[cluster, column] = np.bincount(
                    own[:, column].astype(int), own_weights
                ).argmax()
    assert_array_equal(found.members, members)
    assert_allclose(found.centres, centres)


def test_there_are_no_more_starts_than_distinct_points():
    _, k_means = prepared(awkward_table("duplicates", 200))
    found = k_means.run(k_means.k_means_plus_plus(30, JavaRandom(1)))
    assert len(found.centres) == 12
    assert found.error == pytest.approx(0)


def test_an_empty_cluster_vanishes():
    _, k_means = prepared(awkward_table("flat", 50))
    found = k_means.run(np.array([[0.0, 0.0], [50.0, 50.0], [1.0, 1.0]]))
    assert len(found.centres) == 2
    assert set(found.members) == {0, 1}


@pytest.mark.parametrize("values", [2, 1000], ids=["ties", "no ties"])
def test_matrix_products_change_nothing(values, monkeypatch):
    cells = np.random.default_rng(0).integers(values, size=(500, 30))
    _, k_means = prepared(numeric_task(cells, np.zeros(500)).features)
    found = k_means.run(k_means.points[:9])
    monkeypatch.setattr(module, "_FEWEST_PRODUCT_COLUMNS", 31)
    plain = k_means.run(k_means.points[:9])
    assert_array_equal(found.members, plain.members)
    assert (found.error, found.passes) == (plain.error, plain.passes)

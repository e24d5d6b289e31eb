import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from mlrun.data.attribute import Attribute
from mlrun.data.load import load
from mlrun.data.table import Table
from mlrun.mining.points.distances import distances_of, query_rows
from mlrun.mining.points.space import Points
from tests.mining.points.tables import embedded, mixed_frame


def measured(points, queries):
    return np.vstack([tile.copy() for _, tile in distances_of(points).tiles(queries)])


def test_mixed_rows_are_as_far_apart_as_their_indicators():
    frame, queries = mixed_frame(), np.array([0, 17, 449])
    points = Points.of(load(frame.drop(columns="class")).table, np.ones(len(frame)))
    matrix = embedded(frame)
    assert_allclose(measured(points, queries), cdist(matrix, matrix[queries]), atol=1e-10)


def test_near_rows_far_from_the_centre_keep_their_digits():
    values = np.array([[0, 0], [1e12, 0], [1e12 + 3, 4], [1e12, 0]])
    points = Points.of(Table([Attribute("a"), Attribute("b")], values), np.ones(4), False)
    assert measured(points, np.array([1]))[1:, 0].tolist() == [0, 5, 0]


def test_large_data_is_sampled_by_the_seed_among_rows_with_weight():
    weights = np.arange(50_000) % 2
    drawn = query_rows(weights, None, 1)
    assert len(set(drawn)) == 2000
    assert weights[drawn].all()
    assert_array_equal(drawn, query_rows(weights, None, 1))
    assert set(drawn) != set(query_rows(weights, None, 2))
    assert len(query_rows(weights, "all", 1)) == 25_000
    assert len(query_rows(weights[:40_000], None, 1)) == 20_000

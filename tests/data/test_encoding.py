from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from mlrun.data.attribute import Attribute
from mlrun.data.encoding import ColumnStatistics, Encoding
from mlrun.data.table import Table

NAN = np.nan
ATTRIBUTES = (
    Attribute("size"),
    Attribute("colour", "nominal", ("red", "green", "blue")),
    Attribute("ripe", "nominal", ("no", "yes")),
    Attribute("empty"),
)
CELLS = np.array([[0, 0, 1, NAN], [-4, 2, NAN, NAN], [NAN, NAN, 0, NAN], [99, 1, 1, NAN]])
WEIGHTS = np.array([1.0, 3.0, 2.0, 0.0])


@pytest.fixture(params=[np.asarray, np.asfortranarray, sparse.csr_array])
def table(request):
    return Table(ATTRIBUTES, request.param(CELLS))


def dense(matrix):
    return matrix.toarray() if sparse.issparse(matrix) else matrix


def test_statistics_weigh_the_known_cells(table):
    found = ColumnStatistics.of(table, WEIGHTS)
    figures = np.array([found.known, found.lows, found.highs, found.means, found.deviations])
    assert_allclose(figures[:, 0], [4, -4, 0, -3, 3**0.5])
    assert_allclose(found.sample_deviations[0], 2)
    assert_array_equal(figures[:, 3], 0)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(("offset", "unit"), [(1e8, 1), (0, 1e300), (0, 1e-300), (0.1, 0)])
def test_deviations_survive_offsets_and_extremes(form, offset, unit):
    column = offset + unit * np.tile([-1.0, 1.0], 150)
    found = ColumnStatistics.of(Table(ATTRIBUTES[:1], form(column[:, None])), np.ones(300))
    assert_allclose(found.deviations, unit, rtol=1e-12)
    assert_allclose(found.means, offset, atol=unit * 1e-12)


def test_a_matrix_has_means_modes_and_indicators(table):
    encoding = Encoding.fit(table, WEIGHTS)
    matrix = encoding.matrix(table.take([2, 1, 0]))
    colours = ["colour=red", "colour=green", "colour=blue"]
    assert encoding.names == ["size", *colours, "ripe=yes", "empty"]
    assert sparse.issparse(matrix) == table.is_sparse
    assert_allclose(dense(matrix), [[-3, 0, 0, 1, 0, 0], [-4, 0, 0, 1, 0, 0], [0, 1, 0, 0, 1, 0]])


def test_without_imputing_every_indicator_of_a_missing_label_is_missing(table):
    encoding = Encoding.fit(table, WEIGHTS, merge_binary=False)
    encoding = replace(encoding, fills=np.full_like(encoding.fills, np.nan))
    expected = [[-4, 0, 0, 1, NAN, NAN, NAN], [NAN, NAN, NAN, NAN, 1, 0, NAN]]
    assert_array_equal(dense(encoding.matrix(table.take([1, 2]))), expected)


def test_scaling_centres_only_dense_tables(table):
    matrix = Encoding.fit(table, WEIGHTS, "normalise").matrix(table, np.float32, "C", limit=10)
    expected = [0, -1, -0.75, 10] if table.is_sparse else [1, 0, 0.25, 10]
    assert_array_equal(dense(matrix)[:, 0], expected)
    assert matrix.dtype == np.float32


def test_the_form_of_the_training_table_decides_that_of_every_matrix(table):
    for form in (np.asarray, sparse.csr_array):
        train = Table(ATTRIBUTES, form(CELLS))
        encoding = Encoding.fit(train, WEIGHTS, "standardise")
        assert sparse.issparse(encoding.matrix(table)) == train.is_sparse
        assert_allclose(dense(encoding.matrix(table)), dense(encoding.matrix(train)))


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_a_missing_label_becomes_the_commonest(form):
    cells = np.array([[0, 0, 0, 0, 1], [0, 0, 1, 1, 1], [0, 0, 0, 2, 2], [0, 1, 2, 2, np.nan]]).T
    table = Table([Attribute(name, "nominal", tuple("xyz")) for name in "abcd"], form(cells))
    assert Encoding.fit(table, np.ones(5)).fills.tolist() == [0, 1, 0, 2]

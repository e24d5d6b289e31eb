"""Wide sparse tables give the results of their dense form, in little memory."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array

import mlrun
from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from tests.tasks import word_task


def dense_and_sparse():
    """With labels, gaps, weights, equal rows, a constant column and one that is far from zero."""
    rng = np.random.default_rng(1)
    cells = rng.normal(size=(120, 100)) * (rng.random((120, 100)) < 0.06)
    cells[:, :3] = rng.integers([2, 3, 30], size=(120, 3))
    cells[:, 3], cells[:, 4] = 7, 1e9 + rng.random(120)
    cells[3, 1] = cells[5, 9] = np.nan
    cells[11] = cells[10]
    dataset = mlrun.load(pd.DataFrame(rng.random(cells.shape)))
    attributes = list(dataset.attributes)
    for at, count in enumerate([2, 3, 30]):
        attributes[at] = Attribute(f"n{at}", "nominal", tuple(f"v{n}" for n in range(count)))
    weights = rng.integers(4, size=120).astype(float)
    return [
        replace(dataset, table=Table(attributes, form), weights=weights)
        for form in (cells, csr_array(cells))
    ]


@pytest.mark.parametrize(
    "learner",
    ["kmeans -k 4", "SimpleKMeans -N 3", "kmeans -k 3 --no-normalise", "agglomerative -k 4"],
)
def test_the_clusters_are_those_of_the_dense_form(learner):
    both = dense_and_sparse()
    if "agglomerative" in learner:
        both = [replace(each, weights=np.ones(120)) for each in both]
    dense, sparse = (mlrun.cluster(each, learner).clustering for each in both)
    assert sparse.points.is_sparse
    assert_array_equal(sparse.partition.members, dense.partition.members)
    assert sparse.summary == pytest.approx(dense.summary)
    assert_allclose(sparse.centres.values, dense.centres.values, atol=1e-12)
    assert_allclose(sparse.overall_centre.values, dense.overall_centre.values, atol=1e-12)


def test_the_projection_is_that_of_the_dense_form():
    dense, sparse = (mlrun.project(each).figures() for each in dense_and_sparse())
    assert sparse == pytest.approx(dense)


@pytest.mark.parametrize("command", [mlrun.cluster, mlrun.project])
def test_memory_follows_the_stored_cells(command):
    words = word_task("classification", rows=1500, words=20_000).features
    dataset = replace(mlrun.load(pd.DataFrame({"x": np.arange(1500) / 7})), table=words)
    command(dense_and_sparse()[1])  # so that imports are not counted
    tracemalloc.start()
    command(dataset, jobs=1)  # the neighbour search has buffers of up to 20 MB for each thread
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * 1500 * 20_000  # a quarter of the dense table

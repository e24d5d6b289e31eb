import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.support.errors import MlrunError
from tests.filters.tasks import filtered, fit, names, task_of
from tests.tasks import sample


def task_with(cells):
    table = Table([Attribute(f"x{at}") for at in range(cells.shape[1])], cells)
    return task_of({"x": np.zeros(len(table))}).with_features(table)


def test_iris_has_wekas_components():
    transform, task = fit("pca", sample("iris"))
    assert names(task.features) == ["pc1", "pc2"]
    assert_allclose(transform.shares, [0.7277, 0.23031], atol=1e-5)
    assert "pc1  72.8%  +0.581 petallength +0.566 petalwidth" in transform.describe()


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("shape", [(30, 8), (8, 30)])
def test_the_scores_are_those_of_the_singular_value_decomposition(shape, form):
    values = np.random.default_rng(1).poisson(0.8, shape).astype(float)
    left, sizes, _ = np.linalg.svd(values - values.mean(axis=0), full_matrices=False)
    table = filtered("pca --no-standardise --components 3", task_with(form(values)))
    assert_allclose(np.abs(table.values), np.abs(left * sizes)[:, :3], atol=1e-9)


def test_a_few_components_of_a_large_table_are_found_by_iteration():
    rng = np.random.default_rng(1)
    values = sparse.csr_array(np.kron(rng.poisson(0.5, (11, 12)), np.ones((100, 100))))
    small = values[::100, ::100].toarray()
    left, sizes, _ = np.linalg.svd(small - small.mean(axis=0), full_matrices=False)
    table = filtered("pca --no-standardise --components 2", task_with(values))
    assert_allclose(np.abs(table.values[::100]), 10 * np.abs(left * sizes)[:, :2], atol=1e-8)


def test_no_component_is_made_of_rounding():
    task = task_of({"x": [1, 2, 4], "twice": [2, 4, 8], "same": [0.1] * 3, "kept": list("aba")})
    assert names(filtered("pca --components 3 --columns x,twice,same", task)) == ["pc1", "kept"]


def test_a_full_analysis_of_a_huge_table_is_refused():
    with pytest.raises(MlrunError, match="Give it --components, below 600"):
        fit("pca", task_with(sparse.eye_array(6000, format="csr")))

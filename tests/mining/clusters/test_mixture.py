"""The expected figures are Weka's, or those of the distributions that made the rows."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array

import mlrun
from mlrun.data.attribute import Attribute
from mlrun.data.dataset import Dataset
from mlrun.data.table import Table


def test_em_finds_wekas_mixture_of_iris():
    report = mlrun.cluster("iris.arff", "EM", class_="last")
    assert report.figures()["log_likelihood"] == pytest.approx(-1.60803, abs=1e-3)
    assert "Number of clusters selected by cross validation: 5" in report.text()


def test_validation_finds_groups_of_numbers_and_labels_with_gaps():
    rng = np.random.default_rng(1)
    groups = np.arange(450) % 3
    frame = pd.DataFrame(
        {
            "x": rng.normal(8 * groups, 1 + groups / 2),
            "y": np.where(rng.random(450) < 0.01, np.nan, rng.normal(size=450)),
            "colour": np.where(rng.random(450) < 0.1 + 0.4 * groups, "red", "blue"),
            "group": np.array(["a", "b", "c"])[groups],
        }
    )
    figures = mlrun.cluster(frame, "mixture", class_="group").figures()
    assert figures["clusters"] == 3
    assert figures["adjusted_rand"] > 0.9


def test_one_normal_cloud_is_one_cluster():
    frame = pd.DataFrame(np.random.default_rng(2).normal(size=(300, 2)), columns=["x", "y"])
    figures = mlrun.cluster(frame, "mixture").figures()
    expected = -1 - np.log(2 * np.pi * frame.std(ddof=0).prod())
    assert (figures["clusters"], figures["log_likelihood"]) == (1, pytest.approx(expected))


def dataset(cells):
    attributes = [Attribute(f"x{at}") for at in range(cells.shape[1])]
    return Dataset("rows", Table(attributes, cells), np.ones(cells.shape[0]))


def test_sparse_rows_give_the_same_mixture():
    cells = np.random.default_rng(3).poisson([[0.2, 9, 0.1], [9, 0.1, 0.3]] * 40).astype(float)
    dense, sparse = (mlrun.cluster(dataset(c), "mixture", k=2) for c in (cells, csr_array(cells)))
    assert_allclose(dense.figures()["log_likelihood"], sparse.figures()["log_likelihood"])


@pytest.mark.parametrize("learner", ["mixture", "EM", "mixture -k 3"])
@pytest.mark.parametrize(
    "rows", [[[1, 2], [1, 3]], [[1, 2]] * 5, [[1e300, np.nan], [-1e300, np.nan], [0, np.nan]]]
)
def test_degenerate_rows_have_a_likelihood(learner, rows):
    report = mlrun.cluster(dataset(np.array(rows, float)), learner)
    assert np.isfinite(report.figures()["log_likelihood"])

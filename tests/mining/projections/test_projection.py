import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist, pdist
from sklearn.decomposition import PCA
from sklearn.manifold import trustworthiness
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import scale

from mlrun.api.project import project
from tests.mining.points.tables import mixed_frame, weighted_and_repeated

FRAME = mixed_frame()
INDICATORS = [FRAME[["open"]] == "yes", pd.get_dummies(FRAME[["colour", "town"]])]
MATRIX = np.hstack([np.nan_to_num(scale(FRAME.select_dtypes("number"))), *INDICATORS])


def nearest(matrix, k):
    return NearestNeighbors(n_neighbors=k).fit(matrix).kneighbors(return_distance=False)


def test_the_components_are_scikit_learns():
    report, pca = project(FRAME, class_="class", components=3), PCA(3, svd_solver="full")
    assert_allclose(report.coordinates, pca.fit_transform(MATRIX), atol=1e-8)
    components = report.to_dict()["components"]
    assert_allclose([each["share"] for each in components], pca.explained_variance_ratio_)
    assert_allclose([each["variance"] for each in components], report.coordinates.var(axis=0))
    assert_allclose([list(c["loadings"].values()) for c in components], pca.components_, atol=1e-8)


@pytest.mark.parametrize("k", [1, 12])
def test_the_measures_are_scikit_learns(k):
    report = project(FRAME, class_="class", neighbours=k)
    plane, classes, figures = report.coordinates, FRAME["class"].to_numpy(), report.figures()
    before, after = nearest(MATRIX, k), nearest(plane, k)
    expected = {
        "trustworthiness": trustworthiness(MATRIX, plane, n_neighbors=k),
        "continuity": trustworthiness(plane, MATRIX, n_neighbors=k),
        "neighbour_error": 1 - (before[:, :, None] == after[:, None]).any(axis=2).mean(),
        "distance_correlation": np.corrcoef(pdist(MATRIX), pdist(plane))[0, 1],
        "class_error": np.mean(classes[after[:, 0]] != classes),
        "class_error_before": np.mean(classes[before[:, 0]] != classes),
    }
    assert {name: figures[name] for name in expected} == pytest.approx(expected, rel=1e-9)


def test_a_sample_estimates_the_whole():
    whole, sampled = (project(FRAME, class_="class", sample=size) for size in ("all", 200))
    assert sampled.figures() != whole.figures()
    assert sampled.figures() == pytest.approx(whole.figures(), abs=0.05)
    assert "estimated from 200 of the 450 rows, drawn with seed 1." in sampled.text()


def test_keeping_every_component_loses_nothing_though_distances_tie():
    figures = project("contact-lenses.arff", variance=1).figures()
    assert (figures["trustworthiness"], figures["continuity"]) == (1, 1)
    assert figures["neighbour_error"] == 0
    assert figures["distance_correlation"] == pytest.approx(1)


def test_weights_count_in_the_components_and_in_the_pairs():
    frame = FRAME[["size", "age", "rate"]].dropna()
    weighted, copies = weighted_and_repeated(frame)
    report, weights = project(weighted), weighted.weights
    plane = report.coordinates
    assert_allclose(plane.repeat(weights.astype(int), 0), project(copies).coordinates, atol=1e-8)
    matrix = frame.to_numpy() / copies.table.values.std(axis=0)
    pairs = (np.outer(weights, weights) - np.diag(weights**2)).ravel()
    moments = np.cov(cdist(matrix, matrix).ravel(), cdist(plane, plane).ravel(), aweights=pairs)
    expected = moments[0, 1] / np.sqrt(moments[0, 0] * moments[1, 1])
    assert report.figures()["distance_correlation"] == pytest.approx(expected)


def test_neighbourhoods_stay_under_half_the_rows():
    assert project("weather.numeric.arff", neighbours=50).to_dict()["neighbours"] == 6

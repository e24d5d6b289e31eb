from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from sklearn.ensemble import IsolationForest
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.neighbors import LocalOutlierFactor, NearestNeighbors
from sklearn.preprocessing import minmax_scale

import mlrun
from mlrun.api.outliers import outliers
from mlrun.data.table import Table
from tests.mining.points.tables import embedded, mixed_frame, numbers_of

FRAME = mixed_frame()


def scores(learner, frame=FRAME, **settings):
    return outliers(frame, learner, class_="class", **settings).scores


def test_neighbour_distances_are_scikit_learns():
    distances = NearestNeighbors(n_neighbors=7).fit(embedded(FRAME)).kneighbors()[0]
    assert_allclose(scores("knn -k 7"), distances[:, -1])
    assert_allclose(scores("knn -k 7 --score mean"), distances.mean(axis=1))


def test_local_outlier_factors_are_scikit_learns():
    expected = -LocalOutlierFactor().fit(embedded(FRAME)).negative_outlier_factor_
    assert_allclose(scores("lof"), expected)


def test_many_equal_rows_are_as_dense_as_the_densest_others():
    found = outliers(pd.DataFrame({"x": [0.5, 0.5, 0.5, 1.5, 8.5]}), "lof -k 2").scores
    assert_allclose(found, [1, 1, 1, 1, 7.5])


def test_isolation_is_scikit_learns_with_the_same_seed():
    matrix = minmax_scale(numbers_of(FRAME))
    expected = -IsolationForest(n_estimators=10, random_state=5).fit(matrix).score_samples(matrix)
    assert_allclose(scores("isolation-forest --trees 10", ignore="4-6", seed=5), expected)


@pytest.mark.parametrize("positive", [None, "b"])
def test_the_areas_are_scikit_learns_on_the_rows_with_a_class(positive):
    frame = FRAME.copy()
    frame.loc[:49, "class"] = None
    report = outliers(frame, class_="class", positive=positive)
    label = positive or frame["class"].value_counts().idxmin()
    judged = frame["class"][50:] == label, report.scores[50:]
    assert report.positive == label
    assert report.figures()["roc_area"] == pytest.approx(roc_auc_score(*judged))
    assert report.figures()["prc_area"] == pytest.approx(average_precision_score(*judged))
    assert report.figures()["median_score"] == pytest.approx(pd.Series(report.scores).median())


def test_sparse_rows_are_scored_and_projected_as_dense_ones():
    rng = np.random.default_rng(1)
    cells = rng.normal(size=(80, 100)) * (rng.random((80, 100)) < 0.08)
    cells[3, 5] = np.nan
    dense = mlrun.load(pd.DataFrame(cells))
    both = dense, replace(dense, table=Table(dense.attributes, csr_array(cells)))
    for learner in ("lof", "knn --no-normalise", "isolation-forest"):
        assert_allclose(*(outliers(each, learner).scores for each in both))
    assert mlrun.project(both[1]).figures() == pytest.approx(mlrun.project(dense).figures())

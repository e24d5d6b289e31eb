import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.cluster import hierarchy
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import rand_score

from mlrun.api.cluster import cluster
from mlrun.support.errors import MlrunError
from tests.mining.points.tables import embedded, mixed_frame

FRAME = mixed_frame()


@pytest.mark.parametrize("linkage", ["ward", "single", "complete", "average"])
def test_the_clusters_are_scikit_learns(linkage):
    members = cluster(FRAME, "agglomerative", linkage=linkage, k=7, ignore="class").assignments
    expected = AgglomerativeClustering(7, linkage=linkage).fit_predict(embedded(FRAME))
    assert rand_score(expected, members) == 1
    assert list(dict.fromkeys(members)) == list(range(7))


@pytest.mark.parametrize("linkage", ["weighted", "centroid", "median"])
def test_the_merges_are_scipys(linkage):
    report = cluster(FRAME, "agglomerative", linkage=linkage, k=5, ignore="class").to_dict()
    assert_allclose(report["merges"], hierarchy.linkage(embedded(FRAME), linkage), atol=1e-9)
    assert report["summary"]["clusters"] == 5


@pytest.mark.parametrize("copies", [1, 3])
def test_wards_merges_by_centroids_are_scipys(monkeypatch, copies):
    monkeypatch.setattr("mlrun.mining.clusters.agglomerative._FEWEST_ROWS_BY_CENTROIDS", 0)
    monkeypatch.setattr("mlrun.mining.clusters.agglomerative._MOST_COLUMNS_BY_CENTROIDS", 1000)
    frame = pd.concat([FRAME[:60]] * copies, ignore_index=True)
    merges = np.array(cluster(frame, "agglomerative", ignore="class").to_dict()["merges"], float)
    expected = hierarchy.linkage(embedded(frame), "ward")
    assert_allclose(hierarchy.cophenet(merges), hierarchy.cophenet(expected), atol=1e-9)
    assert_allclose(merges[-59:, 2:], expected[-59:, 2:])


def test_tied_merges_still_give_k_clusters():
    report = cluster(pd.DataFrame({"x": np.arange(9.0)}), "HierarchicalClusterer -N 4", id="none")
    assert report.figures()["clusters"] == 4


def test_too_many_rows_are_refused():
    with pytest.raises(MlrunError) as error:
        cluster(pd.DataFrame({"x": np.arange(25_001) / 7}), "agglomerative")
    assert str(error.value) == (
        "agglomerative needs the distance of every pair of rows, so it takes at most 25,000 rows, "
        "and there are 25,001.\n  Use --learner kmeans, or fewer rows."
    )

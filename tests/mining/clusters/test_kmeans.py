import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.preprocessing import minmax_scale

from mlrun.api.cluster import cluster
from mlrun.data.load import load


@pytest.mark.parametrize(
    ("data", "flags", "iterations", "error", "incorrect"),
    [
        ("iris.arff", "-N 3", 6, 6.998114004826762, 17),
        ("labor.arff", "-N 5", 4, 92.49908328241625, 31),
        ("vote.arff", "-N 5", 3, 1177, 147),
        ("contact-lenses.arff", "-N 7", 2, 20, 16),
        ("glass.arff", "-N 6 -I 2", 2, 23.299696336392945, 123),
        ("glass.arff", "-N 4 -A 'weka.core.EuclideanDistance -D'", 6, 494.68709047103226, 105),
    ],
)
def test_wekas_figures(data, flags, iterations, error, incorrect):
    figures = cluster(data, f"SimpleKMeans {flags}", class_="last").figures()
    assert (figures["iterations"], figures["incorrect"]) == (iterations, incorrect)
    assert figures["within_error"] == pytest.approx(error, rel=1e-12)


def test_a_given_seed_replaces_wekas():
    given = cluster("iris.arff", "SimpleKMeans -N 5", seed=3).assignments
    assert_array_equal(given, cluster("iris.arff", "SimpleKMeans -N 5 -S 3").assignments)
    assert (given != cluster("iris.arff", "SimpleKMeans -N 5").assignments).any()


def test_restarts_find_scikit_learns_least_error():
    matrix = minmax_scale(load("iris.arff").table.values[:, :4])
    least = KMeans(3, n_init=20, random_state=0).fit(matrix).inertia_
    found = cluster("iris.arff", k=3, ignore="last").figures()["within_error"]
    assert found == pytest.approx(least)


def test_on_large_data_the_race_finds_the_blobs_whatever_the_threads():
    matrix, blobs = make_blobs(13_000, 40, centers=4, cluster_std=4, random_state=0)
    frame = pd.DataFrame(matrix).assign(blob=blobs)
    one, two = (cluster(frame, k=4, class_="blob", sample=200, jobs=jobs) for jobs in (1, 2))
    assert one.figures()["incorrect"] == 0
    assert one.figures() == two.figures()


def test_a_run_that_is_cut_short_says_so():
    report = cluster("glass.arff", "SimpleKMeans -N 6 -I 2", class_="last")
    assert report.warnings == ["Rows were still moving after the last pass; raise --max-passes."]


@pytest.mark.parametrize("learner", ["kmeans", "SimpleKMeans", "agglomerative"])
def test_equal_rows_are_never_split(learner):
    report = cluster(pd.DataFrame({"x": np.tile([0.5, 0.7], 10)}), learner, k=4)
    assert report.figures()["clusters"] == 2
    assert report.warnings[0].startswith("Found 2 clusters and not 4")

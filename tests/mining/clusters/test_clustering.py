import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics

from mlrun.api.cluster import cluster
from mlrun.mining.points.options import swept_counts
from mlrun.support.errors import MlrunError
from tests.mining.points.tables import embedded, mixed_frame, weighted_and_repeated

FRAME = mixed_frame()


@pytest.mark.parametrize("learner", ["kmeans -k 4", "agglomerative -k 9 --linkage single"])
def test_the_measures_are_scikit_learns(learner):
    report = cluster(FRAME, learner, class_="class")
    matrix, members, figures = embedded(FRAME), report.assignments, report.figures()
    expected = {
        "silhouette": metrics.silhouette_score(matrix, members),
        "davies_bouldin": metrics.davies_bouldin_score(matrix, members),
        "rand": metrics.rand_score(FRAME["class"], members),
        "adjusted_rand": metrics.adjusted_rand_score(FRAME["class"], members),
    }
    assert {name: figures[name] for name in expected} == pytest.approx(expected, abs=1e-7)


def test_sampled_rows_are_compared_with_all_rows():
    report = cluster(FRAME, k=3, ignore="class", sample=50, seed=4)
    exact = metrics.silhouette_samples(embedded(FRAME), report.assignments)
    assert report.figures()["silhouette"] == pytest.approx(exact[report.clustering.queries].mean())
    assert report.to_dict()["sample"] == {"rows": 50, "of": 450, "seed": 4}
    assert "estimated from 50 of the 450 rows, drawn with seed 4." in report.text()


def test_a_weight_counts_as_so_many_rows():
    frame = FRAME[["size", "age", "class"]].dropna()
    frame = frame.assign(size=frame["size"] + 50 * frame["class"].cat.codes * (frame.index % 9 > 0))
    weighted, copies = (
        cluster(data, k=3, class_="class").clustering.summary
        for data in weighted_and_repeated(frame)
    )
    assert weighted == pytest.approx(copies)
    assert weighted["incorrect"] > 0 and weighted["adjusted_rand"] < 1


def test_the_class_never_moves_a_row():
    shuffled = FRAME.assign(**{"class": FRAME["class"].to_numpy()[::-1]})
    first, second = (cluster(each, class_="last", sweep="2-4") for each in (FRAME, shuffled))
    assert_array_equal(first.assignments, second.assignments)


def test_a_sweep_has_the_figures_of_single_runs_and_keeps_the_best_silhouette():
    report = cluster(FRAME, ignore="class", sweep=range(1, 5))
    singles = [cluster(FRAME, ignore="class", k=k).figures()["silhouette"] for k in range(1, 5)]
    assert_allclose(report.columns()["silhouette"], singles)
    assert report.clusterer.k == 1 + np.nanargmax(singles)


def test_rows_without_a_class_are_clustered_but_not_judged():
    frame = FRAME.copy()
    frame.loc[:99, "class"] = None
    report = cluster(frame, k=3, class_="class")
    expected = metrics.adjusted_rand_score(FRAME["class"][100:], report.assignments[100:])
    assert report.figures()["adjusted_rand"] == pytest.approx(expected)
    assert "Ignored class unknown instances :  100" in report.text()


def test_sweeps_are_ranges_and_lists():
    assert swept_counts(["8", "2-4", "3..5"]) == [2, 3, 4, 5, 8]


@pytest.mark.parametrize(
    ("item", "message"),
    [
        ("5-2", "--sweep takes numbers of clusters from 1 to 2,000, not '5-2'."),
        ("two", "--sweep takes numbers of clusters from 1 to 2,000, not 'two'."),
        ("1-101", "--sweep tries at most 100 numbers, and these are 101."),
    ],
)
def test_bad_sweeps(item, message):
    with pytest.raises(MlrunError) as error:
        swept_counts([item])
    assert error.value.message == message

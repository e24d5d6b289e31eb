import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import mlrun
from mlrun.reports.newick import newick
from mlrun.support.errors import MlrunError

GIVEN = "neighbour-joining --distance given"


def path_lengths(merges, branches):
    rows = len(merges) + 1
    below, lengths = [{row: 0} for row in range(rows)], np.zeros((rows, rows))
    for pair, own in zip(merges[:, :2].astype(int), branches, strict=True):
        left, right = (
            {row: depth + length for row, depth in below[node].items()}
            for node, length in zip(pair, own, strict=True)
        )
        lengths[np.ix_(list(left), list(right))] = np.add.outer([*left.values()], [*right.values()])
        below.append(left | right)
    return lengths + lengths.T


@pytest.mark.parametrize("rows", [2, 3, 4, 30])
def test_a_tree_is_recovered_from_its_path_lengths(rows):
    random, free, merges = np.random.default_rng(rows), list(range(rows)), []
    for node in range(rows, 2 * rows - 1):
        random.shuffle(free)
        merges.append([free.pop(), free.pop()])
        free.append(node)
    distances = path_lengths(np.array(merges), random.uniform(0.1, 5, (rows - 1, 2)))
    found = mlrun.cluster(pd.DataFrame(distances).add_prefix("to"), GIVEN).clustering.partition
    assert_allclose(path_lengths(found.merges, found.branches), distances)
    assert found.merges[-1, 2] == pytest.approx(distances.max() / 2)


def test_the_nearest_rows_need_not_be_neighbours(tmp_path):
    """The branches to A, B, C and D are 1, 5, 1 and 4, and the one in the middle is 1."""
    (tmp_path / "d.csv").write_text("name,A,B,C,D\nA,0,,,\nB,6,0,,\nC,3,7,0,\nD,6,10,5,0\n")
    report = mlrun.cluster(tmp_path / "d.csv", GIVEN, id="name", newick=tmp_path / "tree.nwk")
    assert (tmp_path / "tree.nwk").read_text() == report.newick + "\n"
    assert report.newick in report.text()
    for branch in ("A:1", "B:5", "C:1", "D:4"):
        assert branch in report.newick
    assert "(C:1,D:4)" in report.newick or "(D:4,C:1)" in report.newick


def test_newick_quotes_names_and_spans_the_heights_of_a_linkage():
    merges = np.array([[0, 1, 1.5, 2], [2, 3, 4, 3]])
    assert newick(merges, ["a", "it's", "b_(c)"]) == "('b_(c)':4,(a:1.5,'it''s':1.5):2.5);"


def test_the_cut_finds_three_groups_that_lie_apart():
    centres = np.repeat([[0, 0], [9, 0], [0, 20]], 20, axis=0)
    rows = pd.DataFrame(np.random.default_rng(0).normal(centres, 0.3), columns=["x", "y"])
    members = mlrun.cluster(rows, "neighbour-joining", k=3, normalise=False).assignments
    assert members.tolist() == [0] * 20 + [1] * 20 + [2] * 20


def test_mistakes_are_named(tmp_path):
    with pytest.raises(MlrunError, match="no 150 by 150 matrix"):
        mlrun.cluster("iris.arff", GIVEN)
    with pytest.raises(MlrunError, match="row 1 of 'b' is no distance"):
        mlrun.cluster(pd.DataFrame({"a": [0, 2.5], "b": [1.5, 0]}), GIVEN)
    with pytest.raises(MlrunError, match="kmeans builds no tree"):
        mlrun.cluster("iris.arff", newick=tmp_path / "tree.nwk")

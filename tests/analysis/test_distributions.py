import numpy as np

from mlrun.analysis.distributions import Groups, class_groups, histogram_by_group
from mlrun.data.attribute import Attribute


def test_rare_classes_share_a_group():
    target = Attribute("c", "nominal", ("a", "b", "c", "d"))
    groups = class_groups(target, np.array([3, 3, 3, 1, 1, 0, np.nan]), 3)
    assert groups.labels == ["b", "d", "all others"]
    assert groups.codes.tolist() == [1, 1, 1, 0, 0, 2, 2]


def test_a_numeric_class_is_cut_into_quarters():
    groups = class_groups(Attribute("y"), np.arange(1.0, 9), 7)
    assert groups.labels == ["up to 2", "over 2, up to 4", "over 4, up to 6", "over 6"]
    assert groups.codes.tolist() == [0, 0, 1, 1, 2, 2, 3, 3]


def test_histograms_are_numpys():
    cells, codes = np.random.default_rng(1).normal(size=200), np.arange(200) % 2
    counts = histogram_by_group(cells, Groups(["p", "q"], codes))
    expected, _ = np.histogram(cells[codes == 1], 20, (cells.min(), cells.max()))
    assert counts[:, 1].tolist() == expected.tolist()

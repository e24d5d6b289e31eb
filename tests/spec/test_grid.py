import pytest

from mlrun import MlrunError
from mlrun.spec.grid import combinations, grid_values


@pytest.mark.parametrize(
    ("given", "values"),
    [
        ({"from": 1, "to": 7, "step": 2}, [1, 3, 5, 7]),
        ({"from": 0.1, "to": 0.3, "step": 0.1}, [0.1, 0.2, 0.3]),
        ({"from": 0.01, "to": 10, "steps": 4, "log": True}, [0.01, 0.1, 1, 10]),
        ({"from": 0, "to": 1, "steps": 5}, [0, 0.25, 0.5, 0.75, 1]),
        (3, [3]),
    ],
)
def test_a_range_includes_both_ends(given, values):
    assert grid_values({"x": given}) == {"x": values}


def test_the_last_option_changes_fastest():
    points = combinations({"a": [1, 2], "b": ["x", "y"]})
    assert [tuple(point.values()) for point in points] == [(1, "x"), (1, "y"), (2, "x"), (2, "y")]


def test_a_huge_grid_is_refused_before_it_is_listed():
    with pytest.raises(MlrunError, match="1,000,000,000,000 combinations, and the limit is 10,000"):
        combinations(dict.fromkeys("abcdef", range(100)))

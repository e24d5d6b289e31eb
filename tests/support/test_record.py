import pickle
from dataclasses import FrozenInstanceError, field, replace

import pytest

from mlrun.support.record import Record


class Point(Record):
    x: int
    y: int = 2


class Marked(Point):
    marks: list = field(default_factory=list)


def test_a_record_behaves_as_a_frozen_dataclass():
    point = Marked(1, marks=["a"])
    assert vars(replace(point, y=5)) == {"x": 1, "y": 5, "marks": ["a"]}
    assert vars(pickle.loads(pickle.dumps(point))) == {"x": 1, "y": 2, "marks": ["a"]}
    assert Marked(1).marks is not Marked(1).marks
    with pytest.raises(FrozenInstanceError):
        point.x = 3


@pytest.mark.parametrize(
    ("values", "named"), [((), {}), ((1, 2, 3), {}), ((1,), {"x": 1}), ((1,), {"z": 1})]
)
def test_missing_surplus_repeated_and_unknown_fields_are_refused(values, named):
    with pytest.raises(TypeError):
        Point(*values, **named)

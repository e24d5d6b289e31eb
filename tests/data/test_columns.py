import pytest

from mlrun.data.attribute import Attribute
from mlrun.data.columns import pick_columns
from mlrun.support.errors import MlrunError

ATTRIBUTES = list(map(Attribute, ["Age", "size", "SIZE", "1-2", "weight"]))


@pytest.mark.parametrize(
    ("choices", "positions"),
    [
        (["age", "SIZE"], [0, 2]),
        (["last", 2, "first", "2"], [4, 1, 0]),
        (["3-last"], [2, 3, 4]),
        (["1-2"], [3]),
    ],
)
def test_names_numbers_and_ranges(choices, positions):
    assert pick_columns(ATTRIBUTES, choices) == positions


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ("wieght", "there is no column 'wieght'. Did you mean 'weight'?"),
        ("Size", "'Size' could be any of the columns size, SIZE."),
        ("0", "there is no column 0: the data has 5 columns."),
        ("2-6", "there is no column 6: the data has 5 columns."),
        ("4-2", "the range of columns '4-2' runs backwards."),
    ],
)
def test_faults(choice, message):
    with pytest.raises(MlrunError) as caught:
        pick_columns(ATTRIBUTES, [choice])
    assert caught.value.message == message

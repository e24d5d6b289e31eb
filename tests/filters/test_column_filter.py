import pytest

from mlrun.filters.filter import filters, fit_filters
from mlrun.support.errors import MlrunError
from tests.filters.tasks import filtered, names
from tests.tasks import sample


def weather():
    """outlook is the class, so the predictors are the file's columns 2 to 5."""
    return sample("weather.numeric", class_="outlook")


@pytest.mark.parametrize(
    ("columns", "left"),
    [
        ("2", ["humidity", "windy", "play"]),
        ("1-3", ["windy", "play"]),
        ("4-last", ["temperature", "humidity"]),
        ("Windy,2", ["humidity", "play"]),
        ("play,3 --invert", ["humidity", "play"]),
    ],
)
def test_numbers_are_the_files(columns, left):
    assert names(filtered(f"remove --columns {columns}", weather())) == left


def test_a_number_follows_its_column_through_earlier_filters():
    steps = ["remove --columns 2", "one-hot", "discretise --bins 2", "remove --columns 1,4"]
    _, task = fit_filters(list(map(filters.build, steps)), sample("weather.numeric"), 1)
    assert names(task.features) == ["humidity"]


def test_a_range_may_hold_columns_of_other_types():
    table = filtered("discretise --bins 2 --columns 3-5", weather())
    assert [len(each.labels) for each in table.attributes] == [0, 2, 2, 2]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("remove --columns 1", "filter remove: no predictor comes from column 1 of the file."),
        ("remove --columns 9", "no predictor comes from column 9 of the file."),
        ("remove --columns last", "'last' could be the file's last column or the last predictor."),
        ("remove --columns outlook", "'outlook' is the class, which filters leave alone."),
        ("remove --columns wndy", "there is no column 'wndy'. Did you mean 'windy'?"),
        ("log --columns windy", "'windy' is nominal.\n  Name columns that are numeric."),
        ("remove", "remove needs the option 'columns'."),
    ],
)
def test_a_doubtful_column_is_refused(spec, message):
    with pytest.raises(MlrunError) as raised:
        filtered(spec, weather())
    assert message in str(raised.value)

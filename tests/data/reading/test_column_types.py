import pytest

from mlrun.support.errors import MlrunError
from tests.data.reading.texts import read

NUMBERS = list(range(1, 31))


def column(cells, **options):
    text = "x,y\n" + "".join(f"{cell},a\n" for cell in cells)
    return read(text, **options)


@pytest.mark.parametrize("form", ["{} CC", "{}GB", "{} sq ft", "{} mg/dL", "Rs. {}"])
def test_many_numbers_with_one_unit_are_numbers(form):
    assert column(map(form.format, NUMBERS * 2)).table.column(0).tolist() == NUMBERS * 2


@pytest.mark.parametrize(
    "cells",
    [
        ["36 months", "60 months"] * 10,
        [f"1:{number}" for number in range(5, 99)],
        [f"{1000 + number}A" for number in NUMBERS],
        [f"Room {number}" for number in NUMBERS],
        [f"{number}{'AB'[number % 2]}" for number in NUMBERS[:12]],
    ],
)
def test_other_texts_with_digits_are_labels(cells):
    dataset = column(cells)
    assert (dataset.attributes[0].type, dataset.warnings) == ("nominal", ())


def test_a_few_numbers_with_a_unit_are_numbers_if_asked():
    dataset = column(["1 month", "60 months"], numeric_columns=("x",))
    assert dataset.table.column(0).tolist() == [1, 60]


def test_a_common_word_among_many_numbers_is_refused():
    with pytest.raises(MlrunError, match=r"'<0\.8' in the column 'x' is not a number, nor are 59"):
        column([*NUMBERS, *["<0.8"] * 60])


def test_quantities_that_stay_labels_get_a_warning():
    (warning,) = column(f"{number}.5{'KM'[number % 2]}" for number in NUMBERS).warnings
    assert warning.startswith("'x' is read as 30 unordered labels, since '1.5M' is not")


def test_dates_of_sas():
    day = 86_400_000
    cells = ["02JAN1970", "03jan70", "01JAN1970:12:00:00"]
    assert column(cells).table.column(0).tolist() == [day, 2 * day, day / 2]

import pytest
from numpy.testing import assert_array_equal

from mlrun.support.errors import MlrunError
from tests.filters.tasks import NAN, filtered, task_of

TASK = task_of({"size": ["large", "small", None], "fit": ["small", "medium", "odd"]})


def test_the_order_applies_to_the_columns_that_it_covers():
    table = filtered("ordinal --order small,medium,large", TASK)
    assert_array_equal(table.column(0), [2, 0, NAN])
    assert [each.type for each in table.attributes] == ["numeric", "nominal"]


def test_without_an_order_the_declared_one_holds():
    assert filtered("ordinal --columns fit", TASK).column(1).tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--order small,larg", "lacks labels of 'size': large. It has 'larg'. Did you mean"),
        ("--order small,medium,large --columns fit", "lacks labels of 'fit': odd."),
        ("--order low,high", "no nominal column has any of the labels low, high."),
        ("--order small,small", "has 'small' twice."),
    ],
)
def test_an_order_that_does_not_fit_is_refused(options, message):
    with pytest.raises(MlrunError, match=message):
        filtered(f"ordinal {options}", TASK)

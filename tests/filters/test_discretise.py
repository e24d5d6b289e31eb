from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.support.errors import MlrunError
from tests.filters.tasks import NAN, filtered, fit, task_of
from tests.tasks import sample


@pytest.mark.parametrize(
    ("options", "wekas"),
    [
        ("", [5.55, 6.15, 2.95, 3.35, 2.45, 4.75, 0.8, 1.75]),
        ("--bins 3", [5.5, 6.7, 2.8, 3.6, 2.966667, 4.933333, 0.9, 1.7]),
        ("--method frequency --bins 3", [5.45, 6.25, 2.85, 3.15, 2.45, 4.85, 0.8, 1.65]),
    ],
)
def test_the_cuts_of_iris_are_wekas(options, wekas):
    assert_allclose(fit(f"discretise {options}", sample("iris"))[0].cuts, wekas, atol=1e-6)


def test_a_cut_that_does_not_pay_is_not_made():
    labels = [each.labels for each in filtered("discretise", sample("diabetes")).attributes]
    assert labels[0] == ("(-inf-6.5]", "(6.5-inf)")
    assert labels[1] == ("(-inf-99.5]", "(99.5-127.5]", "(127.5-154.5]", "(154.5-inf)")
    assert labels[2] == labels[3] == ("All",)


def test_a_value_on_a_cut_is_in_the_lower_interval_and_a_missing_one_stays_missing():
    transform, _ = fit("discretise --bins 4", task_of({"x": [0, 8]}))
    new = task_of({"x": [-9, 2, 2.1, 4, 6, 6.1, 99, NAN]}).features
    assert_array_equal(transform.apply(new).column(0), [0, 0, 1, 1, 2, 3, 3, NAN])


def test_a_weight_counts_as_copies_for_frequency():
    weighted = task_of({"x": [1, 2, 3, 4]}, weights=[3, 1, 1, 1])
    assert fit("discretise --method frequency --bins 2", weighted)[0].cuts.tolist() == [1.5]


def test_neighbouring_floats_are_parted_and_named_apart():
    low = 1 + 2**-52
    values = np.repeat([low, np.nextafter(low, 2), 1.0000001], 20)
    table = filtered("discretise", task_of({"x": values}, np.repeat(list("abc"), 20).tolist()))
    assert_array_equal(table.column(0), np.repeat([0, 1, 2], 20))
    assert len(set(table.attributes[0].labels)) == 3


def test_hundreds_of_classes_do_not_overflow_the_cost_of_a_cut():
    codes = np.repeat(np.arange(700), 30)
    transform, _ = fit("discretise", task_of({"x": codes}, [str(code) for code in codes]))
    assert_array_equal(transform.cuts, np.arange(699) + 0.5)


def test_dates_are_named_as_dates():
    days = Table([Attribute("day", "date")], np.array([[0.0], [2 * 86_400_000]]))
    table = filtered("discretise --bins 2", task_of({"x": [0, 0]}).with_features(days))
    assert table.attributes[0].labels[1] == "(1970-01-02T00:00:00-inf)"


def test_a_numeric_class_gets_equal_widths_unless_more_is_asked():
    assert len(filtered("discretise", sample("cpu")).attributes[0].labels) == 10
    with pytest.raises(MlrunError, match="needs a nominal class, and 'class' is numeric"):
        fit("discretise --method fayyad-irani", sample("cpu"))


def test_cuts_that_do_not_match_the_labels_are_refused():
    transform, _ = fit("discretise", sample("iris"))
    with pytest.raises(ValueError, match="do not match"):
        replace(transform, cuts=transform.cuts[1:])

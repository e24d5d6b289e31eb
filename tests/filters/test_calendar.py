from datetime import UTC, datetime

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.support.errors import MlrunError
from tests.filters.tasks import filtered, names


def dates(seconds):
    table = Table([Attribute("sold", "date")], 1000.0 * np.array(seconds)[:, None])
    return Task.without_class(table, np.ones(len(table)))


def test_the_parts_are_those_of_pythons_calendar():
    seconds = np.random.default_rng(0).integers(-2e9, 4e9, 500)
    spec = "calendar --parts year,month,day,weekday,day-of-year,hour,minute"
    moments = (datetime.fromtimestamp(each, UTC).timetuple() for each in seconds.tolist())
    expected = [
        (m.tm_year, m.tm_mon - 1, m.tm_mday, m.tm_wday, m.tm_yday, m.tm_hour, m.tm_min)
        for m in moments
    ]
    assert_array_equal(filtered(spec, dates(seconds)).values, expected)


def test_by_default_the_date_stays_and_constant_parts_are_left_out():
    table = filtered("calendar", dates([0, 86400, np.nan]))
    assert names(table) == ["sold", "sold:weekday", "sold:day", "sold:day-of-year"]
    assert table.attributes[1].labels[int(table.values[0, 1])] == "Thu"
    assert np.isnan(table.values[2]).all()


def test_an_unknown_part_is_refused():
    with pytest.raises(MlrunError, match="weekday"):
        filtered("calendar --parts wekday", dates([0]))

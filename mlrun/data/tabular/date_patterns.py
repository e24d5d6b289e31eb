"""Reading a column's dates by a pattern that the user or the training data gave."""

from datetime import datetime
from math import nan

import numpy as np

from mlrun.data.arff.dates import DatePattern
from mlrun.data.moments import ISO_PATTERN, milliseconds
from mlrun.data.tabular.text_column import TextColumn
from mlrun.support.errors import MlrunError

DATE_ORDERS = {"day-first": 0, "month-first": 1}
PATTERN_OF_ORDER = {0: "dd/MM/yyyy", 1: "MM/dd/yyyy", None: ISO_PATTERN}
_YEAR_100 = milliseconds(datetime(100, 1, 1))


def given_pattern(text: str | None) -> DatePattern | None:
    if text is None or text in DATE_ORDERS:
        return None
    if "%" in text or not set(text) & set("yH"):
        raise MlrunError(
            f"--date-format takes day-first, month-first or a pattern, not '{text}'.",
            'A pattern is written as in ARFF: "dd/MM/yyyy HH:mm:ss".',
        )
    return DatePattern(text)


def pattern_readings(column: TextColumn, pattern: DatePattern) -> np.ndarray:
    moments = np.where(column.known, pattern.parse(column.texts), nan)
    return np.column_stack([moments, moments])


def with_trained_pattern(column: TextColumn, text: str) -> np.ndarray:
    """The training data's pattern settles 24/04/13 if it fits the whole column. Otherwise it only
    helps out, since the file may have been saved another way."""
    readings = column.dates
    is_usual = text.startswith("yyyy-MM-dd") or text in PATTERN_OF_ORDER.values()
    if is_usual and not column.unread(readings).any():
        return readings
    exact = pattern_readings(column, DatePattern(text))
    exact[exact < _YEAR_100] = nan  # yyyy takes the 24 of 01/02/24 at its word
    return np.where(np.isnan(readings), exact, readings) if column.unread(exact).any() else exact

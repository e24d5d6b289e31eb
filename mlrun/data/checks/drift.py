"""Whether the predictors of new rows still look as they did in training."""

import numpy as np

from mlrun.data.reading.schema import Profile, Schema
from mlrun.data.table import Table
from mlrun.support.text import listed, readable

_MOST_MISSING_IF_FULL = 0.05
_YEAR = 365 * 86_400_000
_MOST_YEARS_OUTSIDE = 30
_MOST_NAMED = 5
_EMPTIED = (
    "These predictors were full in the training data, and are mostly empty here: {}. "
    "Check how the rows were exported."
)
_MOVED = (
    "Most values of these predictors lie outside their range in the training data: {}. "
    "Check their units; the model has to extrapolate."
)
_MISDATED = (
    f"There are dates over {_MOST_YEARS_OUTSIDE} years outside those of the training data in "
    "{}. If either file has years of two digits, write them with four."
)


def profiles_of(table: Table) -> list[Profile]:
    """A sparse table's words come and go, so its profiles say nothing."""
    if table.is_sparse or not len(table):
        return [Profile()] * len(table.attributes)
    cells = table.cells
    figures = np.fmin.reduce(cells), np.fmax.reduce(cells), np.isnan(cells).mean(axis=0)
    return [
        Profile(low, high, missing) if attribute.is_numeric else Profile(missing_share=missing)
        for attribute, low, high, missing in zip(
            table.attributes, *map(np.ndarray.tolist, figures), strict=True
        )
    ]


class Drift:
    """Counts over all rows, which may come in chunks."""

    def __init__(self, schema: Schema) -> None:
        self._names = [each.name for each in schema.features]
        self._time = schema.time and schema.time.name
        self._is_date = np.array([each.type == "date" for each in schema.features], bool)
        profiles = np.array(schema.profiles[: len(schema.features)], float).reshape(-1, 3)
        self._low, self._high, self._missing_share = profiles.T
        self._rows = 0
        self._missing, self._outside = np.zeros((2, len(self._names)), np.int64)

    def add(self, features: Table, unseen: np.ndarray) -> None:
        """`unseen` counts each column's labels that are missing only since training lacks them."""
        if features.is_sparse:
            return
        # Later dates are to be expected, but not those of another century.
        cells, margin = features.cells, _MOST_YEARS_OUTSIDE * _YEAR * self._is_date
        self._rows += len(cells)
        self._missing += np.isnan(cells).sum(axis=0) - unseen
        self._outside += ((cells < self._low - margin) | (cells > self._high + margin)).sum(axis=0)

    def warnings(self) -> list[str]:
        emptied, moved, misdated = [], [], []
        was_full = self._missing_share <= _MOST_MISSING_IF_FULL
        for at in np.flatnonzero(self._missing + self._outside).tolist():
            name, known = self._names[at], self._rows - self._missing[at]
            if was_full[at] and self._missing[at] > known:
                emptied.append(f"'{name}'")
            if self._is_date[at] and self._outside[at]:
                misdated.append(f"'{name}'")
            elif 2 * self._outside[at] > known and name != self._time:
                moved.append(f"'{name}' ({readable(self._low[at])} to {readable(self._high[at])})")
        faults = {_EMPTIED: emptied, _MOVED: moved, _MISDATED: misdated}
        return [text.format(listed(names, _MOST_NAMED)) for text, names in faults.items() if names]

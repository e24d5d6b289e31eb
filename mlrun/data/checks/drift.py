"""Whether the predictors of new rows still look as they did in training."""

import numpy as np

from mlrun.data.reading.schema import Profile, Schema
from mlrun.data.table import Table
from mlrun.support.text import listed, readable

_MOST_MISSING_IF_FULL = 0.05
_YEAR = 365 * 86_400_000
_MOST_YEARS_OUTSIDE = 30
_MOST_NAMED = 5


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
        self._attributes, self._time = schema.features, schema.time and schema.time.name
        profiles = np.array(schema.profiles[: len(schema.features)], float).reshape(-1, 3)
        self._low, self._high, self._missing_share = profiles.T
        # Later dates are to be expected, but not those of another century.
        margin = (
            _MOST_YEARS_OUTSIDE
            * _YEAR
            * np.array([each.type == "date" for each in schema.features])
        )
        self._bounds = self._low - margin, self._high + margin
        self._rows, self._missing, self._outside = 0, 0 * margin, 0 * margin

    def add(self, features: Table, unseen: np.ndarray) -> None:
        """`unseen` counts each column's labels that are missing only since training lacks them."""
        if not features.is_sparse:
            cells, (low, high) = features.cells, self._bounds
            self._rows += len(cells)
            self._missing += np.isnan(cells).sum(axis=0) - unseen
            self._outside += ((cells < low) | (cells > high)).sum(axis=0)

    def warnings(self) -> list[str]:
        is_date = np.array([each.type == "date" for each in self._attributes], bool)
        is_checked = ~is_date & ~np.isnan(self._missing_share)
        is_checked &= np.array([each.name != self._time for each in self._attributes], bool)
        is_emptied = (self._missing_share <= _MOST_MISSING_IF_FULL) & (
            2 * self._missing > self._rows
        )
        is_moved = is_checked & (2 * self._outside > self._rows - self._missing)
        moved = (
            f"'{self._attributes[at].name}' ({readable(self._low[at])} to "
            f"{readable(self._high[at])})"
            for at in np.flatnonzero(is_moved)
        )
        faults = {
            "These predictors were full in the training data, and are mostly empty here: {}. "
            "Check how the rows were exported.": self._names(is_emptied),
            "Most values of these predictors lie outside their range in the training data: {}. "
            "Check their units; the model has to extrapolate.": listed(moved, _MOST_NAMED),
            f"There are dates over {_MOST_YEARS_OUTSIDE} years outside those of the "
            "training data in "
            "{}. If either file has years of two digits, write them with four.": self._names(
                is_date & (self._outside > 0)
            ),
        }
        return [fault.format(names) for fault, names in faults.items() if names]

    def _names(self, which: np.ndarray) -> str:
        return listed(
            (f"'{self._attributes[at].name}'" for at in np.flatnonzero(which)), _MOST_NAMED
        )

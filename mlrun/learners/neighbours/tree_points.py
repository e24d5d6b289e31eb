"""The points that a k-d tree holds: few coordinates, none missing, and no distance overstated.

A missing number is half its column's range further from any value than the middle of the range is.
So it stands at the middle, and the half ranges go into a coordinate of their own: one for the rows'
gaps, and one for the queries'. The tree can then rule out rows by what is missing.
"""

import numpy as np

from mlrun.data.table import Table
from mlrun.learners.neighbours.tiles import Coordinates

_MOST_COLUMNS = 32
_ROW, _QUERY = 0, 1
_MISSING_LABELS = -1, -2  # unlike every label, and each other


class TreePoints:
    """The first `numeric` coordinates are numbers, and the rest labels."""

    def __init__(self, frame: Coordinates, power: int, needed: bool) -> None:
        """No coordinates are computed unless `needed`, and the tree then rules out nothing."""
        self._frame, self._power = frame, power
        self._columns = _most_varied(frame) if needed else np.empty(0, np.int64)
        self._numbers = self._columns[self._columns < frame.numeric]
        self.numeric = 2 + len(self._numbers)

    def of_rows(self, rows: Table) -> np.ndarray:
        return self._points(rows, _ROW)

    def of_queries(self, queries: Table) -> np.ndarray:
        return self._points(queries, _QUERY)

    def _points(self, table: Table, side: int) -> np.ndarray:
        points = np.zeros((len(table), 2 + len(self._columns)), np.float32)
        points[:, 2:] = self._frame.points(table, self._columns)
        if (missing := np.isnan(points[:, 2:])).any():
            low, high = self._frame.low[self._numbers], self._frame.high[self._numbers]
            fills = np.full(len(self._columns), _MISSING_LABELS[side], np.float32)
            fills[: len(low)] = (low + high) / 2
            points[:, 2:] = np.where(missing, fills, points[:, 2:])
            totals = missing[:, : len(low)] @ ((high - low) / 2) ** self._power
            points[:, side] = totals ** (1 / self._power)
        return points


def _most_varied(frame: Coordinates) -> np.ndarray:
    """The coordinates that are worth a place in the tree, in rising order."""
    if len(frame.columns) <= _MOST_COLUMNS:
        return np.arange(len(frame.columns))
    steps = np.abs(np.diff(frame.points(frame.sample_rows), axis=0))
    steps[:, frame.numeric :] = steps[:, frame.numeric :] > 0
    return np.sort(np.argsort(-np.nansum(steps, axis=0), kind="stable")[:_MOST_COLUMNS])

"""Lower bounds of the distances between blocks of dense rows, in single precision.

Rounding moves a bound by less than `error * (bound + size of the query)`. For a product of K
terms it is at most K * 2**-24 of the terms' absolute sum, which the squared lengths of query and
row limit; and a row that matters is no longer than the query plus the distance between them.
Centring on the median keeps those lengths small, whatever the offset or the outliers.
"""

import numpy as np

from mlrun.data.table import Table
from mlrun.learners.neighbours import tiles_kernel
from mlrun.learners.neighbours.metric import NOMINAL, SCALED, Metric
from mlrun.learners.neighbours.storage import source_matrix

_SAMPLE_ROWS = 63
_FARTHEST = 1e15  # squares and their sums stay finite; clipping only shortens distances
_MOST_INDICATORS = 12  # a column with more labels is compared directly, which is then quicker


class Coordinates:
    """Coordinates in which no column differs by more than it does under any query's ranges.
    The numeric columns come first."""

    def __init__(
        self, rows: Table, metric: Metric, low: np.ndarray, high: np.ndarray, hold_queries: bool
    ) -> None:
        """`low` and `high` have a row for each set of ranges."""
        inner_low, inner_high = low.max(axis=0), high.min(axis=0)
        scale = np.where(metric.kinds == SCALED, 1 / (high - low).max(axis=0), 1.0)
        # Scaling by an empty range hides the difference of a query that lies outside it.
        may_be_empty = (metric.kinds != SCALED) | hold_queries
        usable = np.where(may_be_empty, inner_high >= inner_low, inner_high > inner_low)
        usable &= (scale > 0) & np.isfinite(scale)
        numeric = np.flatnonzero(usable & (metric.kinds != NOMINAL))
        nominal = np.flatnonzero(metric.kinds == NOMINAL)
        self.numeric = len(numeric)
        self.columns = np.concatenate([numeric, nominal])
        self.sample_rows = sample_of(rows)
        sample = np.sort(source_matrix(rows)[self.sample_rows.rows][:, numeric], axis=0)
        median = sample[np.count_nonzero(sample == sample, axis=0) // 2, np.arange(len(numeric))]
        low, high, scale = inner_low[numeric], inner_high[numeric], scale[numeric]
        centre = np.fmin(np.fmax(median, low), high)
        self.low, self.high = (
            ((end - centre) * scale).clip(-_FARTHEST, _FARTHEST).astype(np.float32)
            for end in (low, high)
        )
        self._centre = np.concatenate([centre, np.zeros(len(nominal))])
        self._scale = np.concatenate([scale, np.ones(len(nominal))])

    def points(
        self, table: Table, which: slice | np.ndarray = slice(None), spare: int = 0
    ) -> np.ndarray:
        """The coordinates `which`, followed by `spare` columns of zeros."""
        columns, centre, scale = self.columns[which], self._centre[which], self._scale[which]
        out = np.zeros((len(table), len(columns) + spare), np.float32)
        tiles_kernel.place(source_matrix(table), table.rows, columns, centre, scale, _FARTHEST, out)
        return out


class AbsoluteTiles:
    """Bounds on the sum of absolute differences."""

    power = 1

    def __init__(self, frame: Coordinates, rows: Table, queries: Table) -> None:
        self._frame = frame
        self._by_column = np.ascontiguousarray(frame.points(rows).T)
        self.error = _rounding_error(len(frame.columns))

    def prepare(self, queries: Table) -> tuple[np.ndarray, np.ndarray]:
        """The queries as `fill` takes them, and their sizes."""
        points = self._frame.points(queries)
        return points, np.nansum(np.abs(points[:, : self._frame.numeric]), axis=1, dtype=float)

    def fill(self, queries: np.ndarray, start: int, out: np.ndarray) -> None:
        frame = self._frame
        tiles_kernel.absolute_bounds(queries, self._by_column, start, frame.low, frame.high, out)
        labels = slice(frame.numeric, None)
        tiles_kernel.add_mismatches(queries[:, labels], self._by_column[labels], start, out)


class SquaredTiles:
    """Bounds on the sum of squared differences, each block one matrix product.

    That sum is a² + b² - 2ab over the numeric columns, with a missing value at the centre; plus,
    for each missing value, what the other side then still lacks; plus 1 for each nominal column
    less the product of its indicators.
    """

    power = 2

    def __init__(self, frame: Coordinates, rows: Table, queries: Table) -> None:
        self._frame = frame
        gaps = rows.source.derived(_has_gaps) | queries.source.derived(_has_gaps)
        self._gaps = np.flatnonzero(gaps[frame.columns[: frame.numeric]])
        nominal = np.arange(frame.numeric, len(frame.columns))
        counts = np.array([len(rows.attributes[at].labels) for at in frame.columns[nominal]], int)
        few = counts <= _MOST_INDICATORS
        self._indicated, self._counts, self._compared = nominal[few], counts[few], nominal[~few]
        self._labels = np.ascontiguousarray(frame.points(rows, self._compared).T)
        self._rows, _ = self._factor(rows, is_query=False)
        self.error = _rounding_error(self._rows.shape[1] + len(self._labels))

    def prepare(self, queries: Table) -> tuple[np.ndarray, np.ndarray]:
        factor, sizes = self._factor(queries, is_query=True)
        return np.hstack([factor, self._frame.points(queries, self._compared)]), sizes

    def fill(self, queries: np.ndarray, start: int, out: np.ndarray) -> None:
        terms = self._rows.shape[1]
        np.matmul(queries[:, :terms], self._rows[start : start + out.shape[1]].T, out=out)
        if len(self._labels):
            tiles_kernel.add_mismatches(queries[:, terms:], self._labels, start, out)

    def _factor(self, table: Table, is_query: bool) -> tuple[np.ndarray, np.ndarray]:
        numeric, gaps, counts = self._frame.numeric, self._gaps, self._counts
        indicators = numeric + 2 + 2 * len(gaps)
        spare = indicators - numeric + counts.sum()
        factor = self._frame.points(table, slice(numeric), spare)
        side = int(is_query)
        if len(gaps):
            values, low, high = factor[:, gaps], self._frame.low[gaps], self._frame.high[gaps]
            missing = np.isnan(values)
            lacking = np.maximum(values - low, high - values) ** 2 - values**2
            factor[:, gaps] = np.where(missing, 0, values)
            factor[:, numeric + 2 + side : indicators : 2] = missing
            lacking = np.where(missing, (high - low) ** 2 / 2, lacking)
            factor[:, numeric + 3 - side : indicators : 2] = lacking
        sizes = np.einsum("ij,ij->i", factor[:, :numeric], factor[:, :numeric])
        if len(counts):
            labels = self._frame.points(table, self._indicated)
            places = indicators + counts.cumsum() - counts + labels
            # A missing label marks a place that is overwritten below.
            places = np.where((labels >= 0) & (labels < counts), places, numeric).astype(np.intp)
            np.put_along_axis(factor, places, -1 if is_query else 1, axis=1)
        if is_query:
            factor[:, :numeric] *= -2
            sizes += len(counts)
        factor[:, numeric + side], factor[:, numeric + 1 - side] = sizes, 1
        return factor, sizes.astype(float)


def sample_of(rows: Table) -> Table:
    return rows.take(np.arange(_SAMPLE_ROWS) * len(rows) // _SAMPLE_ROWS)


def _rounding_error(terms: int) -> float:
    return 10 * (terms + 8) * 2.0**-24


def _has_gaps(source: Table) -> np.ndarray:
    return np.isnan(source_matrix(source).min(axis=0, initial=0))

"""Leaving out the points that a drawing could not show."""

import numpy as np

from mlrun.analysis.distributions import unit_scaled
from mlrun.reports.charts.chart import Chart, Series

MOST_POINTS = 4000
_LINE_CELLS = 400
_POINT_CELLS = 40
_LARGEST = 1e305  # beyond this, placing the ticks overflows


def drawn_series(chart: Chart) -> list[Series]:
    """The chart's series as float arrays, with NaN for whatever cannot be drawn."""
    scattered = sum(np.size(each.x) for each in chart.series if each.form == "points")
    return [_thinned(each, MOST_POINTS / max(scattered, 1)) for each in chart.series]


def finite(values: object) -> np.ndarray:
    values = np.asarray(values, dtype=float)
    return np.where(np.abs(values) <= _LARGEST, values, np.nan)


def _thinned(series: Series, share: float) -> Series:
    x, y = finite(series.x), finite(series.y)
    if series.form == "points":
        known = np.flatnonzero(~np.isnan(x) & ~np.isnan(y))
        kept = known if share >= 1 else known[_sample(x[known], y[known], share)]
    else:
        kept = np.arange(len(x)) if len(x) <= _LINE_CELLS else _turns(x, y)
    band = series.band and (finite(series.band[0])[kept], finite(series.band[1])[kept])
    return series._replace(x=x[kept], y=y[kept], band=band)


def _sample(x: np.ndarray, y: np.ndarray, share: float) -> np.ndarray:
    """A random share, which shows density, and a point of every region, which shows outliers."""
    kept = np.random.default_rng(0).random(len(x)) < share
    if len(x):
        cells = _cells(x, y, _POINT_CELLS)
        lonely = np.flatnonzero(~np.isin(cells, cells[kept]))
        kept[lonely[np.unique(cells[lonely], return_index=True)[1]]] = True
    return kept


def _turns(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The ends of a line, and each point at which it enters another cell of a fine grid."""
    enters = np.diff(_cells(x, y, _LINE_CELLS), prepend=-2) != 0
    enters[-1] = True
    return np.flatnonzero(enters)


def _cells(x: np.ndarray, y: np.ndarray, count: int) -> np.ndarray:
    across, up = (np.floor(unit_scaled(values) * count) for values in (x, y))
    return np.nan_to_num(across * (count + 1) + up, nan=-1).astype(np.int64)

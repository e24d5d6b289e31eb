"""Charts as plain text, drawn by plotext."""

import math
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mlrun.reports.charts.chart import Axis, Bars, Chart, Drawable, Series
from mlrun.reports.charts.labels import shortened
from mlrun.reports.charts.looks import look
from mlrun.reports.charts.thinning import drawn_series, finite
from mlrun.support.errors import MlrunError
from mlrun.support.extras import require_extra
from mlrun.support.text import one_line, significant

_NARROWEST, _WIDEST = 40, 100
_CANVAS_ROWS = 17
_FRAME_ROWS = 3
_TICKS = 5
_GUIDE_GLYPH, _BAND_GLYPH = "·", "-"


def as_text(charts: Iterable[Drawable]) -> str:
    """The charts, without colour codes; or, without the extra, the command that installs it."""
    try:
        require_extra("plot", "plotext", "A chart")
    except MlrunError as missing:
        return str(missing)
    import plotext

    plotext.terminal.limit(False, False)
    width = min(max(shutil.get_terminal_size().columns - 1, _NARROWEST), _WIDEST)
    return "\n\n".join(_drawn(chart, plotext.figure, width) for chart in charts)


def _drawn(chart: Drawable, figure: Any, width: int) -> str:
    figure.clear()
    if isinstance(chart, Bars):
        y_title, legend = "", []
        rows = _draw_bars(chart, figure, width)
        across = [[0], chart.values]
    else:
        chart = _with_plain_x(chart)
        y_title = chart.y.title
        legend = _draw_series(chart, figure)
        rows = _set_rows(figure, chart.y, width)
        across = [each.x for each in chart.series]
        heights = [y for each in chart.series for y in (each.y, *(each.band or ()))]
        _write_out_large_ticks(figure.ruler("y"), chart.y, heights)
    _set_axis(figure.ruler("x"), chart.x, width // 5)
    _write_out_large_ticks(figure.ruler("x"), chart.x, across)
    figure.plot_size(width, rows + _FRAME_ROWS)
    canvas = figure.build().string(colorless=True).splitlines()
    x_title = one_line(chart.x.title).center(width)
    lines = [one_line(chart.title), one_line(y_title), *canvas, x_title, *legend]
    return "\n".join(line.rstrip() for line in lines if line.strip())


def _draw_series(chart: Chart, figure: Any) -> list[str]:
    """Draws, and gives the legend. It stands below, where it hides nothing and cuts no label."""
    series = drawn_series(chart)
    guides = [(each, _GUIDE_GLYPH) for each in series if each.form == "guide"]
    data = [each for each in series if each.form != "guide"]
    marked = [(each, look(at).glyph) for at, each in enumerate(data)]
    if len(data) == 1 and data[0].form != "marked":
        marked = [(data[0], "braille")]
    for each, _ in marked:
        for edge in each.band or ():
            _draw_points(figure, each._replace(y=edge, form="points"), _BAND_GLYPH)
    # Short series come last, so that long ones do not cover them.
    for each, glyph in guides + sorted(marked, key=lambda pair: np.size(pair[0].x))[::-1]:
        _draw_points(figure, each, glyph)
    labelled = [(each.label, glyph.replace("braille", "⠒")) for each, glyph in marked + guides]
    labelled += [("spread", _BAND_GLYPH)] * any(each.band for each in data)
    return [f"  {glyph} {one_line(label)}" for label, glyph in labelled if label]


def _draw_points(figure: Any, series: Series, glyph: str) -> None:
    x, y = np.asarray(series.x), np.asarray(series.y)
    known = np.flatnonzero(~np.isnan(x) & ~np.isnan(y))
    joined = series.form != "points"
    pieces = np.split(known, np.flatnonzero(np.diff(known) > 1) + 1) if joined else [known]
    for piece in filter(len, pieces):
        figure.draw(figure.signal(x[piece].tolist(), y[piece].tolist(), marker=glyph).lines(joined))


def _draw_bars(bars: Bars, figure: Any, width: int) -> int:
    places: Sequence[float] = range(0, -len(bars.labels), -1)
    for place, value in zip(places, finite(bars.values), strict=True):
        length = value or np.nan
        _draw_points(figure, Series("", [0 * length, length], [place, place]), "█")
    ticks = dict(zip(places, bars.labels, strict=True))
    return _set_rows(figure, Axis(ticks=ticks), width)


def _with_plain_x(chart: Chart) -> Chart:
    """plotext's own logarithmic scale misplaces given ticks."""
    if not chart.x.log:
        return chart
    series = [each._replace(x=np.log(finite(each.x))) for each in chart.series]
    places = np.exp(np.concatenate([each.x for each in series]))
    evenly = np.geomspace(np.nanmin(places), np.nanmax(places), _TICKS)
    ticks = chart.x.ticks or {value: significant(value, 3) for value in evenly}
    axis = Axis(chart.x.title, ticks={math.log(value): text for value, text in ticks.items()})
    return replace(chart, series=series, x=axis)


def _set_rows(figure: Any, axis: Axis, width: int) -> int:
    """Gives the number of rows: one for each tick, where the ticks are named."""
    if axis.ticks and len(axis.ticks) > 1:
        axis = axis._replace(limits=(min(axis.ticks), max(axis.ticks)))
    _set_axis(figure.ruler("y"), axis, width // 3)
    return len(axis.ticks) if axis.ticks else _CANVAS_ROWS


def _write_out_large_ticks(ruler: Any, axis: Axis, drawn: Sequence[Any]) -> None:
    """plotext would label prices as 2.7e6."""
    values = np.concatenate([[], *map(finite, [axis.limits] if axis.limits else drawn)])
    values = values[~np.isnan(values)]
    if not axis.ticks and np.abs(values).max(initial=0) >= 1000:
        places = np.linspace(values.min(), values.max(), _TICKS).tolist()
        ruler.ticks(places, [significant(place, 4) for place in places])


def _set_axis(ruler: Any, axis: Axis, longest_label: int) -> None:
    if axis.ticks:
        labels = [shortened(label, longest_label) for label in axis.ticks.values()]
        ruler.ticks(list(axis.ticks), labels)
    else:
        ruler.frequency(_TICKS)
    if axis.limits:
        ruler.lim(*axis.limits)

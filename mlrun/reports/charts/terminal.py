"""Charts as plain text, drawn by plotext."""

import shutil
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from mlrun.reports.charts.chart import Axis, Bars, Chart, Drawable, Series
from mlrun.reports.charts.labels import shortened
from mlrun.reports.charts.looks import look
from mlrun.reports.charts.thinning import drawn_series, finite
from mlrun.support.errors import MlrunError
from mlrun.support.extras import require_extra
from mlrun.support.text import one_line

_NARROWEST, _WIDEST = 40, 100
_CANVAS_ROWS = 17
_FRAME_ROWS = 3
_GUIDE_GLYPH = "·"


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
    else:
        y_title = chart.y.title
        legend = _draw_series(chart, figure)
        _set_axis(figure.ruler("y"), chart.y, width // 3)
        rows = len(chart.y.ticks) if chart.y.ticks else _CANVAS_ROWS
    _set_axis(figure.ruler("x"), chart.x, width // 5)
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
            _draw_points(figure, each._replace(y=edge, form="points"), "-")
    # Short series come last, so that long ones do not cover them.
    for each, glyph in guides + sorted(marked[::-1], key=lambda pair: -np.size(pair[0].x)):
        _draw_points(figure, each, glyph)
    labelled = [(each.label, glyph.replace("braille", "⠒")) for each, glyph in marked + guides]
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
    _set_axis(figure.ruler("y"), Axis(ticks=ticks), width // 3)
    return len(places)


def _set_axis(ruler: Any, axis: Axis, longest_label: int) -> None:
    if axis.log:
        ruler.scale("log")
    if axis.ticks:
        labels = [shortened(label, longest_label) for label in axis.ticks.values()]
        ruler.ticks(list(axis.ticks), labels)
        if len(axis.ticks) > 1 and not axis.log:
            ruler.lim(min(axis.ticks), max(axis.ticks))
    else:
        ruler.frequency(5)
    if axis.limits:
        ruler.lim(*axis.limits)

"""Charts as PNG, SVG or PDF, drawn by matplotlib."""

import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from mlrun.reports.charts.chart import Axis, Bars, Chart, Drawable, Series
from mlrun.reports.charts.labels import breadth, wrapped
from mlrun.reports.charts.looks import COLOURS, GUIDE_COLOUR, INK, look
from mlrun.reports.charts.thinning import drawn_series, finite
from mlrun.support.errors import MlrunError
from mlrun.support.files import PathLike
from mlrun.support.outputs import atomic_write
from mlrun.support.text import significant

# No dates, so that the same run gives the same bytes.
_METADATA: dict[str, dict[str, None]] = {
    "png": {"Software": None},
    "svg": dict.fromkeys(("Date", "Creator", "Format", "Type")),
    "pdf": {"CreationDate": None},
}
_STYLE = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "mlrun",
    "pdf.fonttype": 42,
    "savefig.dpi": 120,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.titlesize": 11,
    "figure.titlesize": 11,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-5, 12),
    "grid.color": "#e8e8e8",
    "legend.frameon": False,
    "legend.fontsize": 9,
    "legend.markerscale": 1.4,
    "legend.handlelength": 2.8,
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
}
# For scripts that matplotlib's own font lacks, where the system has them.
_OTHER_FONTS = ("Noto Sans", "Arial Unicode", "PingFang", "Microsoft YaHei", "Malgun", "Nirmala")
_PANEL_INCHES = (5.6, 4.0)
_LINE_INCHES = 0.2
_LETTERS_PER_INCH = 11
_MOST_IN_LEGEND = 30
_MOST_VECTOR_POINTS = 1000


def picture_format(path: PathLike) -> str:
    format = Path(path).suffix.lower().removeprefix(".")
    if format not in ("png", "svg", "pdf"):
        raise MlrunError(
            "the extension does not name a picture format.", "Use .png, .svg or .pdf.", str(path)
        )
    return format


def save_charts(path: PathLike, charts: Sequence[Drawable]) -> None:
    """The charts side by side, in the format that the file's extension names."""
    if not charts:
        raise MlrunError("there is nothing to draw.", "Leave out --plot.", str(path))
    columns = min(len(charts), 3) if len(charts) != 4 else 2
    rows = math.ceil(len(charts) / columns)
    width = _PANEL_INCHES[0]
    height = max(height_of(chart, width) for chart in charts)
    with new_figure(columns * width, rows * height) as figure:
        panels = figure.subfigures(rows, columns, squeeze=False).flat
        for chart, panel in zip(charts, panels, strict=False):
            draw(chart, panel, width)
        with atomic_write(path) as stream:
            write_figure(figure, stream, picture_format(path))


@contextmanager
def new_figure(width: float, height: float) -> Iterator[Any]:
    """A figure of so many inches. It must be written before the block ends."""
    from matplotlib import style
    from matplotlib.figure import Figure
    from matplotlib.font_manager import get_font_names

    others = sorted(name for name in get_font_names() if name.startswith(_OTHER_FONTS))
    fonts = {"font.family": ["sans-serif", *others]}
    with style.context(["default", _STYLE, fonts]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield Figure((width, height), layout="constrained")


def write_figure(figure: Any, stream: Any, format: str) -> None:
    figure.savefig(stream, format=format, metadata=_METADATA[format])


def height_of(chart: Drawable, width: float) -> float:
    """Inches that leave the plot its room, whatever the labels need."""
    title = title_text(chart.title, width).count("\n") * _LINE_INCHES
    if isinstance(chart, Bars):
        return title + 1.1 + 1.3 * _LINE_INCHES * len(chart.labels)
    plot = width * _PANEL_INCHES[1] / _PANEL_INCHES[0] + 0.3
    plot = max(plot, 1 + _LINE_INCHES * len(chart.y.ticks or ()))
    return title + plot + legend_height([each.label for each in chart.series if each.label], width)


def draw(chart: Drawable, panel: Any, width: float) -> None:
    axes = panel.subplots()
    axes.set_title(title_text(chart.title, width))
    if isinstance(chart, Bars):
        _draw_bars(chart, axes, width)
    else:
        _draw_series(chart, axes, panel, width)
        set_axis(axes, "y", chart.y, width)
    set_axis(axes, "x", chart.x, width)


def add_legend(panel: Any, handles: Sequence[Any], labels: Sequence[str], width: float) -> None:
    """Below the plot, where it hides nothing."""
    texts, columns = _legend_layout(labels, width)
    blanks = [" "] * len(texts)  # older versions drop a label that starts with an underscore
    legend = panel.legend(handles[: len(texts)], blanks, loc="outside lower center", ncols=columns)
    for entry, text in zip(legend.get_texts(), texts, strict=True):
        entry.set_text(text)
    if len(labels) > len(texts):
        legend.set_title(f"The first {len(texts)} of {len(labels):,}")


def legend_height(labels: Sequence[str], width: float) -> float:
    texts, columns = _legend_layout(labels, width)
    return _LINE_INCHES * math.ceil(sum(text.count("\n") + 1 for text in texts) / columns)


def _legend_layout(labels: Sequence[str], width: float) -> tuple[list[str], int]:
    room, key = int(width * _LETTERS_PER_INCH), 7
    texts = [wrapped(label, room - key) for label in labels[:_MOST_IN_LEGEND]]
    return texts, max(1, int(room / (key + max(map(breadth, texts), default=0))))


def title_text(title: str, width: float) -> str:
    return wrapped(title, int(0.8 * width * _LETTERS_PER_INCH))


def _draw_series(chart: Chart, axes: Any, panel: Any, width: float) -> None:
    series = sorted(drawn_series(chart), key=lambda each: each.form == "guide")
    crowded = sum(np.size(each.x) for each in series if each.form == "points") > _MOST_VECTOR_POINTS
    lines = [_draw_one(each, at, axes, crowded) for at, each in enumerate(series)]
    labelled = [at for at, each in enumerate(series) if each.label]
    if labelled:
        labels = [series[at].label for at in labelled]
        add_legend(panel, [lines[at] for at in labelled], labels, width)


def _draw_one(series: Series, position: int, axes: Any, crowded: bool) -> Any:
    colour, dashes, marker, _ = look(position)
    line = {"color": colour, "dashes": dashes, "linewidth": 1.8}
    points = {"color": colour, "marker": marker, "linestyle": "", "markeredgewidth": 0}
    points |= {"alpha": 0.7, "zorder": 1 + 1 / (np.size(series.x) + 2)}  # rare classes on top
    styles: dict[str, dict[str, Any]] = {
        "line": line,
        "marked": line | {"marker": marker, "markersize": 4.5},
        "guide": {"color": GUIDE_COLOUR, "dashes": (3, 3), "linewidth": 1},
        "points": points | {"markersize": 3.5 if crowded else 5, "rasterized": crowded},
    }
    if series.band:
        axes.fill_between(series.x, *series.band, color=colour, alpha=0.15, linewidth=0)
    return axes.plot(series.x, series.y, **styles[series.form])[0]


def _draw_bars(bars: Bars, axes: Any, width: float) -> None:
    places = -np.arange(len(bars.labels))
    spreads = None if bars.spreads is None else finite(bars.spreads)
    axes.barh(places, finite(bars.values), xerr=spreads, color=COLOURS[0], ecolor=INK)
    axes.axvline(0, color=INK, linewidth=0.8)
    axes.set_ylim(0.4 - len(places), 0.6)
    set_axis(axes, "y", Axis(ticks=dict(zip(places, bars.labels, strict=True))), width)


def set_axis(axes: Any, name: str, axis: Axis, width: float) -> None:
    ruler = getattr(axes, f"{name}axis")
    room = int(width * _LETTERS_PER_INCH)
    ruler.set_label_text(wrapped(axis.title, room * 2 // 3, 2))
    if axis.log:
        axes.set(**{f"{name}scale": "log"})
        ruler.set_major_formatter(lambda value, _: significant(value, 6))
        ruler.set_minor_formatter("")
    elif name == "x" and not axis.ticks and max(map(abs, ruler.get_view_interval())) >= 1e4:
        axes.locator_params("x", nbins=4)  # prices are written out, and need the room
    if axis.ticks:
        labels = [wrapped(label, room * 2 // 5, 1) for label in axis.ticks.values()]
        slanted = name == "x" and len(labels) * (max(map(len, labels)) + 1) > room
        slant = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
        ruler.set_ticks(list(axis.ticks), labels, **slant)
        ruler.grid(name == "x")
    if axis.limits:
        low, high = axis.limits
        margin = 0 if axis.log else (high - low) / 50
        axes.set(**{f"{name}lim": (low - margin, high + margin)})

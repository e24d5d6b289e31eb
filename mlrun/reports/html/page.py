"""What all pages share: their tables, their drawings and how they are written."""

import io
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

from mlrun.reports.charts.chart import Drawable
from mlrun.reports.charts.figures import draw, height_of, new_figure, write_figure
from mlrun.reports.html.command import IN_MEMORY
from mlrun.support.files import PathLike
from mlrun.support.outputs import write_text
from mlrun.support.text import printable
from mlrun.support.version import VERSION

CHART_INCHES = 4.4
"""Narrow, so that the lettering is still legible once a phone has shrunk it."""


class Drawing(NamedTuple):
    title: str
    svg: str


class Grid(NamedTuple):
    """A table whose rows each start with their name."""

    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    totals: Sequence[Sequence[object]] = ()


def data_title(file: str, relation: str) -> str:
    """The file's name, which the user typed, rather than the relation that it declares."""
    return PurePath(file).name or relation


def write_page(path: PathLike, template: str, **content: Any) -> None:
    """Every page has a `title`, `subtitle`, `warnings`, `command` and pairs of `information`."""
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    page = environment.get_template(f"{template}.jinja")
    write_text(path, [page.render(content, version=VERSION, in_memory=IN_MEMORY)])


def drawing(chart: Drawable) -> Drawing:
    with new_figure(CHART_INCHES, height_of(chart, CHART_INCHES)) as figure:
        draw(chart, figure, CHART_INCHES)
        return drawing_of(figure, chart.title)


def drawing_of(figure: Any, title: str) -> Drawing:
    """matplotlib escapes the text, which stays text, so the browser's fonts show any script."""
    stream = io.StringIO()
    write_figure(figure, stream, "svg")
    svg = stream.getvalue()
    return Drawing(title, svg[svg.index("<svg") :])

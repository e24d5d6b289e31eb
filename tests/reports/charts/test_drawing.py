import re
from xml.etree import ElementTree

import numpy as np
import pytest

from mlrun.reports.charts.chart import Axis, Bars, Chart, Series, dendrogram
from mlrun.reports.charts.diagrams import alike_groups
from mlrun.reports.charts.figures import save_charts
from mlrun.reports.charts.looks import coloured_glyphs, look
from mlrun.reports.charts.terminal import as_text
from mlrun.reports.charts.thinning import MOST_POINTS, drawn_series

LABELS = ["<b>", "_x", "a & $b^$", "日本語"]
CHARTS = [
    Chart("lines", [Series(label, [0, 1], [at, 1e300]) for at, label in enumerate(LABELS)]),
    Bars("bars", LABELS, [1, -1, 0, np.nan]),
]


@pytest.mark.parametrize("chart", CHARTS)
def test_labels_show_as_typed(chart, tmp_path):
    save_charts(tmp_path / "a.svg", [chart])
    assert set(LABELS) <= set(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())
    assert all(label in as_text([chart]) for label in LABELS)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("name", "start"), [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF")])
def test_the_extension_picks_the_format(tmp_path, name, start):
    save_charts(tmp_path / name, CHARTS)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_a_label_cannot_control_the_terminal_but_glyphs_are_coloured():
    text = as_text([Chart("\x1b[2J", [Series("\x1b[31m", [0, 1], [0, 1], "marked")])])
    assert "\x1b" not in text
    assert "\x1b[38;5;32m●" in coloured_glyphs(text)


def test_a_logarithmic_axis_spaces_its_ticks_evenly():
    axis = Axis(ticks={1: "a", 10: "b", 100: "c"}, log=True)
    text = as_text([Chart("", [Series("", [1, 10, 100], [0, 1, 2])], axis)])
    before, after = re.search("a( +)b( +)c", text).groups()
    assert abs(len(before) - len(after)) <= 2


def test_thinning_keeps_the_shape_of_a_line_and_the_outliers_of_a_cloud():
    x, cloud = np.linspace(0, 1, 200_000), np.random.default_rng(1).normal(size=(2, 200_000))
    cloud[:, 5] = 50
    line, points = drawn_series(Chart("", [Series("", x, x**0.5), Series("", *cloud, "points")]))
    assert len(line.x) < 1000
    assert np.abs(np.interp(x, line.x, line.y) - x**0.5).max() < 0.003
    assert len(points.x) < 1.2 * MOST_POINTS
    assert points.x.max() == 50


def test_many_series_differ_in_more_than_colour():
    assert (
        len({look(at)[:2] for at in range(28)}) == len({look(at).glyph for at in range(28)}) == 28
    )


def test_a_dendrogram_joins_leaves_at_their_distance():
    chart = dendrogram("", np.array([[0, 1, 2.0, 2], [2, 3, 5, 3]]), "abc", "")
    assert chart.y.ticks == {0: "c", -1: "a", -2: "b"}
    assert chart.series[0].x[:4].tolist() == [0, 2, 2, 0]
    assert chart.series[0].y[:4].tolist() == [-1, -1, -2, -2]


def test_bars_join_the_ranks_within_the_critical_difference():
    assert alike_groups(np.array([1, 1.5, 2.2, 2.4, 5]), 1.0) == [(0, 1), (1, 3)]

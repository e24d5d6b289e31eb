"""Drawings that only pages have. Each fills a figure from `figures.new_figure`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mlrun.reports.charts.chart import Axis
from mlrun.reports.charts.figures import add_legend, set_axis, title_text
from mlrun.reports.charts.labels import wrapped
from mlrun.reports.charts.looks import COLOURS, INK, look
from mlrun.reports.charts.thinning import finite

_NAME_WIDTH, _NAME_LINES = 20, 3


def rows_height(names: Sequence[str]) -> float:
    """The inches for a drawing with a row for each name."""
    lines = max(text.count("\n") + 1 for text in _row_names(names))
    return 1.1 + len(names) * (0.15 + 0.16 * lines)


def draw_boxes(
    figure: Any, title: str, samples: Mapping[str, np.ndarray], x_title: str, width: float
) -> None:
    """Quartiles, median, mean and range of each sample."""
    axes, places = figure.subplots(), -np.arange(len(samples))
    boxes = []
    for sample in samples.values():
        known = sample[np.isfinite(sample)]
        quantiles = np.quantile(known, [0, 0.25, 0.5, 0.75, 1])
        boxes.append(dict(zip(("whislo", "q1", "med", "q3", "whishi"), quantiles, strict=True)))
        boxes[-1]["mean"] = (known / len(known)).sum()
    axes.bxp(
        boxes,
        places,
        widths=0.55,
        orientation="horizontal",
        patch_artist=True,
        showmeans=True,
        showfliers=False,
        boxprops={"facecolor": "#bfdcec", "edgecolor": COLOURS[0]},
        medianprops={"color": COLOURS[0], "linewidth": 2},
        meanprops={"marker": "D", "markersize": 5, "mfc": COLOURS[1], "mec": "white"},
    )
    axes.set_yticks(places, _row_names(list(samples)))
    axes.yaxis.grid(False)
    figure.suptitle(title_text(title, width))
    set_axis(axes, "x", Axis(x_title), width * 0.8)


def draw_ranks(
    figure: Any, title: str, ranks: Mapping[str, float], count: int, critical: float, width: float
) -> None:
    """Demšar's critical-difference diagram of rising mean ranks, among `count` learners."""
    axes, rising = figure.subplots(), np.array(list(ranks.values()))
    groups = alike_groups(rising, critical)
    bars = -0.4 * np.arange(2, len(groups) + 2)
    places = bars.min(initial=-0.4) - 0.7 - np.arange(len(ranks))
    left, right = 1 - count / 25, max(count, 1 + critical) + count / 25
    for rank, place in zip(rising, places, strict=True):
        axes.plot([rank, rank, left], [0, place, place], color=COLOURS[0], linewidth=1)
    for (first, last), place in zip(groups, bars, strict=True):
        axes.plot(rising[[first, last]], [place, place], color=INK, linewidth=3.5)
    bottom = places[-1] - 1.5
    axes.plot([1, 1 + critical], [bottom] * 2, color=COLOURS[1], marker="|", clip_on=False)
    ruler = f"critical difference {critical:.2f}"
    axes.annotate(ruler, (1, bottom), (0, 6), textcoords="offset points", size=9)
    axes.set(xlim=(left, right), ylim=(bottom - 0.2, 0))
    axes.set_yticks(places, _row_names(list(ranks)))
    axes.set_xticks(range(1, count + 1, -(-count // 10)))
    axes.xaxis.tick_top()
    axes.tick_params(left=False)
    axes.grid(False)
    for side, spine in axes.spines.items():
        spine.set_visible(side == "top")
    figure.suptitle(title_text(title, width))


def alike_groups(rising: np.ndarray, critical: float) -> list[tuple[int, int]]:
    """The first and last of each longest run of ranks that lie within the critical difference."""
    lasts = rising.searchsorted(rising + critical) - 1
    longer = np.diff(lasts, prepend=-1) > 0
    return [
        (first, last) for first, last in enumerate(lasts.tolist()) if longer[first] and last > first
    ]


def draw_scatter_matrix(
    figure: Any,
    columns: Mapping[str, np.ndarray],
    groups: np.ndarray,
    labels: Sequence[str],
    width: float,
) -> None:
    """Each pair of columns once. `groups` has each row's position in `labels`."""
    names, values = list(columns), [finite(cells) for cells in columns.values()]
    side = len(names) - 1
    grid = figure.add_gridspec(side, side)
    sizes = np.bincount(groups, minlength=len(labels))
    for row, column in zip(*np.tril_indices(side), strict=True):
        axes, lines = figure.add_subplot(grid[row, column]), []
        for group, size in enumerate(sizes):
            colour, _, marker, _ = look(group)
            x, y = (values[at][groups == group] for at in (column, row + 1))
            lines += axes.plot(
                x, y, marker, color=colour, ms=3.5, mew=0, alpha=0.7, zorder=1 + 1 / (size + 2)
            )
        axes.set_rasterization_zorder(2 if len(groups) > 200 else None)
        axes.set_axisbelow(False)  # which keeps the tick labels out of the raster
        axes.grid(False)
        axes.locator_params(nbins=3)
        axes.tick_params(labelbottom=row == side - 1, labelleft=column == 0)
        if row == side - 1:
            axes.set_xlabel(wrapped(names[column], _NAME_WIDTH - 2, _NAME_LINES))
        if column == 0:
            axes.set_ylabel(wrapped(names[row + 1], _NAME_WIDTH - 2, _NAME_LINES))
    if any(labels):
        add_legend(figure, lines, labels, width)


def _row_names(names: Sequence[str]) -> list[str]:
    return [wrapped(name, _NAME_WIDTH, _NAME_LINES) for name in names]

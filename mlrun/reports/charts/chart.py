"""What a chart shows. `terminal.as_text` and `figures.save_charts` draw it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

MOST_LEAVES = 30


class Series(NamedTuple):
    label: str
    """As the legend gives it; an empty one is left out."""
    x: ArrayLike
    y: ArrayLike
    form: Literal["line", "marked", "points", "guide"] = "line"
    """A marked line shows its points, and a guide is a grey reference. NaN breaks a line."""
    band: tuple[ArrayLike, ArrayLike] | None = None
    """The lower and upper edge of a spread around y."""


class Axis(NamedTuple):
    title: str = ""
    limits: tuple[float, float] | None = None
    ticks: Mapping[float, str] | None = None
    log: bool = False
    """For the x axis only."""


@dataclass(frozen=True, eq=False)
class Chart:
    """Series of any length: they are thinned when drawn."""

    title: str
    series: Sequence[Series]
    x: Axis = field(default_factory=Axis)
    y: Axis = field(default_factory=Axis)


@dataclass(frozen=True, eq=False)
class Bars:
    """One horizontal bar for each label, from the top down."""

    title: str
    labels: Sequence[str]
    values: ArrayLike
    x: Axis = field(default_factory=Axis)
    spreads: ArrayLike | None = None


Drawable = Chart | Bars


def points_by_class(
    x: np.ndarray, y: np.ndarray, codes: np.ndarray, labels: Sequence[str]
) -> list[Series]:
    """A series for each label that has rows, and `?` for rows whose code is NaN or negative."""
    members = [(label, codes == code) for code, label in enumerate(labels)] + [("?", ~(codes >= 0))]
    return [Series(label, x[own], y[own], "points") for label, own in members if own.any()]


def dendrogram(title: str, merges: np.ndarray, leaves: Sequence[str], distance: str) -> Chart:
    """The last merges of a scipy linkage matrix. A leaf that stands for many rows counts them."""
    from scipy.cluster import hierarchy

    def name(node: int) -> str:
        if node < len(leaves):
            return leaves[node]
        return f"({merges[node - len(leaves), 3]:,.0f} rows)"

    tree = hierarchy.dendrogram(merges, MOST_LEAVES, "lastp", no_plot=True, leaf_label_func=name)
    heights, places = (
        np.pad(tree[key], ((0, 0), (0, 1)), constant_values=np.nan).ravel()
        for key in ("dcoord", "icoord")
    )
    # scipy puts the leaves at 5, 15, 25 and so on.
    ticks = {-float(at): label for at, label in enumerate(tree["ivl"])}
    return Chart(title, [Series("", heights, (5 - places) / 10)], Axis(distance), Axis(ticks=ticks))

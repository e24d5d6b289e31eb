"""SimpleKMeans's account of its clusters."""

import math

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.data.writers.weka_cells import weka_rows
from mlrun.mining.clusters.clusterer import Partition
from mlrun.mining.clusters.profile import Profile
from mlrun.mining.points.space import Points
from mlrun.support.text import decimals, java_double, one_line


def k_means_text(points: Points, partition: Partition, how_started: str) -> str:
    assert partition.starts is not None
    profile = Profile(points, partition.members, partition.centres)
    starts = weka_rows(_unscaled(points, partition.starts))
    return "\n".join(
        [
            "\nkMeans\n======\n",
            f"Number of iterations: {partition.passes}",
            f"Within cluster sum of squared errors: {java_double(float(profile.errors.sum()))}",
            f"\nInitial starting points ({how_started}):\n",
            *(f"Cluster {at}: {row}" for at, row in enumerate(starts)),
            "\nMissing values globally replaced with mean/mode\n\nFinal cluster centroids:",
            *_centre_lines(points, profile),
            "\n\n",
        ]
    )


def _centre_lines(points: Points, profile: Profile) -> list[str]:
    overall = Profile(points, np.zeros(len(points), np.int64)).centres
    table = _unscaled(points, np.vstack([overall, profile.centres]))
    names = [one_line(attribute.name) for attribute in table.attributes]
    sizes = [f"({java_double(size)})" for size in (profile.sizes.sum(), *profile.sizes)]
    columns = list(zip(table.attributes, table.values.T, strict=True))
    labels = [f"{label} " for attribute in table.attributes for label in attribute.labels]
    left = 2 + max(map(len, ["Attribute", *names, *labels]))
    width = max(*map(len, sizes), *(_width(attribute, cells) for attribute, cells in columns))
    width = 10 if width < len("Full Data") else width

    def line(name: str, cells: list[str]) -> str:
        return f"{name:<{left}}" + "".join(f" {cell:>{width}}" for cell in cells)

    return [
        "Cluster#".rjust(left + 2 * width + 2),
        line("Attribute", ["Full Data", *map(str, range(len(profile.sizes)))]),
        line("", sizes),
        "=" * len(line("", sizes)),
        *(
            line(name, [_cell(attribute, cell) for cell in cells])
            for name, (attribute, cells) in zip(names, columns, strict=True)
        ),
    ]


def _unscaled(points: Points, centres: np.ndarray) -> Table:
    """A column without any value shows 0, or its first label."""
    return Table(points.source.attributes, np.nan_to_num(points.unscaled(centres).values))


def _width(attribute: Attribute, cells: np.ndarray) -> int:
    if attribute.is_nominal:
        return max(len(_cell(attribute, cell)) for cell in cells)
    return 6 + int(math.log10(np.abs(cells).max(initial=1)))


def _cell(attribute: Attribute, value: float) -> str:
    return one_line(attribute.labels[int(value)]) if attribute.is_nominal else decimals(value)

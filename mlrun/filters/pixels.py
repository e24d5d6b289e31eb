"""Turning pictures into a column for each pixel."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mlrun.data.per_label import per_label
from mlrun.data.pictures import for_each_picture, longer_side, open_picture, squared
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.cells import coordinates
from mlrun.filters.column_filter import ColumnFilter
from mlrun.filters.filter import Transform, filters
from mlrun.filters.replacing import Replacement, replaced
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.support.memory import require_memory
from mlrun.support.stored import stored
from mlrun.support.text import one_line

_LARGEST_USUAL_SIZE = 32
_LUMA = np.array([299, 587, 114])
"""A thousand times each channel's share in grey, by ITU-R BT.601."""


@stored("pixel-grid")
@dataclass(frozen=True)
class PixelGrid(Replacement):
    size: int
    colour: bool

    def table(self, features: Table) -> Table:
        attribute = features.attributes[self.column]
        rgb = per_label(_thumbnails, attribute, self.size)

        def brightness(rows: np.ndarray) -> np.ndarray:
            pixels = rows / 255 if self.colour else rows @ _LUMA / 255_000
            return pixels.reshape(len(rows), self.size**2 * (3 if self.colour else 1))

        return coordinates(attribute, rgb, features.column(self.column), brightness, self.size)

    def describe(self) -> str:
        shades = "colour" if self.colour else "grey"
        return f"Pixels of {one_line(self.name)}: {self.size} by {self.size}, in {shades}."


@filters.register("pixels")
@dataclass(frozen=True, kw_only=True)
class Pixels(ColumnFilter):
    """Replace each picture with the brightness of its pixels, from 0 to 1, row by row."""

    size: int | None = option(
        None,
        "The side of the square that pictures are scaled to. By default that of the largest "
        f"training picture, up to {_LARGEST_USUAL_SIZE}.",
        at_least=1,
        at_most=256,
    )
    colour: bool | None = option(
        None,
        "Whether each pixel gives red, green and blue. By default it does if a training picture "
        "has colour.",
    )

    def fit(self, train: Task, seed: int) -> tuple[Transform, Task]:
        if not (columns := self.chosen(train, ("picture",)).tolist()):
            raise MlrunError(
                "pixels found no picture column.",
                "See how each column was read with mlrun describe; --picture-columns names one.",
            )
        return replaced((self._grid(train.features, at) for at in columns), train)

    def _grid(self, features: Table, column: int) -> PixelGrid:
        attribute, codes = features.attributes[column], features.column(column)
        trained = codes[~np.isnan(codes)].astype(np.intp)
        size, colour = self.size, self.colour
        if size is None:
            largest = per_label(_longer_sides, attribute)[trained].max(initial=1)
            size = min(int(largest), _LARGEST_USUAL_SIZE)
        if colour is None:
            red, green, blue = per_label(_thumbnails, attribute, size)[trained].T
            colour = bool((red != green).any() or (red != blue).any())
        return PixelGrid(column, attribute.name, size, colour)


def _longer_sides(paths: Sequence[str]) -> np.ndarray:
    return np.array([longer_side(path) for path in paths], np.int64)


def _thumbnails(paths: Sequence[str], size: int) -> np.ndarray:
    require_memory(6 * len(paths) * size**2, f"reading {len(paths):,} pictures", "Lower --size.")
    pictures = for_each_picture(
        lambda path: np.array(squared(open_picture(path, size), size)), paths
    )
    return np.array(pictures, np.uint8).reshape(len(paths), size**2, 3)

"""A table's columns of paths to pictures."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mlrun.data.attribute import Attribute
from mlrun.data.pictures import is_picture_name
from mlrun.data.table import Table


def name_pictures(texts: Sequence[str], folder: Path) -> bool:
    """Whether these all end like a picture's name, and at least one is a file."""
    return all(map(is_picture_name, texts)) and any(
        os.path.isfile(path)  # noqa: PTH113  Path's raises on overlong names
        for path in _full_paths(texts, folder)
    )


def with_full_paths(table: Table, columns: Sequence[int], folder: Path) -> Table:
    """The table with these columns of paths as picture columns."""
    attributes = list(table.attributes)
    for at in columns:
        labels = _full_paths(attributes[at].labels, folder)
        attributes[at] = replace(attributes[at], type="picture", labels=labels)
    return Table(attributes, table.cells)


def picture_columns(attributes: Sequence[Attribute]) -> list[int]:
    return [at for at, each in enumerate(attributes) if each.type == "picture"]


def _full_paths(paths: Sequence[str], folder: Path) -> tuple[str, ...]:
    """They start at the table's folder, unless only the working folder has the first ones."""
    paths = [os.path.expanduser(path.strip()) for path in paths]  # noqa: PTH111
    starts = folder.absolute(), Path.cwd()
    found = (each for each in starts if any(os.path.isfile(each / path) for path in paths[:20]))  # noqa: PTH113
    start = next(found, starts[0])
    return tuple(str(start / path) for path in paths)

"""A folder of pictures, as a data set."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.dataset import Dataset
from mlrun.data.pictures import is_picture_name
from mlrun.data.reading.schema import Schema
from mlrun.data.table import Table
from mlrun.data.text_folder import is_hidden, nesting_warnings
from mlrun.support.files import file_errors
from mlrun.support.text import counted, listed, printable

_MOST_FILES_PER_PICTURE = 4
"""Each may have a caption or notes beside it; a folder of texts may hold a stray picture."""


def read_pictures(source: Path, origin: str, trained: Schema | None) -> Dataset | None:
    """One row for each picture, in order of name, with the attributes `picture` and `class`, or the
    names that a model knows them by. None for a folder of other files."""
    folder = source.absolute() if source.is_dir() else source.absolute().parent
    entries = list(_entries(folder, "")) if source.is_dir() else [source.name]
    visible = [name for name in entries if not is_hidden(name.rpartition("/")[2])]
    files = list(filter(is_picture_name, visible))
    if not files or len(visible) > _MOST_FILES_PER_PICTURE * len(files):
        return None
    classes = {name.partition("/")[0]: 0 for name in files if "/" in name}
    classes = {name: code for code, name in enumerate(classes)}
    classed = ", each with its folder's name as its class" if classes else ""
    notes = [f"Read {counted(len(files), 'picture')}{classed}."]
    if strays := sorted(set(entries).difference(files)):
        notes.append(f"Left out what is hidden, or no PNG, JPEG or WebP: {listed(strays)}.")
    if classes and (loose := [name for name in files if "/" not in name]):
        notes.append(f"These are in no class folder, and so have no class: {listed(loose)}.")
    known = [each.name for each in trained.features if each.type == "picture"] if trained else []
    attributes = (
        Attribute([*known, "picture"][0], "picture", tuple(f"{folder}/{name}" for name in files)),
        Attribute(
            trained.target.name if trained else "class", "nominal", tuple(map(printable, classes))
        ),
    )
    cells = np.empty((len(files), 2), order="F")
    cells[:, 0] = np.arange(len(files))
    cells[:, 1] = [classes.get(name.partition("/")[0], np.nan) for name in files]
    has_class = classes and (trained is None or trained.target.is_nominal)
    return Dataset(
        source.resolve().name,
        Table(attributes, cells).select([0, 1] if has_class else [0]),
        np.ones(len(files)),
        origin,
        notes=tuple(notes),
        warnings=() if trained else nesting_warnings(files),
        row_names={"file": np.array(files, object)},
    )


def _entries(folder: Path, prefix: str) -> Iterator[str]:
    """The paths of the files under a folder, and of the folders that are not entered."""
    with file_errors(folder, "read"):
        entries = sorted(folder.iterdir(), key=lambda entry: entry.name)
    for entry in entries:
        # A class may be a link to a folder, but a deeper link may lead round in a circle.
        if entry.is_dir() and not is_hidden(entry.name) and not (prefix and entry.is_symlink()):
            yield from _entries(entry, f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name

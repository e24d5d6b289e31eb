"""A folder of texts or pictures as a data set: a row for each file, a class for each subfolder."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter
from pathlib import Path

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.dataset import Dataset
from mlrun.data.pictures import is_picture_name
from mlrun.data.reading.schema import Schema
from mlrun.data.table import Table
from mlrun.data.texts import Numbering
from mlrun.support.errors import MlrunError
from mlrun.support.files import decode, file_errors
from mlrun.support.memory import require_memory
from mlrun.support.text import counted, listed, printable

_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx")
_MOST_FILES_PER_PICTURE = 4
"""Each may have a caption or notes beside it; a folder of texts may hold a stray picture."""
_CLASS_FROM_FOLDER_NOTE = ", each with its folder's name as its class"


def read_folder(source: Path, origin: str, trained: Schema | None, encoding: str | None) -> Dataset:
    """The rows are in order of name. `source` may also be one picture."""
    entries = dict(_entries(source, "")) if source.is_dir() else {}
    paths = list(entries) if source.is_dir() else [source.name]
    visible = [path for path in paths if not _is_hidden(path.rpartition("/")[2])]
    files = list(filter(is_picture_name, visible))
    if files and len(visible) <= _MOST_FILES_PER_PICTURE * len(files):
        folder = source.absolute() if source.is_dir() else source.absolute().parent
        table, notes = _pictures(folder, files, sorted(set(paths).difference(files)), trained)
    else:
        files = [path for path in visible if _resolved(entries[path]).is_file()]
        loose = [path for path in visible if "/" not in path]
        if classed := [path for path in files if "/" in path]:
            files = classed
        elif not (files and trained):
            raise MlrunError(
                "this folder has no folders with text files or pictures in them.",
                "Name a data file, or make a folder for each class with one file for each row.",
                origin,
            )
        table, notes = _texts(source, {path: entries[path] for path in files}, loose, encoding)
    return Dataset(
        source.resolve().name,
        table,
        np.ones(len(files)),
        origin,
        notes=tuple(notes),
        warnings=() if trained else _nesting_warnings(files),
        row_names={"file": np.array(files, object)},
    )


def _pictures(
    folder: Path, files: list[str], strays: list[str], trained: Schema | None
) -> tuple[Table, list[str]]:
    """The attributes are `picture` and `class`, or have the names that a model knows them by."""
    classes = list(dict.fromkeys(path.partition("/")[0] for path in files if "/" in path))
    notes = [f"Read {counted(len(files), 'picture')}{_CLASS_FROM_FOLDER_NOTE if classes else ''}."]
    if strays:
        notes.append(f"Left out what is hidden, or no PNG, JPEG or WebP: {listed(strays)}.")
    if classes and (loose := [path for path in files if "/" not in path]):
        notes.append(f"These are in no class folder, and so have no class: {listed(loose)}.")
    pictures = Attribute("picture", "picture", tuple(f"{folder}/{path}" for path in files))
    class_name = "class"
    if trained:
        known = (each.name for each in trained.features if each.type == "picture")
        pictures, class_name = replace(pictures, name=next(known, "picture")), trained.target.name
        classes = classes if trained.target.is_nominal else []
    return _table(pictures, np.arange(len(files)), files, classes, class_name), notes


def _texts(
    folder: Path, files: dict[str, os.DirEntry[str]], loose: list[str], encoding: str | None
) -> tuple[Table, list[str]]:
    """The attributes are `text` and `class`. An empty folder is a class too."""
    require_memory(sum(file.stat().st_size for file in files.values()), "reading these texts")
    classes = []
    if any("/" in path for path in files):
        classes = [entry.name for entry in _listing(folder) if _is_visible_folder(entry)]
    notes = [
        f"Read {counted(len(files), 'text file')}{_CLASS_FROM_FOLDER_NOTE if classes else ''}."
    ]
    if classes and loose:
        notes.append(f"Left out what is in no class folder: {listed(loose)}.")
    numbering = Numbering()
    codes = numbering.codes(_text_of(file.path, encoding) for file in files.values())
    texts = Attribute("text", "string", numbering.texts)
    return _table(texts, codes, files, classes, "class"), notes


def _table(
    content: Attribute, codes: np.ndarray, paths: Iterable[str], classes: list[str], class_name: str
) -> Table:
    if not classes:
        return Table([content], codes[:, None])
    class_codes = {name: code for code, name in enumerate(classes)}
    outcomes = [class_codes.get(path.partition("/")[0], np.nan) for path in paths]
    target = Attribute(class_name, "nominal", tuple(map(printable, classes)))
    return Table([content, target], np.array([codes, outcomes]).T)


def _nesting_warnings(paths: Sequence[str]) -> tuple[str, ...]:
    """For a layout such as train/CLASS/FILE and test/CLASS/FILE."""
    if any(path.count("/") < 2 for path in paths):
        return ()
    classes = dict.fromkeys(path.partition("/")[0] for path in paths)
    return (
        f"The classes are {listed(classes)}, though these folders hold only other folders. If "
        "the inner ones are the classes, give one outer folder as the data.",
    )


def _entries(folder: Path, prefix: str) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """The files under a folder and the folders that are not entered, by their paths in it."""
    for entry in _listing(folder):
        # A class may be a link to a folder, but a deeper link may lead round in a circle.
        if _is_visible_folder(entry) and not (prefix and entry.is_symlink()):
            yield from _entries(Path(entry), f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name, entry


def _listing(folder: Path) -> list[os.DirEntry[str]]:
    """Unlike paths, these entries know their kind without asking the system again."""
    with file_errors(folder, "read"):
        return sorted(os.scandir(folder), key=attrgetter("name"))


def _is_visible_folder(entry: os.DirEntry[str]) -> bool:
    return _resolved(entry).is_dir() and not _is_hidden(entry.name)


def _resolved(entry: os.DirEntry[str]) -> os.DirEntry[str] | Path:
    """On a loop of symbolic links, DirEntry's tests raise an error, and Path's return False."""
    return Path(entry) if entry.is_symlink() else entry


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name.lower() in _SYSTEM_FILES


def _text_of(path: str, encoding: str | None) -> str:
    with file_errors(path, "read"), open(path, "rb", buffering=0) as stream:  # noqa: PTH123
        return decode(stream.read(), path, encoding)

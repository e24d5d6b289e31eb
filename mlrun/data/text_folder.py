"""A folder of class-named folders of text files, as a data set."""

from pathlib import Path

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.dataset import Dataset
from mlrun.data.table import Table
from mlrun.support.errors import MlrunError
from mlrun.support.files import decode, file_errors
from mlrun.support.memory import require_memory
from mlrun.support.text import counted, listed, printable

_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx")


def read_text_folder(
    folder: Path, origin: str, needs_classes: bool, encoding: str | None
) -> Dataset:
    """One row for each file, in order of name, with the attributes `text` and `class`."""
    entries = _visible_entries(folder)
    files_by_class = {entry.name: _files_under(entry) for entry in entries if entry.is_dir()}
    files = [file for class_files in files_by_class.values() for file in class_files]
    if not files and not needs_classes:
        files_by_class, files = {}, _files_under(folder)
    if not files:
        raise MlrunError(
            "this folder has no folders with text files or pictures in them.",
            "Name a data file, or make a folder for each class with one file for each row.",
            origin,
        )
    require_memory(sum(file.stat().st_size for file in files), "reading these texts")
    codes: dict[str, int] = {}
    cells = np.empty((len(files), 2), order="F")
    cells[:, 0] = [codes.setdefault(_text_of(file, encoding), len(codes)) for file in files]
    cells[:, 1] = [
        code for code, each in enumerate(files_by_class.values()) for _ in each
    ] or np.nan
    attributes = (
        Attribute("text", "string", tuple(codes)),
        Attribute("class", "nominal", tuple(map(printable, files_by_class))),
    )
    classed = ", each with its folder's name as its class" if files_by_class else ""
    notes = [f"Read {counted(len(files), 'text file')}{classed}."]
    if classed and (loose := [each.name for each in entries if each.name not in files_by_class]):
        notes.append(f"Left out what is in no class folder: {listed(loose)}.")
    table = Table(attributes, cells).select([0, 1] if classed else [0])
    paths = [file.relative_to(folder).as_posix() for file in files]
    return Dataset(
        folder.resolve().name,
        table,
        np.ones(len(files)),
        origin,
        notes=tuple(notes),
        warnings=nesting_warnings(paths) if needs_classes else (),
        row_names={"file": np.array(paths, object)},
    )


def nesting_warnings(paths: list[str]) -> tuple[str, ...]:
    """For a layout such as train/CLASS/FILE and test/CLASS/FILE."""
    if any(path.count("/") < 2 for path in paths):
        return ()
    classes = dict.fromkeys(path.partition("/")[0] for path in paths)
    return (
        f"The classes are {listed(classes)}, though these folders hold only other folders. If "
        "the inner ones are the classes, give one outer folder as the data.",
    )


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name.lower() in _SYSTEM_FILES


def _visible_entries(folder: Path) -> list[Path]:
    with file_errors(folder, "read"):
        entries = sorted(folder.iterdir(), key=lambda entry: entry.name)
    return [entry for entry in entries if not is_hidden(entry.name)]


def _files_under(folder: Path) -> list[Path]:
    files = []
    for entry in _visible_entries(folder):
        if entry.is_file():
            files.append(entry)
        elif entry.is_dir() and not entry.is_symlink():  # a link may lead round in a circle
            files += _files_under(entry)
    return files


def _text_of(file: Path, encoding: str | None) -> str:
    with file_errors(file, "read"):
        return decode(file.read_bytes(), str(file), encoding)

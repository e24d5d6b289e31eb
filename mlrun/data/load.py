"""Reading a data set from wherever it is, in whichever format."""

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mlrun.data.columns import namesakes, pick_columns
from mlrun.data.dataset import Dataset
from mlrun.data.doubts import settled
from mlrun.data.picture_columns import picture_columns, with_full_paths
from mlrun.data.pictures import is_picture_name
from mlrun.data.read_options import ReadOptions
from mlrun.data.reading.plan import Diagnostics
from mlrun.data.reading.schema import Schema
from mlrun.data.reading.stated import Stated, stated_by
from mlrun.data.roles import Roles, uses_by
from mlrun.data.source import BLOCK_SIZE, Text, byte_blocks
from mlrun.support.errors import MlrunError, located
from mlrun.support.files import PIPE_ADVICE, as_path, file_errors, find_file, sample_note

_STANDARD_INPUT = "standard input"
_BINARY_SUFFIXES = (".parquet", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_BINARY_SIGNATURES = {b"PAR1\x15": ".parquet", b"PK\x03\x04": ".xlsx", b"\xd0\xcf\x11\xe0": ".xls"}
_OTHER_FORMATS = {
    ".zip .bz2 .xz .7z .zst .rar .tar .tgz": ("an archive", "Unpack it. A .gz is read as it is."),
    ".dta .sav .sas7bdat .rds .rdata .rda .mat .pkl .pickle .npy .feather .h5 .db .sqlite": (
        "another program's data",
        "Export it as CSV or Parquet.",
    ),
    ".model": ("a model", "Give a model with --model, or to mlrun predict before the data."),
}
_FILES_TRIED = 20
_ARFF_START = rb"(?i)(?:\s++|%[^\r\n]*+)*+@(?:relation|attribute)\s"


class Opened(NamedTuple):
    """A source whose format is known."""

    format: str
    """arff, text, workbook, parquet, folder, frame or dataset."""
    content: Any
    """A `Text`, a path, or the object that was given."""
    origin: str
    notes: tuple[str, ...] = ()
    is_streamed: bool = False

    @property
    def name(self) -> str:
        return Path(self.origin.removesuffix(".gz")).stem


def load(source: object, options: ReadOptions | None = None) -> Dataset:
    """The data of a file, a folder, standard input ('-'), a Dataset or a DataFrame. Any doubt about
    it is an error."""
    return settled(read(source, options))


def read(source: object, options: ReadOptions | None = None, roles: Roles | None = None) -> Dataset:
    """The data with its doubts, since these matter only in the columns that turn out to be used.
    Columns that the `roles` leave out are not parsed."""
    stated = stated_by(options or ReadOptions())
    return read_as(source, stated if roles is None else replace(stated, uses=uses_by(roles)))


def read_as(source: object, stated: Stated) -> Dataset:
    with opened(source, stated.options) as content:
        (dataset,) = datasets_of(content, stated)
    return dataset


def read_in_chunks(source: object, options: ReadOptions, trained: Schema) -> Iterator[Dataset]:
    """New rows for a model, in one or more runs, so that memory need not grow with them."""
    stated = stated_by(options, trained)
    with opened(source, stated.options, is_streamed=True) as content:
        yield from datasets_of(content, stated)


@contextmanager
def opened(source: object, options: ReadOptions, is_streamed: bool = False) -> Iterator[Opened]:
    if isinstance(source, Dataset):
        yield Opened("dataset", source, source.origin)
        return
    path, notes = None, ()
    if not isinstance(source, str | os.PathLike):
        origin = "DataFrame"
    elif source == "-":
        origin = _STANDARD_INPUT
    elif not (origin := os.fspath(source)):
        raise MlrunError("the name of the data file is empty.", "Name a file, or - for a pipe.")
    elif (path := find_file(origin, "datasets")) != Path(origin).expanduser():
        notes = (sample_note(origin),)  # type: ignore[assignment]
    with located(origin), ExitStack() as copies:
        if not isinstance(source, str | os.PathLike):
            yield Opened("frame", source, origin)
        else:
            format, content = _identified(path, origin, options, is_streamed, copies)
            yield Opened(format, content, origin, notes, is_streamed)


def datasets_of(source: Opened, stated: Stated) -> Iterator[Dataset]:
    """One for the whole source, unless that is streamed."""
    datasets: Iterator[Dataset]
    stated = replace(stated, folder=as_path(source.origin).parent)
    if source.format == "dataset":
        datasets = iter([source.content])
    elif source.format == "folder":
        from mlrun.data.folders import read_folder

        encoding = stated.options.encoding
        datasets = iter([read_folder(source.content, source.origin, stated.trained, encoding)])
    elif source.format == "arff":
        from mlrun.data.arff.reader import read_arff

        datasets = (Dataset(*parts, source.origin) for parts in read_arff(source.content))
    else:
        datasets = _sniffed_and_applied(source, stated)
    for dataset in datasets:
        if source.format != "folder" and (columns := _columns_of_paths(dataset, stated)):
            dataset = replace(dataset, table=with_full_paths(dataset.table, columns, stated.folder))
        if source.notes or stated.pinned.columns:
            dataset = replace(dataset, notes=source.notes + dataset.notes, pinned=stated.pinned)
        yield dataset


def _columns_of_paths(dataset: Dataset, stated: Stated) -> list[int]:
    """ARFF has no type for pictures, so there an option or the model says which they are."""
    attributes = dataset.attributes
    if dataset.types_guessed:
        return picture_columns(attributes)
    if stated.trained is None:
        return pick_columns(attributes, stated.options.picture_columns)
    names = [each.name for each in stated.trained.features if each.type == "picture"]
    places = namesakes(names, [each.name for each in attributes]) if names else []
    return [at for at in places if at is not None]


def _sniffed_and_applied(source: Opened, stated: Stated) -> Iterator[Dataset]:
    from mlrun.data.reading.apply import apply
    from mlrun.data.reading.sniff.table import sniff

    diagnostics, options = Diagnostics(), stated.options
    plan, batches = sniff(source.format, source.content, source.is_streamed, stated, diagnostics)
    for batch in batches():
        table = apply(plan, batch, diagnostics, merges_labels=stated.trained is None)
        typed = pick_columns(table.attributes, () if stated.trained else options.typed_columns)
        raws = (batch.columns[at] for at in plan.positions)
        typed += [at for at, raw in enumerate(raws) if getattr(raw, "categories", None)]
        yield Dataset(
            source.name,
            table,
            np.ones(len(table)),
            source.origin,
            notes=tuple(diagnostics.all_notes()),
            plan=plan,
            doubts=tuple(diagnostics.doubts),
            declared=frozenset(table.attributes[at].name for at in typed),
        )
        diagnostics = Diagnostics()


def _identified(
    path: Path | None, origin: str, options: ReadOptions, is_streamed: bool, copies: ExitStack
) -> tuple[str, Path | Text]:
    """The format, by the name's ending or else the first bytes, and the content."""
    if path is not None and path.is_dir():
        return "parquet" if _holds_parquet(path) else "folder", path
    if path is not None and is_picture_name(path.name):
        return "folder", path
    suffix, blocks = Path(origin.lower().removesuffix(".gz")).suffix, byte_blocks(path, origin)
    if not (start := next(blocks, b"")):
        is_pipe = path is None or path.is_fifo()
        raise MlrunError("there is no data: it is empty.", PIPE_ADVICE * is_pipe)
    for suffixes, (kind, advice) in _OTHER_FORMATS.items():
        if suffix in suffixes.split() and re.search(rb"[\0-\x08]", start[:1000]):
            raise MlrunError(f"this is {kind}, and not a table that mlrun reads.", advice)
    by_content = (kind for mark, kind in _BINARY_SIGNATURES.items() if start.startswith(mark))
    binary = suffix if suffix in _BINARY_SUFFIXES else next(by_content, "")
    is_file, blocks = path is not None and path.is_file(), chain([start], blocks)
    # Workbooks and Parquet keep their index at the end, and a streamed text is read twice.
    if (binary or is_streamed) and not (path and is_file and binary in ("", path.suffix.lower())):
        path = copies.enter_context(_working_copy(blocks, origin, binary))
    if binary and path:
        return "parquet" if binary == ".parquet" else "workbook", path
    size = path.stat().st_size if path else 0
    is_long_and_plain = is_file and size > len(start) == BLOCK_SIZE and not origin.endswith(".gz")
    reopened = (
        partial(byte_blocks, path, origin) if is_streamed or is_long_and_plain else lambda: blocks
    )
    text = Text(reopened, origin, options.encoding, is_streamed, size, is_long_and_plain)
    is_arff = suffix == ".arff" or re.match(_ARFF_START, next(text.pieces(), b""))
    return "arff" if is_arff else "text", text


def _holds_parquet(folder: Path) -> bool:
    """Spark and pandas write a table as a folder of files, beside others that start with _ or a
    dot."""
    with file_errors(folder, "read"):
        files = (each for each in folder.rglob("[!_.]*") if each.is_file())
        suffixes = {each.suffix.lower() for each in islice(files, _FILES_TRIED)}
        return not suffixes.isdisjoint((".parquet", ".parq", ".pq"))


@contextmanager
def _working_copy(blocks: Iterator[bytes], origin: str, suffix: str) -> Iterator[Path]:
    from tempfile import TemporaryDirectory

    from mlrun.support.interrupts import interrupt_as_exception

    with interrupt_as_exception(), ExitStack() as folders:
        with file_errors(origin, "make a working copy of"):
            # Windows cannot delete a file that a reader, stopped by an error, still has open.
            folder = folders.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
            copy = Path(folder, f"data{suffix}")
            with copy.open("wb") as stream:
                stream.writelines(blocks)
        yield copy

"""Reading a data set from wherever it is, in whichever format."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import AnyStr

from mlrun.data.attribute import Attribute
from mlrun.data.dataset import Dataset
from mlrun.data.read_options import ReadOptions
from mlrun.data.source import byte_blocks, text_pieces
from mlrun.support.errors import MlrunError, located
from mlrun.support.files import PIPE_ADVICE, file_errors, find_file

Schema = Sequence[Attribute] | None
TextReader = Callable[[str, str], Dataset] | None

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
_ARFF_START = r"(?i)(?:\s++|%[^\r\n]*+)*+@(?:relation|attribute)\s"


def load(
    source: object,
    options: ReadOptions = ReadOptions(),  # noqa: B008
    like: Schema = None,
    read_text: TextReader = None,
) -> Dataset:
    """The data of a file, a folder of texts, standard input ('-'), a Dataset or a DataFrame.

    Formats that declare no types are read by the schema `like`, if there is one.
    `read_text(text, origin)` takes the place of the CSV reader.
    """
    (dataset,) = _datasets(source, options, like, in_chunks=False, read_text=read_text)
    return dataset


def load_in_chunks(
    source: object,
    options: ReadOptions = ReadOptions(),  # noqa: B008
    like: Schema = None,
) -> Iterator[Dataset]:
    """The rows that `load` gives, in one or more runs, so that memory need not grow with them.
    Each run has its own `labels` for string attributes."""
    return _datasets(source, options, like, in_chunks=True)


def _datasets(
    source: object,
    options: ReadOptions,
    like: Schema,
    in_chunks: bool,
    read_text: TextReader = None,
) -> Iterator[Dataset]:
    if isinstance(source, Dataset):
        yield source
    elif not isinstance(source, str | os.PathLike):
        from mlrun.data.frames import from_frame

        yield from_frame(source, options, like)
    elif source == "-":
        with located(_STANDARD_INPUT):
            for dataset in _read(None, _STANDARD_INPUT, options, like, in_chunks, read_text):
                yield replace(dataset, origin=_STANDARD_INPUT)
    else:
        origin = os.fspath(source)
        if not origin:
            raise MlrunError("the name of the data file is empty.", "Name a file, or - for a pipe.")
        path = find_file(origin, "datasets")
        is_sample = path != Path(origin).expanduser()
        notes = (f"{origin} is the sample that comes with mlrun.",) if is_sample else ()
        with located(origin):
            for dataset in _read(path, origin, options, like, in_chunks, read_text):
                yield replace(dataset, origin=origin, notes=notes + dataset.notes)


def _read(
    path: Path | None,
    origin: str,
    options: ReadOptions,
    like: Schema,
    in_chunks: bool,
    read_text: TextReader,
) -> Iterator[Dataset]:
    if path is not None and path.is_dir():
        from mlrun.data.text_folder import read_text_folder

        return iter([read_text_folder(path, origin, needs_classes=like is None)])
    suffix = Path(origin.lower().removesuffix(".gz")).suffix
    start, blocks = _peeked(byte_blocks(path, origin))
    if not start:
        is_pipe = path is None or path.is_fifo()
        raise MlrunError("there is no data: it is empty.", PIPE_ADVICE * is_pipe)
    for suffixes, (kind, advice) in _OTHER_FORMATS.items():
        if suffix in suffixes.split() and re.search(rb"[\0-\x08]", start[:1000]):
            raise MlrunError(f"this is {kind}, and not a table that mlrun reads.", advice)
    by_content = (kind for mark, kind in _BINARY_SIGNATURES.items() if start.startswith(mark))
    if binary := suffix if suffix in _BINARY_SUFFIXES else next(by_content, None):
        read = partial(_read_binary, options=options, like=like, in_chunks=in_chunks)
        if path is not None and path.is_file() and path.suffix.lower() == binary:
            return read(path)
        return _read_a_copy(read, blocks, origin, binary)
    text, pieces = _peeked(text_pieces(blocks, origin))
    file_size = path.stat().st_size if path else 0
    if suffix == ".arff" or re.match(_ARFF_START, text or ""):
        from mlrun.data.arff.reader import read_arff

        return read_arff(pieces, origin, in_chunks, file_size)
    if read_text is not None:
        return iter([read_text("".join(pieces), origin)])
    from mlrun.data.tabular.delimited import read_delimited, read_delimited_chunks

    if in_chunks:
        return read_delimited_chunks(pieces, origin, options, like)
    return iter([read_delimited(pieces, origin, options, like, file_size)])


def _peeked(items: Iterator[AnyStr]) -> tuple[AnyStr | None, Iterator[AnyStr]]:
    first = next(items, None)
    return first, items if first is None else chain([first], items)


def _read_binary(
    path: Path, options: ReadOptions, like: Schema, in_chunks: bool
) -> Iterator[Dataset]:
    if path.suffix.lower() != ".parquet":
        from mlrun.data.tabular.excel import read_excel

        return iter([read_excel(path, options, like)])
    from mlrun.data.tabular.parquet import read_parquet, read_parquet_chunks

    if in_chunks:
        return read_parquet_chunks(path, options, like)
    return iter([read_parquet(path, options, like)])


def _read_a_copy(
    read: Callable[[Path], Iterator[Dataset]], blocks: Iterator[bytes], origin: str, suffix: str
) -> Iterator[Dataset]:
    """Excel and Parquet keep their index at the end, so their readers need a real file."""
    from tempfile import TemporaryDirectory

    from mlrun.support.interrupts import interrupt_as_exception

    with (
        file_errors(origin, "make a working copy of"),
        interrupt_as_exception(),
        TemporaryDirectory() as folder,
    ):
        copy = Path(folder, Path(origin.removesuffix(".gz")).stem + suffix)
        with copy.open("wb") as stream:
            stream.writelines(blocks)
        try:
            yield from read(copy)
        except MlrunError as error:
            error.where = error.where.replace(str(copy), origin)
            raise

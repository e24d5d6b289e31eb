"""Writing files whole or not at all, and never over an input."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from mlrun.support.errors import MlrunError
from mlrun.support.files import STANDARD_STREAM, PathLike, as_path, file_errors, files_found
from mlrun.support.interrupts import interrupt_as_exception

_SQLITE = b"SQLite format 3\0"
_TABLE_ENDINGS = {".csv", ".arff", ".parquet", ".xlsx", ".xls", ".ods"}


@contextmanager
def protecting_inputs() -> Iterator[None]:
    """Within this, no output replaces standard input's file or any that `find_file` has found,
    however deep in a spec it was named."""
    token = files_found.set([Path("/dev/stdin")])
    try:
        yield
    finally:
        files_found.reset(token)


def check_outputs(outputs: Iterable[PathLike | None], inputs: Iterable[object]) -> None:
    """Before any work, refuse outputs that have no folder or would replace another file in use."""
    sources = [as_path(each) for each in inputs if isinstance(each, str | os.PathLike)]
    sources += files_found.get([])
    taken: set[Path] = set()
    for output in (as_path(path) for path in outputs if path is not None):
        with file_errors(output, "write"):
            if not _is_stream(output) and any(_replaces(output, source) for source in sources):
                problem = "this is an input too, and would be overwritten."
            elif output.resolve() in taken:
                problem = "two outputs have this name."
            elif output.is_dir():
                problem = "this is a folder."
            elif _is_database(output):
                problem = "this is a store of results or another database, and would be lost."
            elif not output.parent.is_dir():
                problem = f"the folder '{output.parent}' does not exist."
            elif not _is_writable(output):
                problem = "this file or its folder is read-only."
            elif _is_held_open(output):
                problem = "another program, such as Excel, has this file open."
            else:
                taken.add(output.resolve())
                continue
        raise MlrunError(problem, "Choose another name for the output.", str(output))


def check_csv_name(path: PathLike | None) -> None:
    others = _TABLE_ENDINGS - {".csv"} | {".tsv", ".json", ".html", ".png", ".svg", ".pdf"}
    _refuse_ending(path, others, "is CSV", "End it in .csv")


def check_not_a_table(path: PathLike | None) -> None:
    """For a model or a page, where such a name is a slip that may cost a data file."""
    _refuse_ending(path, _TABLE_ENDINGS, "is no table", "Give it another ending")


def _refuse_ending(path: PathLike | None, endings: set[str], fact: str, advice: str) -> None:
    if path is not None and (ending := Path(_lower(path).removesuffix(".gz")).suffix) in endings:
        raise MlrunError(f"this output {fact}, but is named {ending}.", f"{advice}.", str(path))


def _lower(path: PathLike) -> str:
    return str(as_path(path)).lower()


def _is_stream(path: Path) -> bool:
    """/dev/stdout may lead to a plain file, which the shell has opened and must not lose."""
    is_descriptor = str(path).startswith(("/dev/std", "/dev/fd/", "/proc/"))
    return is_descriptor or (path.exists() and not path.is_file())


def _is_database(path: Path) -> bool:
    if _is_stream(path) or not path.is_file():
        return False
    with suppress(PermissionError), path.open("rb") as stream:
        return stream.read(len(_SQLITE)) == _SQLITE
    return False


def _is_writable(output: Path) -> bool:
    if str(output) == STANDARD_STREAM or _is_stream(output):
        return True
    places = output.resolve(), output.resolve().parent
    return all(os.access(place, os.W_OK) for place in places if place.exists())


def _is_held_open(output: Path) -> bool:
    """Windows cannot replace a file that is open. Renaming it to its own name finds that out."""
    try:
        if sys.platform == "win32" and output.is_file():
            output.rename(output)
    except PermissionError:
        return True
    return False


def _replaces(output: Path, source: Path) -> bool:
    if not (output.is_file() and os.path.exists(source)):  # noqa: PTH110  may be a long spec
        return False
    # A folder of texts has its files two levels down.
    return output.samefile(source) or output.resolve().parent.parent == source.resolve()


@contextmanager
def atomic_write(path: PathLike) -> Iterator[BinaryIO]:
    """A stream whose content replaces the file only once all of it is written."""
    check_outputs([path], [])
    path = as_path(path)
    with file_errors(path, "write"):
        if str(path) == STANDARD_STREAM:
            yield sys.stdout.buffer
            sys.stdout.flush()
            return
        if _is_stream(path):
            with path.open("ab") as pipe_or_device:
                yield pipe_or_device
            return
        target = path.resolve()
        draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.part")
        with interrupt_as_exception():
            try:
                with draft.open("xb") as stream:
                    if target.exists():
                        draft.chmod(target.stat().st_mode)
                    yield stream
                    stream.flush()
                    os.fsync(stream.fileno())
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)


@contextmanager
def packed_write(path: PathLike) -> Iterator[BinaryIO]:
    """`atomic_write`, through gzip if the name ends in .gz."""
    with atomic_write(path) as stream:
        if not _lower(path).endswith(".gz"):
            yield stream
            return
        import gzip

        # With no name or time in it, the same data gives the same bytes.
        with gzip.GzipFile("", "wb", 4, stream, mtime=0) as packed:
            yield packed  # type: ignore[misc]


def write_text(path: PathLike, pieces: Iterable[str]) -> None:
    """Write UTF-8 text atomically, piece by piece."""
    with packed_write(path) as stream:
        stream.writelines(piece.encode(errors="backslashreplace") for piece in pieces)

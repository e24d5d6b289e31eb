"""Finding, decoding and safely writing files."""

import os
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, BinaryIO

from mlrun.support.errors import MlrunError, did_you_mean

STANDARD_STREAM = "-"

PathLike = str | os.PathLike[str]


_files_read: ContextVar[list[Path]] = ContextVar("files_read")


@contextmanager
def protecting_inputs() -> Iterator[None]:
    """Within this, no output replaces standard input's file or any that `find_file` has found,
    however deep in a spec it was named."""
    token = _files_read.set([Path("/dev/stdin")])
    try:
        yield
    finally:
        _files_read.reset(token)


def shipped_folder(name: str) -> Path:
    """Where `datasets` or `configs` is: inside an installed package, beside it in a checkout."""
    package = Path(__file__).parent.parent
    return package / name if (package / name).is_dir() else package.parent / name


def as_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise MlrunError(f"a file's name is expected here, not a {type(path).__name__}.")
    return Path(os.path.expanduser(path))  # noqa: PTH111  Path's raises on an unknown user


def find_file(path: PathLike, shipped: str) -> Path:
    """The user's file, or else the shipped one of that bare name."""
    path = as_path(path)
    if os.path.exists(path):  # noqa: PTH110  Path.exists raises on overlong names
        _files_read.get([]).append(path)
        return path
    folder = shipped_folder(shipped)
    samples = [sample.name for sample in folder.iterdir()] if len(path.parts) == 1 else []
    if path.name in samples:
        return find_file(folder / path.name, shipped)
    neighbours = [other.name for other in path.parent.glob("*")]
    suggestion = did_you_mean(path.name, samples + neighbours)
    raise MlrunError(f"no such file.{suggestion}", where=str(path))


@contextmanager
def file_errors(path: PathLike, action: str) -> Iterator[None]:
    """Turn the system's refusal into an error that names the file."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        reason = error.strerror or error
        raise MlrunError(f"cannot {action} this file: {reason}.", where=str(path)) from None


def decode(raw: bytes, where: str) -> str:
    """The text of a file that is saved as UTF-8, UTF-16 or Windows-1252."""
    from charset_normalizer import from_bytes

    # Validity alone decides. Judged by its looks, UTF-8 with one accent can lose to Windows-1252.
    by_validity: dict[str, Any] = {
        "threshold": 100.0,
        "language_threshold": 2.0,
        "steps": 1,
        "chunk_size": 1,
    }
    match = from_bytes(raw, cp_isolation=["utf_8", "utf_16", "cp1252"], **by_validity).best()
    if match is None:
        raise MlrunError(
            "this is not text in UTF-8, UTF-16 or Windows-1252.", "Save it as UTF-8.", where
        )
    return str(match)


def check_outputs(outputs: Iterable[PathLike | None], inputs: Iterable[object]) -> None:
    """Before any work, refuse outputs that have no folder or would replace another file in use."""
    sources = [as_path(each) for each in inputs if isinstance(each, str | os.PathLike)]
    sources += _files_read.get([])
    taken: set[Path] = set()
    for output in (as_path(path) for path in outputs if path is not None):
        with file_errors(output, "write"):
            if not _is_stream(output) and any(_replaces(output, source) for source in sources):
                problem = "this is an input too, and would be overwritten."
            elif output.resolve() in taken:
                problem = "two outputs have this name."
            elif output.is_dir():
                problem = "this is a folder."
            elif not output.parent.is_dir():
                problem = f"the folder '{output.parent}' does not exist."
            elif not _is_writable(output):
                problem = "this file or its folder is read-only."
            else:
                taken.add(output.resolve())
                continue
        raise MlrunError(problem, "Choose another name for the output.", str(output))


def _is_stream(path: Path) -> bool:
    """/dev/stdout may lead to a plain file, which the shell has opened and must not lose."""
    is_descriptor = str(path).startswith(("/dev/std", "/dev/fd/", "/proc/"))
    return is_descriptor or (path.exists() and not path.is_file())


def _is_writable(output: Path) -> bool:
    if str(output) == STANDARD_STREAM or _is_stream(output):
        return True
    places = output.resolve(), output.resolve().parent
    return all(os.access(place, os.W_OK) for place in places if place.exists())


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


def write_text(path: PathLike, pieces: Iterable[str]) -> None:
    """Write UTF-8 text atomically, piece by piece."""
    with atomic_write(path) as stream:
        stream.writelines(piece.encode(errors="backslashreplace") for piece in pieces)


@contextmanager
def interrupt_as_exception() -> Iterator[None]:
    """Let clean-up code see Ctrl-C and `kill`, which otherwise end the process at once."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    stops = (signal.SIGINT, signal.SIGTERM) if in_main_thread else ()
    abrupt = [stop for stop in stops if signal.getsignal(stop) is signal.SIG_DFL]
    for stop in abrupt:
        signal.signal(stop, signal.default_int_handler)
    try:
        yield
    finally:
        for stop in abrupt:
            signal.signal(stop, signal.SIG_DFL)

"""Finding, decoding and safely writing files."""

import os
import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from mlrun.support.errors import MlrunError, did_you_mean

PathLike = str | os.PathLike[str]


def shipped_folder(name: str) -> Path:
    """Where `datasets` or `configs` is: inside an installed package, beside it in a checkout."""
    package = Path(__file__).parent.parent
    return package / name if (package / name).is_dir() else package.parent / name


def find_file(path: PathLike, shipped: str) -> Path:
    """The user's file, or else the shipped one of that bare name."""
    path = Path(path).expanduser()
    if os.path.exists(path):  # noqa: PTH110  Path.exists raises on overlong names
        return path
    folder = shipped_folder(shipped)
    samples = [sample.name for sample in folder.iterdir()] if len(path.parts) == 1 else []
    if path.name in samples:
        return folder / path.name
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
    sources = [Path(path) for path in inputs if isinstance(path, str | os.PathLike)]
    taken: set[Path] = set()
    for output in (Path(path) for path in outputs if path is not None):
        with file_errors(output, "write"):
            if output.is_file() and any(_is_same_file(output, source) for source in sources):
                problem = "this is an input too, and would be overwritten."
            elif output.resolve() in taken:
                problem = "two outputs have this name."
            elif output.is_dir():
                problem = "this is a folder."
            elif not output.parent.is_dir():
                problem = f"the folder '{output.parent}' does not exist."
            else:
                taken.add(output.resolve())
                continue
        raise MlrunError(problem, "Choose another name for the output.", str(output))


def _is_same_file(output: Path, source: Path) -> bool:
    return os.path.exists(source) and output.samefile(source)  # noqa: PTH110  may be a long spec


@contextmanager
def atomic_write(path: PathLike) -> Iterator[BinaryIO]:
    """A stream whose content replaces the file only once all of it is written."""
    with file_errors(path, "write"):
        if Path(path).exists() and not Path(path).is_file():
            with Path(path).open("wb") as pipe_or_device:
                yield pipe_or_device
            return
        target = Path(path).resolve()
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
    """Let clean-up code see Ctrl-C, which otherwise ends the command line's process at once."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    if not in_main_thread or signal.getsignal(signal.SIGINT) is not signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL)

"""Finding and decoding files."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from errno import EINVAL
from pathlib import Path
from typing import Any

from mlrun.support.errors import MlrunError, did_you_mean

STANDARD_STREAM = "-"
PIPE_ADVICE = "A pipe can be read only once. If it is needed more often, save it as a file."
_ABOVE_PACKAGE = str(Path(__file__).parents[2])

PathLike = str | os.PathLike[str]


files_found: ContextVar[list[Path]] = ContextVar("files_found")
"""Where `find_file` lists them, while a command runs."""


def shipped_folder(name: str) -> Path:
    """Where `datasets` or `configs` is: inside an installed package, beside it in a checkout."""
    package = Path(__file__).parent.parent
    return package / name if (package / name).is_dir() else package.parent / name


def module_location(module: str) -> str:
    """One of our packages or modules as a path, without `.py` and without importing it."""
    return os.sep.join([_ABOVE_PACKAGE, *module.split(".")])  # noqa: PTH118  much quicker


def as_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise MlrunError(f"a file's name is expected here, not a {type(path).__name__}.")
    return Path(os.path.expanduser(path))  # noqa: PTH111  Path's raises on an unknown user


def find_file(path: PathLike, shipped: str) -> Path:
    """The user's file, or else the shipped one of that bare name."""
    path = as_path(path)
    if os.path.exists(path):  # noqa: PTH110  Path.exists raises on overlong names
        files_found.get([]).append(path)
        return path
    folder = shipped_folder(shipped)
    samples = [sample.name for sample in folder.iterdir()] if len(path.parts) == 1 else []
    if path.name in samples:
        return find_file(folder / path.name, shipped)
    neighbours = [other.name for other in path.parent.glob("*")]
    suggestion = did_you_mean(path.name, samples + neighbours)
    raise MlrunError(f"no such file.{suggestion}", where=str(path))


def sample_note(name: str) -> str:
    """What a report says of data that is a shipped file, and not the user's own."""
    return f"{name} is the sample that comes with mlrun."


def check_data_exists(source: object) -> None:
    """Refuse a misspelt data file now, where other work would come before reading it."""
    if isinstance(source, str | os.PathLike) and source not in ("", STANDARD_STREAM):
        find_file(source, "datasets")


@contextmanager
def file_errors(path: PathLike, action: str) -> Iterator[None]:
    """Turn the system's refusal into an error that names the file."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        is_invalid_write = action == "write" and error.errno == EINVAL and not error.filename
        if sys.platform == "win32" and is_invalid_write:  # its way to say that a pipe is closed
            raise BrokenPipeError from None
        reason = error.strerror or error
        raise MlrunError(f"cannot {action} this file: {reason}.", where=str(path)) from None


def decode(raw: bytes, where: str, encoding: str | None = None) -> str:
    if encoding is None and raw.isascii():  # detection takes longer than reading a small file
        return raw.decode()
    try:
        return raw.decode(encoding or text_encoding(raw, where)).removeprefix("\ufeff")
    except UnicodeError:
        raise MlrunError(f"this is not text in {encoding}.", "Save it as UTF-8.", where) from None


def text_encoding(raw: bytes, where: str) -> str:
    """Which of UTF-8, UTF-16 and Windows-1252 these bytes are in."""
    from charset_normalizer import from_bytes

    # Validity alone decides. Judged by its looks, UTF-8 with one accent can lose to Windows-1252.
    by_validity: dict[str, Any] = {
        "threshold": 100.0,
        "language_threshold": 2.0,
        "steps": 1,
        "chunk_size": 0,
    }
    match = from_bytes(raw, cp_isolation=["utf_8", "utf_16", "cp1252"], **by_validity).best()
    if match is None:
        raise MlrunError(
            "this is not text in UTF-8, UTF-16 or Windows-1252.",
            "Save it as UTF-8. For data, --encoding names another encoding.",
            where,
        )
    return match.encoding.replace("_", "-")

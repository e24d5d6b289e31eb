"""Opening a store's SQLite file, waiting for its locks, and explaining its errors."""

import os
import re
import sqlite3
import struct
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from time import monotonic, sleep
from typing import Any

from mlrun.support.errors import MlrunError
from mlrun.support.files import PathLike, file_errors

FORMAT = 2
APPLICATION_ID = int.from_bytes(b"MLRN")
SECONDS_FOR_A_LOCK = 120

_SECONDS_BETWEEN_TRIES = 0.01
_HEADER = struct.Struct(">16s44xi4xi")


class Database(sqlite3.Connection):
    """Waits for locks in Python, because SQLite's own wait does not notice Ctrl-C."""

    seconds_for_a_lock: float = SECONDS_FOR_A_LOCK

    def execute(self, statement: str, parameters: Any = (), /) -> sqlite3.Cursor:
        deadline = monotonic() + self.seconds_for_a_lock
        while True:
            try:
                return super().execute(statement, parameters)
            except sqlite3.OperationalError as error:
                if not has_code(error, sqlite3.SQLITE_BUSY) or monotonic() > deadline:
                    raise
            sleep(_SECONDS_BETWEEN_TRIES)

    @contextmanager
    def transaction(self) -> Iterator["Database"]:
        with self:
            self.execute("BEGIN IMMEDIATE")
            yield self
            self.execute("COMMIT")


@contextmanager
def open_database(path: PathLike | None, create: bool) -> Iterator[Database]:
    """Without a path, a temporary database that SQLite removes however the process ends."""
    if path is not None:
        _check_header(Path(path), create)
    address = "" if path is None else _address(Path(path).resolve())
    try:
        with closing(
            sqlite3.connect(address, timeout=0, isolation_level=None, factory=Database, uri=True)
        ) as database:
            database.execute("PRAGMA trusted_schema = OFF")
            yield database
    except sqlite3.OperationalError as error:
        raise _unusable(path, error) from None
    except sqlite3.DatabaseError as error:
        raise damaged(path, error) from None


def _address(path: Path) -> str:
    """Even a reader makes files beside a database in WAL mode, unless it is called immutable."""
    is_writable = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
    has_log = any(Path(f"{path}-{log}").exists() for log in ("wal", "journal"))
    is_immutable = path.exists() and not is_writable and not has_log
    return file_uri(path) + "?immutable=1" * is_immutable


def file_uri(path: PurePath) -> str:
    """SQLite refuses a URI with a host, so the server of a Windows share goes into the path."""
    return re.sub("^file://(?!/)", "file:////", path.as_uri())


def _check_header(path: Path, create: bool) -> None:
    """SQLite may write to any database that it opens, so the header is checked without it."""
    if create and not path.exists():
        return
    header = b"not a regular file"
    with file_errors(path, "read"):
        if path.is_file() or not path.exists():
            with path.open("rb") as stream:
                header = stream.read(_HEADER.size)
    if create and not header:
        return
    magic, version, application = _HEADER.unpack(header.ljust(_HEADER.size))
    if (magic, application) != (b"SQLite format 3\0", APPLICATION_ID):
        advice = "Choose another name for the store." if create else "Name the file of --store."
        raise MlrunError("this is not a store of mlrun's results.", advice, str(path))
    if version > FORMAT:
        message = f"this store has format {version}, and this mlrun reads up to {FORMAT}."
        raise MlrunError(message, "Upgrade mlrun, or use another store.", str(path))


def _unusable(path: PathLike | None, error: sqlite3.Error) -> MlrunError:
    if has_code(error, sqlite3.SQLITE_ERROR):  # a table or column is missing
        return damaged(path, error)
    if has_code(error, sqlite3.SQLITE_BUSY):
        advice = "Close the program that holds it, and run this again."
    else:
        advice = "Check that it and its folder can be written, and that the disk has room."
    where = str(path or "the temporary folder")
    return MlrunError(f"cannot use this store: {error}.", advice, where)


def has_code(error: sqlite3.Error, code: int) -> bool:
    """An extended result code has the primary one in its lowest byte."""
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF == code


def damaged(path: PathLike | None, error: Exception) -> MlrunError:
    advice = "Restore a copy, or run the experiment again with a new store."
    return MlrunError(f"this store is damaged: {error}.", advice, str(path))

"""The vectors of earlier runs, in one SQLite file that drops the least recently used."""

import os
import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from mlrun.support.files import as_path
from mlrun.support.progress import announce

MOST_BYTES = 1_000_000_000

_KEYS_PER_QUERY = 500
_SECONDS_BEFORE_RENEWAL = 3600
"""Marking a vector as used rewrites it, which takes longer than reading it."""
_SCHEMA = """
PRAGMA page_size = 16384;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, used INTEGER, vector BLOB);
"""


def cache_folder() -> Path:
    usual = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "mlrun")
    return as_path(os.environ.get("MLRUN_CACHE") or usual)


class VectorCache:
    """A cache that cannot be used is reported once, and then holds nothing."""

    def __init__(self) -> None:
        self.file = cache_folder() / "vectors.sqlite"
        self._is_usable = True

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}
        now = int(time.time())
        with self._tolerating_faults(), self._transaction() as database:
            stale = []
            for start in range(0, len(keys), _KEYS_PER_QUERY):
                some = keys[start : start + _KEYS_PER_QUERY]
                query = f"SELECT * FROM vectors WHERE key IN ({','.join('?' * len(some))})"
                for key, used, vector in database.execute(query, some):
                    found[key] = vector
                    if used < now - _SECONDS_BEFORE_RENEWAL:
                        stale.append((now, key))
            if stale:
                database.executemany("UPDATE vectors SET used = ? WHERE key = ?", stale)
        return found

    def put(self, vectors: Mapping[bytes, bytes]) -> None:
        if not self._is_usable:
            return
        rows = [(key, int(time.time()), vector) for key, vector in vectors.items()]
        with self._tolerating_faults(), self._transaction() as database:
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)
            (size,) = database.execute(
                "SELECT (page_count - freelist_count) * page_size "
                "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
            ).fetchone()
            if size > MOST_BYTES:
                database.execute(
                    "DELETE FROM vectors WHERE rowid IN (SELECT rowid FROM vectors "
                    "ORDER BY used, rowid LIMIT (SELECT count(*) / 4 FROM vectors))"
                )

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.file, timeout=30)) as database, database:
            database.executescript(_SCHEMA)
            yield database

    @contextmanager
    def _tolerating_faults(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            self._is_usable = False
            announce(
                f"Vectors are not kept for the next run, since {self.file} cannot be used "
                f"({error}). Delete it, or set MLRUN_CACHE to another folder."
            )

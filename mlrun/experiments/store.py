"""The SQLite file that keeps each finished fold. docs/experiments.md describes its format."""

import json
import math
import sqlite3
import struct
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import numpy as np

from mlrun.data.task import Task
from mlrun.experiments.database import (
    APPLICATION_ID,
    FORMAT,
    Database,
    damaged,
    has_code,
    open_database,
)
from mlrun.experiments.layout import Cell, Layout, Source, layout_from, layout_text, split_settings
from mlrun.experiments.options import Analysis
from mlrun.experiments.records import FoldRecord, Truth, pooled_predictions
from mlrun.spec.component import configure, settings_of
from mlrun.support.files import PathLike
from mlrun.validation.predictions import Predictions

_SECONDS_FOR_A_LAST_COMMIT = 1
_CHECKED_NUMBERS = struct.Struct("<2q4d")
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS experiments (
    number INTEGER PRIMARY KEY AUTOINCREMENT, layout TEXT NOT NULL UNIQUE,
    analysis TEXT NOT NULL, started TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP);
CREATE TABLE IF NOT EXISTS data (
    key TEXT PRIMARY KEY, outcomes BLOB NOT NULL, weights BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS series (
    id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, data TEXT NOT NULL, learner TEXT NOT NULL,
    validation TEXT NOT NULL, seed INTEGER NOT NULL, version TEXT NOT NULL, failure TEXT);
CREATE TABLE IF NOT EXISTS folds (
    series INTEGER NOT NULL, fold INTEGER NOT NULL, training_size REAL, training_seconds REAL,
    testing_seconds REAL, size REAL, facts TEXT NOT NULL, tested INTEGER NOT NULL,
    arrays BLOB NOT NULL, checksum INTEGER NOT NULL, PRIMARY KEY (series, fold));
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT}
"""
_FOLDS_OF_SERIES = "FROM folds WHERE series = (SELECT id FROM series WHERE key = ?)"


class Stored(NamedTuple):
    """One experiment that was run with a store."""

    number: int
    layout: Layout
    analysis: Analysis


@contextmanager
def open_store(path: PathLike | None, create: bool = True) -> Iterator["Store"]:
    """Without a path, a temporary store."""
    with open_database(path, create) as database:
        yield Store(database, None if path is None else str(path))


def _checksum(series: str, fold: int, record: FoldRecord) -> int:
    """SQLite checks nothing, and a damaged index can hand out another learner's fold."""
    *figures, facts, tested, arrays = record
    # SQLite keeps NaN as NULL.
    known = (math.nan if each is None or math.isnan(each) else each for each in figures)
    numbers = _CHECKED_NUMBERS.pack(fold, tested, *known)
    return zlib.crc32(arrays, zlib.crc32((series + facts).encode() + numbers))


class Store:
    """Writes are gathered and made in short transactions, so that other processes get a turn."""

    def __init__(self, database: Database, path: str | None) -> None:
        self._database = database
        self.path = path
        self._folds: list[tuple[Any, ...]] = []
        self._failures: list[tuple[str, str]] = []
        self._is_checked = False

    @property
    def is_kept(self) -> bool:
        return self.path is not None

    def begin(self, layout: Layout, tested: Sequence[Task], analysis: Analysis) -> None:
        """Note an experiment as the latest. A read-only store still serves the folds it has."""
        try:
            self._prepare()
            self._note(layout, tested, analysis)
        except sqlite3.OperationalError as error:
            if not has_code(error, sqlite3.SQLITE_READONLY):
                raise

    def _prepare(self) -> None:
        """Format 1 has the same tables. Its experiments are migrated as they are read."""
        if self._database.execute("PRAGMA user_version").fetchone() != (FORMAT,):
            with self._database.transaction() as database:
                for statement in _SCHEMA.split(";"):
                    database.execute(statement)
        # With a write-ahead log, readers never block a writer. It is switched on last, so that the
        # format is in the header of the file itself.
        self._database.execute("PRAGMA journal_mode = WAL")

    def _note(self, layout: Layout, tested: Sequence[Task], analysis: Analysis) -> None:
        texts = layout_text(layout), json.dumps(settings_of(analysis))
        latest = "SELECT layout, analysis FROM experiments ORDER BY number DESC LIMIT 1"
        if self._database.execute(latest).fetchone() == texts:
            return
        with self._database.transaction() as database:
            database.execute("REPLACE INTO experiments (layout, analysis) VALUES (?, ?)", texts)
            for source, task in zip(layout.sources, tested, strict=True):
                arrays = (each.astype("<f8").data for each in (task.outcomes, task.weights))
                row = source.key, *(zlib.compress(array, 1) for array in arrays)
                database.execute("INSERT OR IGNORE INTO data VALUES (?, ?, ?)", row)

    def enter(self, cells: Sequence[Cell]) -> None:
        """Make room for these cells' folds, and forget that any of them failed."""
        rows = []
        for cell in cells:
            source, spec = cell.source, json.dumps(cell.entrant.spec, default=repr)
            validation = json.dumps(split_settings(source, "repeats"))
            rows += [
                (key, source.key, spec, validation, source.seed + repeat, cell.version)
                for repeat, key in enumerate(cell.series)
            ]
        with self._database.transaction() as database:
            database.executemany(
                "INSERT INTO series (key, data, learner, validation, seed, version) "
                "VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (key) DO UPDATE SET failure = NULL",
                rows,
            )

    def add(
        self, cell: Cell, folds: Sequence[tuple[int, int]], records: Sequence[FoldRecord]
    ) -> None:
        for (repeat, fold), record in zip(folds, records, strict=False):
            key = cell.series[repeat]
            self._folds.append((fold, *record, _checksum(key, fold, record), key))

    def fail(self, cell: Cell, reason: str) -> None:
        self._failures.append((reason.encode(errors="backslashreplace").decode(), cell.series[0]))

    def commit(self) -> None:
        if not (self._folds or self._failures):
            return
        with self._database.transaction() as database:
            database.executemany(
                "INSERT OR IGNORE INTO folds SELECT id, ?, ?, ?, ?, ?, ?, ?, ?, ? "
                "FROM series WHERE key = ?",
                self._folds,
            )
            database.executemany("UPDATE series SET failure = ? WHERE key = ?", self._failures)
        self._folds, self._failures = [], []

    def commit_if_free(self) -> None:
        """Save what is finished of a run that is stopping, without holding up its end."""
        self._database.seconds_for_a_lock = _SECONDS_FOR_A_LAST_COMMIT
        with suppress(sqlite3.Error):
            self.commit()

    def missing(self, cell: Cell) -> list[tuple[int, int]]:
        """The repeat and fold of each fit that is still to do."""
        missing = []
        for repeat, key in enumerate(cell.series):
            kept = set(self._database.execute(f"SELECT fold {_FOLDS_OF_SERIES}", (key,)))
            missing += [(repeat, fold) for fold in range(cell.folds) if (fold,) not in kept]
        return missing

    def records(self, cell: Cell) -> list[FoldRecord]:
        columns = ", ".join(FoldRecord._fields)
        query = f"SELECT fold, checksum, {columns} {_FOLDS_OF_SERIES} ORDER BY fold"
        records = []
        with self.expecting_damage():
            for key in cell.series:
                for fold, checksum, *fields in self._database.execute(query, (key,)):
                    records.append(FoldRecord(*fields))
                    if checksum != _checksum(key, fold, records[-1]):
                        raise ValueError("a fold does not match its checksum")
            if len(records) < cell.fit_count and not self._is_checked:
                self._check_nothing_is_lost()
        return records

    def _check_nothing_is_lost(self) -> None:
        """Damage can make finished folds look as if they had never run."""
        self._check_pages()
        orphans = "SELECT series FROM folds EXCEPT SELECT id FROM series"
        if self._database.execute(orphans).fetchone():
            raise ValueError("some folds belong to no learner")
        keys = {key for (key,) in self._database.execute("SELECT key FROM series")}
        for _, layout, _ in self.experiments():
            for source in layout.sources:
                keys.difference_update(*(cell.series for cell in layout.cells_of(source)))
        if keys:
            raise ValueError("some folds belong to no experiment")
        self._is_checked = True

    def _check_pages(self, table: str = "") -> None:
        check = f"PRAGMA integrity_check({table or 1})"
        if self._database.execute(check).fetchall() != [("ok",)]:
            raise ValueError("it fails SQLite's integrity check")

    def failure(self, cell: Cell) -> str:
        query = "SELECT failure FROM series WHERE key = ? AND failure IS NOT NULL"
        return str(next(self._database.execute(query, cell.series[:1]), [""])[0])

    def truth(self, source: Source) -> Truth:
        query = "SELECT outcomes, weights FROM data WHERE key = ?"
        with self.expecting_damage():
            packed = self._database.execute(query, (source.key,)).fetchone()
            outcomes, weights = (np.frombuffer(zlib.decompress(each), "<f8") for each in packed)
            if ((outcomes < 0) | (outcomes >= len(source.labels))).any() and source.labels:
                raise ValueError("a row's class is not among the labels")
            return Truth(source.target, outcomes, weights)

    def predictions(self, records: Sequence[FoldRecord], truth: Truth) -> Predictions:
        with self.expecting_damage():
            return pooled_predictions(records, truth)

    def experiments(self) -> list[Stored]:
        """From the earliest to the latest."""
        query = "SELECT number, layout, analysis FROM experiments ORDER BY number"
        with self.expecting_damage():
            self._check_pages("experiments")
            return [
                Stored(number, layout_from(layout), configure(Analysis, json.loads(analysis)))
                for number, layout, analysis in self._database.execute(query).fetchall()
            ]

    @contextmanager
    def expecting_damage(self) -> Iterator[None]:
        try:
            yield
        except (
            zlib.error,
            struct.error,
            ValueError,
            TypeError,
            LookupError,
            AttributeError,
            OverflowError,
        ) as error:
            raise damaged(self.path, error) from None

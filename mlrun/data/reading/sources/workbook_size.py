"""Refusing a workbook that is too large, before the library lays it out and aborts."""

import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import numpy as np

from mlrun.data.source import BLOCK_SIZE, LARGEST_UNPACKED
from mlrun.support.errors import MlrunError
from mlrun.support.memory import require_memory

_BYTES_FOR_A_RAW_CELL = 32
_LAST_CELL = rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"'
_END_OF_SHARED_TEXT = rb"</(?:\w+:)?si>|<(?:\w+:)?si/>"
_USE_OF_SHARED_TEXT = rb"""t=["']s["'][^<]*+<(?:\w+:)?v>(\d{1,9})<"""
_SHORTEST_USE = len('<c t="s"><v>0</v></c>')
_LONGEST_MATCH = 1000
_HARMLESS_TEXT = 200_000_000
_COPIES_OF_A_TEXT = 2
"""The library's and Python's."""


def check_workbook_size(path: Path) -> None:
    # A damaged or older workbook is left for the library to judge.
    with suppress(BadZipFile, OSError, RuntimeError, zlib.error), ZipFile(path) as archive:
        _check_limit(sum(entry.file_size for entry in archive.filelist), "this unpacks to")
        sheets = list(filter(re.compile(r"xl/worksheets/[^/]*").fullmatch, archive.namelist()))
        for name in sheets:
            _check_extent(archive, name)
        for name in archive.namelist():
            if name.lower() == "xl/sharedstrings.xml":
                _check_shared_texts(archive, name, sheets)


def _check_limit(size: float, subject: str) -> None:
    if size > LARGEST_UNPACKED:
        raise MlrunError(
            f"{subject} more than the limit of {LARGEST_UNPACKED / 1e9:g} GB.",
            "Save the sheet as CSV.",
        )


def _check_extent(archive: ZipFile, name: str) -> None:
    with archive.open(name) as sheet:
        corner = re.search(_LAST_CELL, sheet.read(4096))
    if corner:
        width = reduce(lambda total, letter: 26 * total + letter - 64, corner[1], 0)
        require_memory(
            _BYTES_FOR_A_RAW_CELL * width * int(corner[2]),
            f"a sheet that reaches to {(corner[1] + corner[2]).decode()}",
            "Delete any stray cell that is far from the table.",
        )


def _check_shared_texts(archive: ZipFile, name: str, sheets: list[str]) -> None:
    """The file holds each text once, but the library copies it for every cell that shows it."""
    ends = [
        start + match.end()
        for start, matches in _matches(archive, name, _END_OF_SHARED_TEXT)
        for match in matches
    ]
    sizes = np.diff([0, *ends, archive.getinfo(name).file_size]).astype(float)
    most_uses = sum(archive.getinfo(sheet).file_size for sheet in sheets) / _SHORTEST_USE
    if sizes.max() * most_uses < _HARMLESS_TEXT:
        return
    total = 0.0
    for sheet in sheets:
        for _, matches in _matches(archive, sheet, _USE_OF_SHARED_TEXT):
            total += sizes.take([int(match[1]) for match in matches], mode="clip").sum()
            _check_limit(total, "the texts of the cells, with their repeats, come to")
    require_memory(_COPIES_OF_A_TEXT * total, "the text of the cells", "Save the sheet as CSV.")


def _matches(
    archive: ZipFile, name: str, pattern: bytes
) -> Iterator[tuple[int, list[re.Match[bytes]]]]:
    """Block by block, each with where it starts in the part."""
    start, text = 0, b""
    with archive.open(name) as part:
        while block := part.read(BLOCK_SIZE):
            matches = list(re.finditer(pattern, text := text + block))
            yield start, matches
            done = max(matches[-1].end() if matches else 0, len(text) - _LONGEST_MATCH)
            start, text = start + done, text[done:]

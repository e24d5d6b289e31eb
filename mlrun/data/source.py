"""A file or standard input as a stream: unpacked, decoded, and cut at line ends."""

import codecs
import io
import sys
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from mlrun.support.errors import MlrunError
from mlrun.support.files import decode, file_errors

LONGEST_LINE = 64_000_000
LARGEST_UNPACKED = 2_000_000_000
BLOCK_SIZE = 2**20

_GZIP_FIRST_BYTE = b"\x1f"


def byte_blocks(path: Path | None, origin: str) -> Iterator[bytes]:
    """The content of a file, or of standard input for None. A pipe is read only once."""
    with file_errors(origin, "read"):
        if path is not None:
            with path.open("rb") as stream:
                yield from _unpacked_if_packed(stream, origin)
        elif sys.stdin is None or sys.stdin.isatty():
            raise MlrunError("nothing is piped in.", "Pipe the data in, or name a file.", origin)
        else:
            yield from _unpacked_if_packed(sys.stdin.buffer, origin)


def text_pieces(blocks: Iterator[bytes], origin: str) -> Iterator[str]:
    """Runs of whole lines. Each is decoded by itself, since early ASCII proves no encoding."""
    first = next(blocks, b"")
    blocks = chain([first], blocks)
    if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        # A byte of UTF-16 that looks like a line end may be half of another character.
        blocks = _as_utf8(blocks, origin)
    for lines in _whole_lines(blocks):
        yield decode(lines, origin)


def check_line_length(length: int) -> None:
    if length > LONGEST_LINE:
        raise MlrunError(
            f"a line is longer than the limit of {LONGEST_LINE // 10**6} MB.",
            "Check that this is a table, with one row on each line.",
        )


def _unpacked_if_packed(stream: BinaryIO, origin: str) -> Iterator[bytes]:
    buffered = stream if isinstance(stream, io.BufferedReader) else io.BufferedReader(stream)  # type: ignore[type-var]
    if buffered.peek(1).startswith(_GZIP_FIRST_BYTE):
        return _unpacked(buffered, origin)
    return iter(partial(buffered.read, BLOCK_SIZE), b"")


def _unpacked(stream: BinaryIO, origin: str) -> Iterator[bytes]:
    import gzip
    import zlib

    try:
        with gzip.GzipFile(fileobj=stream, mode="rb") as unpacked:
            unmeasured_size = _size_of(stream)
            while block := unpacked.read(BLOCK_SIZE):
                reached = here = unpacked.tell()
                if unmeasured_size and (
                    10 * here * unmeasured_size > LARGEST_UNPACKED * stream.tell()
                ):
                    # At this rate it may pass the limit, which is quick to find out.
                    reached, unmeasured_size = _size_unpacked(stream, unpacked), 0
                if reached > LARGEST_UNPACKED:
                    raise MlrunError(
                        f"this unpacks to more than the limit of {LARGEST_UNPACKED / 1e9:g} GB.",
                        "If it is meant to be so large, unpack it first with gunzip.",
                        origin,
                    )
                yield block
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise MlrunError(
            "this gzip file is damaged or cut short.", "Copy or download it again.", origin
        ) from None


def _size_unpacked(stream: BinaryIO, unpacked: io.BufferedIOBase) -> int:
    """As far as the limit matters. Unless that is passed, reading can go on where it was."""
    packed_here, here = stream.tell(), unpacked.tell()
    packed_size = stream.seek(-4, io.SEEK_END)
    stated = int.from_bytes(stream.read(4), "little")
    stream.seek(packed_here)
    while unpacked.tell() <= LARGEST_UNPACKED and unpacked.read(BLOCK_SIZE):
        # The file ends with its size modulo 4 GiB, or with any bytes at all if it is cut short.
        if LARGEST_UNPACKED < stated < 2 * packed_size * unpacked.tell() / stream.tell():
            return stated
    reached = unpacked.tell()
    unpacked.seek(here)
    return reached


def _size_of(stream: BinaryIO) -> int:
    """0 for a pipe."""
    if not stream.seekable():
        return 0
    start, size = stream.tell(), stream.seek(0, io.SEEK_END)
    stream.seek(start)
    return size


def _as_utf8(blocks: Iterator[bytes], origin: str) -> Iterator[bytes]:
    try:
        yield from map(str.encode, codecs.iterdecode(blocks, "utf-16"))
    except UnicodeError:
        raise MlrunError("this UTF-16 text is damaged.", "Save it as UTF-8.", origin) from None


def _whole_lines(blocks: Iterator[bytes]) -> Iterator[bytes]:
    unfinished = b""
    block = next(blocks, b"")
    for following in blocks:
        # A final CR may be the first half of CRLF.
        end = block.rfind(b"\n") + 1 or block.rfind(b"\r", 0, -1) + 1
        if end:
            check_line_length(len(unfinished) + block.find(block[end - 1]))
            yield b"".join((unfinished, memoryview(block)[:end]))
            unfinished = b""
        unfinished += block[end:]
        check_line_length(len(unfinished))
        block = following
    if rest := unfinished + block:
        check_line_length(len(unfinished) + len(block.splitlines()[0]) if unfinished else 0)
        yield rest

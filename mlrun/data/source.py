"""A file or standard input as a stream: unpacked, decoded, and cut at line ends."""

import codecs
import io
import re
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, count, islice
from pathlib import Path
from typing import BinaryIO

from mlrun.data.texts import shown
from mlrun.support.errors import MlrunError
from mlrun.support.files import file_errors, text_encoding

LONGEST_LINE = 64_000_000
LARGEST_UNPACKED = 2_000_000_000
BLOCK_SIZE = 2**20

_GZIP_FIRST_BYTE = b"\x1f"
_COMMON_UTF_8 = rb"\xc3[\x80-\xbf]|\xe2[\x80\x82][\x80-\xbf]"
"""Accents, quotes and the euro. Windows-1252 would read them as Ã© and the like."""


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


class Text:
    """A text file as runs of whole lines in UTF-8, which can be asked for again. They are kept,
    unless the text `is_streamed`, or is read anew as quickly."""

    def __init__(
        self,
        blocks: Callable[[], Iterator[bytes]],
        origin: str,
        encoding: str | None = None,
        is_streamed: bool = False,
        size: int = 0,
        is_read_anew: bool = False,
    ) -> None:
        """`size` is that of the file, where it is known."""
        self.origin, self.is_streamed, self.size = origin, is_streamed, size
        self._is_read_anew = is_streamed or is_read_anew
        self._blocks, self._stated = blocks, encoding
        self._found: str | None = None
        self._unread = self._decoded()
        self._kept: list[bytes] = []
        self._forgets = False

    @property
    def encoding(self) -> str:
        """Known once all has been read."""
        return self._stated or self._found or "utf-8"

    def pieces(self) -> Iterator[bytes]:
        if self._is_read_anew:
            yield from self._decoded()
            return
        for at in count():
            if at == len(self._kept):
                self._kept += islice(self._unread, 1)
            if at == len(self._kept):
                return
            yield self._kept[at]
            if self._forgets:
                self._kept[at] = b""

    def forget_when_read(self) -> None:
        """For the last pass, so that the text and its table are not both in memory."""
        self._forgets = True

    def _decoded(self) -> Iterator[bytes]:
        blocks = self._blocks()
        first = next(blocks, b"")
        if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            self._stated = self._stated or "utf-16"
        blocks = chain([first], blocks)
        # In some encodings, a byte that looks like a line end is half of another character.
        pieces = _whole_lines(_transcoded(blocks, self._stated) if self._stated else blocks)
        for at, piece in enumerate(pieces):
            piece = piece if self._stated or piece.isascii() else self._as_utf8(piece)
            yield piece if at else piece.removeprefix(codecs.BOM_UTF8)

    def _as_utf8(self, piece: bytes) -> bytes:
        """The first line that is not ASCII decides the encoding of the whole file."""
        if self._found is None:
            line = next(line for line in piece.splitlines() if not line.isascii())
            self._found = text_encoding(line, self.origin)
        if self._found != "utf-8" and (twice := re.search(_COMMON_UTF_8, piece)):
            raise _mixed_encodings(piece, twice.start())
        try:
            text = piece.decode(self._found)
        except UnicodeDecodeError as error:
            raise _mixed_encodings(piece, error.start) from None
        return piece if self._found == "utf-8" else text.encode()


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


def _transcoded(blocks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    try:
        yield from map(str.encode, codecs.iterdecode(blocks, encoding))
    except UnicodeError as error:
        place = (
            f": see {_near(error.object, error.start)}"
            if isinstance(error, UnicodeDecodeError)
            else ""
        )
        raise MlrunError(
            f"this is not text in {encoding}, or it is damaged{place}.",
            "Name another --encoding, or save it as UTF-8.",
        ) from None


def _mixed_encodings(piece: bytes, at: int) -> MlrunError:
    return MlrunError(
        f"this is not all in one encoding: see {_near(piece, at)}.",
        "Save it as UTF-8, or name its encoding with --encoding.",
    )


def _near(piece: bytes, at: int) -> str:
    near = piece[max(piece.rfind(b"\n", 0, at) + 1, at - 30) : at + 20].splitlines()[0]
    return shown(near.decode(errors="replace"))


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

"""ARFF text as numbered runs of lines, and a line as tokens."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mlrun.data.arff.scan_kernel import Tokens
from mlrun.data.source import check_line_length


class Run(NamedTuple):
    """Whole lines in the form that the kernel needs, and the number of the first."""

    text: bytes
    first_line: int

    def line_at(self, position: int) -> int:
        before = np.frombuffer(self.text, np.uint8, position)
        return self.first_line + int(np.count_nonzero(before == ord("\n")))


class Token(NamedTuple):
    kind: str
    """A brace, 'w' for a bare word, or a quote mark."""
    text: str

    @property
    def is_brace(self) -> bool:
        return self.kind in "{}"


def runs_of(pieces: Iterator[bytes]) -> Iterator[Run]:
    line = 1
    held: list[bytes] = []
    for text in pieces:
        check_line_length(sum(map(len, held)))
        held.append(text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text)
        # A backslash in quotes carries a value over the line end.
        if text.endswith((b"\n", b"\r")) and not held[-1].endswith(b"\\\n"):
            run = Run(b"".join(held), line)
            yield run
            line, held = run.line_at(len(run.text)), []
    if held:
        yield Run(b"".join([*held, b"\n\n"]), line)


def line_tokens(text: bytes, cursor: Tokens) -> Iterator[Token]:
    """The tokens from the cursor to the end of its line."""
    while (kind := cursor.next_kind()) != "\n":
        word = text[cursor.start : cursor.end].decode()
        yield Token(kind, unescaped(word) if cursor.escaped else word)


def unescaped(quoted: str) -> str:
    from mlrun.data.arff import words_kernel

    return words_kernel.unescaped(quoted.encode())

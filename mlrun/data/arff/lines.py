"""ARFF text as numbered runs of lines, a line as tokens, and a token as its text or number."""

import math
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from mlrun.data.arff.scan_kernel import Tokens
from mlrun.data.source import check_line_length

_ESCAPE = r"(?s)\\([0-3][0-7]{0,2}|[4-7][0-7]?|.)"
_CONTROL_CHARACTERS = dict(zip("abtnvfr", "\a\b\t\n\v\f\r", strict=True))
_DECIMAL = r"(?a)([+-]?(?:(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?))[dDfF]?"
_HEXADECIMAL = r"(?ai)([+-]?0x(?:[\da-f]++\.?[\da-f]*+|\.[\da-f]++)p[+-]?\d++)[df]?"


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
    parts = re.split(_ESCAPE, quoted)
    parts[1::2] = map(_escaped_character, parts[1::2])
    return "".join(parts)


@cache
def _escaped_character(code: str) -> str:
    """What follows a backslash is an octal number, the letter of a control character, or itself."""
    return chr(int(code, 8)) if code[0] in "01234567" else _CONTROL_CHARACTERS.get(code, code)


def java_number(text: str) -> float | None:
    """A number in any spelling that Java reads, or None."""
    text = text.strip()
    if match := re.fullmatch(_DECIMAL, text):
        return float(match[1])
    if re.fullmatch(r"[+-]?(?:NaN|Infinity)", text):
        return float(text)
    if match := re.fullmatch(_HEXADECIMAL, text):
        try:
            return float.fromhex(match[1])
        except OverflowError:
            return math.inf
    return None

"""How series are told apart: by colour, and also by dashes or a mark."""

import re
from string import ascii_letters
from typing import NamedTuple

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#707070")
"""Okabe and Ito's palette for colour-blind readers, without the yellow that white paper hides."""
GUIDE_COLOUR, INK = "#8a8a8a", "#333333"

_DASHES = ((), (5, 1.5), (1, 1.2), (5, 1.5, 1, 1.5))
_MARKERS = "o^sDvPX*<>p"
_GLYPHS = "●▲■◆▼★◗"
_TERMINAL_COLOURS = (32, 166, 36, 175, 214, 117, 245)  # the nearest of the 256 usual ones


class Look(NamedTuple):
    colour: str
    dashes: tuple[float, ...]
    marker: str
    glyph: str
    """What stands for the series in a terminal."""


def look(position: int) -> Look:
    """The cycles have no common factor, so neighbours differ in all and 28 lines stay distinct."""
    cycles = COLOURS, _DASHES, _MARKERS, _GLYPHS + ascii_letters
    return Look._make(cycle[position % len(cycle)] for cycle in cycles)


def coloured_glyphs(text: str) -> str:
    """Colour the series of text charts. Done last, so that no report holds an escape code."""

    def coloured(run: re.Match[str]) -> str:
        return f"\x1b[38;5;{_TERMINAL_COLOURS[_GLYPHS.index(run[1])]}m{run[0]}\x1b[0m"

    return re.sub(f"([{_GLYPHS}])\\1*", coloured, text)

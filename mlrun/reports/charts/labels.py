"""Fitting users' labels into a chart."""

import textwrap
from unicodedata import east_asian_width

from mlrun.support.text import one_line

_MOST_LINES = 4


def shortened(label: str, width: int) -> str:
    """Long labels often differ only at one end, so the middle goes."""
    label = one_line(label)
    if len(label) <= width:
        return label
    return f"{label[: width // 2]}…{label[-((width - 1) // 2) :]}"


def wrapped(label: str, width: int, lines: int = _MOST_LINES) -> str:
    """For a drawing. `width` counts ordinary letters, so broad ones wrap sooner."""
    label = shortened(label, width * lines)
    width = max(4, int(width * len(label) / (breadth(label) or 1)))
    return "\n".join(textwrap.wrap(shortened(label, width * lines), width))


def breadth(text: str) -> float:
    """About how many ordinary letters would be as wide."""
    return sum(
        1.7 if letter in "MW@" or east_asian_width(letter) in "WF" else 1 + 0.2 * letter.isupper()
        for letter in text
    )

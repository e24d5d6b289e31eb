"""Fitting users' labels into a chart."""

import textwrap

from mlrun.support.text import one_line

_MOST_LINES = 4


def shortened(label: str, width: int) -> str:
    """Long labels often differ only at one end, so the middle goes."""
    label = one_line(label)
    if len(label) <= width:
        return label
    return f"{label[: width // 2]}…{label[-((width - 1) // 2) :]}"


def wrapped(label: str, width: int, lines: int = _MOST_LINES) -> str:
    return "\n".join(textwrap.wrap(shortened(label, width * lines), width))

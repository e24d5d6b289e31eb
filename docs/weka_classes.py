"""Writes the table of classes in docs/weka.md from the presets."""

import re
from collections.abc import Iterator
from pathlib import Path

from mlrun.filters.weka import SEARCHES
from mlrun.spec.absent_classes import NEAREST
from mlrun.weka.command import all_presets

PAGE = Path(__file__).with_name("weka.md")

_HEADER = "| Class | Figures | In mlrun |"


def page() -> str:
    """The page as it is, with that table written anew."""
    table = "\n".join([_HEADER, "|---|---|---|", *_rows(), ""])
    old = re.compile(rf"{re.escape(_HEADER)}\n(\|.*\n)*")
    text, count = old.subn(lambda _: table, PAGE.read_text(encoding="utf-8"))
    assert count == 1, "the page has lost its table"
    return text


def _rows() -> Iterator[str]:
    for preset in (*all_presets(), *SEARCHES):
        name = preset.weka_class.split(".", 2)[2]
        status = f"same method: {preset.differs}" if preset.differs else "equal"
        yield f"| `{name}` | {status} | `{preset.name}` |"
    for nearest in dict.fromkeys(NEAREST.values()):
        names = ", ".join(f"`{name}`" for name in NEAREST if NEAREST[name] == nearest)
        yield f"| {names} | absent | Nearest: {nearest} |"

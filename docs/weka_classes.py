"""Writes the table of classes in docs/weka.md from the presets."""

import re
from collections.abc import Iterator
from pathlib import Path

from mlrun.filters.weka import SEARCHES
from mlrun.spec.absent_classes import NEAREST
from mlrun.weka.command import all_presets

PAGE = Path(__file__).with_name("weka.md")

_HEADER = "| Class | In mlrun |"


def page() -> str:
    """The page as it is, with that table written anew."""
    table = "\n".join([_HEADER, "|---|---|", *_rows(), ""])
    old = re.compile(rf"{re.escape(_HEADER)}\n(\|.*\n)*")
    text, count = old.subn(lambda _: table, PAGE.read_text(encoding="utf-8"))
    assert count == 1, "the page has lost its table"
    return text


def _rows() -> Iterator[str]:
    """Classes share a row if their package and what is said of them are the same."""
    verdicts = {
        preset.weka_class: f"same method: {preset.differs}" if preset.differs else "equal"
        for preset in (*all_presets(), *SEARCHES)
    }
    verdicts |= {name: f"absent; nearest: {nearest}" for name, nearest in NEAREST.items()}
    rows: dict[tuple[str, str], list[str]] = {}
    for weka_class, verdict in verdicts.items():
        package = weka_class.rpartition(".")[0]
        rows.setdefault((package, verdict), []).append(f"`{weka_class.split('.', 2)[-1]}`")
    for (_, verdict), names in rows.items():
        yield f"| {', '.join(names)} | {verdict} |"

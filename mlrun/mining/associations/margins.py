"""The titles above a list of baskets and the footnotes below it."""

import re
from collections.abc import Iterable
from itertools import pairwise

from mlrun.data.reading.sources.delimited import lines_from
from mlrun.data.source import Text
from mlrun.data.texts import shown
from mlrun.mining.associations.line_layout import COLUMN_TITLE, is_header
from mlrun.support.text import counted

_TAIL_SIZE = 50_000
_LONGEST_MARGIN = 8
_LINES_TO_JUDGE = 500
_FEWEST_BASKETS = 3
_MOST_BLANK_SHARE = 0.1
_TOPIC = (
    "source|note|date|period|store|shop|till|export|generated|created|printed|report|file|total"
    "|quelle|stand|author|title|time"
)
"""What may stand before a colon in a remark. Mission: Impossible is an item."""
_REMARK = (
    r"""["']?(?:# |//|[*©]|```|\(\d+ \w+\)|[^\W\d][\w ]*:[,;\t]*$"""
    rf"|(?i:[\w ]*\b(?:{_TOPIC})\w*[\w ]*): )"
)


def title_length(head: list[str], separator: str, has_header: bool, notes: list[str]) -> int:
    """How many lines stand above the baskets, or above their header."""
    above = _lines_above_header(head, separator) or _margin_length(head, separator, has_header)
    titles = [line for line in head[:above] if line.strip(f" {separator}")]
    if titles and is_header([titles[-1].split(separator)]):
        above = head.index(titles.pop())
    if titles:
        notes.append(
            f"Skipped {counted(len(titles), 'line')} above the baskets, from "
            f"{shown(titles[0])}; --skip-lines says how many."
        )
    return above


def footnotes(
    text: Text, first_line: int, separator: str, skipped: int | None, notes: list[str]
) -> dict[int, str]:
    """The lines at the end that are not baskets."""
    end, tail = first_line, b""
    for piece in lines_from(text, first_line):
        end += piece.count(b"\n")
        tail = tail + piece if skipped else (tail + piece)[-_TAIL_SIZE:]
    upwards = tail.decode(errors="replace").split("\n")[-2::-1]
    if skipped is None and (length := _margin_length(upwards, separator)):
        notes.append(
            f"Left out the remarks below the baskets, from {shown(upwards[length - 1])}; "
            "--skip-footer says how many."
        )
        upwards, skipped = upwards[:length], length
    filled = [
        (end - 1 - at, line) for at, line in enumerate(upwards) if line.strip(f" {separator}")
    ]
    return dict(filled[: skipped or 0])


def _lines_above_header(head: list[str], separator: str) -> int:
    """Lone cells above a line such as item1,item2 are titles even with no blank line between."""
    lines = [
        [cell.strip('" ') for cell in line.split(separator)] for line in head[:_LINES_TO_JUDGE]
    ]
    start = next((at for at, line in enumerate(lines) if any(line[1:])), 0)
    are_items = any(re.fullmatch(COLUMN_TITLE, line[0]) for line in lines[:start])
    return start if start and not are_items and is_header(lines[start:]) else 0


def _margin_length(lines: list[str], separator: str, has_header: bool = False) -> int:
    """How many of the lines, which run inwards from one end of the file, are not baskets.

    Those are set apart by a blank line or written as remarks, and hardly share a cell with the
    rest."""
    lines = lines[:_LINES_TO_JUDGE]
    rows = [_cells(line, separator) for line in lines]
    filled = [at for at, cells in enumerate(rows) if cells]
    has_remarks = 2 * sum(map(_is_remark, lines)) < len(filled)
    length, is_unbroken = 0, True
    for count, at in enumerate(filled[:-_FEWEST_BASKETS][:_LONGEST_MARGIN], start=1):
        rest = filled[count:]
        is_inside_quotes = lines[at].count('"') % 2
        if is_inside_quotes or _share_cells(rows[at], (rows[each] for each in rest)):
            break
        is_unbroken = is_unbroken and has_remarks and _is_remark(lines[at])
        is_apart = rest[0] > at + 1 and len(rest) > count and _run_together(rest)
        if has_header and _share_cells(rows[rest[0]], (rows[each] for each in rest[1:])):
            break
        widths = [lines[each].count(separator) + 1 for each in rest]
        is_table_header = len(rows[at]) > 1 and 2 * widths.count(len(rows[at])) > len(widths)
        if is_unbroken or (is_apart and not is_table_header):
            length, is_unbroken = at + 1, True
    return length


def _run_together(positions: list[int]) -> bool:
    """Where blank lines are common they set nothing apart. The other margin may have one."""
    breaks = sum(b > a + 1 for a, b in pairwise(positions))
    return breaks <= 1 + _MOST_BLANK_SHARE * len(positions)


def _cells(line: str, separator: str) -> list[str]:
    cells = (cell.strip(' \t"').casefold() for cell in line.split(separator))
    return list(filter(None, cells))


def _is_remark(line: str) -> bool:
    return re.match(_REMARK, line) is not None


def _share_cells(cells: list[str], rows: Iterable[list[str]]) -> bool:
    """Half of them must: between spaces, a title's year or a common word may be an item too."""
    known = set().union(*rows)
    return 2 * sum(cell in known for cell in cells) >= len(cells)

"""Text with one basket on each line, and telling it from a table."""

import re
from collections import Counter
from dataclasses import replace
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from mlrun.data.columns import plain_spelling
from mlrun.data.dataset import Dataset
from mlrun.data.load import Opened
from mlrun.data.read_options import given_separator
from mlrun.data.reading.plan import Plan, Remarks
from mlrun.data.reading.sniff.dialect import find_dialect, stated_separator
from mlrun.data.reading.sources.delimited import head_lines, head_rows, lines_from, numbered_pieces
from mlrun.data.reading.sources.records import split_rows
from mlrun.data.reading.stated import Stated
from mlrun.data.reading.values.missing import MISSING_AMONG_LABELS
from mlrun.data.source import Text
from mlrun.data.table import Table
from mlrun.data.texts import Numbering, shown
from mlrun.mining.associations.baskets import Baskets
from mlrun.mining.associations.margins import margin_length
from mlrun.mining.associations.table_items import holds_lists
from mlrun.support.errors import MlrunError
from mlrun.support.text import counted, listed

Lines = list[list[str]]

_TAIL_SIZE = 50_000
_LINES_FOR_TITLES = 100
_TITLE = r"(?i)(item|product|basket|transaction|order|tid|id|col(umn)?|v)(s|\(s\))?[ _.]?(id|\d*)"
_DATE = r"\d{1,4}([-/.])\d\d?\1\d{1,4}([ T][\d:]+)?"
_ID_TITLE = r"(?i)tid|id|(basket|transaction|order)[ _.]?id"


class BasketLines(Dataset):
    """A row for each line, and no columns."""

    baskets: Baskets | None = None


class _LinePlan(NamedTuple):
    plan: Plan
    first_item: int
    """Its position on a line, which may start with the basket's name."""
    is_each_line_quoted: bool


def read_if_baskets(
    source: Opened, stated: Stated, id: str | None, is_certain: bool
) -> BasketLines | None:
    """None if the text is a table. `id` is 'first' or 'none' where the user says whether each
    line begins with the basket's name."""
    remarks = Remarks()
    if (planned := _sniff(source.content, stated, id, is_certain, remarks)) is None:
        return None
    baskets = _apply(planned, source.content, remarks)
    table, notes = Table((), np.empty((len(baskets), 0))), (*source.notes, *remarks.notes)
    return BasketLines(
        source.name,
        table,
        baskets.weights,
        source.origin,
        notes,
        plan=planned.plan,
        baskets=baskets,
    )


def _sniff(
    text: Text, stated: Stated, id: str | None, is_certain: bool, remarks: Remarks
) -> _LinePlan | None:
    options, notes = stated.options, remarks.notes
    skipped = options.skip_lines or sum(map(bool, map(stated_separator, head_lines(text, 1)[:1])))
    head = [line.decode()[:-1] for line in head_lines(text, skipped + 1)]
    # A title's comma must not be taken for what separates the items.
    middle = "\n".join(head[len(head) // 4 : len(head) - len(head) // 4])
    is_quoted = all(re.fullmatch(r'"[^"]*"|[^",;|]*', line) for line in head) and holds_lists(head)
    separator = _separator(middle.replace('"', "") if is_quoted else middle)
    separator = given_separator(options.separator) if options.separator else separator
    if options.skip_lines is None:
        skipped += _title_length(head, separator, bool(options.header), notes)
    quoting = replace(options, quote="none") if is_quoted else options
    dialect = find_dialect(lambda: lines_from(text, skipped + 1), separator, quoting, remarks)
    plan = Plan(dialect=dialect, skip_lines=skipped, missing=options.missing)
    plan = replace(
        plan, leave_out=_footer(text, skipped + 1, separator, options.skip_footer, notes)
    )
    marks, rows = _marks(plan), head_rows(text, skipped + 1, dialect)
    rows = [row for row in rows if row.filled and row.line not in plan.leave_out]
    cells = ((cell.strip().strip('"' * is_quoted) for cell in row.cells) for row in rows)
    sample = [["" if cell in marks else cell for cell in own] for own in cells]
    is_certain = is_certain or is_quoted or (separator == " " and _are_item_numbers(sample))
    if not is_certain and not _are_baskets(sample):
        return None
    if not sample:
        raise MlrunError("there is no data: it is empty.")
    notes.insert(0, f"Each line is a basket, with {separator!r} between its items.")
    header_rows = options.stated_header_rows
    if header_rows is None:
        header_rows = int(options.header or _is_header(sample))
    if header_rows:
        notes.append(f"Skipped the header, {listed(filter(None, sample[0]), 3)}; see --no-header.")
    if id is None and (leader := _leader(sample, bool(header_rows))):
        notes.append(f"A line's first cell is taken as its {leader}; --id none makes it an item.")
        id = "first"
    if id not in (None, "none", "first", "1"):
        raise MlrunError(f"--id takes first or none where each line is a basket, not '{id}'.")
    return _LinePlan(replace(plan, header_rows=header_rows), int(id in ("first", "1")), is_quoted)


def _apply(planned: _LinePlan, text: Text, remarks: Remarks) -> Baskets:
    """A piece at a time, since a cell takes far more memory as text."""
    plan, numbering, members, sizes = planned.plan, Numbering(), [], list[int]()
    assert plan.dialect and plan.skip_lines is not None and plan.header_rows is not None
    for piece, line in numbered_pieces(text, plan.skip_lines + 1, plan.dialect):
        rows = split_rows(piece, plan.dialect, line, text.origin)
        kept = (row for row in rows if row.filled and row.line not in plan.leave_out)
        lines = [row.cells[planned.first_item :] for row in kept]
        members.append(numbering.codes(chain.from_iterable(lines)).astype(np.int32))
        sizes += map(len, lines)
    quotes, marks = '" ' * planned.is_each_line_quoted, _marks(plan)
    names, items = (
        [plain_spelling(name).strip(quotes) for name in numbering.texts],
        np.concatenate(members),
    )
    owners = np.repeat(np.arange(len(sizes)), sizes) - plan.header_rows
    is_item = np.array([name not in marks for name in names], bool)[items] & (owners >= 0)
    if missing := sorted(marks.intersection(names) - {""}):
        remarks.notes.append(f"Read {listed(missing)} as no item; --missing names the marks.")
    weights = np.ones(max(len(sizes) - plan.header_rows, 0))
    return Baskets.of_names(names, owners[is_item], items[is_item], weights)


def _title_length(head: list[str], separator: str, has_header: bool, notes: list[str]) -> int:
    above = _lines_above_header(head, separator) or margin_length(head, separator, has_header)
    titles = [line for line in head[:above] if line.strip(f" {separator}")]
    if titles and _is_header([titles[-1].split(separator)]):
        above = head.index(titles.pop())
    if titles:
        notes.append(
            f"Skipped {counted(len(titles), 'line')} above the baskets, from "
            f"{shown(titles[0])}; --skip-lines says how many."
        )
    return above


def _footer(
    text: Text, first_line: int, separator: str, skipped: int | None, notes: list[str]
) -> dict[int, str]:
    """The lines at the end that are not baskets."""
    end, tail = first_line, b""
    for piece in lines_from(text, first_line):
        end += piece.count(b"\n")
        tail = tail + piece if skipped else (tail + piece)[-_TAIL_SIZE:]
    upwards = tail.decode(errors="replace").split("\n")[-2::-1]
    if skipped is None and (length := margin_length(upwards, separator)):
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
        [cell.strip('" ') for cell in line.split(separator)] for line in head[:_LINES_FOR_TITLES]
    ]
    start = next((at for at, line in enumerate(lines) if any(line[1:])), 0)
    are_items = any(re.fullmatch(_TITLE, line[0]) for line in lines[:start])
    return start if start and not are_items and _is_header(lines[start:]) else 0


def _marks(plan: Plan) -> set[str]:
    return {"", *(plan.missing or MISSING_AMONG_LABELS)}


def _separator(head: str) -> str:
    """The one on the most lines. Spaces stand inside names too, so any other comes first."""
    lines = re.sub(r'"[^"\n]*"', "", head).split("\n")
    uses = {each: sum(each in line for line in lines) for each in "\t;|,"}
    return max(uses, key=uses.__getitem__) if any(uses.values()) else " "


def _are_item_numbers(lines: Lines) -> bool:
    """FIMI's files list them rising, and in the dense ones all lines are equally long."""
    filled = [list(filter(None, line)) for line in lines]
    return len(lines) > 1 and all(
        len(line) > 2
        and all(re.fullmatch(r"[0-9]{1,18}", cell) for cell in line)
        and all(a < b for a, b in pairwise(map(int, line)))
        for line in filled
    )


def _are_baskets(lines: Lines) -> bool:
    """A table's labels keep to their columns, or else recur within a row, as yes and no do."""
    filled = [[cell for cell in line if cell] for line in lines]
    if len(lines) < 2 or max(map(len, filled)) < 2:
        return False
    has_gaps = sum(line[: len(own)] != own for line, own in zip(lines[1:], filled[1:], strict=True))
    has_repeats = sum(len(set(own)) < len(own) for own in filled)
    if 10 * has_gaps > len(lines):
        return False
    placed = Counter(chain.from_iterable(map(enumerate, filled)))
    places = Counter(cell for _, cell in placed)
    wandering = sum(count for (_, cell), count in placed.items() if places[cell] > 1)
    wanders = wandering / placed.total()
    width, alike = Counter(map(len, lines)).most_common(1)[0]
    if alike <= 0.6 * len(lines):
        return wanders > 0 or alike < 0.4 * len(lines)
    if wanders < 0.3 or 4 * has_repeats > len(lines) or any(map(_is_fraction, places)):
        return False
    lengths = len(set(map(len, filled)))
    is_apart = all(places[cell] == 1 == placed[at, cell] for at, cell in enumerate(filled[0]))
    if is_apart and len(filled[0]) == width:
        # The first line names columns, unless rows of different lengths say otherwise.
        return lengths > (1 if _is_header(lines) else 3)
    if lengths > 1 or width == 2:
        return lengths > 1
    raise MlrunError(
        "this could be a list of items on each line, or a table with a meaning for each column.",
        "Say which with --shape baskets, --shape table or --shape pairs.",
    )


def _is_fraction(cell: str) -> bool:
    return re.fullmatch(r"-?\d*[.,]\d+", cell) is not None


def _is_header(lines: Lines) -> bool:
    titles = [cell for cell in lines[0] if cell]
    if len(titles) > 2 and titles == list(map(str, range(len(titles)))):
        return len(set(map(len, lines))) == 1 and bool(lines[0][-1])  # as pandas writes
    is_apart = set(titles).isdisjoint(chain.from_iterable(lines[1:]))
    return is_apart and all(re.fullmatch(_TITLE, title) for title in titles)


def _leader(lines: Lines, has_header: bool) -> str:
    """What the first cells evidently are, if they are not items."""
    if has_header and (not lines[0][0] or re.fullmatch(_ID_TITLE, lines[0][0])):
        return "name"
    lines = lines[has_header:]
    firsts = [line[0] for line in lines]
    if len(lines) < 3:
        return ""
    if all(line[0] == str(sum(map(bool, line[1:]))) for line in lines):
        return "number of items"
    if all(re.fullmatch(_DATE, first) for first in firsts):
        return "date"
    numbers = [re.fullmatch(r"(\D*)(\d{1,18})", first) for first in firsts]
    running = [(number[1], int(number[2])) for number in numbers if number]
    if len(running) < len(lines) or len({prefix for prefix, _ in running}) > 1:
        return ""
    is_running = all(b - a == 1 for (_, a), (_, b) in pairwise(running))
    others = set(chain.from_iterable(line[1:] for line in lines))
    is_apart = len(set(firsts)) == len(firsts) and others.isdisjoint(firsts)
    are_alike = any(re.fullmatch(rf"{re.escape(running[0][0])}\d+", other) for other in others)
    return "name" if (is_running and len(lines) >= 10) or (is_apart and not are_alike) else ""

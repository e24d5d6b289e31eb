"""Finding the table on a page: what stands above it, its header, and its columns."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from mlrun.data.attribute import Attribute
from mlrun.data.columns import plain_spelling
from mlrun.data.read_options import ReadOptions
from mlrun.data.tabular.header_rows import (
    continues_header,
    is_header,
    is_ruled,
    known_values,
    table_start,
)
from mlrun.data.tabular.row import Row, quantity_columns
from mlrun.data.texts import shown
from mlrun.support.errors import MlrunError
from mlrun.support.text import counted, listed

MOST_COLUMNS = 200_000
_MOST_FURTHER_HEADER_ROWS = 2
_SHARE_FOR_A_REMARK = 0.2


@dataclass(frozen=True)
class Layout:
    names: list[str]
    positions: list[int]
    """Where each named column stands in a row."""
    width: int
    """How many cells of a row may be filled."""
    header: Row | None
    first_line: int
    """Where the data starts."""
    notes: list[str]


def find_layout(
    rows: list[Row],
    options: ReadOptions,
    like: Sequence[Attribute] | None,
    name_of: Callable[[str], str] = str,
) -> Layout:
    """The layout that the first rows of a file show."""
    rows = [row for row in rows if not row.is_blank]
    if not rows:
        raise MlrunError("there is no data: it is empty.")
    widths = Counter(len(row.cells) for row in rows)
    width = max(widths, key=lambda each: (widths[each] * min(each, 3), each))
    if width > MOST_COLUMNS:
        raise MlrunError(f"there are {width:,} columns, and the limit is {MOST_COLUMNS:,}.")
    full = [row for row in rows if len(row.cells) == width]
    quantities = quantity_columns(full[1:] or full, width)
    start = 0 if options.skip_lines is not None else table_start(rows, full, quantities)
    notes = []
    if start:
        notes.append(
            f"Skipped {counted(start, 'line')} above the table, from {shown(rows[0].filled[0])}; "
            "--skip-lines says how many."
        )
    first, *body = rows[start:]
    has_header = options.header
    if has_header is None:
        has_header = is_header(first, body, quantities, like)
    if not has_header:
        if len(like or ()) != width:
            filled = (at for at in reversed(range(width)) if any(row.cell(at) for row in full))
            width = next(filled, 0) + 1
        names = _names_by_position(width, like)
        notes.append(
            f"There is no header, so the columns are called {listed(names, 6)}; "
            "--header takes the first row as names."
        )
        return Layout(names, list(range(width)), width, None, first.line, notes)
    if len(first.cells) == width - 1 and _has_row_names(body, width):
        first = Row(first.line, ["", *first.cells])
    elif len(first.cells) == width + 1 and first.cell(0) == "#":
        first = Row(first.line, first.cells[1:])
    titles, first_line = first, first.line + 1
    values = known_values(options, like or ())
    for earlier in range(_MOST_FURTHER_HEADER_ROWS):
        if len(body) < 2 or not continues_header(titles, body, quantities, earlier > 0, values):
            break
        row = body.pop(0)
        notes.append(
            f"Took line {row.line} as part of the header: {listed(map(shown, row.filled), 4)}."
        )
        if not is_ruled(row):
            titles = Row(
                first.line, [titles.cell(at) or row.cell(at) for at in range(len(first.cells))]
            )
        first_line = row.line + 1
    positions = _named_or_filled(titles, body, notes)
    names = column_names([name_of(titles.cell(at)) for at in positions], notes)
    return Layout(names, positions, len(first.cells), first, first_line, notes)


def column_names(titles: Sequence[str], notes: list[str]) -> list[str]:
    """A different name for each column."""
    titles = [plain_spelling(" ".join(title.splitlines())) for title in titles]
    taken, uses = set(titles), Counter[str]()
    names, made = [], []
    for number, title in enumerate(titles, start=1):
        name = stem = title or ("row" if number == 1 else f"column{number}")
        uses[stem] += 1
        if uses[stem] > 1 or not title:
            while name in taken:
                name = f"{stem}_{max(uses[stem], 2)}"
                uses[stem] += name in taken
            taken.add(name)
            made.append(f"column {number} is '{name}'")
        names.append(name)
    if made:
        notes.append(f"Some column names are empty or repeated, so {listed(made)}.")
    return names


def _has_row_names(body: list[Row], width: int) -> bool:
    """R leaves the name of its column of row names out of the header."""
    names = {row.cell(0) for row in body}
    return len(names) == len(body) > 1 and all(row.cell(width - 1) for row in body)


def _named_or_filled(header: Row, body: list[Row], notes: list[str]) -> list[int]:
    positions = []
    for at in range(len(header.cells)):
        texts = [] if header.cell(at) else [row.cell(at) for row in body if row.cell(at)]
        if header.cell(at) or len(texts) > _SHARE_FOR_A_REMARK * len(body):
            positions.append(at)
        elif texts:
            notes.append(
                f"Left out column {at + 1}, which has no name and is nearly empty "
                f"({shown(texts[0])}); give it a name to keep it."
            )
    return positions


def _names_by_position(count: int, like: Sequence[Attribute] | None) -> list[str]:
    numbered = [f"column{number}" for number in range(1, count + 1)]
    known = [attribute.name for attribute in like or ()]
    if numbered[0] not in known and count in (len(known), len(known) - 1):
        return known[:count]
    return numbered

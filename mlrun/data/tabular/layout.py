"""Finding the table on a page: what stands above it, its header, and its columns."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from mlrun.data.attribute import Attribute
from mlrun.data.columns import folded, plain_spelling
from mlrun.data.read_options import ReadOptions
from mlrun.data.table import spread
from mlrun.data.tabular.cells import are_few_labels, is_gap, is_quantity, is_word
from mlrun.data.tabular.number_header import names_columns
from mlrun.data.texts import shown
from mlrun.support.errors import MlrunError
from mlrun.support.text import counted, listed

MOST_COLUMNS = 200_000
_MOST_KNOWN_LABELS = 1000
_LONGEST_PREAMBLE = 12
_MOST_FURTHER_HEADER_ROWS = 2
_ROWS_FOR_KINDS = 15
_ROWS_FOR_RANGES = 200
_SHARE_FOR_A_REMARK = 0.2
_CLASS_NAMES = {"class", "label", "target", "y"}
_SURVEY_MONKEY_TITLES = ("Response", "Open-Ended Response")


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [text for text in map(str.strip, self.cells) if text]

    @property
    def is_blank(self) -> bool:
        return not any(map(str.strip, self.cells))

    def is_apart_from(self, above: "Row") -> bool:
        return self.line > above.line + 1 + "".join(above.cells).count("\n")

    def cell(self, position: int) -> str:
        return self.cells[position].strip() if position < len(self.cells) else ""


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
    start = 0 if options.skip_lines is not None else _start(rows, full, quantities)
    notes = []
    if start:
        notes.append(
            f"Skipped {counted(start, 'line')} above the table, from {shown(rows[0].filled[0])}; "
            "--skip-lines says how many."
        )
    first, *body = rows[start:]
    has_header = options.header
    if has_header is None:
        has_header = _is_header(first, body, quantities, like)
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
    values = _known_values(options, like or ())
    for earlier in range(_MOST_FURTHER_HEADER_ROWS):
        if len(body) < 2 or not _continues_header(titles, body, quantities, earlier > 0, values):
            break
        row = body.pop(0)
        notes.append(
            f"Took line {row.line} as part of the header: {listed(map(shown, row.filled), 4)}."
        )
        if not _is_ruled(row):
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


def quantity_columns(rows: list[Row], width: int) -> list[int]:
    """The columns that hold mostly numbers or dates."""
    sample = spread(rows[len(rows) // 4 :], _ROWS_FOR_KINDS)

    def holds_quantities(position: int) -> bool:
        texts = [row.cell(position) for row in sample]
        known = [text for text in texts if not is_gap(text)]
        return 2 * sum(map(is_quantity, known)) > len(known)

    return list(filter(holds_quantities, range(width)))


def _start(rows: list[Row], full: list[Row], quantities: list[int]) -> int:
    """The position of the header, or of the first row of data if there is no header."""
    used = max(len(row.filled) for row in spread(full, _ROWS_FOR_KINDS))
    width = len(full[0].cells)

    def is_title(row: Row) -> bool:
        filled = row.filled
        is_narrow = 2 * len(filled) <= used or len(row.cells) < min(used, width - 1)
        is_corner = len(row.cells) == width == 2 and not row.cell(0)
        return is_narrow and not is_corner and (len(row.cells) == 1 or is_word(filled[0]))

    start = next((at for at, row in enumerate(rows) if not is_title(row)), 0)
    # A title can be as wide as the table. The header is then the fullest of the rows above the
    # data, and a blank line or a comment sign sets it apart from its equals.
    best = start
    for at in range(start + 1, min(start + _LONGEST_PREAMBLE, len(rows) - 1)):
        row, above = rows[at], rows[at - 1]
        words = sum(is_word(row.cell(position)) for position in quantities)
        is_apart = row.is_apart_from(above) and not rows[at + 1].is_apart_from(row)
        gain = len(row.filled) - len(rows[best].filled)
        if quantities and words == len(quantities) and len(row.cells) >= used:
            is_fuller = gain > (not rows[best].cell(0) and len(rows[best].filled) > 1)
            if is_fuller or (gain == 0 and (is_apart or rows[best].cell(0).startswith("#"))):
                best = at
        elif len(row.filled) == used and not words:
            below = rows[at + 1 :]
            is_new = not any(_recurs(row, position, below) for position in range(width))
            return at if is_apart and is_new and not quantities and len(below) > 2 else best
    return best


def _is_header(
    first: Row, body: list[Row], quantities: list[int], like: Sequence[Attribute] | None
) -> bool:
    titles = list(map(folded, first.filled))
    if like:
        known = {folded(attribute.name) for attribute in like}
        if 2 * sum(title in known for title in titles) > len(titles):
            return True
    if not body:
        return not like and not any(map(is_quantity, titles))
    # A word among numbers that recurs, like 5more, is a label, unless its whole row does.
    rest = [row for row in body if row.filled[1:] != first.filled[1:]]
    words = [at for at in quantities if is_word(first.cell(at))]
    if not all(_recurs(first, at, rest) for at in words):
        return True
    others = sorted(set(range(len(first.cells))) - set(quantities))
    recurs = [_recurs(first, at, body) for at in others if first.cell(at)]
    if not quantities:
        # Nothing recurs in a column of names or sentences, so it says nothing either way.
        telling = [at for at in others if first.cell(at) and _has_few_labels(at, body)]
        recurs = [_recurs(first, at, body) for at in telling] or recurs
        return 2 * sum(recurs) <= len(recurs) - bool(like)
    if any(recurs):
        return False
    if not first.cell(0) and [row.cell(0) for row in body[:2]] in (["0", "1"], ["1", "2"]):
        return True  # the unnamed row numbers of pandas and R
    # Names can be numbers too: years, wavelengths, or the positions that pandas writes.
    texts = [first.cell(at) for at in quantities if first.cell(at)]
    steps = {int(b) - int(a) for a, b in pairwise(texts)} if _are_whole(texts) else set()
    if steps == {1} and (1900 <= int(texts[0]) < 2100 or (texts[0] == "0" and len(texts) > 2)):
        return True
    if names_columns(
        first.cells, [row.cells for row in spread(body, _ROWS_FOR_RANGES)], quantities
    ):
        return True
    return bool(recurs) and any(folded(first.cell(at)) in _CLASS_NAMES for at in others)


def _recurs(row: Row, position: int, below: list[Row]) -> bool:
    return any(other.cell(position) == row.cell(position) for other in below)


def _has_few_labels(position: int, rows: list[Row]) -> bool:
    return are_few_labels([row.cell(position) for row in rows])


def _are_whole(texts: list[str]) -> bool:
    return all(text.isdecimal() and len(text) < 10 for text in texts)


def _known_values(options: ReadOptions, like: Sequence[Attribute]) -> set[str]:
    """Words that are known to be data: marks for missing, and a model's few labels."""
    marks = (each.spelling.missing for each in like if each.spelling)
    labels = (each.labels for each in like if len(each.labels) <= _MOST_KNOWN_LABELS)
    return set(options.missing).union(*marks, *labels)


def _is_like_data(row: Row, below: list[Row], values: set[str]) -> bool:
    """Whether it has a word that is a value, or a bound such as <0.5 or 3+."""
    others = [each for each in below if each.cells != row.cells]
    return any(
        text in values or re.match(r"[<>≤≥] ?\d|\d+\+$", text) or _recurs(row, at, others)
        for at, text in enumerate(map(str.strip, row.cells))
        if is_word(text)
    )


def _continues_header(
    header: Row, body: list[Row], quantities: list[int], is_third: bool, values: set[str]
) -> bool:
    """Whether the first row of the body gives units, a survey's questions or the like."""
    row, *below = body
    if not any(map(row.cell, quantities[:1])) and _lists_choices(header, row, below):
        return True
    if any(is_quantity(row.cell(at)) for at in quantities) or _is_like_data(row, below, values):
        return False
    if is_third and not header.cell(0) and row.filled == [row.cell(0)]:
        return True  # the name of pandas' index, under two levels of column names
    words = [row.cell(at) for at in quantities if is_word(row.cell(at))]
    in_brackets = any(word[0] + word[-1] in ("()", "[]", "{}") for word in words)
    if len(words) > 1 or in_brackets or _is_ruled(row):
        return True
    asks = any(text.endswith("?") and is_word(text) for text in row.filled)
    if not (words or asks or is_third or (quantities and _lacks_key(row, below))):
        return False

    def is_out_of_place(at: int) -> bool:
        is_new = _has_few_labels(at, below) and not _recurs(row, at, below)
        return is_new or (at > 0 and not header.cell(at))

    others = [at for at in range(len(row.cells)) if at not in quantities and is_word(row.cell(at))]
    if words and not others and len(quantities) > 1:
        return True  # one unit, and nothing else in the row
    return len(words) + sum(map(is_out_of_place, others)) + is_third > 1


def _lists_choices(header: Row, row: Row, below: list[Row]) -> bool:
    """SurveyMonkey puts Response under a question, or else the choice that each column ticks."""
    filled = [at for at in range(len(row.cells)) if row.cell(at)]
    if any(row.cell(at) in _SURVEY_MONKEY_TITLES and not _recurs(row, at, below) for at in filled):
        return True
    return _lacks_key(row, below) and any(
        not header.cell(at) and {each.cell(at) for each in below} <= {"", row.cell(at)}
        for at in filled
        if at - 1 in filled
    )


def _lacks_key(row: Row, below: list[Row]) -> bool:
    return not row.cell(0) and all(each.cell(0) for each in below)


def _is_ruled(row: Row) -> bool:
    return not "".join(row.filled).strip("-–=: ")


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

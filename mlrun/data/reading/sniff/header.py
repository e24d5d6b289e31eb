"""Finding the table on a page: the titles above it, and the rows that name its columns."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from mlrun.data.columns import folded
from mlrun.data.reading.plan import Doubt, Remarks
from mlrun.data.reading.sniff.first_row import is_header
from mlrun.data.reading.sniff.looks import (
    ROWS_FOR_KINDS,
    has_few_labels,
    is_quantity,
    is_word,
    judged_columns,
    quantity_columns,
    recurs,
)
from mlrun.data.reading.sources.batch import Row
from mlrun.data.reading.stated import Stated
from mlrun.data.reading.values.numbers import USUAL_UNIT
from mlrun.data.table import spread
from mlrun.data.texts import shown
from mlrun.support.errors import MlrunError
from mlrun.support.text import counted, listed

MOST_COLUMNS = 200_000
_JUDGED_COLUMNS = 300
_LONGEST_PREAMBLE = 12
_MOST_FURTHER_ROWS = 2
_ANNOTATION = rf"(?:{USUAL_UNIT}|[shLNVAWK]|min|ms|Hz)|\S*[/°%²³µ]\S*|[(\[{{].*[)\]}}]|.+\?"
"""A unit, anything in brackets, or a question."""


class Header(NamedTuple):
    titles: list[str]
    """One for each cell of a row; empty where the header has none."""
    rows: list[Row]
    first_line: int | None
    """That of the header, or of the data if there is none. None for a source without lines."""
    data_line: int


def find_header(rows: list[Row], stated: Stated, remarks: Remarks) -> Header:
    """`rows` are the first ones, below any that --skip-lines names."""
    rows = [row for row in rows if not row.is_blank]
    if not rows:
        raise MlrunError("there is no data: it is empty.")
    widths = Counter(len(row.cells) for row in rows)
    width = max(widths, key=lambda each: (widths[each] * min(each, 3), each))
    if width > MOST_COLUMNS:
        raise MlrunError(f"there are {width:,} columns, and the limit is {MOST_COLUMNS:,}.")
    full = [row for row in rows if len(row.cells) == width]
    judged = judged_columns(width, _JUDGED_COLUMNS)
    quantities = quantity_columns(full[1:] or full, judged)
    labels = sorted(set(judged) - set(quantities))
    start = 0 if stated.options.skip_lines is not None else _table_start(rows, full, quantities)
    count = stated.options.stated_header_rows
    if (
        count is None
        and not stated.options.header
        and not is_header(rows[start], rows[start + 1 :], quantities, labels, stated, remarks)
    ):
        count = 0
        while (
            start
            and len(rows[start - 1].cells) == width
            and not rows[start].is_apart_from(rows[start - 1])
        ):
            start -= 1  # with no header below it, a nearly empty row is as likely data
    above, (first, *body) = rows[:start], rows[start:]
    if count == 0:
        _note_titles(above, remarks)
        if len(stated.expected_names) != width:
            used = (at for at in reversed(range(width)) if any(row.cell(at) for row in full))
            width = next(used, 0) + 1
        return Header([""] * width, [], first.line, first.line)
    if len(first.cells) == width - 1 and _has_row_names(body, width):
        first = Row(first.line, ["", *first.cells])
    elif len(first.cells) == width + 1 and first.cell(0) == "#":
        first = Row(first.line, first.cells[1:])
    if count is None:
        count = 1 + _further_rows(first, body, quantities, labels, stated, remarks)
    header = [first, *body[: count - 1]]
    groups = above[-1] if above and not first.is_apart_from(above[-1]) else None
    if groups and _repeated(first.cells) and not _repeated(_titles([groups, first])):
        header.insert(0, above.pop())  # since it tells repeated names apart
    _note_titles(above, remarks)
    last_line = header[-1].line + "".join(header[-1].cells).count("\n")
    return Header(_titles(header), header, header[0].line, last_line + 1)


def _note_titles(above: list[Row], remarks: Remarks) -> None:
    if above:
        remarks.notes.append(
            f"Skipped {counted(len(above), 'line')} above the table, from "
            f"{shown(above[0].filled[0])}; --skip-lines says how many."
        )


def _titles(header: list[Row]) -> list[str]:
    """One row names the columns. The others fill in its blanks, and tell its repeats apart."""
    upper, *lower = [row for row in header if not _is_rule("".join(row.filled))] or header
    has_groups = (
        lower and _repeated(lower[0].cells) and len(lower[0].filled) > len(upper.filled) + 1
    )
    main = lower[0] if has_groups else upper
    places, repeated = range(len(main.cells)), _repeated(main.cells)
    titles = [
        next(filter(None, (row.cell(at) for row in (main, upper, *lower))), "") for at in places
    ]
    # A group's name stands only above the first of its columns.
    groups = accumulate(map(upper.cell, places), _carried)
    for at, group in enumerate(groups) if lower else ():
        if titles[at] in repeated:
            titles[at] = f"{group} {lower[0].cell(at)}".strip()
    return titles


def _carried(left: str, text: str) -> str:
    return text or left


def _repeated(titles: Sequence[str]) -> set[str]:
    return {text for text, count in Counter(map(str.strip, titles)).items() if text and count > 1}


def _has_row_names(body: list[Row], width: int) -> bool:
    """R leaves the name of its column of row names out of the header."""
    names = {row.cell(0) for row in body}
    return len(names) == len(body) > 1 and all(row.cell(width - 1) for row in body)


def _table_start(rows: list[Row], full: list[Row], quantities: list[int]) -> int:
    """Titles fill at most half of a row. A wider one gives way to a later row of names that is
    fuller, or that a blank line or a comment sign sets apart."""
    used = max(len(row.filled) for row in spread(full, ROWS_FOR_KINDS))
    width = len(full[0].cells)

    def is_title(row: Row) -> bool:
        filled = row.filled
        is_narrow = 2 * len(filled) <= used or len(row.cells) < min(used, width - 1)
        is_corner = len(row.cells) == width == 2 and not row.cell(0)
        return is_narrow and not is_corner and (len(row.cells) == 1 or is_word(filled[0]))

    best = next((at for at, row in enumerate(rows) if not is_title(row)), 0)
    for at in range(best + 1, min(best + _LONGEST_PREAMBLE, len(rows) - 1)):
        row, rival, below = rows[at], rows[best], rows[at + 1 :]
        words = sum(is_word(row.cell(position)) for position in quantities)
        is_apart = row.is_apart_from(rows[at - 1]) and not below[0].is_apart_from(row)
        if quantities and words == len(quantities) and len(row.cells) >= used:
            gain = len(row.filled) - len(rival.filled)
            is_fuller = gain > (not rival.cell(0) and len(rival.filled) > 1)
            is_too_wide = len(rival.filled) > width + (rival.cell(0) == "#")
            if is_fuller or is_too_wide or (gain == 0 and (is_apart or rival.cell(0)[:1] == "#")):
                best = at
        elif len(row.filled) == used and not words:
            is_new = not any(recurs(row, position, below) for position in range(width))
            return at if is_apart and not quantities and len(below) > 2 and is_new else best
    return best


def _further_rows(
    names: Row,
    body: list[Row],
    quantities: list[int],
    labels: list[int],
    stated: Stated,
    remarks: Remarks,
) -> int:
    """A row under the names belongs to the header if it holds no value, and has a second sign: it
    annotates the names, or another such row adjoins it."""
    count, valueless = 0, []
    for number, row in enumerate(body[:-1][:_MOST_FURTHER_ROWS], start=1):
        below = body[number:]
        if _holds_a_value(row, names, below, quantities, labels, stated):
            break
        valueless.append(row)
        if number > 1 or _annotates(row, names, below, quantities, labels):
            count = number
    remarks.notes += [
        f"Took line {row.line} as part of the header: {listed(map(shown, row.filled), 4)}; "
        "--header-rows says how many."
        for row in body[:count]
    ]
    # A word among numbers gets a doubt of its own.
    is_unnoticed = valueless and not any(is_word(body[0].cell(at)) for at in quantities)
    if is_unnoticed and not count and len(body) > ROWS_FOR_KINDS:
        line, text = body[0].line, shown(body[0].filled[0])
        fault = f"Line {line} ({text}) is read as data, but no other row is like it."
        advice = "If it belongs to the header, add --header-rows 2."
        remarks.doubts.append(Doubt(fault, advice, is_warning=True))
    return count


def _holds_a_value(
    row: Row, names: Row, below: list[Row], quantities: list[int], labels: list[int], stated: Stated
) -> bool:
    """A number, a bound such as <0.5, or a label that is known from elsewhere."""
    trained = (
        [each.labels for each in stated.trained.attributes if each.is_nominal]
        if stated.trained
        else []
    )
    # Under a question that spans several columns stand the choices that they tick.
    lists_choices = not row.cell(0) and any(row.cell(at) and not names.cell(at) for at in labels)
    for at in (*quantities, *labels):
        text = row.cell(at)
        if is_quantity(text) or text in stated.missing or re.match(r"[<>≤≥] ?\d|\d+\+$", text):
            return True
        if is_word(text) and names.cell(at) and not lists_choices:
            # Among names or sentences alone, any text may be a value.
            is_free = not quantities and not has_few_labels(at, below)
            if is_free or recurs(row, at, below) or any(text in each for each in trained):
                return True
    return not any(is_word(row.cell(at)) or _is_rule(row.cell(at)) for at in (*quantities, *labels))


def _annotates(
    row: Row, names: Row, below: list[Row], quantities: list[int], labels: list[int]
) -> bool:
    """Whether it gives units or questions, has no labels, or completes the names."""
    filled = [at for at in (*quantities, *labels) if row.cell(at)]
    annotations = sum(
        bool(re.fullmatch(_ANNOTATION, row.cell(at)) or _is_rule(row.cell(at)))
        or folded(row.cell(at)).replace(" ", "") == folded(names.cell(at))
        for at in filled
    )
    full = [at for at in labels if all(each.cell(at) for each in below)]
    has_no_labels = (
        bool(full) and set(filled).isdisjoint(full) and not set(filled).isdisjoint(quantities)
    )
    fills_a_blank = any(at > 0 and not names.cell(at) for at in filled)
    tells_apart = bool(_repeated(names.cells)) and not _repeated(_titles([names, row]))
    return 3 * annotations >= len(filled) or has_no_labels or fills_a_blank or tells_apart


def _is_rule(text: str) -> bool:
    return bool(text) and not text.strip("-–=:+ ")

"""Finding the table on a page: the titles above it, and the rows that name its columns."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from mlrun.data.columns import folded
from mlrun.data.reading.plan import Diagnostics, Doubt
from mlrun.data.reading.sniff.first_row import has_names, is_header
from mlrun.data.reading.sniff.sample import (
    ROWS_FOR_KINDS,
    Sample,
    is_quantity,
    is_word,
    judged_columns,
)
from mlrun.data.reading.sources.batch import Row
from mlrun.data.reading.stated import Stated
from mlrun.data.reading.values.numbers import USUAL_UNIT
from mlrun.data.table import spread
from mlrun.data.texts import shown
from mlrun.support.errors import MlrunError
from mlrun.support.text import counted, listed

MOST_COLUMNS = 200_000
_JUDGED_COLUMNS = 100
_LONGEST_PREAMBLE = 12
_MOST_FURTHER_ROWS = 2
_RULE = r"[-–=:+ ]+"
_UNIT = rf"{USUAL_UNIT}|[shLNVAWK]|min|ms|Hz|\S*[/°%²³µ]\S*"
_ANNOTATION = rf"{_RULE}|{_UNIT}|[(\[{{].*[)\]}}]|.+\?"
"""Dashes, a unit, anything in brackets, or a question."""


class Header(NamedTuple):
    titles: Sequence[str]
    """One for each cell of a row; empty where the header has none."""
    rows: Sequence[Row] = ()
    first_line: int | None = None
    """That of the header, or of the data if there is none. None for a source without lines."""

    @property
    def data_line(self) -> int:
        return self.rows[-1].last_line + 1 if self.rows else self.first_line or 1


def find_header(rows: list[Row], stated: Stated, diagnostics: Diagnostics) -> Header:
    """`rows` are the first ones, below any that --skip-lines names."""
    if not (rows := [row for row in rows if any(map(str.strip, row.cells))]):
        raise MlrunError("there is no data: it is empty.")
    widths = Counter(len(row.cells) for row in rows)
    width = max(widths, key=lambda each: (widths[each] * min(each, 3), each))
    if width > MOST_COLUMNS:
        raise MlrunError(f"there are {width:,} columns, and the limit is {MOST_COLUMNS:,}.")
    full = [row for row in rows if len(row.cells) == width]
    sample = Sample.of(full[1:] or full, judged_columns(width, _JUDGED_COLUMNS))
    start = 0 if stated.options.skip_lines is not None else _table_start(rows, full, sample)
    count, names = stated.options.stated_header_rows, stated.expected_names
    if start and count != 0 and not has_names(rows[start], names):
        # However narrow, a row of the expected names is no title.
        start = next((at for at in range(start) if has_names(rows[at], names)), start)
    first, body = rows[start], sample.of_rows(rows[start + 1 :])
    if count is None and not (stated.options.header or is_header(first, body, names, diagnostics)):
        count = 0
        while start and rows[start - 1] in full and not rows[start].is_apart_from(rows[start - 1]):
            start -= 1  # with no header below it, a nearly empty row is as likely data
    if count == 0:
        while width != len(names) and width > 1 and not any(row.cell(width - 1) for row in full):
            width -= 1
        found = Header([""] * width, (), rows[start].line)
    else:
        first = _aligned(first, body, width)
        further = (
            body.rows[: count - 1] if count else _further_rows(first, body, stated, diagnostics)
        )
        if further and "header_rows" in stated.inherited:
            _doubt_data_in_header(further, body, stated, diagnostics)
        header = [first, *further]
        if (
            start
            and not first.is_apart_from(rows[start - 1])
            and _tell_apart(first, rows[start - 1], first)
        ):
            start -= 1
            header.insert(0, rows[start])
        found = Header(_titles(header), header, header[0].line)
    if start:
        diagnostics.notes.append(
            f"Skipped {counted(start, 'line')} above the table, from {shown(rows[0].filled[0])}; "
            "--skip-lines says how many."
        )
    return found


def _table_start(rows: list[Row], full: list[Row], sample: Sample) -> int:
    """Titles fill at most half of a row. A wider one gives way to a later row of names that is
    fuller, or that a blank line or a comment sign sets apart."""
    used = max(len(row.filled) for row in spread(full, ROWS_FOR_KINDS))
    width = len(full[0].cells)

    def is_title(row: Row) -> bool:
        is_narrow = 2 * len(row.filled) <= used or len(row.cells) < min(used, width - 1)
        is_corner = len(row.cells) == width == 2 and not row.cell(0)
        return is_narrow and not is_corner and (len(row.cells) == 1 or is_word(row.filled[0]))

    best = next((at for at, row in enumerate(rows) if not is_title(row)), 0)
    for at in range(best + 1, min(best + _LONGEST_PREAMBLE, len(rows) - 1)):
        row, rival, below = rows[at], rows[best], sample.of_rows(rows[at + 1 :])
        words = sample.words_among_numbers(row)
        is_apart = row.is_apart_from(rows[at - 1]) and not below.rows[0].is_apart_from(row)
        if words and words == sample.quantities and len(row.cells) >= used:
            gain = len(row.filled) - len(rival.filled)
            lacks_only_corner = gain == 1 and not rival.cell(0) and len(rival.filled) > 1
            is_fuller = gain > 0 and not lacks_only_corner
            is_too_wide = len(rival.filled) > width + (rival.cell(0) == "#")
            if is_fuller or is_too_wide or (gain == 0 and (is_apart or rival.cell(0)[:1] == "#")):
                best = at
        elif len(row.filled) == used and not words:
            may_be_names = is_apart and not sample.quantities and len(below.rows) > 2
            is_new = may_be_names and not any(below.recurs(row, each) for each in sample.labels)
            return at if is_new else best
    return best


def _aligned(names: Row, body: Sample, width: int) -> Row:
    """R leaves out the name above its row names, and numpy puts a # before the names."""
    if len(names.cells) == width + 1 and names.cell(0) == "#":
        return Row(names.line, names.cells[1:])
    has_row_names = len(set(body.column(0))) == len(body.rows) > 1 and all(body.column(width - 1))
    is_short = len(names.cells) == width - 1
    return Row(names.line, ["", *names.cells]) if is_short and has_row_names else names


def _further_rows(names: Row, body: Sample, stated: Stated, diagnostics: Diagnostics) -> list[Row]:
    """A row under the names belongs to the header if it holds no value, and has a second sign: it
    annotates the names, or another such row adjoins it."""
    count, valueless = 0, []
    for number, row in enumerate(body.rows[:-1][:_MOST_FURTHER_ROWS], start=1):
        below = body.of_rows(body.rows[number:])
        if _holds_a_value(row, names, below, stated):
            break
        valueless.append(row)
        count = number if number > 1 or _annotates(row, names, below) else count
    diagnostics.notes += [
        f"Took line {row.line} as part of the header: {listed(map(shown, row.filled), 4)}; "
        "--header-rows says how many."
        for row in valueless[:count]
    ]
    for row in valueless if not count and len(body.rows) > ROWS_FOR_KINDS else ():
        if not body.words_among_numbers(row):  # which get a doubt of their own
            diagnostics.warn(
                f"Line {row.line} ({shown(row.filled[0])}) is read as data, but no other row is "
                "like it.",
                "If it belongs to the header, add --header-rows 2.",
            )
    return valueless[:count]


def _doubt_data_in_header(
    rows: list[Row], body: Sample, stated: Stated, diagnostics: Diagnostics
) -> None:
    """For the further header rows that another file had."""
    below = body.of_rows(body.rows[len(rows) :])
    for count, row in enumerate(rows, start=1):
        has_labels = any(
            below.recurs(row, at) or stated.is_trained_label(row.cell(at))
            for at in below.labels
            if row.cell(at)
        )
        has_numbers = any(is_quantity(row.cell(at)) for at in below.quantities)
        lacks_label = any(not row.cell(at) and all(below.column(at)) for at in below.labels)
        if (has_labels or has_numbers) and not (lacks_label or below.words_among_numbers(row)):
            option = stated.option_for_this_file(f"--header-rows {count}")
            fault = f"--header-rows {len(rows) + 1} would take a row here that could be data."
            advice = f"Say how many rows this file's header has, as in {option}."
            diagnostics.doubts.append(Doubt(fault, advice, row.line))
            return


def _holds_a_value(row: Row, names: Row, below: Sample, stated: Stated) -> bool:
    """A number, a bound such as <0.5, or a label that is known from elsewhere."""
    texts = {at: row.cell(at) for at in (*below.quantities, *below.labels)}
    # Under a question that spans several columns stand the choices that they tick.
    lists_choices = not row.cell(0) and any(texts[at] and not names.cell(at) for at in below.labels)
    for at, text in texts.items():
        if is_quantity(text) or text in stated.missing or re.match(r"[<>≤≥] ?\d|\d+\+$", text):
            return True
        if is_word(text) and names.cell(at) and not lists_choices:
            # Among names or sentences alone, any text may be a value.
            is_free = not below.quantities and not below.has_few_labels(at)
            if is_free or below.recurs(row, at) or stated.is_trained_label(text):
                return True
    return not any(is_word(text) or re.fullmatch(_RULE, text) for text in texts.values())


def _annotates(row: Row, names: Row, below: Sample) -> bool:
    """Whether it gives units or questions, has no labels, or completes the names."""
    filled = {at for at in (*below.quantities, *below.labels) if row.cell(at)}
    annotations = sum(
        re.fullmatch(_ANNOTATION, row.cell(at)) is not None
        or folded(row.cell(at)).replace(" ", "") == folded(names.cell(at))
        for at in filled
    )
    full = {at for at in below.labels if all(below.column(at))}
    has_no_labels = bool(full and not filled & full and filled.intersection(below.quantities))
    completes = any(at > 0 and not names.cell(at) for at in filled) or _tell_apart(
        names, names, row
    )
    return 3 * annotations >= len(filled) or has_no_labels or completes


def _tell_apart(names: Row, upper: Row, lower: Row) -> bool:
    """Whether a header of these two rows tells the repeated names apart."""
    return bool(_repeated(names.cells)) and not _repeated(_titles([upper, lower]))


def _titles(header: list[Row]) -> list[str]:
    """One row names the columns. The others fill in its blanks, and tell its repeats apart."""
    upper, *lower = [
        row for row in header if not re.fullmatch(_RULE, "".join(row.filled))
    ] or header
    has_groups = (
        lower and _repeated(lower[0].cells) and len(lower[0].filled) > len(upper.filled) + 1
    )
    main = lower[0] if has_groups else upper
    places, repeated = range(len(main.cells)), _repeated(main.cells)
    titles = [
        next(filter(None, (row.cell(at) for row in (main, upper, *lower))), "") for at in places
    ]
    group = ""
    for at in places if lower else ():
        group = upper.cell(at) or group  # which stands only above the first of its columns
        if titles[at] in repeated:
            titles[at] = f"{group} {lower[0].cell(at)}".strip()
    return titles


def _repeated(titles: Sequence[str]) -> set[str]:
    return {text for text, count in Counter(map(str.strip, titles)).items() if text and count > 1}

"""Telling titles and the rows of a header from the first rows of data."""

import re
from collections.abc import Sequence

from mlrun.data.attribute import Attribute
from mlrun.data.columns import folded
from mlrun.data.read_options import ReadOptions
from mlrun.data.table import spread
from mlrun.data.tabular.cells import are_few_labels, is_quantity, is_word
from mlrun.data.tabular.number_header import names_columns
from mlrun.data.tabular.row import ROWS_FOR_KINDS, Row

_MOST_KNOWN_LABELS = 1000
_LONGEST_PREAMBLE = 12
_ROWS_FOR_RANGES = 200
_ROWS_FOR_A_REPEATED_HEADER = 12
_CLASS_NAMES = {"class", "label", "target", "y"}
_SURVEY_MONKEY_TITLES = ("Response", "Open-Ended Response")


def table_start(rows: list[Row], full: list[Row], quantities: list[int]) -> int:
    """The position of the header, or of the first row of data if there is no header."""
    used = max(len(row.filled) for row in spread(full, ROWS_FOR_KINDS))
    width = len(full[0].cells)

    def is_title(row: Row) -> bool:
        filled = row.filled
        is_narrow = 2 * len(filled) <= used or len(row.cells) < min(used, width - 1)
        is_corner = len(row.cells) == width == 2 and not row.cell(0)
        return is_narrow and not is_corner and (len(row.cells) == 1 or is_word(filled[0]))

    start = next((at for at, row in enumerate(rows) if not is_title(row)), 0)
    start += _is_a_loggers_title(rows[start : start + 2], width, quantities)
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
            if quantities or not is_apart or len(below) <= 2:
                return best
            return best if any(_recurs(row, each, below) for each in range(width)) else at
    return best


def _is_a_loggers_title(rows: list[Row], width: int, quantities: list[int]) -> bool:
    """Whether the first row has more cells than the table, and the second names its columns."""
    if len(rows) < 2 or len(rows[0].filled) <= width or rows[0].cell(0) == "#":
        return False
    is_full = len(rows[1].filled) == len(rows[1].cells) == width
    return is_full and bool(quantities) and all(is_word(rows[1].cell(at)) for at in quantities)


def is_header(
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
    words = (at for at in quantities if is_word(first.cell(at)))
    if not all(_recurs(first, at, rest) for at in words):
        return True
    others = sorted(set(range(len(first.cells))) - set(quantities))
    recurs = [_recurs(first, at, body) for at in others if first.cell(at)]
    if not quantities:
        # Nothing recurs in a column of names or sentences, so it says nothing either way.
        telling = [at for at in others if first.cell(at) and _has_few_labels(at, body)]
        below = _without_repeated_header(first, body)
        recurs = [_recurs(first, at, below) for at in telling] or recurs
        return 2 * sum(recurs) <= len(recurs) - bool(like)
    if any(recurs):
        return False
    if not first.cell(0) and [row.cell(0) for row in body[:2]] in (["0", "1"], ["1", "2"]):
        return True  # the unnamed row numbers of pandas and R
    # Names can be numbers too: years, wavelengths, or the positions that pandas writes.
    if names_columns(
        first.cells, [row.cells for row in spread(body, _ROWS_FOR_RANGES)], quantities
    ):
        return True
    return bool(recurs) and any(folded(first.cell(at)) in _CLASS_NAMES for at in others)


def _without_repeated_header(first: Row, body: list[Row]) -> list[Row]:
    """Exports that were joined repeat their header, though seldom, and only as a whole."""
    rest = [row for row in body if [text.lstrip("\ufeff") for text in row.filled] != first.filled]
    is_seldom = _ROWS_FOR_A_REPEATED_HEADER * (len(body) - len(rest)) <= len(body)
    in_parts = any(_recurs(first, at, rest) for at in range(len(first.cells)) if first.cell(at))
    return rest if is_seldom and not in_parts else body


def _recurs(row: Row, position: int, below: list[Row]) -> bool:
    text = row.cell(position)
    return any(other.cell(position) == text for other in below)


def _has_few_labels(position: int, rows: list[Row]) -> bool:
    return are_few_labels([row.cell(position) for row in rows])


def known_values(options: ReadOptions, like: Sequence[Attribute]) -> set[str]:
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


def continues_header(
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
    if len(words) > 1 or in_brackets or is_ruled(row):
        return True
    if not quantities and _spells_out_questions(header, row, below):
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


def _spells_out_questions(header: Row, row: Row, below: list[Row]) -> bool:
    """Qualtrics puts the questions under Q1, Q2 and so on, and then a row of its own keys."""
    if any(each.cell(0).startswith('{"ImportId"') for each in (row, below[0])):
        return True
    asked = [at for at in range(len(row.cells)) if _has_few_labels(at, below)]
    return len(asked) > 1 and all(
        row.cell(at).endswith("?")
        or (re.match(r"Q\d", header.cell(at)) and len(row.cell(at).split()) > 2)
        for at in asked
    )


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


def is_ruled(row: Row) -> bool:
    return not "".join(row.filled).strip("-–=:+ ")

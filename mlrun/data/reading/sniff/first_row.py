"""Whether the first row of a table names its columns."""

from collections.abc import Sequence
from itertools import pairwise
from math import isclose, isnan

from mlrun.data.columns import folded
from mlrun.data.reading.plan import Doubt, Remarks
from mlrun.data.reading.sniff.looks import (
    has_few_labels,
    is_quantity,
    is_word,
    number_in_cell,
    outline,
    recurs,
)
from mlrun.data.reading.sources.batch import Row
from mlrun.data.reading.stated import Stated
from mlrun.data.reading.values.dates import date_form
from mlrun.data.table import spread
from mlrun.data.texts import shown

_JUDGED_ROWS = 100
_LONG_SERIES = 8
_ROWS_FOR_A_REPEATED_HEADER = 12


def is_header(
    first: Row,
    body: list[Row],
    quantities: list[int],
    labels: list[int],
    stated: Stated,
    remarks: Remarks,
) -> bool:
    """A header has words above numbers, or labels that do not recur below it."""
    body = body[:_JUDGED_ROWS] if quantities else body
    titles, expected = list(map(folded, first.filled)), set(map(folded, stated.expected_names))
    if 2 * sum(title in expected for title in titles) > len(titles):
        return True
    if not body:
        return not expected and not any(map(is_quantity, titles))
    # Exports that were joined repeat their header, though seldom, and only as a whole.
    others = [row for row in body if [text.lstrip("\ufeff") for text in row.filled] != first.filled]
    is_seldom = _ROWS_FOR_A_REPEATED_HEADER * (len(body) - len(others)) <= len(body)
    labels = [at for at in labels if first.cell(at)]
    if is_seldom or quantities:
        body = body if any(recurs(first, at, others) for at in labels) else others
    if not quantities:
        # Nothing recurs in a column of names or sentences, so it says nothing either way.
        telling = [at for at in labels if has_few_labels(at, body)] or labels
        if 2 * sum(recurs(first, at, body) for at in telling) <= len(telling) - bool(expected):
            return True
        if odd := [first.cell(at) for at in labels if _heads_sentences(first, at, body)]:
            remarks.doubts.append(_doubt(first, f"{shown(odd[0])} above sentences, but labels"))
        return bool(odd)
    words = {
        first.cell(at)
        for at in quantities
        if is_word(first.cell(at)) and not recurs(first, at, body)
    }
    numbers = [at for at in quantities if is_quantity(first.cell(at))]
    has_known_label = any(
        recurs(first, at, body) for at in labels if not words or has_few_labels(at, body)
    )
    if len(words) >= max(len(numbers), 1):
        has_new_label = any(
            has_few_labels(at, body) and not recurs(first, at, body) for at in labels
        )
        if has_known_label and not has_new_label and len(words) == 1:
            remarks.doubts.append(_doubt(first, f"{shown(min(words))} above numbers, but labels"))
        return True
    if has_known_label:
        return False
    if not first.cell(0) and [row.cell(0) for row in body[:2]] in (["0", "1"], ["1", "2"]):
        return True  # above the unnamed row numbers of pandas and R
    is_odd = bool(words) or any(
        _is_odd(first.cell(at), [row.cell(at) for row in body]) for at in labels
    )
    if _are_names([first.cell(at) for at in numbers], numbers, body, is_odd):
        return True
    if words:
        remarks.doubts.append(_doubt(first, f"{shown(min(words))} above numbers, but numbers"))
    return bool(words)


def _doubt(first: Row, signs: str) -> Doubt:
    advice = "Say whether it names the columns with --header or --no-header."
    return Doubt(f"the first row has {signs} as well.", advice, first.line)


def _heads_sentences(first: Row, position: int, body: list[Row]) -> bool:
    lengths = (len(row.cell(position).split()) for row in body)
    return (
        first.cell(position).isidentifier()
        and 1 not in lengths
        and not has_few_labels(position, body)
    )


def _are_names(
    texts: list[str], positions: list[int], body: list[Row], has_odd_label: bool
) -> bool:
    """Dates above numbers name columns. So do rising or falling numbers with two of these signs:
    they are years, they form a series, they lie far outside their columns, a label is odd."""
    if texts[2:] and texts == list(map(str, range(len(texts)))):
        return True  # the positions that pandas writes
    rows = [[number_in_cell(row.cell(at)) for at in positions] for row in spread(body, 50)]
    columns = [[each for each in column if not isnan(each)] for column in zip(*rows, strict=True)]
    if (
        sum(bool(date_form(text) and column) for text, column in zip(texts, columns, strict=True))
        > 1
    ):
        return True
    values = list(map(number_in_cell, texts))
    if len(values) < 2 or not _is_monotonic(values) or not all(columns):
        return False
    steps = [b - a for a, b in pairwise(values)]
    are_rows_alike = 4 * sum(map(_is_monotonic, rows)) >= len(rows)
    are_years = all(map(_is_year, values)) and not (are_rows_alike and any(map(_is_year, rows[0])))
    is_even = all(isclose(step, steps[0], rel_tol=1e-6) for step in steps)
    is_series = (is_even and (len(steps) > 1 or (are_years and abs(steps[0]) in (1, 5, 10)))) or (
        not are_rows_alike and len(values) >= (3 if are_years else _LONG_SERIES)
    )
    outside = sum(
        len(column) > 1
        and max(min(column) - value, value - max(column)) >= max(column) - min(column) > 0
        for value, column in zip(values, columns, strict=True)
    )
    is_far = 2 * outside >= len(values) and (
        is_series or are_years or len(values) == 2 or not are_rows_alike
    )
    return are_years + is_series + is_far + has_odd_label > 1


def _is_monotonic(values: Sequence[float]) -> bool:
    return all(a < b for a, b in pairwise(values)) or all(a > b for a, b in pairwise(values))


def _is_year(value: float) -> bool:
    return value % 1 == 0 and 1800 <= value <= 2100


def _is_odd(text: str, column: list[str]) -> bool:
    """A new label among repeated ones, or a word among codes such as S1 and S2."""
    outlines = set(map(outline, column))
    are_codes = len(outlines) == 1 and "0" in min(outlines) and outline(text) not in outlines
    return text not in column and (are_codes or 2 * len(set(column)) <= len(column))

"""Whether the first row of a table names its columns."""

from collections.abc import Sequence
from itertools import pairwise
from math import isclose, isnan

from mlrun.data.columns import folded, plain_spelling
from mlrun.data.reading.plan import Diagnostics, Doubt
from mlrun.data.reading.sniff.sample import Sample, is_quantity, number_in_cell, outline
from mlrun.data.reading.sources.batch import Row
from mlrun.data.reading.values.dates import date_form
from mlrun.data.table import spread
from mlrun.data.texts import shown

_JUDGED_ROWS = 100
_LONG_SERIES = 8
_ROWS_FOR_A_REPEATED_HEADER = 12


def has_names(row: Row, expected: Sequence[str]) -> bool:
    """Whether most of its cells are among the `expected` names."""
    names = set(map(folded, expected))
    return 2 * sum(folded(title) in names for title in row.filled) > len(row.filled)


def is_header(first: Row, body: Sample, expected: Sequence[str], diagnostics: Diagnostics) -> bool:
    """A header has the `expected` names, words above numbers, or labels that do not recur below it.
    A row with signs of both kinds is a doubt."""
    if has_names(first, expected):
        return True
    if not body.rows:
        return not expected and not any(map(is_quantity, map(folded, first.filled)))
    # Exports that were joined repeat their header, though seldom.
    rows = body.rows[:_JUDGED_ROWS] if body.quantities else body.rows
    joined = plain_spelling("\n".join(first.filled))
    others = [row for row in rows if plain_spelling("\n".join(row.filled)) != joined]
    is_seldom = _ROWS_FOR_A_REPEATED_HEADER * (len(rows) - len(others)) <= len(rows)
    labels = [at for at in body.labels if first.cell(at)]
    body = Sample(others if is_seldom or body.quantities else rows, body.quantities, labels)
    if body.quantities:
        verdict, conflict = _heads_quantities(first, body)
    else:
        verdict, conflict = _heads_labels(first, body, bool(expected))
    if conflict:
        advice = "Say whether it names the columns with --header or --no-header."
        diagnostics.doubts.append(
            Doubt(f"the first row has {conflict} as well.", advice, first.line)
        )
    return verdict or bool(conflict)


def _heads_labels(first: Row, body: Sample, has_other_names: bool) -> tuple[bool, str]:
    """With the conflicting signs, if there are any."""
    # Nothing recurs in a column of names or sentences, so it says nothing either way.
    telling = list(filter(body.has_few_labels, body.labels)) or body.labels
    if 2 * sum(body.recurs(first, at) for at in telling) <= len(telling) - has_other_names:
        repeated = (first.cell(at) for at in telling if body.recurs(first, at))
        return True, next((f"{shown(each)}, which the rows below have" for each in repeated), "")
    for at in body.labels:
        has_sentences = all(len(text.split()) != 1 for text in body.column(at))
        if first.cell(at).isidentifier() and has_sentences and not body.has_few_labels(at):
            return False, f"{shown(first.cell(at))} above sentences, but labels"
    return False, ""


def _heads_quantities(first: Row, body: Sample) -> tuple[bool, str]:
    words = {first.cell(at) for at in body.words_among_numbers(first) if not body.recurs(first, at)}
    numbers = [at for at in body.quantities if is_quantity(first.cell(at))]
    telling = filter(body.has_few_labels, body.labels) if words else body.labels
    recurring = {body.recurs(first, at) for at in telling}
    conflict = f"{shown(min(words))} above numbers, but " if words else ""
    if len(words) >= max(len(numbers), 1):
        return True, f"{conflict}labels" if recurring == {True} and len(words) == 1 else ""
    if True in recurring:
        return False, ""
    if not first.cell(0) and body.column(0)[:2] in (["0", "1"], ["1", "2"]):
        return True, ""  # above the unnamed row numbers of pandas and R
    is_odd = bool(words) or any(_is_odd(first.cell(at), body.column(at)) for at in body.labels)
    if _are_names(first, numbers, body.rows, is_odd):
        return True, ""
    return False, conflict and f"{conflict}numbers"


def _are_names(first: Row, positions: list[int], body: list[Row], has_odd_label: bool) -> bool:
    """Dates above numbers name columns. So do rising or falling numbers with two of these signs:
    they are years, they form a series, they lie far outside their columns, a label is odd."""
    texts = [first.cell(at) for at in positions]
    if texts[2:] and texts == list(map(str, range(len(texts)))):
        return True  # the positions that pandas writes
    rows = [[number_in_cell(row.cell(at)) for at in positions] for row in spread(body, 50)]
    columns = [[each for each in column if not isnan(each)] for column in zip(*rows, strict=True)]
    dates = [
        text for text, numbers in zip(texts, columns, strict=False) if numbers and date_form(text)
    ]
    values = list(map(number_in_cell, texts))
    if len(values) < 2 or not _is_monotonic(values) or not all(columns):
        return len(dates) > 1
    steps = [b - a for a, b in pairwise(values)]
    is_even = all(isclose(step, steps[0], rel_tol=1e-6) for step in steps)
    is_unlike_rows = 4 * sum(map(_is_monotonic, rows)) < len(rows)
    are_years = all(map(_is_year, values)) and (is_unlike_rows or not any(map(_is_year, rows[0])))
    if len(values) == 2:
        is_series = are_years and abs(steps[0]) in (1, 5, 10)
    else:
        is_series = is_even or (is_unlike_rows and (are_years or len(values) >= _LONG_SERIES))
    is_far = 2 * sum(map(_is_far, values, columns)) >= len(values)
    is_far &= is_series or are_years or is_unlike_rows or len(values) == 2
    return are_years + is_series + is_far + has_odd_label > 1


def _is_monotonic(values: Sequence[float]) -> bool:
    return all(a < b for a, b in pairwise(values)) or all(a > b for a, b in pairwise(values))


def _is_year(value: float) -> bool:
    return value % 1 == 0 and 1800 <= value <= 2100


def _is_far(value: float, column: list[float]) -> bool:
    return max(min(column) - value, value - max(column)) >= max(column) - min(column) > 0


def _is_odd(text: str, column: list[str]) -> bool:
    """A new label among repeated ones, or a word among codes such as S1 and S2."""
    outlines = set(map(outline, column))
    are_codes = len(outlines) == 1 and "0" in min(outlines) and outline(text) not in outlines
    return text not in column and (are_codes or 2 * len(set(column)) <= len(column))

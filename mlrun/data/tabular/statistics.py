"""Rows that are named as statistics of the table above them: Mean, SD, 25%, Max."""

import re

from mlrun.data.tabular.aggregates import is_aggregate
from mlrun.data.tabular.cells import is_total_word, is_word, shape_of
from mlrun.data.tabular.numbers import is_number
from mlrun.data.tabular.row import Row
from mlrun.data.tabular.summands import Summands

LONGEST_FOOTER = 15

_CENTRE = (
    r"average|avg|mean|median|count"
    r"|mittelwert|durchschnitt|moyenne|médiane|promedio|gemiddelde"
)
_SUMMARY = rf"{_CENTRE}|min(?:imum)?|max(?:imum)?|std|st\.? ?dev"
_FURTHER = (
    r"n|s\.?[de]\.?m?|st(?:d|andard)?\.? ?(?:dev(?:iation)?|err(?:or)?)\.?|var(?:iance)?|range|mode"
    r"|highest|lowest|q[13]|iqr|cv|rsd|skew(?:ness)?|kurtosis|\d\d?(?:\.\d)? ?%(?: ci)?"
    r"|standardabweichung|varianz|anzahl|[ée]cart[- ]type|desviaci[óo]n(?: \w+)?|standaarddeviatie"
)
"""These could be labels or names, except beside a total or a mean."""
_LONGEST_CODE = 2


def is_summary_word(word: str) -> bool:
    return bool(is_total_word(word) or re.fullmatch(f"(?i)(?:{_SUMMARY}):?", word))


def is_a_person(row: Row, above: list[Row]) -> bool:
    """Max and Min are people, unless each of their numbers stands above them too."""
    return label_of(row) in ("Max", "Min") and any(
        is_number(row.cell(at)) and all(each.cell(at) != row.cell(at) for each in above)
        for at in range(len(row.cells))
    )


def statistics_length(rows: list[Row]) -> int:
    """How many rows at the end are a block such as Mean, SD and N, under labels of their own."""
    labels: list[str] = []
    for row in reversed(rows[1:][-LONGEST_FOOTER:]):
        if not (label := label_of(row)) or label in labels:
            break
        labels.insert(0, label)
    first = len(rows) - len(labels)
    for start in range(first, len(rows) - 1):
        if _is_block(labels[start - first :], rows[start:], rows[:start]):
            return len(rows) - start
    return 0


def _is_block(labels: list[str], block: list[Row], above: list[Row]) -> bool:
    known = [_is_sure(label) or _is_one_of(f"{_SUMMARY}|{_FURTHER}", label) for label in labels]
    if not known[0] or sum(known) < 2 or 2 * sum(known) <= len(known):
        return False
    last_of_data = label_of(above[-1])
    unknown = [label for label, is_known in zip(labels, known, strict=True) if not is_known]
    if "0" in shape_of(last_of_data) and shape_of(last_of_data) in map(shape_of, unknown):
        return False  # S39 and S40 go on from S38
    if any(not {labels[0], *unknown}.isdisjoint(row.cells) for row in above):
        return False
    if unknown and not any(is_aggregate(row.cells, Summands(above), True) for row in block):
        return False  # Mean, Median and Zero may be methods that a table compares
    if _is_sure(labels[0]):
        return True
    if sum(_is_one_of("(?:min|max)(?:imum)?", label) for label in labels[:2]) == 2:
        return not is_a_person(block[0], above)
    # SD may be the last state of the table, and N its last element.
    is_count = labels[0] in ("n", "N") and not 0 < len(last_of_data) <= _LONGEST_CODE
    return is_count and _is_sure(labels[1])


def _is_sure(label: str) -> bool:
    return is_total_word(label) is not None or _is_one_of(_CENTRE, label)


def label_of(row: Row) -> str:
    """Its only word, or the `25%` that it starts with."""
    words = list(filter(is_word, row.filled)) or [
        text for text in row.filled[:1] if text.endswith("%")
    ]
    return words[0] if len(words) == 1 else ""


def _is_one_of(names: str, label: str) -> bool:
    """`%RSD`, `SD:` and `Mean (n=40)` count too."""
    return re.fullmatch(rf"(?i)[%±]? ?(?:{names})(?: ?%| ?\(.*\))?:?", label) is not None

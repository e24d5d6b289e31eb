"""What the text of a cell looks like, before its column has a type."""

import re
from collections.abc import Sequence

from mlrun.data.tabular.dates import is_date
from mlrun.data.tabular.numbers import MISSING_AMONG_NUMBERS, is_number

GAPS = MISSING_AMONG_NUMBERS | {""}
TOTAL_STEMS = ("tota", "sum", "gesamt")
"""Every word for a total holds one of these."""
_TOTAL = r"(?:grand |sub[- ]?)?totals?|sum|summe|gesamt(?:summe)?|insgesamt|totaal|totale"
is_total_word = re.compile(rf"(?i)(?:{_TOTAL})(?: ?\(.*\))?:?|.* (?:sub)?total").fullmatch
_ROWS_FOR_EACH_LABEL = 4


def is_gap(text: str) -> bool:
    return text in GAPS


def is_quantity(text: str) -> bool:
    return is_number(text) or is_date(text)


def is_word(text: str) -> bool:
    return not is_gap(text) and not is_quantity(text)


def has_total_stem(text: str) -> bool:
    return any(map(text.lower().__contains__, TOTAL_STEMS))


def are_few_labels(texts: Sequence[str]) -> bool:
    return _ROWS_FOR_EACH_LABEL * len(set(texts)) <= len(texts)


def is_odd_among(text: str, column: Sequence[str]) -> bool:
    """A gap in a full column, a word among numbers or codes, or a new label among a few."""
    if is_gap(text):
        return not any(map(is_gap, column))
    if text in column or is_quantity(text):
        return False
    known = [each for each in column if not is_gap(each)]
    if not known:
        return False
    if are_few_labels(known) or all(map(is_quantity, known)):
        return True
    shapes = set(map(shape_of, known))
    return (
        len(known) > 2 and len(shapes) == 1 and "0" in min(shapes) and shape_of(text) not in shapes
    )


def shape_of(text: str) -> str:
    """S7 and AB12 are alike."""
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", text))

"""Recognising the columns that name rows or subjects, rather than describing them."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.columns import name_words
from mlrun.data.dataset import Dataset
from mlrun.data.retyping import TRUTHS, distinct

FEWEST_ROWS = 5
_DISTINCT_SHARE = 0.9
_ROWS_TO_ALLOW_GAPS = 20
_LARGEST_MEAN_STEP = 3
_SPARSEST_NUMBERING = 10
_LEAST_HIGH_SERIAL = 1000

_ID_WORD = "id|uid|uuid|guid|key|no|nº|nr|nbr|num|number|#|serial|ref|index|idx|row|rownames|obs"
_SUBJECT = (
    "u?subj(?:ect)?|patient|participant|respondent|person|individual|volunteer|donor|user|customer"
    "|client|speaker|employee|student|player|athlete|animal|rat|mouse"
)
_SUBJECT_WITH_ID_WORD = (
    f"{_SUBJECT}|sub|pat|pt|resp|cust|emp|child|pupil|member"
    "|passenger|family|household|sample|specimen|case|account|order|record|study"
)
"""Alone, these may as well name a count or a category."""
_QUANTITY = (
    r"\b(x\d*|t|year|yr|quarter|month|week|day|date|hour|minute|second|time|period|age|dose|size"
    r"|level|count)s?\b"
)
"""What may count up by one and still be a measurement."""
_SUBJECT_ID = (
    "[psr]?id|seqn|mrn"
    f"|(.* )?(({_SUBJECT_WITH_ID_WORD}) ?({_ID_WORD})|({_SUBJECT}) ?(code|name))"
    f"|id ({_SUBJECT_WITH_ID_WORD})"
)
_SUBJECT_NAME = f"{_SUBJECT}|{_SUBJECT_ID}"
_ID_NAME = f"{_SUBJECT_NAME}|(.* )?({_ID_WORD})|id .*|sample|(unnamed|level) 0"


def evident_identifiers(dataset: Dataset, candidates: Sequence[int]) -> dict[int, str]:
    """Those of the columns whose values name the rows, each with the reason for thinking so."""
    if len(dataset) < FEWEST_ROWS or not dataset.types_guessed:
        return {}
    doubtful = {doubt.column for doubt in dataset.doubts if not doubt.is_warning}
    # The only predictor, or a column of numbers with a slip, is one only if its name says so.
    reasons = {
        at: _reason(dataset, at, len(candidates) < 2 or dataset.attributes[at].name in doubtful)
        for at in candidates
    }
    return {at: reason for at, reason in reasons.items() if reason}


def subject_identifiers(dataset: Dataset, candidates: Iterable[int]) -> list[int]:
    """Those of the columns that are named as a subject's identifier, and repeat. The one with the
    fewest values comes first, since patients hold their samples."""
    counts = {}
    for at in candidates if dataset.types_guessed else ():
        attribute = dataset.attributes[at]
        is_named = re.fullmatch(_SUBJECT_NAME, _words(attribute.name))
        if is_named and attribute.type in ("numeric", "nominal"):
            values = dataset.table.column(at)
            levels, known = distinct(values), np.count_nonzero(~np.isnan(values))
            is_whole = not (levels % 1).any()
            if 1 < len(levels) < known and is_whole and not _is_flag(attribute, levels):
                counts[at] = len(levels)
    return sorted(counts, key=counts.__getitem__)


def has_id_name(dataset: Dataset, position: int) -> bool:
    """As `image_id`, `CustomerNo` and `Respondent` have."""
    return bool(re.fullmatch(_ID_NAME, _words(dataset.attributes[position].name)))


def is_plainly_an_id(dataset: Dataset, position: int) -> bool:
    """So plainly that nobody would predict it, as they might a `cell number` or an `index`."""
    is_plain = re.search(r"\b(uu|gu)?id$", _words(dataset.attributes[position].name))
    return bool(is_plain and evident_identifiers(dataset, [position]))


def _is_flag(attribute: Attribute, levels: np.ndarray) -> bool:
    """Two values such as 0 and 1, or Groom and Bride, are no two subjects."""
    if attribute.is_numeric or len(levels) > 2:
        return levels.tolist() == [0, 1]
    return all(
        label.lower() in TRUTHS or (label.isalpha() and label[2:]) for label in attribute.labels
    )


@lru_cache(2**16)
def _words(name: str) -> str:
    return " ".join(name_words(name))


def _reason(dataset: Dataset, position: int, needs_name: bool) -> str:
    attribute, values = dataset.attributes[position], dataset.table.column(position)
    is_whole = attribute.type == "numeric" and dataset.is_guessed(position) and not values[0] % 1
    if not (is_whole or attribute.is_nominal):
        return ""
    name, is_named = _words(attribute.name), has_id_name(dataset, position)
    if needs_name and not is_named:
        return ""
    if attribute.is_nominal:
        count = np.fmax.reduce(values) + 1
        if count == np.count_nonzero(~np.isnan(values)) >= max(FEWEST_ROWS, len(values) / 2):
            return "its text differs in every row"
    elif is_named or attribute.name == "X" or not re.search(_QUANTITY, name):
        if _counts_rows(values, position, is_named):
            return "it is a running number"
        if position == 0 and _numbers_a_sample(dataset):
            return "it is a running number in another order"
    if is_named and _is_nearly_distinct(values, name):
        return "its name says so and its values hardly repeat"
    return ""


def _counts_rows(values: np.ndarray, position: int, is_named: bool) -> bool:
    """Whole numbers that count up, from 0 or 1 or in the first column. A longer table may have
    lost some, but then a column that starts in between is as likely a sorted measurement."""
    start, mean_step = values[0], (values[-1] - values[0]) / (len(values) - 1)
    largest_step = _LARGEST_MEAN_STEP if len(values) >= _ROWS_TO_ALLOW_GAPS else 1
    if not 1 <= mean_step <= largest_step or (np.diff(values) <= 0).any() or (values % 1).any():
        return False
    is_serial = mean_step == 1 or 0 <= start <= _LARGEST_MEAN_STEP or start >= _LEAST_HIGH_SERIAL
    return is_named or (is_serial and (position == 0 or start in (0, 1)))


def _numbers_a_sample(dataset: Dataset) -> bool:
    """Whether the first column has different, dense whole numbers under a name that says nothing,
    such as X or ...1. Beside Y, X is a coordinate."""
    first, second = (_words(each.name) for each in dataset.attributes[:2])
    if re.search(r"[^\W\d]{2}", first) or second == "y":
        return False
    levels = distinct(dataset.table.column(0))
    all_differ = len(levels) >= max(len(dataset), _ROWS_TO_ALLOW_GAPS)
    return all_differ and not (levels % 1).any() and _are_dense(levels)


def _is_nearly_distinct(values: np.ndarray, name: str) -> bool:
    """Under a word such as `number`, as in `Mach number`, they must also be dense or equally
    long."""
    levels = distinct(values)
    if len(levels) < _DISTINCT_SHARE * len(values) or (levels % 1).any():
        return False
    if re.fullmatch(_SUBJECT_ID, name) or not re.search(r"\b(no|num|number|index|obs)$", name):
        return True
    are_equally_long = len(f"{levels[0]:.0f}") == len(f"{levels[-1]:.0f}")
    return _are_dense(levels) or (levels[0] >= _LEAST_HIGH_SERIAL and are_equally_long)


def _are_dense(levels: np.ndarray) -> bool:
    return levels[-1] - levels[0] < _SPARSEST_NUMBERING * len(levels)

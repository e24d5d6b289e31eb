"""Recognising a column that names the rows rather than describing them."""

import re
from collections.abc import Sequence

import numpy as np

from mlrun.data.columns import name_words
from mlrun.data.dataset import Dataset
from mlrun.data.retyping import distinct

FEWEST_ROWS = 5
_DISTINCT_SHARE_IF_NAMED = 0.9
_ROWS_TO_ALLOW_GAPS = 20
_LARGEST_MEAN_STEP = 3
_SUBJECTS = (
    "user|cust(?:omer)?|client|patient|passenger|u?subj(?:ect)?|respondent|participant|student"
    "|emp(?:loyee)?|member|person|animal|speaker|sample|case|account|order"
    "|pat|pt|sub|resp|donor|volunteer|individual|child|pupil|player|athlete|mouse|rat"
)
_ID_WORDS = "id|uid|uuid|guid|key|no|nº|nr|nbr|num|number|#|serial|ref"
_SUBJECT_NAME = (
    rf"p?id|seqn|mrn|(.* )?({_SUBJECTS}) ?({_ID_WORDS}|code|name)|id ({_SUBJECTS})"
    r"|subject|respondent|participant|patient|user|customer|speaker|person|donor|volunteer"
    r"|individual|full name"
)
_ID_NAME = (
    rf"{_SUBJECT_NAME}|(.* )?({_ID_WORDS})|id .*|index|idx|row|rownames|unnamed 0"
    r"|(record|row|item|transaction|response)id"
)
_MEASURED_NUMBER = (
    r"(.* )?(reynolds|mach|prandtl|nusselt|froude|rayleigh|atomic|mass|neutron|proton|wave|copy"
    r"|octane|sunspot|total|mean|average|avg|max|min) (number|num|no)"
)
_LEAST_HIGH_SERIAL = 1000
_QUANTITY_NAME = (
    r"\b(x\d*|t|year|yr|jahr|quarter|month|week|day|date|hour|minute|second|time|period|age|dose"
    r"|temp|temperature|size|level|depth|length|height|weight|distance|count|experience)s?\b"
)


def evident_identifiers(dataset: Dataset, candidates: Sequence[int]) -> dict[int, str]:
    """The identifiers among these columns, each with the reason for thinking so."""
    if len(dataset) < FEWEST_ROWS or not dataset.types_guessed:
        return {}
    reasons = {at: _reason(dataset, at, len(candidates) - 1) for at in candidates}
    return {at: reason for at, reason in reasons.items() if reason}


def names_a_subject(name: str) -> bool:
    """Whether it identifies what is studied, as `patient_id` does, and `store_id` need not."""
    return re.fullmatch(_SUBJECT_NAME, " ".join(name_words(name))) is not None


def is_plainly_an_id(dataset: Dataset, position: int) -> bool:
    """So plainly that nobody would predict it, as they might a `cell number` or an `index`."""
    last_word = name_words(dataset.attributes[position].name)[-1:]
    return last_word in (["id"], ["uuid"], ["guid"]) and bool(
        evident_identifiers(dataset, [position])
    )


def _reason(dataset: Dataset, position: int, rivals: int) -> str:
    attribute = dataset.attributes[position]
    name = " ".join(name_words(attribute.name))
    is_named = re.fullmatch(_ID_NAME, name) and not re.fullmatch(_MEASURED_NUMBER, name)
    if rivals == 0 and not is_named:
        return ""
    values = dataset.table.column(position)
    if attribute.is_nominal and 2 * len(attribute.labels) > len(values):
        if len(attribute.labels) == np.count_nonzero(~np.isnan(values)) >= FEWEST_ROWS:
            return "its text differs in every row"
    elif attribute.type != "numeric" or not dataset.is_guessed(position):
        return ""
    elif _is_running(values):
        # R calls a column of row names X.
        is_from_r = (attribute.name, position) == ("X", 0) and rivals > 1
        if is_named or is_from_r or _is_placed_as_id(name, position, values):
            return "it is a running number"
    if is_named and _is_nearly_distinct(values):
        return "its name says so and its values hardly repeat"
    return ""


def _is_running(values: np.ndarray) -> bool:
    """Whole numbers that count up. In a longer table some may be left out."""
    mean_step = _LARGEST_MEAN_STEP if len(values) >= _ROWS_TO_ALLOW_GAPS else 1
    if not (values[0] < values[1] < values[2] and values[0] % 1 == 0):
        return False
    is_dense = values[-1] <= values[0] + mean_step * (len(values) - 1)
    return bool(is_dense and (values[1:] > values[:-1]).all() and not (values % 1).any())


def _is_placed_as_id(name: str, position: int, values: np.ndarray) -> bool:
    start, has_gaps = values[0], values[-1] - values[0] >= len(values)
    if has_gaps and start not in (0, 1, 2, 3) and start < _LEAST_HIGH_SERIAL:
        return False  # as likely a measurement by which the rows are sorted
    return (position == 0 or start in (0, 1)) and not re.search(_QUANTITY_NAME, name)


def _is_nearly_distinct(values: np.ndarray) -> bool:
    levels = distinct(values)
    return len(levels) >= _DISTINCT_SHARE_IF_NAMED * len(values) and not (levels % 1).any()

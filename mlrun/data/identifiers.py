"""Recognising a column that names the rows rather than describing them."""

import re
from collections.abc import Sequence

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.columns import name_words
from mlrun.data.dataset import Dataset
from mlrun.data.retyping import distinct

FEWEST_ROWS = 5
_DISTINCT_SHARE_IF_NAMED = 0.9
_ROWS_TO_ALLOW_GAPS = 20
_LARGEST_MEAN_STEP = 3
_SPARSEST_SAMPLE = 10
_ROWS_TO_ALLOW_SHUFFLING = 50
"""Fewer whole measurements of so narrow a range may all differ by chance."""
_BEINGS = (
    "user|cust(?:omer)?|client|patient|passenger|u?subj(?:ect)?|respondent|participant|student"
    "|emp(?:loyee)?|member|person|animal|speaker"
    "|donor|volunteer|individual|child|pupil|player|athlete|mouse|rat"
)
_ID_WORDS = "id|uid|uuid|guid|key|no|nº|nr|nbr|num|number|#|serial|ref"
_SUBJECTS = f"{_BEINGS}|sample|specimen|case|account|order|record|study|pat|pt|sub|resp"
"""The name or code of an account or a response may be a category; their number is none."""
_SUBJECT_NAME = (
    rf"p?id|seqn|mrn|(.* )?(({_SUBJECTS}) ?({_ID_WORDS})|({_BEINGS}|sample) ?(code|name))"
    rf"|id ({_SUBJECTS})"
    r"|subject|respondent|participant|patient|user|customer|speaker|person|donor|volunteer"
    r"|individual|full name"
)
_ID_NAME = (
    rf"{_SUBJECT_NAME}|(.* )?({_ID_WORDS})|id .*|index|idx|row|rownames|unnamed 0"
    r"|(row|item|transaction|response)id"
)
_ROW_NUMBER_NAME = r"(?i)\.\.\.1|_n_?|level_0|obs(ervation)?|s[/.]? ?no?\.?|case|record"
"""What R, Stata, pandas, SAS and people call a first column of row numbers."""
_MEASURED_NUMBER = (
    r"(.* )?(reynolds|mach|prandtl|nusselt|froude|rayleigh|atomic|mass|neutron|proton|wave|copy"
    r"|octane|sunspot|total|mean|average|avg|max|min) (number|num|no)"
)
_LEAST_HIGH_SERIAL = 1000
_RANK_NAME = (
    r"rank|percent|score|\b(points|rk|pick|pos|position|place|seed|grid|standing|finish|overall)\b"
)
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


def may_number_subjects(attribute: Attribute) -> bool:
    """Whether its name fits an identifier of anything, as `image_id` and a numeric `rat` do."""
    name = " ".join(name_words(attribute.name))
    is_bare = attribute.type == "numeric" and re.fullmatch(f"{_SUBJECTS}|[crs]id", name)
    return bool(is_bare or _is_named_as_id(name))


def is_plainly_an_id(dataset: Dataset, position: int) -> bool:
    """So plainly that nobody would predict it, as they might a `cell number` or an `index`."""
    last_word = name_words(dataset.attributes[position].name)[-1:]
    return last_word in (["id"], ["uuid"], ["guid"]) and bool(
        evident_identifiers(dataset, [position])
    )


def _reason(dataset: Dataset, position: int, rivals: int) -> str:
    attribute = dataset.attributes[position]
    name = " ".join(name_words(attribute.name))
    is_named = _is_named_as_id(name) or (position == 0 and rivals > 1 and _numbers_rows(dataset))
    if rivals == 0 and not is_named:
        return ""
    values = dataset.table.column(position)
    if attribute.is_nominal and 2 * len(attribute.labels) > len(values):
        if len(attribute.labels) == np.count_nonzero(~np.isnan(values)) >= FEWEST_ROWS:
            return "its text differs in every row"
    elif attribute.type != "numeric" or not dataset.is_guessed(position):
        return ""
    elif _is_running(values):
        if is_named or _is_placed_as_id(name, position, values):
            return "it is a running number"
    elif position == 0 and _is_shuffled_serial(name, values):
        return "it is a running number in another order"
    if is_named and _is_nearly_distinct(values):
        return "its name says so and its values hardly repeat"
    return ""


def _is_named_as_id(name: str) -> bool:
    return bool(re.fullmatch(_ID_NAME, name)) and not re.fullmatch(_MEASURED_NUMBER, name)


def _numbers_rows(dataset: Dataset) -> bool:
    """Whether the first column is named and filled like row numbers, or a sample of them. R calls
    them X, but beside Y that is a coordinate."""
    first, second = (attribute.name for attribute in dataset.attributes[:2])
    if not (re.fullmatch(_ROW_NUMBER_NAME, first) or (first == "X" and second.upper() != "Y")):
        return False
    levels = distinct(dataset.table.column(0))
    return len(levels) == len(dataset) and levels[-1] - levels[0] < _SPARSEST_SAMPLE * len(levels)


def _is_shuffled_serial(name: str, values: np.ndarray) -> bool:
    if len(values) < _ROWS_TO_ALLOW_SHUFFLING or (values[:_ROWS_TO_ALLOW_SHUFFLING] % 1).any():
        return False
    rising = np.sort(values)
    return (
        _is_running(rising)
        and _is_placed_as_id(name, 0, rising)
        and not re.search(_RANK_NAME, name)
    )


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

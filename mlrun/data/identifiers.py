"""Recognising a column that names the rows rather than describing them."""

import re
from collections.abc import Sequence

import numpy as np

from mlrun.data.columns import name_words
from mlrun.data.dataset import Dataset
from mlrun.data.retyping import distinct

FEWEST_ROWS = 5
_DISTINCT_SHARE_IF_NAMED = 0.9
_ID_NAME = (
    r"(.* )?(id|uid|uuid|guid|key|no|nr|num|number|#|serial|ref)|id .*|index|idx|row|rownames"
    r"|unnamed 0|(user|customer|client|patient|passenger|order|record|row|sample|item|case)id"
)
_QUANTITY_NAME = (
    r"\b(x|t|year|yr|jahr|quarter|month|week|day|date|hour|minute|second|time|period|age|dose"
    r"|temp|temperature|size|level|depth|length|height|weight|distance|count|experience)s?\b"
)


def evident_identifiers(dataset: Dataset, candidates: Sequence[int]) -> dict[int, str]:
    """The identifiers among these columns, each with the reason for thinking so."""
    if len(dataset) < FEWEST_ROWS or not dataset.types_guessed:
        return {}
    reasons = {at: _reason(dataset, at, len(candidates) == 1) for at in candidates}
    return {at: reason for at, reason in reasons.items() if reason}


def _reason(dataset: Dataset, position: int, is_only_predictor: bool) -> str:
    attribute = dataset.attributes[position]
    name = " ".join(name_words(attribute.name))
    is_named = re.fullmatch(_ID_NAME, name) is not None
    if is_only_predictor and not is_named:
        return ""
    values = dataset.table.column(position)
    if attribute.is_nominal and 2 * len(attribute.labels) > len(values):
        if len(attribute.labels) == np.count_nonzero(~np.isnan(values)) >= FEWEST_ROWS:
            return "its text differs in every row"
    elif attribute.type != "numeric" or not dataset.is_guessed(position):
        return ""
    elif _is_running(values) and (is_named or _is_placed_as_id(name, position, values[0])):
        return "it is a running number"
    if is_named and _is_nearly_distinct(values):
        return "its name says so and its values hardly repeat"
    return ""


def _is_running(values: np.ndarray) -> bool:
    return bool(values[0] % 1 == 0 and values[1] == values[0] + 1 and (np.diff(values) == 1).all())


def _is_placed_as_id(name: str, position: int, start: float) -> bool:
    return (position == 0 or start in (0, 1)) and not re.search(_QUANTITY_NAME, name)


def _is_nearly_distinct(values: np.ndarray) -> bool:
    levels = distinct(values)
    return len(levels) >= _DISTINCT_SHARE_IF_NAMED * len(values) and not (levels % 1).any()

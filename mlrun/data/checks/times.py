"""The column that says when each row happened."""

import re
from collections.abc import Iterable

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.columns import name_words
from mlrun.data.dataset import Dataset
from mlrun.data.retyping import distinct
from mlrun.data.table import spread
from mlrun.support.errors import MlrunError
from mlrun.support.text import counted

_FEWEST_ROWS = 10
_FEWEST_TIMESTAMPS = 3
_FEWEST_STEPS = 20
_SAMPLED_ROWS = 5000
_LEAST_KNOWN_SHARE = 0.9
_MOST_DISPLACEMENT = 0.01
"""How far sorting may move the average row, as a share of the table: logs have late entries."""
_BIRTH = re.compile("birth|born|dob$|bday")


def evident_time(dataset: Dataset, candidates: Iterable[int], may_be_stacked: bool) -> int | None:
    """The date column that the rows are in order of, rising or falling; of several, the finest.
    If they `may_be_stacked`, one long series after another is in order too. A date of birth
    describes a person, and does not say when the row was recorded."""
    timestamp_counts = {}
    for at in candidates if dataset.types_guessed else ():
        attribute = dataset.attributes[at]
        if attribute.type == "date" and not any(map(_BIRTH.match, name_words(attribute.name))):
            dates = dataset.table.column(at)
            known = dates[~np.isnan(dates)]
            is_filled = len(known) >= max(_FEWEST_ROWS, _LEAST_KNOWN_SHARE * len(dates))
            if is_filled and (
                _is_rising(known) or _is_rising(-known) or (may_be_stacked and _is_stacked(known))
            ):
                timestamp_counts[at] = len(distinct(known))
    finest = max(timestamp_counts, key=timestamp_counts.__getitem__, default=None)
    return finest if finest is not None and timestamp_counts[finest] >= _FEWEST_TIMESTAMPS else None


def _is_rising(values: np.ndarray) -> bool:
    # Sorting many shuffled rows is slow, and a sample shows that they are shuffled.
    may_rise = _displacement(spread(values, _SAMPLED_ROWS)) <= 10 * _MOST_DISPLACEMENT
    return may_rise and _displacement(values) <= _MOST_DISPLACEMENT


def _displacement(values: np.ndarray) -> float:
    moved = np.abs(np.argsort(values, kind="stable") - np.arange(len(values)))
    return float(moved.mean()) / len(values)


def _is_stacked(values: np.ndarray) -> bool:
    """Whether nine in ten of many steps go one way."""
    steps = np.sign(np.diff(values))
    count = np.count_nonzero(steps)
    return bool(count >= _FEWEST_STEPS and abs(steps.sum()) >= 0.8 * count)


def row_times(
    attribute: Attribute, values: np.ndarray, is_guess: bool
) -> tuple[np.ndarray, list[str]]:
    """The column as `Task.times`, with notes for the report."""
    name = attribute.name
    if not attribute.is_numeric:
        raise MlrunError(
            f"--time needs dates or numbers, and '{name}' holds labels or text.",
            "If they are dates, say how they are written with --date-format.",
        )
    if not np.fmin.reduce(values) < np.fmax.reduce(values):
        raise MlrunError(
            f"the time '{name}' has fewer than two values, so it puts no row before another.",
            "Name another column with --time.",
        )
    notes = []
    if is_guess:
        notes.append(
            f"'{name}' is taken as the time, since the rows are in its order; "
            "--time none undoes that."
        )
    if unknown := int(np.count_nonzero(np.isnan(values))):
        notes.append(
            f"The time '{name}' is missing in {counted(unknown, 'row')}, "
            "which a split by time leaves out."
        )
    return values, notes

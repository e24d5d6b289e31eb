"""Finding rows that belong together, which a split would put on both of its sides."""

from collections.abc import Iterable

import numpy as np

from mlrun.data.retyping import distinct
from mlrun.data.table import Table
from mlrun.data.task import Task

_FEWEST_SUBJECTS = 15
_FEWEST_ROWS_FOR_EACH = 1.5
_CHECKED_ROWS = 1000
_CHECKED_COLUMNS = 64
_SAMPLING_COLUMNS = 3
_FEWEST_ROWS = 30
_AGREEING = 0.98
_COPIED_SHARE = 0.3
_COPIED_SHARE_OF_GRADES = 0.45
"""Rows of a few labels or grades repeat more by nature."""
_COPIES_NOTE = (
    "{:,} of the {:,} rows repeat an earlier one. Copies stay on one side of every split, so that "
    "no test row is trained on; --copies apart splits them as Weka does."
)


def class_fixing_identifiers(task: Task, candidates: Iterable[int]) -> list[int]:
    """Those of the predictors that have many repeated values, each of which goes with one class.
    The one with the fewest values comes first."""
    found = {}
    for position in candidates:
        values = task.features.column(position)
        known = ~np.isnan(values + task.outcomes)
        levels = distinct(values[known])
        fewest = max(_FEWEST_SUBJECTS, 2 * len(task.target.labels))
        if fewest <= len(levels) <= known.sum() / _FEWEST_ROWS_FOR_EACH and not (levels % 1).any():
            order = values[known].argsort()
            steps, changes = np.diff(values[known][order]), np.diff(task.outcomes[known][order])
            if changes.any() and not changes[steps == 0].any():
                found[position] = len(levels)
    return sorted(found, key=found.__getitem__)


def copied_share(features: Table, grades_too: bool = True) -> float:
    """About what share of the rows repeat an earlier one, if it is large and far above chance."""
    if features.is_sparse or len(features.attributes) < 2:
        return 0
    rows = _rows_with_their_copies(features)
    share = _repeated_share(rows)
    if share < _COPIED_SHARE:
        return 0
    are_grades = 4 * max(map(len, map(distinct, rows.T))) < (1 - share) * len(rows)
    if are_grades and (share < _COPIED_SHARE_OF_GRADES or not grades_too):
        return 0
    by_chance = _repeated_share(np.random.default_rng(0).permuted(rows, axis=0))
    return share if by_chance < share / 4 else 0


def copy_groups(
    task: Task, asked: str | None, may_guess: bool
) -> tuple[np.ndarray | None, list[str]]:
    """A group for each distinct row of predictors, and a note. Unasked, only where measurements
    repeat together with their class, as natural repeats do not, and enough groups are left.
    Pictures never repeat by nature."""
    features = task.features
    has_pictures = any(each.type == "picture" for each in features.attributes)
    if asked == "apart" or not (
        asked or has_pictures or (may_guess and copied_share(features, grades_too=False))
    ):
        return None, []
    from mlrun.data.row_hashes import row_hashes, table_hashes, with_picture_contents

    features = with_picture_contents(features)
    groups = by_first_appearance(table_hashes(features, range(len(features.attributes))))
    count = groups.max() + 1
    are_copies = len(task) - len(np.unique(row_hashes(task))) >= _AGREEING * (len(task) - count)
    are_copies = count < len(task) if has_pictures else are_copies
    if not (asked or (are_copies and count >= _FEWEST_ROWS)):
        return None, []
    return groups, [_COPIES_NOTE.format(len(task) - count, len(task))]


def by_first_appearance(values: np.ndarray) -> np.ndarray:
    """Equal values numbered from 0, so that the folds do not depend on what the values are."""
    _, firsts, codes = np.unique(values, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[codes]


def _rows_with_their_copies(features: Table) -> np.ndarray:
    """Of a long table, a sample that is drawn by the values of its most varied columns."""
    cells = features.cells
    if len(cells) <= _CHECKED_ROWS:
        return cells
    from mlrun.data.row_hashes import table_hashes

    glance = cells[:: len(cells) // _CHECKED_ROWS, :_CHECKED_COLUMNS]
    varied = np.argsort([len(distinct(each)) for each in glance.T])[-_SAMPLING_COLUMNS:]
    hashes = table_hashes(features, varied.tolist())
    is_drawn = (hashes > 0) & (hashes < 2**64 // len(cells) * _CHECKED_ROWS)
    return cells[np.flatnonzero(is_drawn)[: 2 * _CHECKED_ROWS]]


def _repeated_share(rows: np.ndarray) -> float:
    return 1 - len({row.tobytes() for row in rows}) / len(rows) if len(rows) >= _FEWEST_ROWS else 0

"""Finding rows that belong together, which a split would put on both of its sides."""

import numpy as np

from mlrun.data.identifiers import may_number_subjects, names_a_subject
from mlrun.data.retyping import distinct
from mlrun.data.table import Table
from mlrun.data.task import Task

_FEWEST_SUBJECTS = 15
_FEWEST_ROWS_FOR_EACH = 1.1
_FEWEST_ROWS_FOR_ANY_ID = 1.5
_LEFT_BY_A_SUBJECT = 0.5
"""The most of the class's variance that may remain among the rows of each."""
_LEFT_BY_ROUNDING = 1e-9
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


def subject_columns(task: Task) -> list[int]:
    """The predictors that name the rows' subjects, repeat, and tell much of the class. The one with
    the fewest values comes first, since patients hold their samples. An identifier of anything
    else has to tell all of it, since a `store_id` may well be a predictor."""
    found = {}
    for position, attribute in enumerate(task.features.attributes):
        if attribute.type in ("numeric", "nominal") and may_number_subjects(attribute):
            values = task.features.column(position)
            known = ~np.isnan(values + task.outcomes)
            levels = distinct(values[known])
            fewest = max(_FEWEST_SUBJECTS, 2 * len(task.target.labels))
            is_subject = names_a_subject(attribute.name)
            rows_for_each = _FEWEST_ROWS_FOR_EACH if is_subject else _FEWEST_ROWS_FOR_ANY_ID
            is_repeated = fewest <= len(levels) <= known.sum() / rows_for_each
            if is_repeated and not (levels % 1).any():
                subjects = np.searchsorted(levels, values[known])
                outcomes, is_nominal = task.outcomes[known], task.target.is_nominal
                within = _spread(outcomes, subjects, is_nominal)
                overall = _spread(outcomes, np.zeros_like(subjects), is_nominal)
                if within < (_LEFT_BY_A_SUBJECT if is_subject else _LEFT_BY_ROUNDING) * overall:
                    found[position] = len(levels)
    return sorted(found, key=found.__getitem__)


def _spread(outcomes: np.ndarray, parts: np.ndarray, is_nominal: bool) -> float:
    """The pooled variance within the parts; for labels, that of their indicators."""
    sizes = np.bincount(parts)
    if is_nominal:
        width = int(outcomes.max()) + 1
        pairs, counts = np.unique(parts * width + outcomes.astype(np.intp), return_counts=True)
        squares = len(parts) - (counts**2 / sizes[pairs // width]).sum()
    else:
        scaled = outcomes / (np.abs(outcomes).max() or 1)
        squares = ((scaled - (np.bincount(parts, scaled) / sizes)[parts]) ** 2).sum()
    return float(squares / (len(parts) - len(sizes)))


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
    repeat together with their class, as natural repeats do not, and enough groups are left."""
    features = task.features
    if asked == "apart" or not (asked or (may_guess and copied_share(features, grades_too=False))):
        return None, []
    from mlrun.data.row_hashes import row_hashes, table_hashes

    groups = by_first_appearance(table_hashes(features, range(len(features.attributes))))
    count = groups.max() + 1
    are_copies = len(task) - len(np.unique(row_hashes(task))) >= _AGREEING * (len(task) - count)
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

"""Finding predictors that tell the class too well to be honest."""

import numpy as np

from mlrun.data.retyping import distinct
from mlrun.data.table import spread
from mlrun.data.task import Task
from mlrun.support.text import listed

_CHECKED_ROWS = 10_000
_SAMPLE_SIZES = {"classification": (8, 64, _CHECKED_ROWS), "regression": (64, _CHECKED_ROWS)}
"""A few rows clear most columns, so that only the rest are checked on many."""
_FEWEST_ROWS = 16
_FEWEST_OUTSIDE_LARGEST_CLASS = 5
_ROWS_FOR_EACH_VALUE = 4
_ROWS_TO_DOUBT_A_THRESHOLD = 200
"""In fewer rows an honest measurement often separates the classes, but does not rise with
every row of the file, or differ in each as a whole number, as a serial number does."""
_ROWS_FOR_A_SERIAL = 50
_CORRELATION = 0.9999


def giveaway_warnings(task: Task) -> list[str]:
    columns = giveaway_columns(task)
    names = [f"'{task.features.attributes[at].name}'" for at in columns]
    if not names:
        return []
    subject = f"{names[0]} gives" if len(names) == 1 else f"Each of {listed(names)} gives"
    may_be_group = any(_has_many_codes(task, at) for at in columns)
    return [
        f"{subject} the class '{task.target.name}' away. If it is not known before the class is, "
        "the scores are too good: leave it out with --ignore."
        + " If it names whom or what a row is about, give it to --group instead."
        * may_be_group
    ]


def _has_many_codes(task: Task, position: int) -> bool:
    levels = distinct(task.features.column(position))
    is_repeated = task.class_count < len(levels) <= len(task) / _ROWS_FOR_EACH_VALUE
    return task.target.is_nominal and is_repeated and not (levels % 1).any()


def giveaway_columns(task: Task) -> list[int]:
    """The predictors from which the class follows without error, judged by spread-out rows."""
    rows = np.flatnonzero(task.has_class)
    if len(rows) < _FEWEST_ROWS:
        return []
    attributes = task.features.attributes
    columns = np.flatnonzero([not attribute.is_unstructured for attribute in attributes])
    parts = [rows]
    if task.target.is_nominal:
        classes = task.classes[rows]
        in_largest = classes == np.bincount(classes).argmax()
        parts = [rows[in_largest], rows[~in_largest]]
        if len(parts[1]) < _FEWEST_OUTSIDE_LARGEST_CLASS:
            return []
    for size in _SAMPLE_SIZES[task.kind]:
        sample = np.sort(np.concatenate([spread(part, size) for part in parts]))
        outcomes = task.outcomes[sample]
        columns, values = _sampled(task, sample, columns)
        is_nominal = np.array([attributes[column].is_nominal for column in columns], bool)
        if task.target.is_nominal:
            is_whole = ~(values % 1 > 0).any(axis=0)
            # Within groups, every trait of a subject goes with the class.
            may_code = is_whole & (task.groups is None)
            telling = _tell_classes(values, is_nominal, may_code, outcomes, size == _CHECKED_ROWS)
        else:
            telling = ~is_nominal & _follow_line(values, outcomes)
        columns = columns[telling]
        if not len(columns):
            break
    return columns.tolist()


def _sampled(task: Task, rows: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Those of the columns that are worth a look, and their dense cells in these rows."""
    if not task.features.is_sparse:
        return columns, task.features.cells[np.ix_(rows, columns)]
    cells = task.features.cells[rows]
    # Zero can stand for only one outcome, so the rows of the others must have entries.
    needed = len(rows) - np.unique(task.outcomes[rows], return_counts=True)[1].max()
    columns = columns[np.bincount(cells.indices, minlength=cells.shape[1])[columns] >= needed]
    return columns, cells[:, columns].toarray()


def _tell_classes(
    values: np.ndarray,
    is_nominal: np.ndarray,
    may_code: np.ndarray,
    classes: np.ndarray,
    is_final: bool,
) -> np.ndarray:
    """Whether each value of a column goes with one class, in a way that chance would not give."""
    # Being missing is a value like any other: a date of leaving is known only for those who left.
    values = np.where(np.isnan(values), np.inf, values)
    follows_file = (values[1:] > values[:-1]).all(axis=0)
    order = np.argsort(values, axis=0)
    values, ordered = np.take_along_axis(values, order, axis=0), classes[order]
    steps, changes = values[1:] != values[:-1], ordered[1:] != ordered[:-1]
    is_pure = ~(changes & ~steps).any(axis=0)
    class_count = np.count_nonzero(np.bincount(classes.astype(np.intp)))
    is_separated = changes.sum(axis=0) < class_count
    if not is_final:
        return is_pure & (is_nominal | may_code | is_separated)
    value_count = steps.sum(axis=0) + 1
    repeats = value_count * _ROWS_FOR_EACH_VALUE <= len(classes)
    by_absence = (changes == (steps & np.isinf(values[1:]))).all(axis=0)
    all_differ = (value_count == len(classes)) & (value_count >= _ROWS_FOR_A_SERIAL)
    is_serial = follows_file | (may_code & all_differ)
    is_doubted = is_serial | (len(classes) >= _ROWS_TO_DOUBT_A_THRESHOLD)
    by_number = is_separated & (is_doubted | (repeats & (value_count == class_count)))
    # A value that stands in one row goes with one class anyway.
    singles = (steps[1:] & steps[:-1]).sum(axis=0)
    are_codes = may_code & repeats & (_ROWS_FOR_EACH_VALUE * singles < value_count)
    by_number |= are_codes & ~is_separated
    return is_pure & (by_absence | np.where(is_nominal, repeats, by_number))


def _follow_line(values: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
    """Whether each column is known for most rows, and correlates all but perfectly there."""
    known = ~np.isnan(values)
    counts = known.sum(axis=0)

    def centred(cells: np.ndarray) -> np.ndarray:
        cells = np.where(known, cells, 0.0)
        cells /= np.abs(cells).max(axis=0)
        return np.where(known, cells - cells.sum(axis=0) / counts, 0.0)

    with np.errstate(all="ignore"):  # a constant or empty column gives NaN, which is no alarm
        x, y = centred(values), centred(outcomes[:, None])
        correlations = (x * y).sum(axis=0) / np.sqrt((x * x).sum(axis=0) * (y * y).sum(axis=0))
    return (np.abs(correlations) >= _CORRELATION) & (2 * counts > len(outcomes))

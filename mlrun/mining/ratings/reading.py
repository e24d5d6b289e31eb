"""(user, item, rating) rows as a problem in which no pair can be both trained and tested on."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.columns import namesakes
from mlrun.data.dataset import Dataset
from mlrun.data.doubts import settled
from mlrun.data.load import read_as
from mlrun.data.problem import Problem
from mlrun.data.reading.stated import Stated
from mlrun.data.retyping import as_numeric, as_texts
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.filter import fitted
from mlrun.filters.to_nominal import Labelling
from mlrun.mining.fill_down import fill_note, filled_down
from mlrun.mining.grouping import run_starts
from mlrun.mining.identifier_columns import Chooser, identifier_codes, with_identifiers
from mlrun.mining.ratings.columns import NAME_THEM, doubts, find_columns
from mlrun.mining.ratings.options import RatingColumns
from mlrun.support.errors import MlrunError, located
from mlrun.support.text import counted


def read_ratings(source: object, stated: Stated, columns: RatingColumns) -> Problem:
    problem = _read(source, stated, columns, lambda attributes: find_columns(attributes, columns))
    with located(problem.dataset.origin):
        warnings = doubts(problem, columns)
    dataset = replace(problem.dataset, warnings=(*problem.dataset.warnings, *warnings))
    return problem._replace(dataset=dataset)


def read_test(
    source: object, stated: Stated, columns: RatingColumns, train: Problem
) -> tuple[Problem, Problem]:
    """The training problem without the test's pairs, and the test in the same codes."""
    known = (*train.task.features.attributes, train.task.target)

    def find(attributes: Sequence[Attribute]) -> list[int]:
        found = namesakes([each.name for each in known], [each.name for each in attributes])
        same = [at for at in found if at is not None]
        return same if len(same) == len(known) else find_columns(attributes, columns)

    test = _read(source, replace(stated, names=train.dataset.plan.names), columns, find)
    labelling = Labelling((0, 1), known[:2], (np.empty(0),) * 2)
    test = test._replace(task=fitted(labelling, test.task)[1])
    tested = _pair_keys(test.task.features)[test.task.is_counted]
    leaks = train.task.is_counted & np.isin(_pair_keys(train.task.features), tested)
    if not leaks.any():
        return train, test
    if leaks.sum() == train.task.is_counted.sum():
        raise MlrunError(
            "every training pair is in the test data too, so none is left to learn from.",
            "To score on the training rows, use --validation training.",
            test.dataset.origin,
        )
    warning = (
        f"Left out of training, since the test data rates the same pair: "
        f"{counted(leaks.sum(), 'rating')}."
    )
    dataset = replace(train.dataset, warnings=(*train.dataset.warnings, warning))
    return Problem(dataset, _without(train.task, leaks), train.ids), test


def _read(source: object, stated: Stated, columns: RatingColumns, find: Chooser) -> Problem:
    dataset = read_as(source, with_identifiers(stated, lambda header: list(find(header))[:2]))
    with located(dataset.origin):
        *pair, rating = find(dataset.attributes)
        dataset = settled(dataset, [dataset.attributes[rating].name])
        if not len(dataset):
            raise MlrunError("there are no rows of data, only a header.")
        labels, codes = zip(*(identifier_codes(dataset, at) for at in pair), strict=True)
        attributes = [
            Attribute(dataset.attributes[at].name, "nominal", own)
            for at, own in zip(pair, labels, strict=True)
        ]
        codes, fill_notes = _filled(attributes, codes)
        features = Table(attributes, np.array(codes).T)
        task = Task(features, *_ratings(dataset, rating), dataset.weights)
        nameless = task.is_counted & np.isnan(features.values).any(axis=1)
        task, notes = _merged(_without(task, nameless), columns.repeated)
        if not task.is_counted.any():
            raise MlrunError("no row has a user, an item and a rating.", NAME_THEM)
    if nameless.any():
        notes.append(f"Left out {counted(nameless.sum(), 'rating')} without a user or an item.")
    ids = {each.name: as_texts(each, features.column(at)) for at, each in enumerate(attributes)}
    return Problem(replace(dataset, notes=(*dataset.notes, *fill_notes, *notes)), task, ids)


def _filled(
    attributes: Sequence[Attribute], codes: Sequence[np.ndarray]
) -> tuple[tuple[np.ndarray, ...], list[str]]:
    """A report names a user, or an item, only on the first of its rows."""
    for at, attribute in enumerate(attributes):
        if (filled := filled_down(codes[at])) is not None:
            return (*codes[:at], filled, *codes[at + 1 :]), [fill_note(attribute.name)]
    return tuple(codes), []


def _ratings(dataset: Dataset, position: int) -> tuple[Attribute, np.ndarray]:
    attribute, values = dataset.attributes[position], dataset.table.column(position)
    advice = "Ratings are numbers. --rating-column names another column."
    if attribute.type == "date":
        raise MlrunError(f"the column '{attribute.name}' holds dates.", advice)
    return (attribute, values) if attribute.is_numeric else as_numeric(attribute, values, advice)


def _pair_keys(features: Table) -> np.ndarray:
    return features.column(0) * len(features.attributes[1].labels) + features.column(1)


def _without(task: Task, rows: np.ndarray) -> Task:
    """The rows lose their ratings but keep their places, so that row numbers stay the file's."""
    outcomes, weights = task.outcomes.copy(), task.weights.copy()
    outcomes[rows], weights[rows] = np.nan, 0
    return replace(task, outcomes=outcomes, weights=weights)


def _merged(task: Task, repeated: str) -> tuple[Task, list[str]]:
    """Each pair's last row alone keeps a rating."""
    rows = np.flatnonzero(task.is_counted)[::-1]
    keys = _pair_keys(task.features)[rows]
    if run_starts(np.sort(keys)).all():
        return task, []
    order = keys.argsort(kind="stable")
    rows, is_last = rows[order], run_starts(keys[order])
    if repeated == "refuse":
        second = (~is_last).argmax()
        user, item = (
            attribute.labels[int(task.features.column(at)[rows[second]])]
            for at, attribute in enumerate(task.features.attributes)
        )
        raise MlrunError(
            f"'{user}' rates '{item}' in rows {rows[second] + 1} and {rows[second - 1] + 1}.",
            "Remove one of them, or use --repeated last or --repeated mean.",
        )
    pairs = is_last.cumsum() - 1
    sizes = np.bincount(pairs)
    if repeated == "mean":
        outcomes = task.outcomes.copy()
        outcomes[rows[is_last]] = np.bincount(pairs, task.outcomes[rows] / sizes[pairs])
        task = replace(task, outcomes=outcomes)
    note = (
        f"Rated more than once: {counted((sizes > 1).sum(), 'pair')} of user and item. "
        f"The {repeated} rating counts; --repeated says otherwise."
    )
    return _without(task, rows[~is_last]), [note]

"""(user, item, rating) rows as a problem in which no pair can be both trained and tested on."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.columns import namesakes, pick_column
from mlrun.data.dataset import Dataset
from mlrun.data.problem import Problem
from mlrun.data.read_options import ReadOptions
from mlrun.data.retyping import as_numeric, as_texts, distinct, looked_up
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.mining.grouping import run_starts
from mlrun.mining.identifier_columns import (
    ITEM_WORDS,
    PERSON_WORDS,
    Chooser,
    columns_named,
    identifier_codes,
    load_identified,
)
from mlrun.mining.ratings.options import RatingColumns
from mlrun.support.errors import MlrunError, located
from mlrun.support.text import counted, listed

_NAMES = {
    "user": f"{PERSON_WORDS}|u|reviewer|rater|critic|viewer",
    "item": f"{ITEM_WORDS}|i|title|business|joke",
    "rating": "(?:user|book|movie|review)?(?:rating|score|star)|vote|grade|overall",
}
_MOST_COLUMNS_BY_POSITION = 4
_FEWEST_ROWS_TO_JUDGE = 3
_NAME_THEM = "Name the columns with --user-column, --item-column and --rating-column."


def read_ratings(source: object, reading: ReadOptions, columns: RatingColumns) -> Problem:
    problem = _read(source, reading, columns, lambda attributes: _find(attributes, columns))
    users = problem.task.features.column(0)
    if _FEWEST_ROWS_TO_JUDGE <= len(distinct(users)) == len(users):
        raise MlrunError(
            f"no user in '{problem.task.features.attributes[0].name}' has a second row.",
            f"Give one row for each rating, not for each user. {_NAME_THEM}",
            problem.dataset.origin,
        )
    return problem


def read_test(
    source: object, reading: ReadOptions, columns: RatingColumns, train: Problem
) -> tuple[Problem, Problem]:
    """The training problem without the test's pairs, and the test in the same codes."""
    known = (*train.task.features.attributes, train.task.target)

    def find(attributes: Sequence[Attribute]) -> list[int]:
        found = namesakes([each.name for each in known], [each.name for each in attributes])
        same = [at for at in found if at is not None]
        return same if len(same) == len(known) else _find(attributes, columns)

    test = _read(source, reading, columns, find)
    recoded = []
    for at, attribute in enumerate(test.task.features.attributes):
        codes = {label: code for code, label in enumerate(known[at].labels)}
        mapping = [codes.get(label, np.nan) for label in attribute.labels]
        recoded.append(looked_up(test.task.features.column(at), mapping))
    test = replace(test, task=test.task.with_features(Table(known[:2], np.array(recoded).T)))
    tested = _pair_keys(test.task.features)[is_rated(test.task)]
    leaks = is_rated(train.task) & np.isin(_pair_keys(train.task.features), tested)
    if not leaks.any():
        return train, test
    if leaks.sum() == is_rated(train.task).sum():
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


def is_rated(task: Task) -> np.ndarray:
    return ~np.isnan(task.outcomes) & (task.weights > 0)


def _read(source: object, reading: ReadOptions, columns: RatingColumns, find: Chooser) -> Problem:
    dataset = load_identified(source, reading, lambda attributes: list(find(attributes))[:2])
    with located(dataset.origin):
        if not len(dataset):
            raise MlrunError("there are no rows of data, only a header.")
        *pair, rating = find(dataset.attributes)
        labels, codes = zip(*(identifier_codes(dataset, at) for at in pair), strict=True)
        attributes = [
            Attribute(dataset.attributes[at].name, "nominal", own)
            for at, own in zip(pair, labels, strict=True)
        ]
        features = Table(attributes, np.array(codes).T)
        task = Task(features, *_ratings(dataset, rating), dataset.weights)
        nameless = is_rated(task) & np.isnan(features.values).any(axis=1)
        task, notes = _merged(_without(task, nameless), columns.repeated)
        if not is_rated(task).any():
            raise MlrunError("no row has a user, an item and a rating.", _NAME_THEM)
    if nameless.any():
        notes.append(f"Left out {counted(nameless.sum(), 'rating')} without a user or an item.")
    ids = {each.name: as_texts(each, features.column(at)) for at, each in enumerate(attributes)}
    return Problem(replace(dataset, notes=(*dataset.notes, *notes)), task, ids)


def _find(attributes: Sequence[Attribute], columns: RatingColumns) -> list[int]:
    """The user, item and rating columns: by option, else by name, else the first ones left."""
    if len(attributes) < len(_NAMES):
        raise MlrunError(
            f"ratings need a user, an item and a rating, and the data has "
            f"{counted(len(attributes), 'column')}.",
            "For items without ratings, use mlrun associate.",
        )
    chosen = {role: getattr(columns, f"{role}_column") for role in _NAMES}
    found = {role: pick_column(attributes, each) for role, each in chosen.items() if each}
    if len(set(found.values())) < len(found):
        raise MlrunError("the user, the item and the rating need a column each.", _NAME_THEM)
    for role, words in _NAMES.items():
        named = [at for at in columns_named(attributes, words) if at not in found.values()]
        if named:
            found.setdefault(role, named[0])
    lacking = [role for role in _NAMES if role not in found]
    if lacking and len(attributes) > _MOST_COLUMNS_BY_POSITION:
        raise MlrunError(
            f"no name tells which column is the {lacking[0]}: "
            f"{listed(each.name for each in attributes)}.",
            f"Give one row for each rating. {_NAME_THEM}",
        )
    # pandas and R write a column of row numbers first, which the reader calls 'row'.
    first = int(attributes[0].name == "row" and len(attributes) > len(_NAMES))
    free = [at for at in range(first, len(attributes)) if at not in found.values()]
    found |= dict(zip(lacking, free, strict=False))
    return [found[role] for role in _NAMES]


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
    rows = np.flatnonzero(is_rated(task))[::-1]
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

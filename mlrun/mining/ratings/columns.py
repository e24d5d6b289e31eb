"""Which columns hold the user, the item and the rating, and whether their cells bear that out."""

from collections.abc import Sequence

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.columns import name_words, pick_column
from mlrun.data.problem import Problem
from mlrun.data.retyping import distinct
from mlrun.data.task import Task
from mlrun.mining.identifier_columns import ITEM_WORDS, PERSON_WORDS, TIME_WORDS, columns_named
from mlrun.mining.ratings.options import RatingColumns
from mlrun.support.errors import MlrunError
from mlrun.support.text import counted, listed

NAME_THEM = "Name the columns with --user-column, --item-column and --rating-column."

_NAMES = {
    "user": f"{PERSON_WORDS}|u|reviewer|rater|critic|viewer",
    "item": f"{ITEM_WORDS}|i|title|business|joke",
    "rating": "(?:user|my|your|book|movie|review)?(?:rating|score|star)|vote|grade|overall",
}
_ROW_NUMBERS = ("row", "id", "index")
_MOST_COLUMNS_BY_POSITION = 4
_FEWEST_ROWS_TO_JUDGE = 3
_LEAST_TIMESTAMP = 1e8
_ITEMS_FOR_A_USER = 5


def find_columns(attributes: Sequence[Attribute], columns: RatingColumns) -> list[int]:
    """The user, item and rating columns: by option, else by name, else the first ones left."""
    if len(attributes) < len(_NAMES):
        raise MlrunError(
            f"ratings need a user, an item and a rating, and the data has "
            f"{counted(len(attributes), 'column')}.",
            "For items without ratings, use mlrun associate.",
        )
    found = _told(attributes, columns)
    lacking = [role for role in _NAMES if role not in found]
    taken = {*found.values(), *columns_named(attributes, TIME_WORDS)}
    free = [at for at in range(len(attributes)) if at not in taken]
    if 0 in free and len(free) > len(lacking) and attributes[0].name.lower() in _ROW_NUMBERS:
        free.remove(0)
    keys = [at for at in free if name_words(attributes[at].name)[1:][-1:] == ["id"]]
    if "rating" in found and len(keys) == len(lacking):
        free = keys
    elif lacking and (len(attributes) > _MOST_COLUMNS_BY_POSITION or len(free) < len(lacking)):
        raise MlrunError(
            f"no name tells which column is the {' or the '.join(lacking)}: "
            f"{listed(each.name for each in attributes)}.",
            f"Give one row for each rating. {NAME_THEM}",
        )
    found |= dict(zip(lacking, free, strict=False))
    return [found[role] for role in _NAMES]


def doubts(problem: Problem, columns: RatingColumns) -> list[str]:
    """Refuse columns that cannot be what they were taken for, and warn of unlikely ones."""
    task, told = problem.task, _told(problem.dataset.attributes, columns)
    user, item = (attribute.name for attribute in task.features.attributes)
    users, items = (len(distinct(task.features.column(at))) for at in (0, 1))
    if _FEWEST_ROWS_TO_JUDGE <= users == len(task):
        raise MlrunError(
            f"no user in '{user}' has a second row.",
            f"Give one row for each rating, not for each user. {NAME_THEM}",
        )
    if "rating" not in told and np.nanmin(task.outcomes) >= _LEAST_TIMESTAMP:
        raise MlrunError(f"'{task.target.name}' seems to hold times, not ratings.", NAME_THEM)
    if "rating" not in told and _describes_items(task, items):
        raise MlrunError(f"'{task.target.name}' is the same whoever rates an item.", NAME_THEM)
    if "item" in told:
        return []
    # The earlier rows of a repeated pair have lost their weight.
    if 2 * np.count_nonzero(task.weights) < np.count_nonzero(problem.dataset.weights):
        raise MlrunError(
            f"'{item}' seems not to hold items: most rows repeat a pair of user and item.",
            NAME_THEM,
        )
    if "user" in told or items <= _ITEMS_FOR_A_USER * users:
        return []
    return [
        f"By position, '{user}' has {counted(users, 'user')} and '{item}' {items:,} items. "
        f"If the item comes first, as in Netflix's files, add --user-column '{item}'."
    ]


def _describes_items(task: Task, items: int) -> bool:
    """As a year or an average rating does."""
    rated = task.take(task.is_counted)
    if (
        len(rated) < 2 * items
        or not _FEWEST_ROWS_TO_JUDGE <= len(distinct(rated.outcomes)) <= items
    ):
        return False
    codes = rated.features.column(1).astype(np.intp)
    of_items = np.zeros(codes.max() + 1)
    of_items[codes] = rated.outcomes
    return bool((of_items[codes] == rated.outcomes).all())


def _told(attributes: Sequence[Attribute], columns: RatingColumns) -> dict[str, int]:
    """The columns that an option or a name gives."""
    chosen = {role: getattr(columns, f"{role}_column") for role in _NAMES}
    found = {role: pick_column(attributes, each) for role, each in chosen.items() if each}
    if len(set(found.values())) < len(found):
        raise MlrunError("the user, the item and the rating need a column each.", NAME_THEM)
    for role, words in _NAMES.items():
        named = [at for at in columns_named(attributes, words) if at not in found.values()]
        if named:
            found.setdefault(role, named[0])
    return found

"""Baskets from (basket, item) rows, and telling those from a table."""

from collections.abc import Sequence

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.columns import pick_column, pick_columns
from mlrun.data.dataset import Dataset
from mlrun.data.retyping import distinct, looked_up, number_in
from mlrun.mining.associations.baskets import Baskets
from mlrun.mining.associations.options import ShapeOptions
from mlrun.mining.fill_down import fill_note, filled_down
from mlrun.mining.grouping import run_starts
from mlrun.mining.identifier_columns import (
    ITEM_WORDS,
    PERSON_WORDS,
    TIME_WORDS,
    columns_named,
    identifier_codes,
)
from mlrun.support.errors import MlrunError
from mlrun.support.text import counted

_BASKET_WORDS = "basket|transaction|trans|txn|tid|order|invoice|receipt|cart|session|bill|ticket"
_QUANTITY_WORDS = "(?:order|item)?(?:quantity|qty)(?:ordered|sold)?"
_NAME_THEM = "Name the columns with --basket-column and --item-column."


def pair_columns(
    attributes: Sequence[Attribute], options: ShapeOptions, ignore: Sequence[str]
) -> list[int]:
    """The columns of the basket and lastly of the item, if the rows were pairs; else none."""
    basket = pick_columns(attributes, options.basket_column)
    item = [pick_column(attributes, options.item_column)] if options.item_column else []
    if set(basket) & set(item):
        raise MlrunError("the basket and the item need a column each.", _NAME_THEM)
    taken = {*basket, *item, *pick_columns(attributes, ignore)}

    def named(*words: str) -> list[int]:
        found = (at for each in words for at in columns_named(attributes, each))
        return [at for at in found if at not in taken][:1]

    basket = basket or named(_BASKET_WORDS, PERSON_WORDS)
    item = item or named(ITEM_WORDS, "description")
    free = [at for at in range(len(attributes)) if at not in {*taken, *basket, *item}]
    if len(free) == (not basket) + (not item):
        basket, item = basket or free[:1], item or free[-1:]
    return basket + item if basket and item else []


def are_pairs(dataset: Dataset, columns: Sequence[int]) -> bool:
    """Baskets recur, but hardly with the same item; in a table, pairs of labels recur."""
    if not columns:
        return False
    owners, items = _owners(dataset, columns[:-1])[0], identifier_codes(dataset, columns[-1])[1]
    pairs = len(distinct(owners * (np.fmax.reduce(items) + 1) + items))
    is_named = columns[0] in columns_named(dataset.attributes, f"{_BASKET_WORDS}|{PERSON_WORDS}")
    is_declared = not dataset.types_guessed and dataset.attributes[columns[0]].is_nominal
    if len(distinct(owners)) == pairs or (is_declared and not is_named):
        return False
    is_grouped = run_starts(owners).sum() == len(distinct(owners))
    hardly_repeat = pairs >= (0.5 if is_named else 0.9) * len(dataset)
    if hardly_repeat and (is_named or is_grouped):
        return True
    if hardly_repeat or (is_named and len(distinct(owners)) ** 2 > len(dataset)):
        raise MlrunError(
            "this could be a row for each item of a basket, or a table with a row for each basket.",
            "Say which with --shape pairs or --shape table.",
        )
    return False


def paired_items(
    dataset: Dataset, columns: Sequence[int], ignore: Sequence[str]
) -> tuple[Baskets, list[str]]:
    """The baskets, and notes for the report."""
    if not columns:
        raise MlrunError("no name tells which columns hold the basket and the item.", _NAME_THEM)
    owners, is_filled = _owners(dataset, columns[:-1])
    names, items = identifier_codes(dataset, columns[-1])
    spare = set(range(len(dataset.attributes))) - {
        *columns,
        *pick_columns(dataset.attributes, ignore),
    }
    is_bought, notes = _purchases(dataset, spare)
    if is_filled:
        notes.append(fill_note(dataset.attributes[columns[0]].name))
    if nameless := np.isnan(owners).sum():
        notes.append(f"Left out {counted(nameless, 'row')} without a basket.")
    has_owner = ~np.isnan(owners) & is_bought
    levels = distinct(owners[has_owner])
    owners, items = levels.searchsorted(owners[has_owner]), items[has_owner]
    weights = np.zeros(len(levels))
    weights[owners] = dataset.weights[has_owner]
    if (weights[owners] != dataset.weights[has_owner]).any():
        raise MlrunError(
            "the rows of one basket have different weights.",
            "Give each row the weight of its basket.",
        )
    known = ~np.isnan(items)
    baskets = Baskets.of_names(names, owners[known], items[known].astype(np.intp), weights)
    if repeats := known.sum() - len(baskets.members):
        notes.append(
            f"An item counts once in a basket, which leaves out {counted(repeats, 'row')}."
        )
    return baskets, notes + _visits_note(dataset.attributes, columns, spare)


def _purchases(dataset: Dataset, spare: set[int]) -> tuple[np.ndarray, list[str]]:
    """Whether each row is one: shops write a return as a row of negative quantity."""
    for at in spare.intersection(columns_named(dataset.attributes, _QUANTITY_WORDS)):
        labels, codes = identifier_codes(dataset, at)
        is_return = looked_up(codes, list(map(number_in, labels))) <= 0
        if is_return.any():
            return ~is_return, [
                f"Left out {counted(is_return.sum(), 'row')} where "
                f"'{dataset.attributes[at].name}' is 0 or less; --ignore that column to keep all."
            ]
    return np.ones(len(dataset), bool), []


def _visits_note(
    attributes: Sequence[Attribute], columns: Sequence[int], spare: set[int]
) -> list[str]:
    times = [at for at in columns_named(attributes, TIME_WORDS) if at in spare]
    if not times or len(columns) > 2 or columns[0] not in columns_named(attributes, PERSON_WORDS):
        return []
    person, time = attributes[columns[0]].name, attributes[times[0]].name
    return [
        f"A basket holds all rows of one '{person}'; "
        f"--basket-column '{person},{time}' makes one for each visit."
    ]


def _owners(dataset: Dataset, columns: Sequence[int]) -> tuple[np.ndarray, bool]:
    """A number for each row's basket, or NaN; and whether only a basket's first row names it."""
    owners, is_blank = np.zeros(len(dataset)), np.ones(len(dataset), bool)
    for column in columns:
        labels, codes = identifier_codes(dataset, column)
        ranks = np.where(np.isnan(owners), np.nan, distinct(owners).searchsorted(owners))
        owners = ranks * len(labels) + codes
        is_blank &= np.isnan(codes)
    filled = filled_down(owners) if (is_blank == np.isnan(owners)).all() else None
    return (owners, False) if filled is None else (filled, True)

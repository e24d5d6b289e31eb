"""Baskets from data of any shape."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.dataset import Dataset
from mlrun.data.doubts import settled
from mlrun.data.load import datasets_of, opened
from mlrun.data.problem import predictors
from mlrun.data.read_options import ReadOptions
from mlrun.data.reading.stated import stated_by
from mlrun.data.reading.values.labels import case_variants
from mlrun.data.roles import Roles
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.filter import Filter, fit_filters
from mlrun.mining.associations import table_items
from mlrun.mining.associations.baskets import Baskets
from mlrun.mining.associations.options import ShapeOptions
from mlrun.mining.associations.pairs import are_pairs, pair_columns, paired_items
from mlrun.mining.identifier_columns import identifier_codes, with_identifiers
from mlrun.support.errors import MlrunError, located
from mlrun.support.text import listed

MOST_WEIGHT = 1e9

_NO_VALUE = ("None", "nan", "<NA>")
_MATRIX = "Each column is an item, present where it is true or 1; --shape says otherwise."
_PAIRS = "Each row is one item of a basket; --shape says otherwise."


class Reading(NamedTuple):
    """Everything that bears on which items there are."""

    options: ReadOptions
    shape: ShapeOptions
    roles: Roles
    filters: Sequence[Filter]
    seed: int
    skip_first_label: bool


class Shaped(NamedTuple):
    dataset: Dataset
    shape: str
    baskets: Baskets
    roles: dict[str, str]
    """The part that each column plays."""


def read_baskets(source: object, reading: Reading) -> Shaped:
    shape = _stated_shape(reading.shape)
    if getattr(source, "ndim", 0) == 1 and hasattr(source, "tolist"):  # a Series of lists
        source = source.tolist()
    shaped = (
        _of_lists(source) if isinstance(source, list | tuple) else _load(source, reading, shape)
    )
    names_items = shaped.shape in ("baskets", "pairs")
    if names_items and shaped.dataset.types_guessed:
        shaped = _spelt_alike(shaped)
    baskets = shaped.baskets
    with located(shaped.dataset.origin):
        if names_items and reading.filters:
            raise MlrunError(f"filters work on columns, and this data is read as {shaped.shape}.")
        if shaped.shape == "baskets" and not shaped.dataset.attributes:
            baskets = baskets.without(baskets.named(reading.roles.ignore))
        if baskets.weights.max(initial=0) > MOST_WEIGHT:
            raise MlrunError(
                f"a row's weight counts baskets, and the limit is {MOST_WEIGHT:g}.",
                "Divide the weights by a power of 10.",
            )
        if not baskets.counts.any():
            raise MlrunError("no basket has an item and a weight above 0.")
    return shaped._replace(baskets=baskets)


def _spelt_alike(shaped: Shaped) -> Shaped:
    """With Milk and milk as one item. Of two such spellings, the one in the commoner style wins,
    so that a capital at the start of each line does not."""
    baskets, dataset = shaped.baskets, shaped.dataset
    styles = np.array([item.islower() for item in baskets.items], int)
    rows_in_style = np.bincount(styles, baskets.counts, 2)[styles]
    weights = rows_in_style + baskets.counts / (1 + baskets.counts.sum())
    spellings = case_variants(baskets.items, weights.tolist())
    if spellings.usual:
        names = [spellings.usual.get(item, item) for item in baskets.items]
        baskets = Baskets.of_names(names, baskets.owners, baskets.members, baskets.weights)
        dataset = _noting(dataset, f"Read {spellings.merged}, since only the typing differs.")
    if spellings.apart:
        dataset = replace(dataset, warnings=(*dataset.warnings, spellings.warning(dataset.name)))
    return shaped._replace(dataset=dataset, baskets=baskets)


def _stated_shape(options: ShapeOptions) -> str | None:
    if not options.basket_column and not options.item_column:
        return options.shape
    if options.shape not in (None, "pairs"):
        raise MlrunError("--basket-column and --item-column apply to --shape pairs only.")
    return "pairs"


def _load(source: object, reading: Reading, shape: str | None) -> Shaped:
    def identifiers(attributes: Sequence[Attribute]) -> list[int]:
        wanted = shape == "pairs" or (shape is None and not reading.filters)
        return pair_columns(attributes, reading.shape, reading.roles.ignore) if wanted else []

    stated = stated_by(reading.options)
    with opened(source, stated.options) as content:
        if content.format == "text" and shape in (None, "baskets"):
            from mlrun.mining.associations.basket_lines import read_if_baskets

            if lines := read_if_baskets(content, stated, reading.roles.id, shape is not None):
                return Shaped(lines[0], "baskets", lines[1], {})
        (dataset,) = datasets_of(content, with_identifiers(stated, identifiers))
    advice = " For one basket on each line, use --shape baskets." * (shape is None)
    doubts = (
        each._replace(advice=each.advice + advice * bool(each.rows)) for each in dataset.doubts
    )
    dataset = replace(dataset, doubts=tuple(doubts))
    settled(dataset, ())  # doubts about columns wait until it is known which are used
    with located(dataset.origin):
        return _of_table(dataset, reading, shape)


def _of_table(dataset: Dataset, reading: Reading, shape: str | None) -> Shaped:
    """Rows are pairs, or else one column holds lists, or else the columns hold the items."""
    if not len(dataset):
        raise MlrunError("there are no rows of data, only a header.")
    attributes = dataset.attributes
    unused = {attribute.name: "not used" for attribute in attributes}
    columns = pair_columns(attributes, reading.shape, reading.roles.ignore)
    if shape == "pairs" or (shape is None and not reading.filters and are_pairs(dataset, columns)):
        baskets, notes = paired_items(dataset, columns, reading.roles.ignore)
        roles = {attributes[at].name: "item" if at == columns[-1] else "basket" for at in columns}
        dataset = _noting(settled(dataset, ()), _PAIRS, *notes)
        return Shaped(dataset, "pairs", baskets, unused | roles)
    if shape in (None, "baskets") and (columns or len(attributes) == 1):
        last = dataset.table.select(columns[-1:] or [0])
        if separators := _list_separators(dataset, last.attributes[0].labels, columns):
            name = last.attributes[0].name
            baskets = table_items.listed_items(last, dataset.weights, separators)
            note = f"Each cell of '{name}' is a list of items; --shape says otherwise."
            dataset = _noting(settled(dataset, ()), note)
            return Shaped(dataset, "baskets", baskets, unused | {name: "items"})
    dataset, table, weights, used = _item_columns(dataset, reading)
    if shape is None:
        dataset, shape = _evident_shape(dataset, table, reading.skip_first_label)
    if shape == "table":
        baskets = table_items.labelled_items(table, weights, reading.skip_first_label)
    elif shape == "matrix":
        baskets = table_items.marked_items(table, weights)
    else:
        baskets = table_items.cell_items(table, weights)
    return Shaped(dataset, shape, baskets, unused | dict.fromkeys(used, "items"))


def _list_separators(dataset: Dataset, labels: Sequence[str], columns: Sequence[int]) -> str:
    """Spaces stand inside names too, so they count only beside nothing but the basket's name."""
    if table_items.holds_lists(labels):
        return table_items.LIST_SEPARATORS
    is_pair = len(columns) == len(dataset.attributes) == 2
    if is_pair and len(identifier_codes(dataset, columns[0])[0]) == len(dataset):
        return " " if table_items.holds_lists(labels, " ") else ""
    return ""


def _noting(dataset: Dataset, *notes: str) -> Dataset:
    return replace(dataset, notes=(*dataset.notes, *notes))


def _evident_shape(dataset: Dataset, table: Table, skips_first: bool) -> tuple[Dataset, str]:
    """Labels that an ARFF header declares stay labels, as in Weka."""
    if table_items.is_binary(table, labels_too=dataset.types_guessed):
        return _noting(dataset, _MATRIX), "matrix"
    if dataset.types_guessed and table_items.shares_labels(table):
        raise MlrunError(
            "the columns share their labels, so each row could be a list of items.",
            "Say which with --shape baskets or --shape table.",
        )
    if table_items.is_binary(table, labels_too=True):
        switches = [each.name for each in table.attributes if len(each.labels) != 1]
    else:
        switches = [each.name for each in table.attributes if each.is_numeric]
    if switches and not skips_first:
        warning = (
            f"Absence counts as an item too in {listed(switches, 4)}. --shape matrix counts only "
            "what is present, and --shape table keeps this reading."
        )
        dataset = replace(dataset, warnings=(*dataset.warnings, warning))
    return dataset, "table"


def _item_columns(
    dataset: Dataset, reading: Reading
) -> tuple[Dataset, Table, np.ndarray, list[str]]:
    """The data with its notes, the filtered columns and weights, and the columns behind them."""
    chosen = predictors(dataset, reading.roles)
    table, weights = chosen.features, dataset.weights
    used = [attribute.name for attribute in table.attributes]
    if reading.filters:
        task = Task.without_class(table, weights)
        _, task = fit_filters(reading.filters, task, reading.seed)
        table, weights = task.features, task.weights
    if not table.attributes:
        raise MlrunError("no column is left to hold items.", "Leave out fewer columns.")
    return chosen.dataset, table, weights, used


def _names(basket: Iterable[object]) -> list[str]:
    """Without what pads the rows of a frame: None, NaN and empty text."""
    names = (str(item) for item in basket if isinstance(item, str) or str(item) not in _NO_VALUE)
    return list(filter(None, names))


def _of_lists(lists: Sequence[object]) -> Shaped:
    if not all(isinstance(basket, list | tuple | set | frozenset) for basket in lists):
        raise MlrunError("each basket of a list must be a list, a tuple or a set of items.")
    baskets = [_names(basket) for basket in lists]  # type: ignore[arg-type]
    names = [name for basket in baskets for name in basket]
    owners = np.repeat(np.arange(len(baskets)), np.array(list(map(len, baskets)), np.intp))
    found = Baskets.of_names(names, owners, np.arange(len(names)), np.ones(len(baskets)))
    return Shaped(found.as_dataset("list"), "baskets", found, {})

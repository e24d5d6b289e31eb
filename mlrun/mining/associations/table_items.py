"""The items of a table's rows: a label of each column, or the columns that are marked."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.retyping import TRUTHS, as_nominal, number_in
from mlrun.data.table import Table
from mlrun.filters.cells import recoded
from mlrun.mining.associations.baskets import Baskets
from mlrun.support.errors import MlrunError
from mlrun.support.text import listed

LIST_SEPARATORS = ",;|"

_TRUTHS = TRUTHS | {"x": 1.0}
_CELLS_AT_ONCE = 2**22
_ROWS_TO_JUDGE = 1000


def is_binary(table: Table, labels_too: bool) -> bool:
    """Whether every cell is 0, 1 or missing; with `labels_too`, or true, false, yes or no."""
    for attribute in table.attributes:
        are_truths = labels_too and all(label.lower() in _TRUTHS for label in attribute.labels)
        if attribute.type != "numeric" and not (attribute.is_nominal and are_truths):
            return False
    numeric = table.select([at for at, each in enumerate(table.attributes) if each.is_numeric])
    return _are_bits(numeric.cells.data if numeric.is_sparse else numeric.cells)


def marked_items(table: Table, weights: np.ndarray) -> Baskets:
    """Each column is an item, which is there where the cell is true or above 0."""
    marks = {at: _marks(each) for at, each in enumerate(table.attributes) if not each.is_numeric}
    if table.is_sparse:
        present = recoded(table, np.array(list(marks), np.int64), list(marks.values())).cells > 0
    else:
        present = table.values > 0
        for at, truths in marks.items():
            present[:, at] = np.isin(table.column(at), np.flatnonzero(truths))
    rows, columns = present.nonzero()
    return Baskets.of_pairs([each.name for each in table.attributes], rows, columns, weights)


def labelled_items(table: Table, weights: np.ndarray, skip_first: bool) -> Baskets:
    """Each `column=label` is an item. A column of 0s and 1s has those two labels."""
    attributes = list(table.attributes)
    numeric = [at for at, each in enumerate(attributes) if each.is_numeric]
    if others := [f"'{attributes[at].name}'" for at in numeric if not _are_bits(table.column(at))]:
        raise MlrunError(
            f"items are labels, and these columns hold numbers or dates: {listed(others, 6)}.",
            "Add --filter 'discretise --bins 3', read them with --nominal-columns, or leave them "
            "out with --ignore. For amounts of items use --shape matrix, for (basket, item) "
            "rows --shape pairs, and for item numbers --shape baskets.",
        )
    labels = [("0", "1") if each.is_numeric else each.labels for each in attributes]
    offsets = np.cumsum([0, *map(len, labels)])
    at_once = max(_CELLS_AT_ONCE // len(attributes), 1)
    members, sizes = [], [np.zeros(1, np.int64)]
    for start in range(0, len(table), at_once):
        cells = table.cells[start : start + at_once]
        cells = cells.toarray() if table.is_sparse else cells
        present = np.greater_equal(cells, skip_first, order="C")
        rows, columns = np.divmod(np.flatnonzero(present), len(attributes))
        members.append((cells[rows, columns] + offsets[columns]).astype(np.int32))
        sizes.append(np.count_nonzero(present, axis=1))
    named = [(a.name, label) for a, own in zip(attributes, labels, strict=True) for label in own]
    return Baskets(
        tuple(f"{name}={label}" for name, label in named),
        np.concatenate(sizes).cumsum(),
        np.concatenate(members),
        weights,
        tuple(name for name, _ in named),
    )


def listed_items(table: Table, weights: np.ndarray, separators: str) -> Baskets:
    """The one column's cells are lists, such as `bread, milk` or `['bread', 'milk']`."""
    attribute, codes = as_nominal(table.attributes[0], table.column(0))
    lists = [re.split(f"[{separators}]", label.strip("[]{}")) for label in attribute.labels]
    lists = [[name for cell in own if (name := cell.strip().strip("'\""))] for own in lists]
    names = [name for own in lists for name in own]
    starts = np.cumsum([0, *map(len, lists), 0])
    places = np.nan_to_num(codes, nan=len(lists)).astype(np.intp)
    sizes = np.diff(starts)[places]
    members = np.repeat(starts[places] - (sizes.cumsum() - sizes), sizes) + np.arange(sizes.sum())
    return Baskets.of_names(names, np.repeat(np.arange(len(table)), sizes), members, weights)


def holds_lists(labels: Sequence[str], separators: str = LIST_SEPARATORS) -> bool:
    """Whether over a quarter of them have a separator."""
    return 4 * sum(not set(separators).isdisjoint(label) for label in labels) > len(labels)


def cell_items(table: Table, weights: np.ndarray) -> Baskets:
    """Each cell is an item, whatever its column."""
    names: list[str] = []
    owners, members = [], []
    for at, column in enumerate(table.attributes):
        attribute, codes = as_nominal(column, table.column(at))
        owners.append(np.flatnonzero(~np.isnan(codes)))
        members.append(codes[owners[-1]].astype(np.intp) + len(names))
        names += attribute.labels
    return Baskets.of_names(names, np.concatenate(owners), np.concatenate(members), weights)


def shares_labels(table: Table) -> bool:
    """Whether most labels stand in several columns, yet hardly twice in a row, as items would."""
    uses = Counter(label for attribute in table.attributes for label in attribute.labels)
    if len(uses) <= len(table.attributes) // 2 + 2 or 2 * Counter(uses.values())[1] >= len(uses):
        return False
    head = table.take(np.arange(min(len(table), _ROWS_TO_JUDGE)))
    cells = int(np.count_nonzero(~np.isnan(head.values)))
    return 10 * (cells - len(cell_items(head, np.ones(len(head))).members)) < len(head)


def _are_bits(values: np.ndarray) -> bool:
    return not ((values != 0) & (values != 1) & ~np.isnan(values)).any()


def _marks(attribute: Attribute) -> np.ndarray:
    """Whether each label says that the item is there."""
    marks = np.array([_TRUTHS.get(label.lower(), number_in(label)) for label in attribute.labels])
    if np.isnan(marks).any():
        raise MlrunError(
            f"'{attribute.labels[np.isnan(marks).argmax()][:60]}' in the column "
            f"'{attribute.name}' does not say whether an item is there.",
            "A matrix holds numbers, true and false, or yes and no. "
            "Leave the column out with --ignore, or use --shape table.",
        )
    return marks > 0

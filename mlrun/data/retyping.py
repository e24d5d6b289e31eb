"""A column's cells as another type."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.cell_texts import column_speller
from mlrun.data.table import Table
from mlrun.data.texts import natural_order
from mlrun.support.errors import MlrunError

Column = tuple[Attribute, np.ndarray]

TRUTHS = dict.fromkeys(("0", "false", "f", "no", "n"), 0.0)
TRUTHS |= dict.fromkeys(("1", "true", "t", "yes", "y"), 1.0)


def as_texts(attribute: Attribute, values: np.ndarray) -> np.ndarray:
    """An array of str objects, empty where a cell is missing."""
    return column_speller(attribute, values, str, "")(values)


def as_nominal(attribute: Attribute, values: np.ndarray) -> Column:
    """Numbers and dates become labels in rising order."""
    if not attribute.is_numeric:
        return Attribute(attribute.name, "nominal", attribute.labels), values
    levels = distinct(values)
    codes = np.where(np.isnan(values), np.nan, np.searchsorted(levels, values))
    return Attribute(attribute.name, "nominal", tuple(as_texts(attribute, levels))), codes


def in_natural_order(attribute: Attribute, codes: np.ndarray) -> Column:
    order = natural_order(attribute.labels)
    if order == sorted(order):
        return attribute, codes
    labels = tuple(attribute.labels[at] for at in order)
    return replace(attribute, labels=labels), looked_up(codes, np.argsort(order))


def as_numeric(attribute: Attribute, values: np.ndarray, advice: str) -> Column:
    """The numbers that the labels spell."""
    numbers = [number_in(label) for label in attribute.labels]
    for code in distinct(values):
        if math.isnan(numbers[int(code)]):
            label = attribute.labels[int(code)][:60]
            raise MlrunError(f"'{label}' in the column '{attribute.name}' is not a number.", advice)
    return Attribute(attribute.name), looked_up(values, numbers)


def number_in(label: str) -> float:
    """NaN unless the label is a plain, finite number."""
    try:
        number = float(label)
    except ValueError:
        return math.nan
    return number if math.isfinite(number) and "_" not in label else math.nan


def looked_up(codes: np.ndarray, values: Sequence[float] | np.ndarray) -> np.ndarray:
    """The value that each code stands for; a missing code stays missing."""
    return np.append(values, np.nan)[np.fmin(codes, len(values)).astype(np.intp)]


def distinct(values: np.ndarray) -> np.ndarray:
    """The known values, each once, in rising order."""
    # np.unique would import numpy.ma, which takes longer than most runs spend here.
    rising = np.sort(values, axis=None)
    rising = rising[: rising.searchsorted(np.nan)]
    return np.concatenate([rising[:1], rising[1:][rising[1:] != rising[:-1]]])


def with_columns(
    table: Table, attributes: Sequence[Attribute], columns: dict[int, np.ndarray]
) -> Table:
    """The table under new attributes, with these columns in place of its own."""
    columns = {
        position: values
        for position, values in columns.items()
        if not np.array_equal(values, table.column(position), equal_nan=True)
    }
    if not columns:
        return Table(attributes, table.cells)
    if not table.is_sparse:
        cells = np.array(table.cells, order="F")
        for position, values in columns.items():
            cells[:, position] = values
        return Table(attributes, cells)
    from scipy.sparse import csr_array, hstack

    order = np.arange(len(attributes))
    order[list(columns)] = len(attributes) + np.arange(len(columns))
    added = csr_array(np.column_stack(list(columns.values())))
    return Table(attributes, hstack([table.cells, added], format="csr")[:, order].sorted_indices())

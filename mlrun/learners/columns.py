"""What the Bayes and rule models ask of a table's columns, and how they show a cell."""

from collections.abc import Sequence

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.support.errors import MlrunError
from mlrun.support.text import counted, one_line


def label_counts(attributes: Sequence[Attribute]) -> np.ndarray:
    """How many labels each attribute has; -1 for a numeric one."""
    return np.array([-1 if each.is_numeric else len(each.labels) for each in attributes], np.int64)


def check_table(features: Table, attributes: Sequence[Attribute]) -> None:
    """Refuse a table whose width or nominal codes are not those that a model was fitted on."""
    if len(features.attributes) != len(attributes):
        raise MlrunError(
            f"the model needs {counted(len(attributes), 'attribute')}, and the data has "
            f"{len(features.attributes):,}.",
            "Give it the columns that it was trained on.",
        )
    sizes = label_counts(attributes)
    lowest, highest = features.source.derived(_ranges)
    for column in np.flatnonzero((sizes >= 0) & ((lowest < 0) | (highest >= sizes))).tolist():
        codes = features.column(column)
        if ((codes < 0) | (codes >= sizes[column])).any():
            raise MlrunError(
                f"'{attributes[column].name}' has a value that the model does not know.",
                "Give it data with the labels that it was trained on.",
            )


def _ranges(table: Table) -> tuple[np.ndarray, np.ndarray]:
    """Bounds on each column's values, which spare most tables a look at each fold's cells."""
    cells = table.cells
    if not table.is_sparse:
        return np.fmin.reduce(cells, initial=0), np.fmax.reduce(cells, initial=0)
    lowest, highest = np.zeros((2, cells.shape[1]))
    np.fmin.at(lowest, cells.indices, cells.data)
    np.fmax.at(highest, cells.indices, cells.data)
    return lowest, highest


def cell_text(attribute: Attribute, value: float) -> str:
    if np.isnan(value):
        return "?"
    if attribute.type == "date":
        from mlrun.data.cell_texts import as_datetimes, date_unit

        timestamp = np.array([value])
        return str(as_datetimes(timestamp).astype(f"datetime64[{date_unit(timestamp)}]")[0])
    return f"{value:.15g}" if attribute.is_numeric else one_line(attribute.labels[int(value)])

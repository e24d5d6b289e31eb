"""The value difference metric, as a recoding: each label becomes the class shares of its rows."""

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.neighbours.metric import UNSCALED, Metric
from mlrun.learners.neighbours.storage import sparse_matrix, stays_sparse
from mlrun.support.errors import MlrunError
from mlrun.support.memory import require_memory
from mlrun.validation.baseline import class_weights


class ValueDifference:
    """Missing counts as one more label. A label that training lacks has the shares of all rows."""

    def __init__(self, train: Task, numeric: int) -> None:
        if train.kind != "classification":
            raise MlrunError(
                f"the distance vdm compares class shares, and '{train.target.name}' is numeric.",
                "Choose another distance, such as euclidean.",
            )
        attributes, classes = train.features.attributes, train.class_count
        self._is_nominal = np.array([not attribute.is_numeric for attribute in attributes])
        self._missing = np.array([len(attribute.labels) for attribute in attributes])
        self._first_label = np.cumsum(self._missing + 1) - self._missing - 1
        widths = np.where(self._is_nominal, classes, 1)
        self._first_column = widths.cumsum() - widths
        self._attributes = [Attribute(attributes[at].name) for at in np.repeat(np.arange(len(widths)), widths)]
        kinds = np.where(self._is_nominal, UNSCALED, numeric).repeat(widths)
        self.metric = Metric(kinds.astype(np.uint8))

        rows, columns, values = _cells(train.features)
        rows, labels = rows[self._is_nominal[columns]], self._labels(columns, values)
        size = (self._missing + 1).sum()
        places = labels * classes + train.classes[rows]
        counts = np.bincount(places, train.weights[rows], size * classes).reshape(size, classes)
        overall = class_weights(train)
        firsts = overall - np.add.reduceat(counts, self._first_label)
        counts = counts.astype(float)
        counts[self._first_label] = np.where(firsts > 1e-12 * overall, firsts, 0)
        counts[~counts.any(axis=1)] = overall
        shares = counts / counts.sum(axis=1, keepdims=True)
        # Measured from each first label's shares, so that sparse rows stay sparse.
        self._shares = shares - shares[self._first_label].repeat(self._missing + 1, axis=0)

    def recoded(self, table: Table) -> Table:
        rows, columns, values = _cells(table)
        nominal, classes = self._is_nominal[columns], self._shares.shape[1]
        shape = len(table), len(self._attributes)
        require_memory(48 * classes * len(rows), "the value difference metric")
        firsts = self._first_column[columns]
        shares = self._shares[self._labels(columns, values)]
        rows = np.concatenate([rows[~nominal], rows[nominal].repeat(classes)])
        columns = np.append(firsts[~nominal], firsts[nominal, None] + np.arange(classes))
        values = np.append(values[~nominal], shares)
        if stays_sparse(table):
            from scipy.sparse import csr_array

            return Table(self._attributes, csr_array((values, (rows, columns)), shape))
        cells = np.zeros(shape)
        cells[rows, columns] = values
        return Table(self._attributes, cells)

    def _labels(self, columns: np.ndarray, values: np.ndarray) -> np.ndarray:
        """The nominal ones among these cells, as positions among all columns' labels."""
        nominal = self._is_nominal[columns]
        columns, codes = columns[nominal], values[nominal]
        return self._first_label[columns] + np.fmin(codes, self._missing[columns]).astype(np.int64)


def _cells(table: Table) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The row, column and value of each cell that is not 0."""
    if stays_sparse(table):
        stored = sparse_matrix(table).tocoo()
        kept = stored.data != 0
        return stored.row[kept], stored.col[kept], stored.data[kept]
    rows, columns = np.nonzero(table.values)
    return rows, columns, table.values[rows, columns]

"""The value difference metric, as a recoding: each label becomes the class shares of its rows."""

from collections.abc import Sequence

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.neighbours.metric import UNSCALED, Metric
from mlrun.learners.neighbours.storage import sparse_matrix, stays_sparse
from mlrun.support.memory import require_memory
from mlrun.support.record import Record
from mlrun.support.stored import stored
from mlrun.validation.baseline import class_weights


@stored("value-difference")
class ValueDifference(Record):
    """Missing counts as one more label. A label that training lacks has the shares of all rows."""

    attributes: tuple[Attribute, ...]
    shares: np.ndarray
    """A row for each of `_places`, less that of the first label so that sparse rows stay sparse."""

    @classmethod
    def of(cls, train: Task) -> "ValueDifference":
        attributes, classes = train.features.attributes, train.class_count
        rows, columns, values = _cells(train.features)
        sizes = _sizes(attributes)
        cells = _places(attributes, columns, values) * classes + train.classes[rows]
        counts = np.bincount(cells, train.weights[rows], sizes.sum() * classes)
        counts = counts.reshape(-1, classes).astype(float)
        firsts, overall = sizes.cumsum() - sizes, class_weights(train)
        rest = overall - np.add.reduceat(counts, firsts)
        counts[firsts] = np.where(rest > 1e-12 * overall, rest, 0)
        counts[~counts.any(axis=1)] = overall
        shares = counts / counts.sum(axis=1, keepdims=True)
        return cls(attributes, shares - shares[firsts].repeat(sizes, axis=0))

    def metric(self, numeric: int) -> Metric:
        """For recoded tables. `numeric` is the kind of the columns that were numeric already."""
        kinds = np.where(self._is_nominal, UNSCALED, numeric).astype(np.uint8)
        return Metric(kinds.repeat(self._widths))

    def recoded(self, table: Table) -> Table:
        rows, columns, values = _cells(table)
        nominal, classes = self._is_nominal[columns], self.shares.shape[1]
        require_memory(48 * classes * len(rows), "the value difference metric")
        firsts = (self._widths.cumsum() - self._widths)[columns]
        shares = self.shares[_places(self.attributes, columns[nominal], values[nominal])]
        rows = np.append(rows[~nominal], rows[nominal].repeat(classes))
        columns = np.append(firsts[~nominal], firsts[nominal, None] + np.arange(classes))
        values = np.append(values[~nominal], shares)
        sources = np.arange(len(self.attributes)).repeat(self._widths)
        attributes = [Attribute(self.attributes[at].name) for at in sources]
        if stays_sparse(table):
            from scipy.sparse import csr_array

            shape = len(table), len(attributes)
            return Table(attributes, csr_array((values, (rows, columns)), shape))
        cells = np.zeros((len(table), len(attributes)))
        cells[rows, columns] = values
        return Table(attributes, cells)

    @property
    def _is_nominal(self) -> np.ndarray:
        return np.array([attribute.is_nominal for attribute in self.attributes])

    @property
    def _widths(self) -> np.ndarray:
        return np.where(self._is_nominal, self.shares.shape[1], 1)


def _sizes(attributes: Sequence[Attribute]) -> np.ndarray:
    return np.array([len(attribute.labels) + 1 for attribute in attributes])


def _places(attributes: Sequence[Attribute], columns: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Cells as positions among all the attributes' labels. Each attribute ends with a place for
    missing, which is the only one that a numeric attribute has."""
    sizes = _sizes(attributes)
    codes = np.fmin(np.abs(values), sizes[columns] - 1).astype(np.int64)
    return (sizes.cumsum() - sizes)[columns] + codes


def _cells(table: Table) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The row, column and value of each cell that is not 0."""
    if stays_sparse(table):
        stored = sparse_matrix(table).tocoo()
        kept = stored.data != 0
        return stored.row[kept], stored.col[kept], stored.data[kept]
    rows, columns = np.nonzero(table.values)
    return rows, columns, table.values[rows, columns]

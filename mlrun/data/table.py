"""Rows and columns of values, dense or sparse, that folds share without copying."""

import threading
from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.support.memory import require_memory_per_job

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Derived = TypeVar("Derived")
_Items = TypeVar("_Items", bound=Sequence[Any] | np.ndarray)


class Table:
    """Immutable. `take` gives a view: the positions `rows` in the table `source`. A view copies
    its values only when asked, so a kernel can read `source` in place, and work that does not
    depend on the fold is done once, by `source.derived`."""

    def __init__(self, attributes: Sequence[Attribute], cells: Any) -> None:
        """`cells` is a 2-D float array, best column by column in memory, or a scipy CSR array."""
        self.attributes = tuple(attributes)
        self.is_sparse = not isinstance(cells, np.ndarray)
        self._cells: Any = cells if self.is_sparse else read_only(np.asarray(cells, np.float64))
        self._source: Table | None = None
        self._rows: np.ndarray | None = None
        self._derived: dict[Hashable, Any] = {}
        self._lock = threading.RLock()

    def __len__(self) -> int:
        return self._cells.shape[0] if self._rows is None else len(self._rows)

    def __reduce__(self) -> tuple[Any, ...]:
        return Table, (self.attributes, self.cells)

    @property
    def source(self) -> "Table":
        """The table that this one was taken from. It holds test rows too: learn from `rows`."""
        return self if self._source is None else self._source

    @property
    def rows(self) -> np.ndarray:
        return np.arange(len(self)) if self._rows is None else self._rows

    @property
    def cells(self) -> Any:
        """The values in the form in which they are stored, dense or sparse."""
        return self._cells if self._rows is None else self.derived(Table._gathered)

    @property
    def values(self) -> np.ndarray:
        """The values as a read-only dense array."""
        return self.derived(Table._densified) if self.is_sparse else self.cells

    @property
    def by_column(self) -> Any:
        """A sparse table's cells as compressed columns."""
        return self.derived(Table._by_column)

    def column(self, position: int) -> np.ndarray:
        if self.is_sparse:
            # scipy's indexing takes ten times as long, which shows over thousands of columns.
            stored, whole = self.source.by_column, np.zeros(len(self.source))
            start, end = stored.indptr[:-1][position], stored.indptr[1:][position]
            np.add.at(whole, stored.indices[start:end], stored.data[start:end])
        else:
            whole = self._cells[:, position]
        return whole if self._rows is None else whole[self._rows]

    def take(self, rows: "ArrayLike") -> "Table":
        """A view of the rows at these positions, which may repeat, or of those in a mask."""
        rows = positions(rows)
        view = Table(self.attributes, self._cells)
        view._source = self.source
        view._rows = read_only(rows if self._rows is None else self._rows[rows])
        return view

    def select(self, columns: Sequence[int]) -> "Table":
        columns = list(columns)
        if len(columns) == len(self.attributes) and columns == list(range(len(columns))):
            return self
        attributes = [self.attributes[column] for column in columns]
        if columns and columns == list(range(columns[0], columns[-1] + 1)):
            return Table(attributes, self.cells[:, columns[0] : columns[-1] + 1])
        return Table(attributes, self.cells[:, columns])

    def derived(self, compute: Callable[..., Derived], *arguments: Hashable) -> Derived:
        """`compute(self, *arguments)`, worked out once and kept for as long as this table."""
        key = (compute, *arguments)
        with self._lock:
            if key not in self._derived:
                self._derived[key] = compute(self, *arguments)
            return self._derived[key]

    def _gathered(self) -> Any:
        if self.is_sparse:
            return self._cells[self._rows]
        require_memory_per_job(8 * len(self) * len(self.attributes), "a copy of a fold")
        if self._cells.flags.f_contiguous:
            return read_only(self._cells.T.take(self.rows, axis=1).T)
        return read_only(self._cells[self._rows])

    def _densified(self) -> np.ndarray:
        require_memory_per_job(
            8 * len(self) * len(self.attributes),
            f"a dense table of {len(self):,} rows and {len(self.attributes):,} columns",
            "Use fewer columns, or a learner that keeps data sparse.",
        )
        return read_only(self.cells.toarray(order="F"))

    def _by_column(self) -> Any:
        return self.cells.tocsc()


def side_by_side(parts: Sequence[Table]) -> Table:
    if len(parts) == 1:
        return parts[0]
    attributes = [attribute for part in parts for attribute in part.attributes]
    if any(part.is_sparse for part in parts):
        from scipy.sparse import csr_array, hstack

        return Table(attributes, hstack([csr_array(part.cells) for part in parts], format="csr"))
    cells: Any = np.empty((len(parts[0]), len(attributes)), order="F")
    return Table(attributes, np.concatenate([part.cells for part in parts], axis=1, out=cells))


def positions(rows: "ArrayLike") -> np.ndarray:
    rows = np.asarray(rows)
    return np.flatnonzero(rows) if rows.dtype == bool else np.ascontiguousarray(rows, np.int64)


def spread(items: _Items, most: int) -> _Items:
    """At most so many of the items, from all over."""
    return items[:: len(items) // most + 1]  # type: ignore[return-value]


def read_only(array: np.ndarray) -> np.ndarray:
    view = array.view()
    view.flags.writeable = False
    return view

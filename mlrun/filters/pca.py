"""Principal components."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.encoding import Encoding
from mlrun.data.table import Table, side_by_side
from mlrun.data.task import Task
from mlrun.filters.column_filter import NOMINAL, NUMERIC, ColumnFilter
from mlrun.filters.filter import Transform, filters, fitted
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.support.memory import require_memory_per_job
from mlrun.support.stored import stored
from mlrun.support.text import aligned, counted

LARGEST_FULL_ANALYSIS = 5_000
"""The most rows or columns, whichever are fewer, for which every component is worked out."""

_LARGEST_VALUE = 1e150
_TERMS_SHOWN = 5


@stored("principal-components")
@dataclass(frozen=True, eq=False)
class Components(Transform):
    columns: np.ndarray
    encoding: Encoding
    centre: np.ndarray
    axes: np.ndarray
    """A row for each column of the encoding, and a column for each component."""
    shares: np.ndarray
    """Each component's share of the variance."""

    def apply(self, features: Table) -> Table:
        matrix = self.encoding.matrix(features.select(self.columns.tolist()), limit=_LARGEST_VALUE)
        require_memory_per_job(
            16 * len(features) * len(self.shares),
            f"{counted(len(self.shares), 'principal component')} of {len(features):,} rows",
            "Give pca fewer --components.",
        )
        if self.encoding.is_sparse:
            scores = matrix @ self.axes - self.centre @ self.axes
        else:
            matrix -= self.centre
            scores = (self.axes.T @ matrix.T).T
        names = [Attribute(f"pc{number}") for number in range(1, len(self.shares) + 1)]
        components = Table(names, np.asfortranarray(scores))
        others = np.delete(np.arange(len(features.attributes)), self.columns).tolist()
        return side_by_side([components, features.select(others)]) if others else components

    def describe(self) -> str:
        names, rows = self.encoding.names, []
        for at, axis in enumerate(self.axes.T):
            largest = np.argsort(-np.abs(axis), kind="stable")[:_TERMS_SHOWN]
            terms = " ".join(f"{axis[column]:+.3f} {names[column]}" for column in largest)
            more = " ..." if len(axis) > _TERMS_SHOWN else ""
            rows.append((f"  pc{at + 1}", f"{self.shares[at]:.1%}", terms + more))
        title = f"{counted(len(rows), 'principal component')}, with {self.shares.sum():.1%}"
        return f"{title} of the variance:\n{aligned(rows, '<><')}" if rows else "No column varies."


@filters.register("pca")
@dataclass(frozen=True, kw_only=True)
class Pca(ColumnFilter):
    """Replace columns with their principal components."""

    variance: float = option(0.95, "The share of the variance to keep.", above=0, at_most=1)
    components: int | None = option(None, "Keep this many, whatever their variance.", at_least=1)
    standardise: bool = option(True, "First give each numeric column the same variance.")

    def fit(self, train: Task, seed: int) -> tuple[Components, Task]:
        return fitted(self._components(train), train)

    def _components(self, train: Task) -> Components:
        columns = self.chosen(train, NUMERIC + NOMINAL)
        chosen = train.features.select(columns.tolist())
        encoding = Encoding.fit(chosen, train.weights, "standardise" if self.standardise else "off")
        matrix = encoding.matrix(chosen, limit=_LARGEST_VALUE)
        rows = _CentredMatrix(matrix, train.weights / (train.weights.sum() or 1))
        variances, axes = self._analysed(rows)
        shares = variances / (rows.total or 1)
        wanted = self.components or np.searchsorted(shares.cumsum(), self.variance - 1e-12) + 1
        count = min(int(wanted), np.count_nonzero(variances > rows.rounding))
        axes = rows.as_axes(axes[:, :count])
        return Components(columns, encoding, rows.centre, axes, shares[:count])

    def _analysed(self, rows: "_CentredMatrix") -> tuple[np.ndarray, np.ndarray]:
        """Eigenvalues, falling, and eigenvectors of the rows' or the columns' inner products."""
        size = min(rows.shape)
        if size > 1_000 and self.components and self.components < size / 10 and rows.total:
            from scipy.sparse.linalg import LinearOperator, eigsh

            products = LinearOperator((size, size), rows.times_products, dtype=float)
            variances, vectors = eigsh(products, self.components, v0=np.cos(np.arange(size)))
        elif size <= LARGEST_FULL_ANALYSIS:
            variances, vectors = np.linalg.eigh(rows.products())
        else:
            raise MlrunError(
                f"pca cannot find every component of {rows.shape[0]:,} rows and "
                f"{rows.shape[1]:,} columns, as both are over {LARGEST_FULL_ANALYSIS:,}.",
                f"Give it --components, below {size // 10:,}.",
            )
        return variances[::-1], vectors[:, ::-1]


class _CentredMatrix:
    """Weighted, centred rows, as `tall - outer(left, right)` so that sparse ones stay sparse.
    Wide data is held transposed, since the smaller side's inner products give the same axes.
    A dense matrix is overwritten."""

    def __init__(self, matrix: Any, shares: np.ndarray) -> None:
        self.shape = matrix.shape
        self.centre = shares @ matrix
        roots, offsets = np.sqrt(shares), self.centre
        if isinstance(matrix, np.ndarray):
            # The second pass removes what rounding leaves of a constant column.
            matrix -= self.centre
            matrix -= shares @ matrix
            offsets = np.zeros_like(offsets)
            matrix *= roots[:, None]
            scaled, cells = matrix, matrix.ravel("K")
        else:
            scaled = matrix * roots[:, None]
            cells = scaled.data
        squares = float(cells @ cells)
        self.rounding = squares * 1e-13
        self.total = max(squares - float(offsets @ offsets), 0)
        self.is_wide = self.shape[1] > self.shape[0]
        self.tall = scaled.T if self.is_wide else scaled
        self.left, self.right = (offsets, roots) if self.is_wide else (roots, offsets)

    def products(self) -> np.ndarray:
        products = self.tall.T @ self.tall
        mixed = np.outer(self.left @ self.tall - self.left @ self.left / 2 * self.right, self.right)
        return (products if isinstance(products, np.ndarray) else products.toarray()) - (
            mixed + mixed.T
        )

    def times_products(self, vector: np.ndarray) -> np.ndarray:
        long = self._times(vector.ravel())
        return long @ self.tall - self.left @ long * self.right

    def as_axes(self, vectors: np.ndarray) -> np.ndarray:
        """Of length 1, and with the largest loading positive."""
        if not vectors.size:
            return np.zeros((self.shape[1], 0))
        axes = self._times(vectors) if self.is_wide else vectors
        sizes = np.abs(axes)
        largest = (sizes >= sizes.max(axis=0) * (1 - 1e-9)).argmax(axis=0)
        axes = axes / axes[largest, np.arange(axes.shape[1])]
        return axes / np.linalg.norm(axes, axis=0)

    def _times(self, vectors: np.ndarray) -> np.ndarray:
        return self.tall @ vectors - np.multiply.outer(self.left, self.right @ vectors)

"""SMOTE (Chawla and others, 2002): new rows of a small class, between rows that are neighbours."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlrun.data.encoding import Encoding
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.cells import numbers_and_labels
from mlrun.filters.class_sizes import BYTES_FOR_A_ROW, ONLY_FOR_CLASSES
from mlrun.filters.column_filter import label_codes
from mlrun.filters.filter import Filter, Unchanged, filters, require_class
from mlrun.spec.options import option
from mlrun.support.memory import require_memory_per_job
from mlrun.support.text import counted
from mlrun.validation.own_seed import own_seed_option, seed_of

_MOST_CANDIDATES = 5_000
"""A larger class is cut into random parts of this size, so that time grows with the rows."""
_CELLS_AT_ONCE = 2**17
_UNITS = 1e9


@filters.register("smote")
@dataclass(frozen=True, kw_only=True)
class Smote(Filter):
    """Add training rows to the smaller classes, each between a row and one of its neighbours."""

    ratio: float = option(
        1.0, "The fewest rows of a class, as a share of the largest's.", above=0, at_most=1
    )
    percent: float | None = option(
        None, "Instead, add this many rows to one class.", at_least=0, at_most=10**6
    )
    label: str | None = option(
        None, "That class, by name or position from 1; by default the smallest."
    )
    neighbours: int = option(
        5, "How many nearest rows of its class a row pairs with.", at_least=1, at_most=100
    )
    own_seed: int | None = own_seed_option()

    def fit(self, train: Task, seed: int) -> tuple[Unchanged, Task]:
        require_class(train, self.name, ONLY_FOR_CLASSES)
        rng = np.random.default_rng(seed_of(self, seed) % 2**32)
        additions = self._additions(train)
        summary = Unchanged(f"Added {counted(additions.sum(), 'synthetic training row')}.")
        if not additions.any():
            return summary, train
        width = 0 if train.features.is_sparse else len(train.features.attributes)
        require_memory_per_job(
            (BYTES_FOR_A_ROW + 40 * width) * float(additions.sum()), "adding synthetic rows"
        )
        comparable = numbers_and_labels(train.features)
        encoding = Encoding.fit(comparable, train.weights, "normalise", merge_binary=False)
        parents, partners = [], []
        for code in np.flatnonzero(additions):
            rows = rng.permutation(np.flatnonzero((train.classes == code) & train.is_counted))
            parts = np.array_split(rows, -(-len(rows) // _MOST_CANDIDATES))
            matrices = (encoding.matrix(comparable.take(part)) for part in parts)
            k = min(self.neighbours, len(parts[-1]) - 1)
            near = np.vstack([p[_nearest(m, k)] for p, m in zip(parts, matrices, strict=True)])
            turns = np.arange(additions[code]) % len(rows)
            parents.append(rows[turns])
            partners.append(near[turns, rng.integers(near.shape[1], size=len(turns))])
        return summary, _with_rows_between(
            train, np.concatenate(parents), np.concatenate(partners), rng
        )

    def _additions(self, train: Task) -> np.ndarray:
        """How many rows each class gets."""
        sizes = np.bincount(train.classes[train.is_counted], minlength=train.class_count)
        if self.percent is None:
            wanted = (sizes.max() * self.ratio - sizes).clip(0) * (sizes > 0)
        else:
            wanted = sizes * self.percent / 100
        if self.percent is not None or self.label is not None:
            wanted *= np.arange(len(sizes)) == self._code(train, sizes)
        return np.floor(wanted + 0.5).astype(np.int64)

    def _code(self, train: Task, sizes: np.ndarray) -> int:
        if self.label is None:
            return int(np.where(sizes > 0, sizes, np.inf).argmin())
        return label_codes(train.target, [self.label], self.name)[0]


def _nearest(matrix: Any, k: int) -> np.ndarray:
    """Each row's k nearest others, in the order of the rows; a lone row has only itself."""
    count = matrix.shape[0]
    # Distances are rounded to whole units, so that the last bits of a product break no tie.
    squares, factors = _UNITS * (matrix * matrix).sum(axis=1), -2 * _UNITS * matrix
    batches = count * max(matrix.shape) // _CELLS_AT_ONCE + 1
    found = np.zeros((count, max(k, 1)), np.int64)
    for rows in np.array_split(np.arange(count), min(batches, count)):
        own = matrix[rows] if isinstance(matrix, np.ndarray) else matrix[rows].toarray()
        distances, each = np.add(own @ factors.T, squares, order="C"), np.arange(len(rows))
        np.rint(distances, out=distances)
        taken = rows
        for rank in range(k):  # for a few neighbours, far quicker than argpartition
            distances[each, taken] = np.inf
            found[rows, rank] = taken = distances.argmin(axis=1)
    return np.sort(found, axis=1)


def _with_rows_between(
    train: Task, parents: np.ndarray, partners: np.ndarray, rng: np.random.Generator
) -> Task:
    """A new row has its parent's class, weight and group, and the later of the two times."""
    if train.groups is None:
        train = replace(train, groups=np.arange(len(train)))
    assert train.groups is not None
    grown = train.take(np.append(np.arange(len(train)), parents))
    cells = _cells_between(train.features, parents, partners, rng.random(len(parents)))
    times = train.times
    if times is not None:
        times = np.append(times, np.maximum(times[parents], times[partners]))
    earlier = np.full(len(train), np.nan) if train.partners is None else train.partners
    return replace(
        grown,
        features=Table(train.features.attributes, cells),
        times=times,
        partners=np.append(earlier, train.groups[partners]),
    )


def _cells_between(
    features: Table, parents: np.ndarray, partners: np.ndarray, shares: np.ndarray
) -> Any:
    """The table's cells and then the new rows. Numbers are mixed; labels and texts come from the
    nearer of the two rows, and so does a cell that either lacks."""
    is_parent_nearer = shares < 0.5
    near = features.take(np.where(is_parent_nearer, parents, partners)).cells
    far = features.take(np.where(is_parent_nearer, partners, parents)).cells
    shares = np.minimum(shares, 1 - shares)[:, None]
    is_numeric = np.array([each.is_numeric for each in features.attributes], bool)
    moves = far * shares - near * shares
    if not features.is_sparse:
        return np.vstack([features.cells, near + np.nan_to_num(moves) * is_numeric])
    from scipy.sparse import vstack

    moves = moves.tocsr()
    moves.data = np.nan_to_num(moves.data) * is_numeric[moves.indices]
    return vstack([features.cells, near + moves], format="csr")

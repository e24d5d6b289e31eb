"""Estimated Shapley values, for a model of any kind."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from mlrun.analysis.contributions.explainer import Explainer, column_terms
from mlrun.data.table import Table
from mlrun.support.threads import thread_map

_CELLS_AT_ONCE = 200_000
_MOST_COLUMNS_FOR_ALL_ROWS, _ROWS_IF_WIDE = 100, 8


class Sampled(Explainer):
    """Turns each background row into the row to explain, a column at a time in a random order, and
    credits each change in the prediction to its column (Štrumbelj and Kononenko, 2014)."""

    is_sampled = True

    def __init__(
        self, predict: Callable[[Table], np.ndarray], background: Table, seed: int = 0
    ) -> None:
        width = len(background.attributes)
        if width > _MOST_COLUMNS_FOR_ALL_ROWS:
            background = background.take(np.arange(len(background))[:_ROWS_IF_WIDE])
        self._predict, self._background = predict, background
        self._starts = predict(background).reshape(len(background), -1)
        self.baseline, self.terms = self._starts.mean(axis=0), column_terms(range(width))
        # Every row gets the same orders, so that its reasons do not depend on the other rows.
        random = np.random.default_rng(seed)
        orders = [random.permutation(width) for _ in range(0, len(background), 2)]
        self._orders = [each for order in orders for each in (order, order[::-1])]

    def contributions(self, features: Table, mix: np.ndarray) -> np.ndarray:
        def from_background(at: int) -> np.ndarray:
            start, order = self._background.take([at]).values[0], self._orders[at]
            differs = (values != start) & ~(np.isnan(values) & np.isnan(start))
            rows, turns = np.nonzero(differs[:, order])
            changes = np.zeros(values.shape)
            if len(rows):
                reached = np.concatenate([
                    (self._predict(table).reshape(len(table), -1) * mix[rows[part]]).sum(axis=1)
                    for part, table in _mixed_rows(features, start, order.argsort(), rows, turns)
                ])  # fmt: skip
                is_first = np.diff(rows, prepend=-1) > 0
                before = np.where(is_first, (mix @ self._starts[at])[rows], np.roll(reached, 1))
                changes[rows, order[turns]] = reached - before
            return changes

        values, count = features.values, len(self._background)
        return np.asarray(sum(thread_map(from_background, range(count)))) / count


def _mixed_rows(
    features: Table, start: np.ndarray, turn_of: np.ndarray, rows: np.ndarray, turns: np.ndarray
) -> Iterator[tuple[slice, Table]]:
    """Each of `rows` with its own cells up to its turn, and those of `start` after that."""
    cells, size = features.cells, len(start)
    if features.is_sparse:
        from scipy.sparse import csr_array

        size, start = cells.nnz // len(features) + np.count_nonzero(start), csr_array(start[None])
    step = _CELLS_AT_ONCE // (size + 10) + 1
    for first in range(0, len(rows), step):
        part = slice(first, first + step)
        own, limits = cells[rows[part]], turns[part]
        if features.is_sparse:
            others: Any = start[np.zeros(len(limits), int)]
            own.data[turn_of[own.indices] > limits.repeat(np.diff(own.indptr))] = 0
            others.data[turn_of[others.indices] <= limits.repeat(np.diff(others.indptr))] = 0
            yield part, Table(features.attributes, own + others)
        else:
            yield part, Table(features.attributes, np.where(turn_of <= limits[:, None], own, start))

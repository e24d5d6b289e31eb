"""Weka's linear regression for every node of a tree at once.

A tree has thousands of small nodes, so those of a like shape are stacked and solved together.
"""

import numpy as np

from mlrun.learners.linear.column_selection import COLLINEAR_STRENGTH

_RIDGE = 1e-8
_CELLS_AT_ONCE = 2**20


def fit_nodes(
    cells: np.ndarray,
    weights: np.ndarray,
    rows: np.ndarray,
    sizes: np.ndarray,
    offered: np.ndarray,
    drop_collinear: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """`cells` has the outcome in its last column. Each node has the next `sizes[node]` of `rows`,
    and may use the columns `offered[node]`. Gives each node's slopes with the intercept last, and
    its root mean squared error."""
    starts, widths, last = sizes.cumsum() - sizes, offered.sum(axis=1), offered.shape[1]
    coefficients, errors = np.zeros((len(sizes), last + 1)), np.zeros(len(sizes))
    shapes = widths * 64 + np.frexp(sizes)[1]
    for shape in np.unique(shapes):
        alike = np.flatnonzero(shapes == shape)
        steps, width = np.arange(sizes[alike].max()), widths[alike[0]]
        step = max(1, _CELLS_AT_ONCE // (max(len(steps), width) * (width + 1)))
        for nodes in np.split(alike, range(step, len(alike), step)):
            # A shorter node repeats its first row, with no weight.
            is_real = steps < sizes[nodes, None]
            own = rows[starts[nodes, None] + steps * is_real]
            columns = offered[nodes].nonzero()[1].reshape(len(nodes), width)
            columns = np.column_stack([columns, np.full(len(nodes), last)])
            stack = _Stack(cells[own[:, None, :], columns[:, :, None]], weights[own] * is_real)
            coefficients[nodes[:, None], columns], errors[nodes] = stack.solved(drop_collinear)
    return coefficients, errors


class _Stack:
    """Regressions of one shape: [node, column, row], with the outcome as the last column."""

    def __init__(self, cells: np.ndarray, weights: np.ndarray) -> None:
        self.totals, self.rows = weights.sum(axis=1), np.count_nonzero(weights, axis=1)
        firsts = cells[:, :, 0].copy()
        cells -= firsts[:, :, None]  # leaves a constant column exactly 0
        centres = (cells @ weights[:, :, None])[:, :, 0] / self.totals[:, None]
        cells -= centres[:, :, None]
        cells *= np.sqrt(weights)[:, None, :]
        products = cells @ cells.transpose(0, 2, 1)
        squares, freedom = products.diagonal(axis1=1, axis2=2), np.maximum(self.totals - 1, 1)
        self.kept = squares[:, :-1] > 0
        self.spreads = np.sqrt(np.where(squares > 0, squares / freedom[:, None], 1))
        self.products = products / self.spreads[:, :, None] / self.spreads[:, None, :]
        self.cells, self.means = cells, firsts + centres

    def solved(self, drop_collinear: bool) -> tuple[np.ndarray, np.ndarray]:
        """The slopes with the intercept last, and the root mean squared errors."""
        everything = np.arange(len(self.kept))
        slopes = self._slopes(everything)
        nodes = everything if drop_collinear and slopes.size else everything[:0]
        while len(
            nodes := nodes[np.abs(slopes[nodes]).max(axis=1, initial=0) > COLLINEAR_STRENGTH]
        ):
            self.kept[nodes, _strengths(slopes[nodes]).argmax(axis=1)] = False
            slopes[nodes] = self._slopes(nodes)
        errors = self._errors(everything, slopes)
        full_errors, spare = errors.copy(), self.rows - self.kept.sum(axis=1) - 1
        nodes = everything[errors > 0]
        while len(nodes := nodes[self.kept[nodes].any(axis=1)]):
            weakest = np.where(self.kept[nodes], _strengths(slopes[nodes]), np.inf).argmin(axis=1)
            self.kept[nodes, weakest] = False
            fewer = self._slopes(nodes)
            worse = self._errors(nodes, fewer)
            gains = spare[nodes] * (worse - errors[nodes]) < 2 * full_errors[nodes]
            nodes = nodes[gains]
            slopes[nodes], errors[nodes] = fewer[gains], worse[gains]
        slopes *= self.spreads[:, -1:] / self.spreads[:, :-1]
        intercepts = self.means[:, -1] - (slopes * self.means[:, :-1]).sum(axis=1)
        return np.column_stack([slopes, intercepts]), np.sqrt(errors / self.totals)

    def _slopes(self, nodes: np.ndarray) -> np.ndarray:
        """Of the standardised outcome on the standardised columns that are kept."""
        kept, products = self.kept[nodes], self.products[nodes]
        gram = products[:, :-1, :-1] * (kept[:, :, None] & kept[:, None, :])
        ridges = np.maximum(_RIDGE, 1e-13 * self.totals[nodes])
        gram += np.eye(kept.shape[1]) * ridges[:, None, None]
        return np.linalg.solve(gram, products[:, :-1, -1:] * kept[:, :, None])[:, :, 0]

    def _errors(self, nodes: np.ndarray, slopes: np.ndarray) -> np.ndarray:
        spreads = self.spreads[nodes]
        mix = np.column_stack([slopes * spreads[:, -1:] / spreads[:, :-1], -np.ones(len(nodes))])
        cells = self.cells if len(nodes) == len(self.cells) else self.cells[nodes]
        return np.square(mix[:, None, :] @ cells).sum(axis=(1, 2))


def _strengths(slopes: np.ndarray) -> np.ndarray:
    """Rounded, so that copies of a column tie and the first of them goes."""
    return np.abs(slopes).round(6)

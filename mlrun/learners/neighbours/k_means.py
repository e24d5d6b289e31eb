"""k-means on numeric and nominal columns, by the rules of Weka's SimpleKMeans.

A missing value is the mean or the commonest label. A squared distance adds each numeric
difference, as a share of the column's range, and 1 for each label that differs.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.encoding import ColumnStatistics, fill_values
from mlrun.data.table import Table
from mlrun.learners.neighbours import k_means_kernel
from mlrun.support.java_random import JavaRandom
from mlrun.support.memory import require_memory_per_job
from mlrun.support.stored import stored
from mlrun.support.threads import available_jobs, thread_map
from mlrun.validation.learner import Model
from mlrun.validation.predictions import certain

_FARTHEST = 1e140  # so that sums of squares stay finite
_FEWEST_PRODUCT_COLUMNS = 24
_CELLS_PER_PRODUCT = 2**19
_THREADED_DIFFERENCES = 4_000_000


@stored("point-scaling")
@dataclass(frozen=True, eq=False)
class Scaling:
    """Between a table's values and the points that are clustered."""

    attributes: tuple[Attribute, ...]
    fills: np.ndarray
    offsets: np.ndarray
    spreads: np.ndarray
    """Infinite for a constant column, which then counts for nothing."""

    @classmethod
    def of(cls, table: Table, weights: np.ndarray, normalise: bool = True) -> "Scaling":
        statistics = ColumnStatistics.of(table, weights)
        offsets, spreads = statistics.scaling("normalise" if normalise else "off")
        if normalise:
            spreads = np.where(statistics.highs > statistics.lows, spreads, np.inf)
        numeric = np.array([attribute.is_numeric for attribute in table.attributes], bool)
        fills = fill_values(table, weights, statistics)
        return cls(table.attributes, fills, offsets * numeric, np.where(numeric, spreads, 1.0))

    def points(self, table: Table) -> np.ndarray:
        require_memory_per_job(
            32 * len(table) * len(table.attributes),
            f"measuring {len(table):,} rows in {len(table.attributes):,} dense columns",
            "Use fewer columns, as with --filter 'pca --components 100'.",
        )
        return self.scaled(np.array(table.values, order="C"), slice(None))

    def scaled(self, cells: np.ndarray, columns: slice | np.ndarray) -> np.ndarray:
        """Overwrites the cells, which are of these columns."""
        np.copyto(cells, self.fills[columns], where=np.isnan(cells))
        cells /= 2  # halves cannot overflow when they are subtracted
        cells -= self.offsets[columns] / 2
        with np.errstate(over="ignore"):
            cells /= self.spreads[columns] / 2
        return cells.clip(-_FARTHEST, _FARTHEST, out=cells)

    def table(self, points: np.ndarray) -> Table:
        spreads = np.where(np.isinf(self.spreads), 0, self.spreads)
        # In halves, since a range may be wider than the largest float.
        return Table(self.attributes, (points * (spreads / 2) + self.offsets / 2) * 2)


class Clusters(NamedTuple):
    centres: np.ndarray
    """As points. Clusters that lost all their weight are gone."""
    members: np.ndarray
    """Each point's cluster."""
    error: float
    """The weighted sum of the squared distances to the centres."""
    passes: int
    """Including the last, in which nothing moved."""
    starts: np.ndarray
    """The first centres."""


@stored("nearest-centre-model")
@dataclass(frozen=True, eq=False)
class NearestCentre(Model):
    """A clustering that is kept for new rows. Its classes are the clusters."""

    scaling: Scaling
    centres: np.ndarray
    """As points."""
    clusters: np.ndarray
    """The cluster of each centre."""
    description: str

    def __post_init__(self) -> None:
        shape = len(self.clusters), len(self.scaling.attributes)
        if self.centres.shape != shape or not 0 <= self.clusters.max() < len(self.clusters):
            raise ValueError("the centres do not fit the attributes")

    def predict(self, features: Table) -> np.ndarray:
        points = KMeans(
            self.scaling.attributes, self.scaling.points(features), np.ones(len(features))
        )
        return certain(self.clusters[points.nearest(self.centres)[0]], self.clusters.max() + 1)

    def describe(self) -> str:
        return self.description


class KMeans:
    """Weighted points, prepared once for any number of k-means runs."""

    def __init__(self, attributes: tuple[Attribute, ...], points: Any, weights: np.ndarray) -> None:
        self.points = points
        self.weights = np.ascontiguousarray(weights)
        self._nominal = np.array([not attribute.is_numeric for attribute in attributes], bool)
        self._labels = self._nominal * np.array([max(len(a.labels), 1) for a in attributes], int)
        self._firsts = np.where(self._nominal, self._labels.cumsum() - self._labels, -1)

    def k_means_plus_plus(self, count: int, random: JavaRandom) -> np.ndarray:
        """Starting centres by k-means++; fewer where there are fewer distinct points."""
        chosen: list[int] = []
        squares, cumulative = np.full(len(self.weights), np.inf), self.weights.cumsum()
        while len(chosen) < count and cumulative[-1] > 0:
            drawn = cumulative.searchsorted(random.uniform() * cumulative[-1], "right")
            chosen.append(int(min(drawn, cumulative.argmax())))
            squares = np.minimum(squares, self._squares_to(self.dense_points(chosen[-1:])))
            cumulative = (self.weights * squares).cumsum()
        return self.dense_points(chosen)

    def nearest(self, centres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each point's nearest centre, the first on a tie, and its distance but for rounding."""
        members, bounds = self._unassigned()
        self._assign(centres, members, bounds)
        return members, bounds[0]

    def run(self, starts: np.ndarray, most_passes: int = 500) -> Clusters:
        centres, passes = starts, 0
        members, bounds = self._unassigned()
        while passes < most_passes:
            passes += 1
            if not self._assign(centres, members, bounds):
                break
            sizes = np.bincount(members, self.weights, len(centres))
            if not sizes.all():
                # These points have no weight, and their cluster is gone.
                bounds[0, sizes[members] == 0] = np.inf
                members = (np.cumsum(sizes > 0) - 1).clip(min=0)[members]
            moved = self._centres(members, sizes[sizes > 0])
            shifts = np.sqrt(self._squares(moved, centres[sizes > 0]))
            bounds[0] += shifts[members]
            bounds[1] -= shifts.max()
            centres = moved
        return Clusters(centres, members, self._error(centres, members), passes, starts)

    def dense_points(self, rows: list[int]) -> np.ndarray:
        return self.points[rows]

    def _squares_to(self, centre: np.ndarray) -> np.ndarray:
        """From every point to one, which is given as a row."""
        return self._squares(self.points, centre)

    def _error(self, centres: np.ndarray, members: np.ndarray) -> float:
        return float(self.weights @ self._squares(self.points, centres[members]))

    def _unassigned(self) -> tuple[np.ndarray, np.ndarray]:
        return np.full(len(self.weights), -1), np.zeros((2, len(self.weights)))

    def _assign(self, centres: np.ndarray, members: np.ndarray, bounds: np.ndarray) -> int:
        """Updates `members` and Hamerly's two `bounds`, and counts the points that moved."""
        moves = self._assign_clear_cases(centres, members, bounds)
        by_column = np.ascontiguousarray(centres.T)
        jobs = available_jobs() if self.points.size * len(centres) > _THREADED_DIFFERENCES else 1
        size = len(self.points) // jobs + 1

        def assign(start: int) -> int:
            part = slice(start, start + size)
            points, upper, lower = self.points[part], bounds[0, part], bounds[1, part]
            return k_means_kernel.assign(
                points, by_column, self._firsts, members[part], upper, lower
            )

        return moves + sum(thread_map(assign, range(0, len(self.points), size)))

    def _assign_clear_cases(
        self, centres: np.ndarray, members: np.ndarray, bounds: np.ndarray
    ) -> int:
        """In many dimensions a matrix product is much faster than the kernel, which then skips
        the points whose nearest centre rounding leaves in no doubt."""
        width = len(self._nominal)
        if width < _FEWEST_PRODUCT_COLUMNS or self._nominal.any() or len(centres) < 4:
            return 0
        sizes = np.einsum("ij,ij->i", centres, centres)

        def assign(rows: np.ndarray) -> int:
            points, each = self.points[rows], np.arange(len(rows))
            own = np.einsum("ij,ij->i", points, points)
            totals = points @ (-2 * centres.T) + sizes
            best = totals.argmin(axis=1)
            doubt = 1e-15 * (width + 8) * (own + sizes.max())
            upper = totals[each, best] + own + doubt
            totals[each, best] = np.inf
            lower = totals.min(axis=1) + own - doubt
            clear = upper < lower
            moves = np.count_nonzero(members[rows[clear]] != best[clear])
            members[rows[clear]] = best[clear]
            bounds[:, rows[clear]] = np.sqrt([upper[clear], lower[clear]])
            return int(moves)

        unsure = np.flatnonzero(bounds[0] >= bounds[1])
        parts = len(unsure) * (width + len(centres)) // _CELLS_PER_PRODUCT + 1
        return sum(thread_map(assign, np.array_split(unsure, parts)))

    def _centres(self, members: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        sums = np.zeros((len(sizes), len(self._firsts)))
        label_weights = np.zeros((len(sizes), self._labels.sum()))
        k_means_kernel.sum_by_cluster(
            self.points, self.weights, self._firsts, members, sums, label_weights
        )
        centres = sums / sizes[:, None]
        for column in np.flatnonzero(self._nominal):
            first = self._firsts[column]
            centres[:, column] = label_weights[:, first : first + self._labels[column]].argmax(1)
        return centres

    def _squares(self, points: np.ndarray, others: np.ndarray) -> np.ndarray:
        gaps = points - others
        gaps[:, self._nominal] = gaps[:, self._nominal] != 0
        return np.einsum("ij,ij->i", gaps, gaps)

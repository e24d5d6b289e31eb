"""The clusters' sizes, centres and spreads."""

import numpy as np

from mlrun.learners.neighbours import k_means_kernel
from mlrun.mining.points.space import Points
from mlrun.support.memory import require_memory


class Profile:
    """A cluster's centre has its means and the first of its commonest labels. Its centroid has each
    label's share instead, scaled so that the distances between centroids are Euclidean."""

    def __init__(
        self, points: Points, members: np.ndarray, centres: np.ndarray | None = None
    ) -> None:
        """`centres` are points, where the clusterer has its own."""
        self._points, self._members = points, members
        self.sizes = np.bincount(members, points.weights)
        width = np.maximum(points.labels, 1).sum()
        require_memory(24 * len(self.sizes) * width, "the centres", "Ask for fewer clusters.")
        measure = self._measure_sparse if points.is_sparse else self._measure_dense
        self.centres, self._centroids, self._squares = measure(centres)

    @property
    def errors(self) -> np.ndarray:
        """Each cluster's weighted sum of squared distances to its centre."""
        return np.bincount(self._members, self._points.weights * self._squares[0])

    def davies_bouldin(self) -> float:
        """It needs true centroids, so here a label counts as its share of the cluster."""
        if len(self.sizes) < 2:
            return np.nan
        distances = np.sqrt(np.maximum(self._squares[1], 0))
        spreads = np.bincount(self._members, self._points.weights * distances) / self.sizes
        centroids, worst = self._centroids, np.zeros(len(self.sizes))
        for at, centroid in enumerate(centroids):
            gaps = np.linalg.norm(centroids - centroid, axis=1)
            worst[at] = ((spreads + spreads[at]) / np.where(gaps > 0, gaps, np.inf)).max()
        return float(worst.mean())

    def _measure_dense(self, centres: np.ndarray | None) -> tuple[np.ndarray, ...]:
        """The centres, the centroids, and each point's squared distances to its own two."""
        points, labels = self._points, self._points.labels
        firsts = np.where(labels > 0, labels.cumsum() - labels, -1)
        sums, label_weights = (np.zeros((len(self.sizes), n)) for n in (len(labels), labels.sum()))
        k_means_kernel.sum_by_cluster(
            points.values, points.weights, firsts, self._members, sums, label_weights
        )
        sums[:, labels > 0] = 0
        means, shares = sums / self.sizes[:, None], label_weights / self.sizes[:, None]
        if centres is None:
            centres = means.copy()
            for column in np.flatnonzero(labels):
                centres[:, column] = shares[:, firsts[column] :][:, : labels[column]].argmax(axis=1)
        members, is_nominal = self._members, labels > 0
        codes = points.values[:, is_nominal].astype(np.int64)
        differing = np.count_nonzero(codes != centres[:, is_nominal][members], axis=1)
        # Half the squared distance between a label's indicators and its cluster's shares.
        to_shares = (0.5 - shares[members[:, None], firsts[is_nominal] + codes]).sum(axis=1)
        to_shares += np.square(shares).sum(axis=1)[members] / 2
        squares = (
            self._numeric_squares(centres) + differing,
            self._numeric_squares(means) + to_shares,
        )
        return centres, np.hstack([means, shares / np.sqrt(2)]), np.array(squares)

    def _numeric_squares(self, centres: np.ndarray) -> np.ndarray:
        gaps = centres[self._members]
        gaps -= self._points.values
        return np.square(gaps, out=gaps) @ (self._points.labels == 0)

    def _measure_sparse(self, centres: np.ndarray | None) -> tuple[np.ndarray, ...]:
        points = self._points.sparse
        sums = points.sums(self._members, self._points.weights, len(self.sizes))
        centres = points.centres(sums, self.sizes) if centres is None else centres
        means = sums / self.sizes[:, None]
        squares = [
            points.squares_to_own(to, self._members) for to in (points.encode(centres), means)
        ]
        return centres, means * np.sqrt(points.scales), np.array(squares)

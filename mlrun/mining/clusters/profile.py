"""The clusters' sizes, centres and spreads."""

from functools import cached_property

import numpy as np

from mlrun.learners.neighbours import k_means_kernel
from mlrun.mining.clusters import measures_kernel
from mlrun.mining.points.space import Points
from mlrun.support.memory import require_memory


class Profile:
    def __init__(
        self, points: Points, members: np.ndarray, centres: np.ndarray | None = None
    ) -> None:
        """`centres` are points; by default the means, and the first of the commonest labels."""
        self._points, self._members = points, members
        labels = points.labels
        self.sizes = np.bincount(members, points.weights)
        require_memory(
            24 * len(self.sizes) * labels.sum(), "counting the labels", "Ask for fewer clusters."
        )
        self._firsts = np.where(labels > 0, labels.cumsum() - labels, -1)
        sums, label_weights = (np.zeros((len(self.sizes), n)) for n in (len(labels), labels.sum()))
        k_means_kernel.sum_by_cluster(
            points.values, points.weights, self._firsts, members, sums, label_weights
        )
        sums[:, labels > 0] = 0
        self._means, self._shares = sums / self.sizes[:, None], label_weights / self.sizes[:, None]
        self.centres = self._means.copy() if centres is None else centres
        for column in np.flatnonzero(labels) if centres is None else ():
            first = self._firsts[column]
            self.centres[:, column] = self._shares[:, first : first + labels[column]].argmax(axis=1)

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
        centroids = np.hstack([self._means, self._shares / np.sqrt(2)])
        worst = np.zeros(len(centroids))
        for at, centroid in enumerate(centroids):
            gaps = np.linalg.norm(centroids - centroid, axis=1)
            worst[at] = ((spreads + spreads[at]) / np.where(gaps > 0, gaps, np.inf)).max()
        return float(worst.mean())

    @cached_property
    def _squares(self) -> np.ndarray:
        """Each point's squared distance to its centre, and to its centroid."""
        points, squares = self._points, np.empty((2, len(self._members)))
        halves = np.einsum("ij,ij->i", self._shares, self._shares) / 2
        middles = self.centres, self._means, self._shares
        measures_kernel.squares_to_centres(
            points.values, self._firsts, self._members, *middles, halves, squares
        )
        return squares

"""A curvature that costs about one gradient: it takes classes and columns to be independent."""

from typing import NamedTuple

import numpy as np


class ClassCurvature(NamedTuple):
    """A row for each class, the last included. A data row counts by its weight × p × (1 − p)."""

    totals: np.ndarray
    means: np.ndarray
    """A class's rows lie off centre, which ties its slopes to its intercept."""
    spreads: np.ndarray
    """The sums of squares about those means, and the penalty."""

    def divide(self, gradient: np.ndarray) -> np.ndarray:
        """Newton's step for this curvature. The last class moves like any other, and its move is
        then taken from all, since only differences count."""
        step = np.vstack([gradient, -gradient.sum(axis=0)])
        slopes, intercepts = step[:, :-1], step[:, -1:]
        slopes -= self.means * intercepts
        slopes /= self.spreads
        intercepts /= self.totals
        intercepts -= np.einsum("ij,ij->i", slopes, self.means)[:, None]
        return step[:-1] - step[-1]

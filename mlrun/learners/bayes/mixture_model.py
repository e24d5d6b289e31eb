"""A mixture in which each cluster has a normal curve for each number and shares for each label,
and the EM algorithm that fits it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlrun.data.encoding import Encoding
from mlrun.data.table import Table
from mlrun.learners.bayes.printing import Line, estimates_text
from mlrun.support.stored import stored
from mlrun.support.text import one_line, readable
from mlrun.validation.learner import Model

COLLAPSED = 1e-6
"""A cluster's deviation below this, in those of the column, has closed in on a single value."""

_FARTHEST = 1e100


def statistics_of(encoding: Encoding, features: Table) -> Any:
    """Each row's standardised numbers and indicators, and then the numbers' squares. A cluster's
    log density is linear in these, and its estimates are their means."""
    matrix = encoding.matrix(features, order="C", limit=_FARTHEST)
    squares = matrix[:, np.flatnonzero(_is_number(encoding))] ** 2
    if isinstance(matrix, np.ndarray):
        return np.hstack([matrix, squares])
    from scipy.sparse import hstack

    return hstack([matrix, squares], format="csr")


def _is_number(encoding: Encoding) -> np.ndarray:
    return encoding.first_labels[encoding.sources] < 0


@stored("mixture-model")
@dataclass(frozen=True, eq=False)
class MixtureModel(Model):
    encoding: Encoding
    priors: np.ndarray
    means: np.ndarray
    """[cluster, number], standardised like the deviations."""
    deviations: np.ndarray
    counts: np.ndarray
    """[cluster, label]: 1 plus the weight."""
    passes: int = 0
    is_validated: bool = False
    """Whether cross-validation chose the number of clusters."""

    @classmethod
    def estimated(
        cls, encoding: Encoding, statistics: Any, memberships: np.ndarray, least_deviation: float
    ) -> "MixtureModel":
        """The M step, from each cluster's weight of each row. Clusters without weight vanish."""
        sizes = memberships.sum(axis=1)
        is_kept = sizes > 1e-12 * sizes.sum()
        sums, sizes = (memberships @ statistics)[is_kept], sizes[is_kept, None]
        plain, is_number = sums[:, : encoding.width], _is_number(encoding)
        means = plain[:, is_number] / sizes
        variances = sums[:, encoding.width :] / sizes - means**2
        deviations = np.sqrt(variances.clip(least_deviation**2))
        # Without a floor, such a cluster gets the column's own deviation, as in Weka.
        deviations[deviations < COLLAPSED] = 1
        return cls(encoding, sizes[:, 0] / sizes.sum(), means, deviations, 1 + plain[:, ~is_number])

    def weighed(self, statistics: Any) -> tuple[np.ndarray, np.ndarray]:
        """The E step: each cluster's probability for each row, and each row's log density."""
        is_number, precisions = _is_number(self.encoding), self.deviations**-2.0
        slopes = np.empty((len(self.priors), self.encoding.width))
        slopes[:, is_number] = self.means * precisions
        slopes[:, ~is_number] = np.log(self.counts / self._totals())
        units = np.log(self.encoding.spreads[self.encoding.sources[is_number]]).sum()
        terms = self.means**2 * precisions + np.log(2 * np.pi / precisions)
        logs = np.ascontiguousarray(np.hstack([slopes, -precisions / 2]) @ statistics.T)
        logs += (np.log(self.priors) - terms.sum(axis=1) / 2 - units)[:, None]
        largest = logs.max(axis=0)
        # The floor keeps clear of subnormal numbers, which are slow.
        shares = np.exp((logs - largest).clip(-200))
        totals = shares.sum(axis=0)
        return shares / totals, largest + np.log(totals)

    def predict(self, features: Table) -> np.ndarray:
        return self.weighed(statistics_of(self.encoding, features))[0].T

    def log_densities(self, features: Table) -> np.ndarray:
        return self.weighed(statistics_of(self.encoding, features))[1]

    def only(self, clusters: np.ndarray) -> "MixtureModel":
        return replace(
            self,
            priors=self.priors[clusters] / self.priors[clusters].sum(),
            means=self.means[clusters],
            deviations=self.deviations[clusters],
            counts=self.counts[clusters],
        )

    def describe(self) -> str:
        how = " selected by cross validation" * self.is_validated
        title = (
            f"EM\n==\n\nNumber of clusters{how}: {len(self.priors)}\n"
            f"Number of iterations performed: {self.passes}"
        )
        names = [str(cluster) for cluster in range(len(self.priors))]
        attributes = self.encoding.attributes
        return estimates_text(title, "Cluster", names, self.priors, attributes, self._lines)

    def _lines(self, column: int) -> Iterator[Line]:
        encoding, is_number = self.encoding, _is_number(self.encoding)
        attribute, start = encoding.attributes[column], encoding.starts[column]
        if attribute.is_numeric:
            at, spread = is_number[:start].sum(), encoding.spreads[column]
            yield (
                "  mean",
                list(map(readable, encoding.offsets[column] + spread * self.means[:, at])),
            )
            yield "  std. dev.", list(map(readable, spread * self.deviations[:, at]))
            return
        counts = self.counts[:, (~is_number[:start]).sum() :][:, : len(attribute.labels)]
        for label, row in zip(attribute.labels, counts.T, strict=True):
            yield f"  {one_line(label)}", list(map(readable, row))
        yield "  [total]", list(map(readable, counts.sum(axis=1)))

    def _totals(self) -> np.ndarray:
        """For each count, the sum of those of its attribute."""
        sources = self.encoding.sources[~_is_number(self.encoding)]
        return np.array([np.bincount(sources, row)[sources] for row in self.counts])

"""Rows on their principal components."""

from dataclasses import dataclass

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.encoding import ColumnStatistics
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.pca import Components, Pca
from mlrun.learners.neighbours.k_means import Scaling
from mlrun.mining.points.options import ProjectOptions
from mlrun.mining.points.space import Points, check_unscaled
from mlrun.support.errors import MlrunError


@dataclass(frozen=True, eq=False)
class Projection:
    features: Table
    weights: np.ndarray
    components: Components
    coordinates: Table

    @property
    def variances(self) -> np.ndarray:
        return ColumnStatistics.of(self.coordinates, self.weights).deviations ** 2

    def spaces(self) -> tuple[Points, Points]:
        """The rows that have weight: as the analysis saw them, and as it left them."""
        kept, encoding = self.weights > 0, self.components.encoding
        # Labels that differ are 1 apart as points and √2 apart as indicators. Dividing the other
        # columns by √2 keeps the distances in proportion, without a column for each label.
        is_number = encoding.first_labels != 0
        attributes = zip(self.features.attributes, is_number, strict=True)
        columns = tuple(Attribute(each.name) if number else each for each, number in attributes)
        spreads = np.minimum(encoding.spreads, 1e308) * np.where(is_number, np.sqrt(2), 1)
        scaling = Scaling(columns, encoding.fills, encoding.offsets, spreads)
        features, weights = self.features.take(kept), self.weights[kept]
        after = Points.of(self.coordinates.take(kept), weights, normalise=False)
        return Points.scaled_by(scaling, features, weights), after


def pca_for(options: ProjectOptions) -> Pca:
    if options.variance is None:
        return Pca(components=options.components or 2, standardise=options.standardise)
    return Pca(variance=options.variance, standardise=options.standardise)


def projected(features: Table, weights: np.ndarray, pca: Pca) -> Projection:
    if not pca.standardise:
        check_unscaled(features)
    components, task = pca.fit(Task.without_class(features, weights), 0)
    if not len(components.shares):
        raise MlrunError("no column varies, so there is nothing to project.")
    return Projection(features, weights, components, task.features)

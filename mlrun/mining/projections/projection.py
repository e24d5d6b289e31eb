"""Rows on their principal components."""

from dataclasses import dataclass

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.encoding import ColumnStatistics
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.pca import Components, Pca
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
        columns = [Attribute(name) for name in encoding.names]
        before = Table(columns, encoding.matrix(self.features.take(kept), order="C"))
        weights, after = self.weights[kept], self.coordinates.take(kept)
        return Points.of(before, weights, False), Points.of(after, weights, False)


def pca_for(options: ProjectOptions) -> Pca:
    if options.variance is None:
        return Pca(components=options.components or 2, standardise=options.standardise)
    if options.components is not None:
        raise MlrunError("--components and --variance both say how many to keep.", "Give one.")
    return Pca(variance=options.variance, standardise=options.standardise)


def projected(features: Table, weights: np.ndarray, pca: Pca) -> Projection:
    if not pca.standardise:
        check_unscaled(features)
    task = Task(features, Attribute(""), np.full(len(weights), np.nan), weights)
    components, task = pca.fit(task, 0)
    if not len(components.shares):
        raise MlrunError("no column varies, so there is nothing to project.")
    return Projection(features, weights, components, task.features)

"""Nearest neighbours among cluster centres."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.neighbours.k_means import KMeans, Scaling
from mlrun.learners.neighbours.ranges import ranges_of
from mlrun.learners.neighbours.reduction import Reducer
from mlrun.learners.neighbours.space import Space
from mlrun.learners.neighbours.sparse_k_means import SparseKMeans
from mlrun.learners.neighbours.sparse_points import keeping_zeros, scaled_cells
from mlrun.learners.neighbours.storage import stays_sparse
from mlrun.spec.options import option
from mlrun.support.java_random import JavaRandom
from mlrun.validation.learner import BOTH_TASKS, learners

_MOST_PASSES = 12  # later passes move the centres too little to change predictions


@learners.register("prototypes")
@dataclass(frozen=True, kw_only=True)
class Prototypes(Reducer):
    """Replace each class's rows by the centres of its k-means clusters, and let those vote."""

    tasks: ClassVar[tuple[str, ...]] = BOTH_TASKS
    kept_noun: ClassVar[str] = "prototype"

    clusters: int | None = option(
        None,
        "Prototypes for each class, or in regression in all. By default the root of its rows.",
        at_least=1,
    )

    def reduce(self, space: Space, seed: int) -> Task:
        train, random = space.train, JavaRandom(seed)
        attributes = train.features.attributes
        scaling = Scaling.of(train.features, train.weights, self.normalise)
        method = KMeans
        if stays_sparse(train.features) and all(each.is_numeric for each in attributes):
            scaling = keeping_zeros(scaling, train.features)
            method, points = SparseKMeans, scaled_cells(scaling, train.features)
        else:
            points = scaling.points(train.features)
        groups = train.classes if train.kind == "classification" else np.zeros(len(train), int)
        centres, outcomes, weights = [], [], []
        for group in np.flatnonzero(np.bincount(groups)):
            rows = np.flatnonzero(groups == group)
            k_means = method(attributes, points[rows], train.weights[rows])
            starts = k_means.k_means_plus_plus(self.clusters or math.ceil(len(rows) ** 0.5), random)
            found = k_means.run(starts, _MOST_PASSES)
            sizes = np.bincount(found.members, k_means.weights)
            shares = k_means.weights / sizes[found.members]
            means = np.bincount(found.members, shares * train.outcomes[rows])
            centres.append(found.centres)
            outcomes.append(means.round() if train.kind == "classification" else means)
            weights.append(sizes)
        # Rounding must not take a centre outside the ranges, which the search relies on.
        low, high, *_ = ranges_of(train.features)
        values = scaling.table(np.concatenate(centres)).values
        features = Table(attributes, np.where(low <= high, values.clip(low, high), np.nan))
        return Task(features, train.target, np.concatenate(outcomes), np.concatenate(weights))

"""The learner of "Adding a learner" in the manual of 0.2.0, which also trained iris.model."""

from dataclasses import dataclass

import numpy as np

from mlrun.data.encoding import Encoding
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.spec.options import option
from mlrun.validation.learner import Learner, Model, learners
from mlrun.validation.predictions import certain


@dataclass(frozen=True, eq=False)
class NearestMeanModel(Model):
    encoding: Encoding
    means: np.ndarray
    present: np.ndarray

    def predict(self, features: Table) -> np.ndarray:
        rows = self.encoding.matrix(features)
        closeness = 2 * rows @ self.means.T - (self.means**2).sum(axis=1)
        return certain(np.where(self.present, closeness, -np.inf).argmax(axis=1), len(self.means))

    def describe(self) -> str:
        return f"The means of {self.present.sum()} classes"


@learners.register("nearest-mean")
@dataclass(frozen=True, kw_only=True)
class NearestMean(Learner):
    """Predict the class whose mean is closest."""

    shrink: float = option(1.0, "The weight that pulls each mean to the centre.", above=0)

    def fit(self, train: Task, seed: int) -> NearestMeanModel:
        encoding = Encoding.fit(train.features, train.weights, "standardise")
        members = certain(train.classes, train.class_count).T * train.weights
        sizes = members.sum(axis=1)
        sums = members @ encoding.matrix(train.features)
        centre = sums.sum(axis=0) / sizes.sum()  # not 0: sparse data is scaled but not centred
        means = (sums + self.shrink * centre) / (sizes + self.shrink)[:, None]
        return NearestMeanModel(encoding, means, sizes > 0)

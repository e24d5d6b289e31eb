"""The options that say what near means, which all the learners here share."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.neighbours.metric import NOMINAL, SCALED, UNSCALED, Metric
from mlrun.learners.neighbours.search import Search
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.validation.learner import Learner

_POWERS = {"euclidean": 2.0, "manhattan": 1.0, "hamming": 1.0, "vdm": 2.0}


@dataclass(frozen=True, kw_only=True)
class DistanceLearner(Learner):
    distance: Literal["euclidean", "manhattan", "minkowski", "hamming", "vdm"] = option(
        "euclidean",
        "How rows are compared. hamming counts the attributes that differ; vdm compares labels "
        "by the classes that go with them.",
    )
    p: float = option(2.0, "The power of the minkowski distance.", at_least=0.1, at_most=100)
    normalise: bool = option(True, "Scale each numeric attribute by its range.")

    def learns_from_classes(self, train: Task) -> bool:
        """Whether the distance itself depends on the training rows' classes."""
        return self.distance == "vdm" and any(a.is_nominal for a in train.features.attributes)


class Space:
    """Training rows, as a learner's distance sees them."""

    def __init__(self, learner: DistanceLearner, train: Task) -> None:
        if learner.p != _POWERS.get(learner.distance, learner.p) and learner.p != 2:
            raise MlrunError(
                f"p is the power of the minkowski distance, and the distance is {learner.distance}.",
                "Add --distance minkowski, or leave p out.",
            )
        numeric = SCALED if learner.normalise else UNSCALED
        self._width = max(len(train.features.attributes), 1)
        self._recoding = None
        if learner.learns_from_classes(train):
            from mlrun.learners.neighbours.value_difference import ValueDifference

            self._recoding = ValueDifference(train, numeric)
            self.metric = self._recoding.metric
        else:
            numeric = NOMINAL if learner.distance == "hamming" else numeric
            power = _POWERS.get(learner.distance, learner.p)
            self.metric = Metric.of(train.features.attributes, power, numeric)
        self.search = Search(self.placed(train.features), self.metric)

    def placed(self, table: Table) -> Table:
        """The table in the columns that are searched."""
        return self._recoding.recoded(table) if self._recoding else table

    def mean_differences(self, totals: np.ndarray, like_weka: bool = False) -> np.ndarray:
        """Distances per attribute, so at most 1 within the ranges. Weka takes every distance
        for a Euclidean one here."""
        if self.metric.power != 2 and not like_weka:
            return self.metric.root(totals / self._width)
        with np.errstate(over="ignore"):
            return np.sqrt(self.metric.root(totals) ** 2 / self._width)

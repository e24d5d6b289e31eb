"""The options that say what near means, which all the learners here share."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from mlrun.data.retyping import with_columns
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.neighbours.metric import NOMINAL, SCALED, UNSCALED, Metric
from mlrun.learners.neighbours.ranges import Ranges, widened_by
from mlrun.learners.neighbours.search import Queries, Search
from mlrun.learners.neighbours.value_difference import ValueDifference
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.support.record import Record
from mlrun.support.stored import stored
from mlrun.validation.learner import Learner

_POWERS = {"euclidean": 2.0, "manhattan": 1.0, "hamming": 1.0, "vdm": 2.0}


@dataclass(frozen=True, kw_only=True)
class DistanceLearner(Learner):
    k: int | Literal["all"] = option(
        1, "How many neighbours count; rows that tie with the last count too.", at_least=1
    )
    distance: Literal["euclidean", "manhattan", "minkowski", "hamming", "vdm"] = option(
        "euclidean",
        "How rows are compared. hamming counts the attributes that differ; vdm compares labels "
        "by the classes that go with them.",
    )
    p: float = option(2.0, "The power of the minkowski distance.", at_least=0.1, at_most=100)
    normalise: bool = option(True, "Scale each numeric attribute by its range.")

    @property
    def widens(self) -> bool:
        """Whether queries widen the ranges, and votes are weighed, as in Weka."""
        return False

    @property
    def measures_dates(self) -> bool:
        return True

    def check_distance(self, train: Task) -> None:
        if self.p not in (2, _POWERS.get(self.distance, self.p)):
            raise MlrunError(
                f"p is the power of minkowski, and the distance is {self.distance}.",
                "Add --distance minkowski, or leave p out.",
            )
        if self.learns_from_classes(train) and train.kind != "classification":
            raise MlrunError(
                f"the distance vdm compares class shares, and '{train.target.name}' is numeric.",
                "Choose another distance, such as euclidean.",
            )

    def k_for(self, train: Task) -> int:
        return len(train) if self.k == "all" else min(self.k, len(train))

    def learns_from_classes(self, train: Task) -> bool:
        """Whether the distance itself depends on the training rows' classes."""
        return self.distance == "vdm" and any(a.is_nominal for a in train.features.attributes)


@stored("distance-scaling")
class DistanceScaling(Record):
    """What a distance learned from the training rows, for a model that does not keep them all."""

    low: np.ndarray
    high: np.ndarray
    recoding: ValueDifference | None


class Space:
    """Training rows, as a learner's distance sees them."""

    def __init__(
        self, learner: DistanceLearner, train: Task, scaling: DistanceScaling | None = None
    ) -> None:
        learner.check_distance(train)
        self.train, self._widens = train, learner.widens
        attributes = () if learner.measures_dates else train.features.attributes
        self._unmeasured = [at for at, each in enumerate(attributes) if each.type == "date"]
        self._recoding = scaling.recoding if scaling else None
        if not scaling and learner.learns_from_classes(train):
            self._recoding = ValueDifference.of(train)
        numeric = SCALED if learner.normalise else UNSCALED
        if self._recoding:
            self.metric = self._recoding.metric(numeric)
        else:
            numeric = NOMINAL if learner.distance == "hamming" else numeric
            power = _POWERS.get(learner.distance, learner.p)
            self.metric = Metric.of(train.features.attributes, power, numeric)
        ranges = Ranges(scaling.low, scaling.high) if scaling else None
        self.search = Search(self.placed(train.features), self.metric, ranges)

    @property
    def scaling(self) -> DistanceScaling:
        return DistanceScaling(self.search.ranges.low, self.search.ranges.high, self._recoding)

    def queries(self, features: Table) -> Queries:
        table = self.placed(features)
        return Queries(table, widened_by(self.search.ranges, table) if self._widens else None)

    def own_rows(self, ranges: Ranges | None = None) -> Queries:
        """The training rows as queries, none being its own neighbour."""
        excluded = np.arange(len(self.train))[:, None] + np.arange(2)
        extra_keys = np.column_stack([self.train.outcomes, self.train.weights])
        return Queries(self.search.rows, ranges, excluded, extra_keys)

    def mean_differences(self, totals: np.ndarray) -> np.ndarray:
        """Distances per attribute, so at most 1 within the ranges. Weka takes every distance
        for a Euclidean one here."""
        width = max(len(self.train.features.attributes), 1)
        if self.metric.power != 2 and not self._widens:
            return self.metric.root(totals / width)
        with np.errstate(over="ignore"):
            return np.sqrt(self.metric.root(totals) ** 2 / width)

    def placed(self, table: Table) -> Table:
        """The rows as the search takes them."""
        if self._unmeasured:
            alike = dict.fromkeys(self._unmeasured, np.zeros(len(table)))
            table = with_columns(table, table.attributes, alike)
        return self._recoding.recoded(table) if self._recoding else table

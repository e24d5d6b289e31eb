"""`auto`: prepare any table, fit unlike learners on inner folds, and blend them."""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from mlrun.data.task import Task
from mlrun.filters.bag_of_words import BagOfWords
from mlrun.filters.calendar import Calendar
from mlrun.filters.filter import Filter, fit_filters
from mlrun.learners.auto.blend import Blend
from mlrun.learners.auto.members import fit_member, portfolio
from mlrun.learners.boosting.budget import folds_within_budget
from mlrun.learners.meta.filtered import FilteredModel
from mlrun.learners.trees.random_forest import RandomForest
from mlrun.spec.options import option
from mlrun.support.progress import tracked
from mlrun.validation.learner import BOTH_TASKS, Data, Learner, Model, learners

_EFFORTS = {"low": 0.25, "medium": 1.0, "high": 4.0}
_FILTERS_BY_TYPE: dict[str, Filter] = {
    "date": Calendar(),
    "string": BagOfWords(weighting="log-tf-idf", pairs=True),
}


@learners.register("auto")
@dataclass(frozen=True, kw_only=True)
class Auto(Learner):
    """Blend boosting, extra trees, a network and a linear model. This is the default learner.

    It takes text and dates as they come.
    """

    accepts: ClassVar[Data] = Data.TABLE | Data.TEXT
    tasks: ClassVar[tuple[str, ...]] = BOTH_TASKS
    libraries: ClassVar[tuple[str, ...]] = ("lightgbm",)

    effort: Literal["low", "medium", "high"] = option(
        "medium", "How much work goes into it; each step takes about three times as long."
    )

    def fit(self, train: Task, seed: int) -> Model:
        # These filters do not see the class, so the inner folds may share them.
        types = {attribute.type for attribute in train.features.attributes}
        steps = [step for kind, step in _FILTERS_BY_TYPE.items() if kind in types]
        chain, prepared = fit_filters(steps, train, seed)
        model = self._blended(prepared, seed)
        return FilteredModel(chain, model) if steps else model

    def _blended(self, train: Task, seed: int) -> Model:
        effort = _EFFORTS[self.effort]
        splits = folds_within_budget(train, seed, effort)
        if not splits:
            return RandomForest().fit(train, seed)  # it needs no validation
        members = portfolio(train, effort)
        fits = (fit_member(learner, train, splits, seed, effort) for learner in members.values())
        models, predicted = zip(*tracked(fits, len(members), "members"), strict=True)
        held_out = train.take(np.concatenate([split.test_rows for split in splits]))
        return Blend.of(list(members), models, predicted, held_out)

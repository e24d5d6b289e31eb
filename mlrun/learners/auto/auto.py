"""`auto`: prepare any table, fit unlike learners on inner folds, and blend them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from mlrun.data.task import Task
from mlrun.filters.bag_of_words import BagOfWords
from mlrun.filters.calendar import Calendar
from mlrun.filters.filter import fit_filters
from mlrun.learners.auto.blend import Blend
from mlrun.learners.auto.members import fit_member, portfolio
from mlrun.learners.auto.narrowing import narrowed
from mlrun.learners.boosting.budget import folds_within_budget
from mlrun.learners.linear.linear import Linear
from mlrun.learners.linear.logistic import Logistic
from mlrun.learners.meta.filtered import Filtered, FilteredModel
from mlrun.learners.trees.random_forest import RandomForest
from mlrun.spec.options import option
from mlrun.support.progress import tracked
from mlrun.validation.learner import BOTH_TASKS, Data, Learner, Model, learners

_EFFORTS = {"low": 0.25, "medium": 1.0, "high": 4.0}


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
        if not _has(train, "date"):
            return self._blended(train, seed)
        chain, prepared = fit_filters([Calendar()], train, seed)
        return FilteredModel(chain, self._blended(prepared, seed))

    def _blended(self, train: Task, seed: int) -> Model:
        effort = _EFFORTS[self.effort]
        narrowing, narrow = narrowed(train, seed, effort)
        splits = folds_within_budget(narrow, seed, effort)
        if not splits:
            return FilteredModel(narrowing, RandomForest().fit(narrow, seed))

        def fits() -> Iterator[tuple[Model, np.ndarray]]:
            for learner in members.values():
                model, predicted = fit_member(learner, narrow, splits, seed, effort)
                yield FilteredModel(narrowing, model) if narrowing.steps else model, predicted
            yield fit_member(_linear_member(train), train, splits, seed, effort)

        members = portfolio(narrow, effort)
        names = [*members, "linear"]
        models, predicted = zip(*tracked(fits(), len(names), "members"), strict=True)
        held_out = train.take(np.concatenate([split.test_rows for split in splits]))
        return Blend.of(names, models, predicted, held_out)


def _linear_member(train: Task) -> Learner:
    """It can afford every word and label. Each fold finds its own words, since tf-idf scales a
    text by those that the training rows know."""
    linear = Logistic() if train.class_count else Linear(ridge=2)
    return Filtered(base=linear, filters=(BagOfWords(),)) if _has(train, "string") else linear


def _has(train: Task, kind: str) -> bool:
    return any(attribute.type == kind for attribute in train.features.attributes)

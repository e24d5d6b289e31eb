"""`auto`: prepare any table, fit unlike learners on inner folds, and blend them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from mlrun.data.task import Task
from mlrun.filters.bag_of_words import BagOfWords
from mlrun.filters.calendar import Calendar
from mlrun.filters.filter import Chain, fit_filters
from mlrun.filters.pixels import Pixels
from mlrun.learners.auto.blend import Blend
from mlrun.learners.auto.members import fit_member, portfolio
from mlrun.learners.auto.narrowing import narrowed
from mlrun.learners.boosting.budget import folds_within_budget, tested_rows
from mlrun.learners.linear.linear import Linear
from mlrun.learners.linear.logistic import Logistic
from mlrun.learners.meta.filtered import Filtered, FilteredModel
from mlrun.learners.trees.random_forest import RandomForest
from mlrun.spec.options import option
from mlrun.support.progress import tracked
from mlrun.validation.learner import BOTH_TASKS, Data, Learner, Model, OutOfFoldFit, learners

_EFFORTS = {"low": 0.25, "medium": 1.0, "high": 4.0}
_PIXELS_ACROSS = 16


@learners.register("auto")
@dataclass(frozen=True, kw_only=True)
class Auto(Learner):
    """Blend boosting, extra trees, a network and a linear model. This is the default learner.

    It takes text, pictures and dates as they come.
    """

    accepts: ClassVar[Data] = Data.TABLE | Data.TEXT | Data.PICTURES
    tasks: ClassVar[tuple[str, ...]] = BOTH_TASKS
    libraries: ClassVar[tuple[str, ...]] = ("lightgbm",)

    effort: Literal["low", "medium", "high"] = option(
        "medium", "How much work goes into it; each step takes two to four times as long."
    )

    def fit(self, train: Task, seed: int) -> Model:
        if fit := self.fit_out_of_fold(train, seed):
            return fit[0]
        # There are too few rows to divide, and a forest needs no validation.
        preparation, train = _prepared(train, seed)
        narrowing, narrow = narrowed(train, seed, effort=1)
        return _behind(preparation, _behind(narrowing, RandomForest().fit(narrow, seed)))

    def fit_out_of_fold(self, train: Task, seed: int) -> OutOfFoldFit | None:
        effort = _EFFORTS[self.effort]
        preparation, train = _prepared(train, seed)
        narrowing, narrow = narrowed(train, seed, effort)
        if not (splits := folds_within_budget(narrow, seed, effort)):
            return None
        members = portfolio(narrow, effort)

        def fits() -> Iterator[tuple[Model, np.ndarray]]:
            for learner in members.values():
                model, predicted = fit_member(learner, narrow, splits, seed, effort)
                yield _behind(narrowing, model), predicted
            yield fit_member(_linear_member(train), train, splits, seed, effort)

        names, rows = [*members, "linear"], tested_rows(splits)
        models, predicted = zip(*tracked(fits(), len(names), "members"), strict=True)
        blend = Blend.of(names, models, predicted, train.take(rows))
        weighted = zip(blend.names, blend.weights, strict=True)
        blended = sum(weight * predicted[names.index(name)] for name, weight in weighted)
        return _behind(preparation, blend), rows, np.asarray(blended)


def _prepared(train: Task, seed: int) -> tuple[Chain, Task]:
    """Pictures become a few pixels, since only an explicit `embed` may download a network."""
    steps = {"date": Calendar(), "picture": Pixels(size=_PIXELS_ACROSS)}
    return fit_filters([step for kind, step in steps.items() if _has(train, kind)], train, seed)


def _behind(chain: Chain, model: Model) -> Model:
    return FilteredModel(chain, model) if chain.steps else model


def _linear_member(train: Task) -> Learner:
    """It can afford every word and label. Each fold finds its own words, since tf-idf scales a
    text by those that the training rows know."""
    linear = Logistic() if train.class_count else Linear(ridge=2)
    return Filtered(base=linear, filters=(BagOfWords(),)) if _has(train, "string") else linear


def _has(train: Task, kind: str) -> bool:
    return any(attribute.type == kind for attribute in train.features.attributes)

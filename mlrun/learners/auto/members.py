"""Which learners `auto` tries on a training set, and how each gives out-of-fold predictions."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.boosting.budget import usual_leaves, usual_rate, work_per_round
from mlrun.learners.boosting.gradient_boosting import GradientBoosting
from mlrun.learners.linear.linear import Linear
from mlrun.learners.linear.logistic import Logistic
from mlrun.learners.trees.random_forest import RandomForest
from mlrun.support.threads import thread_map
from mlrun.validation.baseline import baseline
from mlrun.validation.learner import Learner, Model
from mlrun.validation.resampling import Split


def portfolio(train: Task, effort: float) -> dict[str, Learner]:
    work = work_per_round(train)
    rate, leaves = usual_rate(train) / effort**0.5, usual_leaves(train)
    boosting = GradientBoosting(rounds=round(1000 * effort**0.5), learning_rate=rate)
    members: dict[str, Learner] = {"boosting": boosting}
    if len(train) > 500 and work < 5e6 * effort:
        members["deep boosting"] = replace(
            boosting, leaves=3 * leaves, splitter="best", label_tests="single", attribute_share=0.9
        )
        members["random boosting"] = replace(
            boosting, leaves=2 * leaves, splitter="random", learning_rate=1.6 * rate
        )
    width = len(train.features.attributes)
    if len(train) * width < 1e5 * effort:
        tried = max(round(width * (0.4 if train.class_count else 0.7)), 1)
        members["extra trees"] = RandomForest(splitter="random", attributes=tried, trees=150)
    members["linear"] = Logistic(ridge=2) if train.class_count else Linear(ridge=2)
    return members


def fit_member(
    learner: Learner, train: Task, splits: Sequence[Split], seed: int
) -> tuple[Model, np.ndarray]:
    """The member's model, and its predictions for the test rows of the splits."""
    if isinstance(learner, GradientBoosting):
        model, predicted = learner.fit_on_folds(train, splits, seed)
        return model, np.concatenate(predicted)
    if isinstance(learner, RandomForest) and train.groups is None and train.times is None:
        forest, out_of_bag = learner.fit_out_of_bag(train, seed)
        out_of_bag = out_of_bag[np.concatenate([split.test_rows for split in splits])]
        return forest, np.where(np.isnan(out_of_bag), baseline(train), out_of_bag)
    parts = [train, *(split.train for split in splits)]
    whole, *models = thread_map(lambda rows: learner.fit(rows, seed), parts, may_be_quick=True)
    pairs = zip(models, splits, strict=True)
    return whole, np.concatenate([model.predict(split.test.features) for model, split in pairs])

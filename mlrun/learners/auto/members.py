"""Which learners `auto` tries on a training set, and how each gives out-of-fold predictions."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median_high

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.boosting.budget import (
    tested_rows,
    usual_attribute_share,
    usual_leaves,
    work_per_round,
)
from mlrun.learners.boosting.gradient_boosting import GradientBoosting
from mlrun.learners.meta.committee import Committee
from mlrun.learners.mlp.mlp import MultilayerPerceptron
from mlrun.learners.trees.random_forest import RandomForest
from mlrun.support.threads import thread_map
from mlrun.validation.baseline import baseline
from mlrun.validation.learner import Learner, Model
from mlrun.validation.resampling import Split

_FEW_ROWS = 600
"""Below this, further kinds of boosting and longer training add nothing."""
_WORK_FOR_MORE_BOOSTING, _WIDTH_FOR_MORE_BOOSTING = 2e6, 500
_WORK_FOR_BOOSTING_WORDS = 2e7
_CELLS_FOR_EXTRA_TREES = 1e5
_ROWS_A_NETWORK_SEES = 1e6
_FEWEST_EPOCHS = 8
"""A cosine schedule that is any shorter may end before the network has learned."""
_SKEWED_SPREAD = 0.3
"""A standard deviation, as a share of the mean, from which effects tend to multiply."""


def portfolio(train: Task, effort: float) -> dict[str, Learner]:
    """The nonlinear members by name. As the data grows, those that add least stay out."""
    members = {**_boosters(train, effort), **_networks(train, effort)}
    width = len(train.features.attributes)
    if len(train) * width < _CELLS_FOR_EXTRA_TREES * effort:
        tried = max(round(width * (0.4 if train.class_count else 0.7)), 1)
        members["extra trees"] = RandomForest(
            splitter="random", attributes=tried, trees=200, temperature=1
        )
    return members


def _boosters(train: Task, effort: float) -> dict[str, Learner]:
    work = work_per_round(train) / effort
    if train.features.is_sparse and work > _WORK_FOR_BOOSTING_WORDS:
        return {}
    members: dict[str, Learner] = {
        "boosting": GradientBoosting(loss="poisson" if _is_skewed(train) else "squared")
    }
    width = len(train.features.attributes) / effort
    is_affordable = work < _WORK_FOR_MORE_BOOSTING and width < _WIDTH_FOR_MORE_BOOSTING
    if effort >= 1 and len(train) * effort > _FEW_ROWS and is_affordable:
        leaves, share = usual_leaves(train), min(1.5 * usual_attribute_share(train), 1)
        members["deep boosting"] = GradientBoosting(
            leaves=3 * leaves,
            splitter="best",
            label_tests="single",
            row_share=0.7,
            attribute_share=0.9 * share,
        )
        members["random boosting"] = GradientBoosting(
            leaves=2 * leaves, splitter="random", attribute_share=share, min_leaf=2
        )
    return members


def _is_skewed(train: Task) -> bool:
    if train.class_count or train.outcomes.min() < 0 or not train.outcomes.any():
        return False
    scaled = train.outcomes / train.outcomes.max()
    return bool(scaled.std() > _SKEWED_SPREAD * scaled.mean())


def _networks(train: Task, effort: float) -> dict[str, Learner]:
    is_small = len(train) < _FEW_ROWS
    epochs = min(20 if is_small else 40, _ROWS_A_NETWORK_SEES / len(train)) * effort**0.5
    usual = MultilayerPerceptron(epochs=max(round(epochs), 3), batch_size=64 if is_small else None)
    if effort < 1:
        return {"network": usual}
    # Without pieces, and with little to hold it back, it suits what varies smoothly.
    smooth = replace(
        usual,
        hidden=(128, 128),
        bins=0,
        learning_rate=0.01,
        batch_size=min(max(len(train) // 100, 64), 256),
        weight_decay=0.1,
        input_penalty=1,
        dropout=0.03,
    )
    return {"network": usual, "smooth network": smooth}


def fit_member(
    learner: Learner, train: Task, splits: Sequence[Split], seed: int, effort: float
) -> tuple[Model, np.ndarray]:
    """The member's model, and its predictions for the test rows of the splits."""
    splits = [split._replace(task=train) for split in splits]
    if isinstance(learner, GradientBoosting):
        model, predicted = learner.fit_on_folds(train, splits, seed, effort)
        return model, np.concatenate(predicted)
    if isinstance(learner, RandomForest) and train.groups is None and train.times is None:
        model, out_of_bag = learner.fit_out_of_bag(train, seed)
        out_of_bag = out_of_bag[tested_rows(splits)]
        return model, np.where(np.isnan(out_of_bag), baseline(train), out_of_bag)
    if isinstance(learner, MultilayerPerceptron):
        model, *of_folds = _fit_networks(learner, train, splits, seed)
    else:
        parts = [train, *(split.train for split in splits)]
        model, *of_folds = thread_map(lambda rows: learner.fit(rows, seed), parts, True)
    pairs = zip(of_folds, splits, strict=True)
    return model, np.concatenate([each.predict(split.test.features) for each, split in pairs])


def _fit_networks(
    learner: MultilayerPerceptron, train: Task, splits: Sequence[Split], seed: int
) -> list[Model]:
    """The member's model, and then each fold's. The folds say how long to train on all rows."""

    def fit(fold: int) -> Model:
        return learner.fit_with_validation(splits[fold].train, splits[fold].test, seed + fold)

    networks = tuple(thread_map(fit, range(len(splits))))
    best = median_high(int(each.facts().get("best epoch", 1)) for each in networks)
    epochs = max(best, min(_FEWEST_EPOCHS, learner.epochs or _FEWEST_EPOCHS))
    whole = replace(learner, epochs=epochs, validation_percent=0).fit(train, seed + len(splits))
    if train.times is not None:  # the folds lack the latest rows
        return [whole, *networks]
    weights = (2.0, *(1.0 for _ in networks))
    return [Committee("Networks of all rows and of folds", (whole, *networks), weights), *networks]

"""Gradient-boosted trees, stopped early on inner folds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, Literal

import numpy as np

from mlrun.data.task import Task
from mlrun.filters.filter import Transform
from mlrun.filters.target_encode import fit_label_means
from mlrun.learners.boosting import budget
from mlrun.learners.boosting.boosted_model import BoostedModel
from mlrun.learners.boosting.boosted_trees import BoostedTrees
from mlrun.learners.boosting.training import STEP, Training
from mlrun.learners.external.adapter import trivial_model
from mlrun.learners.linear.coding import CodedClass
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.support.text import counted
from mlrun.validation.baseline import class_weights
from mlrun.validation.learner import BOTH_TASKS, Learner, Model, OutOfFoldFit, learners
from mlrun.validation.resampling import Split

_UNVALIDATED_ROUNDS, _UNVALIDATED_RATE = 100, 0.1
_ROUNDS_TO_DOUBLE_RATE = 150
_HIGHEST_RATE = 0.25
_FEWEST_SAMPLED_ROWS = 50
_MOST_LABELS = {"sets": 48, "single": 32}
"""An attribute with more is replaced by target statistics."""
_OBJECTIVES = {"squared": "l2", "quantile": "quantile", "poisson": "poisson"}


@learners.register("gradient-boosting")
@dataclass(frozen=True, kw_only=True)
class GradientBoosting(Learner):
    """Add up small trees, each fitted to the errors of those before it."""

    tasks: ClassVar[tuple[str, ...]] = BOTH_TASKS
    libraries: ClassVar[tuple[str, ...]] = ("lightgbm",)

    rounds: int | None = option(
        None, "How many trees are added for each score. By default inner folds decide.", at_least=1
    )
    learning_rate: float | None = option(
        None,
        "The share of each tree that is added: by default 0.1 with --rounds, and otherwise rising "
        "from 0.06, or from more on large data.",
        above=0,
        at_most=1000,
    )
    leaves: int | None = option(
        None, "The most leaves in a tree; by default more for more rows.", at_least=2
    )
    max_depth: int | None = option(None, "The most tests above a leaf.", at_least=1)
    min_leaf: int | None = option(
        None, "The fewest rows in a leaf; by default more for more rows.", at_least=1
    )
    l2: float = option(0.5, "The penalty on the leaves' squared values.", at_least=0)
    loss: Literal["squared", "quantile", "poisson"] = option(
        "squared", "What a numeric class is fitted by: for its mean, a quantile, or counts."
    )
    quantile: float = option(0.5, "The quantile for --loss quantile.", above=0, below=1)
    splitter: Literal["best", "random", "mixed"] = option(
        "mixed", "Try every threshold of an attribute, one at random, or each way in turn."
    )
    label_tests: Literal["sets", "single"] = option(
        "sets", "Whether a test asks for a set of labels, or for one."
    )
    row_share: float = option(0.8, "The share of the rows that a tree sees.", above=0, at_most=1)
    attribute_share: float | None = option(
        None,
        "The share of the attributes that a tree sees; by default less of many.",
        above=0,
        at_most=1,
    )

    def __post_init__(self) -> None:
        if self.quantile != 0.5 and self.loss != "quantile":
            raise MlrunError("--quantile has no effect with this loss.", "Add --loss quantile.")

    def fit(self, train: Task, seed: int) -> Model:
        return (self.fit_out_of_fold(train, seed) or self.fit_on_folds(train, [], seed))[0]

    def fit_out_of_fold(self, train: Task, seed: int) -> OutOfFoldFit | None:
        if self.rounds or not (splits := budget.folds_within_budget(train, seed)):
            return None
        model, predicted = self.fit_on_folds(train, splits, seed)
        return model, budget.tested_rows(splits), np.concatenate(predicted)

    def fit_on_folds(
        self, train: Task, splits: Sequence[Split], seed: int, effort: float = 1
    ) -> tuple[Model, list[np.ndarray]]:
        """The model, and what each split's own trees predict for its test rows.
        More `effort` takes more and smaller steps."""
        outcome = self._outcome(train)
        if trivial := trivial_model(train, len(train.features.attributes), outcome):
            return trivial, [trivial.predict(split.test.features) for split in splits]
        statistics, encoded = self._with_statistics(train, seed)
        outcomes, weights = outcome.encoded(train), train.weights / train.weights.mean()
        start = self._start(train, outcome, outcomes)
        parameters = self._parameters(train, len(start)) | {"seed": seed % 2**30}
        slowness = effort**0.75
        schedule = partial(self._schedule, budget.usual_rate(train), slowness, bool(splits))
        training = Training(
            encoded.features, outcomes, weights, start, parameters, splits, schedule
        )
        limit = round(budget.most_rounds(train) * slowness) if splits else _UNVALIDATED_ROUNDS
        rounds, grown = training.grow(self.rounds or limit)
        *of_folds, trees = grown
        title = f"Gradient boosting, {counted(rounds, 'round')}"
        if splits:
            title += f", chosen on {counted(len(splits), 'inner fold')}"
        # Folds that go forward in time lack the latest rows, which matter most.
        if splits and train.times is None:
            shares = [1 / (len(splits) + 5)] * len(splits)
            trees = BoostedTrees.weighted_sum(grown, [*shares, 1 - sum(shares)])
        model = BoostedModel(
            title, statistics, trees, outcome, start, self.loss == "poisson", rounds
        )
        return model, [
            model.decoded(own.scores(encoded.features.take(split.test_rows)))
            for own, split in zip(of_folds, splits, strict=True)
        ]

    def _outcome(self, train: Task) -> CodedClass:
        name = train.target.name
        if self.loss != "squared" and train.target.is_nominal:
            raise MlrunError(
                f"--loss {self.loss} needs a numeric class, and '{name}' is nominal.",
                "Leave out --loss, or add --task regression.",
            )
        outcome = CodedClass.of(train)
        if self.loss != "poisson":
            return outcome
        if train.outcomes.min() < 0:
            raise MlrunError(
                f"--loss poisson is for counts, and '{name}' holds {train.outcomes.min():g}.",
                "Choose another --loss.",
            )
        return replace(outcome, offset=0.0, spread=outcome.offset)

    def _with_statistics(self, train: Task, seed: int) -> tuple[Transform | None, Task]:
        attributes, most = train.features.attributes, _MOST_LABELS[self.label_tests]
        columns = [at for at, attribute in enumerate(attributes) if len(attribute.labels) > most]
        return fit_label_means(train, columns, seed) if columns else (None, train)

    def _start(self, train: Task, outcome: CodedClass, outcomes: np.ndarray) -> np.ndarray:
        """The best constant scores. Numbers are scaled so that 0 stands for their mean."""
        if train.target.is_nominal:
            scores = np.log(class_weights(train)[outcome.classes])
            return scores[1:] - scores[0] if len(scores) == 2 else scores - scores.max()
        if self.loss == "quantile":
            at = [self.quantile]
            return np.quantile(outcomes, at, method="inverted_cdf", weights=train.weights)
        return np.zeros(1)

    def _schedule(self, usual: float, slowness: float, stops: bool, done: int) -> dict[str, Any]:
        """The usual rate rises with the rounds: noisy data stops early and needs small steps,
        and clean data would need thousands of them."""
        rate = _UNVALIDATED_RATE
        if stops:
            growth = 1 + done / slowness / _ROUNDS_TO_DOUBLE_RATE
            rate = min(usual * growth, _HIGHEST_RATE) / slowness
        is_random = done // STEP % 2 == 1 if self.splitter == "mixed" else self.splitter == "random"
        return {"learning_rate": self.learning_rate or rate, "extra_trees": is_random}

    def _parameters(self, train: Task, scores: int) -> dict[str, Any]:
        rows = len(train)
        rare_label = min(1 + rows // 50, 10)
        if train.target.is_nominal:
            for_task = {
                "objective": "binary" if scores == 1 else "multiclass",
                "num_class": scores,
                "max_delta_step": 3,  # a rare class's leaves would overshoot
                "min_gain_to_split": 0.01,  # a class that is learned gets no more trees
                "max_bin": 63 if rows < 1000 * scores else 255,
            }
        else:
            for_task = {"objective": _OBJECTIVES[self.loss], "alpha": self.quantile}
        return for_task | {
            "num_leaves": min(self.leaves or budget.usual_leaves(train), max(rows, 2), 2**17),
            "max_depth": min(self.max_depth or -1, rows),
            "min_data_in_leaf": min(self.min_leaf or min(rows // 20, 4 + rows // 5000, 50), rows),
            "lambda_l2": self.l2,
            "feature_fraction": self.attribute_share or budget.usual_attribute_share(train),
            "bagging_fraction": max(self.row_share, min(_FEWEST_SAMPLED_ROWS / rows, 1)),
            "bagging_freq": 1,
            "max_cat_to_onehot": 2 if self.label_tests == "sets" else _MOST_LABELS["single"] + 1,
            "min_data_per_group": rare_label,
            "cat_smooth": rare_label,
            "cat_l2": 1,
        }

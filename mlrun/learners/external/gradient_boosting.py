"""Gradient-boosted trees, by scikit-learn's histogram method."""

from dataclasses import dataclass, replace
from typing import ClassVar

from mlrun.data.task import Task
from mlrun.learners.external.adapter import trivial_model
from mlrun.learners.external.boosted_model import BoostedModel, boosting_matrix
from mlrun.learners.external.calls import outside_call, outside_module
from mlrun.learners.external.categories import Categories
from mlrun.learners.linear.coding import CodedClass, fit_encoding
from mlrun.spec.options import option
from mlrun.support.text import counted
from mlrun.validation.learner import BOTH_TASKS, Learner, Model, learners

_USUAL_LEAF = 20
_LEAST_LEAVES = 8


@learners.register("gradient-boosting")
@dataclass(frozen=True, kw_only=True)
class GradientBoosting(Learner):
    """Add up small trees, each fitted to the errors of those before it."""

    tasks: ClassVar[tuple[str, ...]] = BOTH_TASKS

    rounds: int = option(100, "How many trees are added for each score.", at_least=1)
    learning_rate: float = option(
        0.1, "The share of each tree that is added.", above=0, at_most=1000
    )
    leaves: int = option(31, "The most leaves in a tree.", at_least=2)
    max_depth: int | None = option(None, "The most tests above a leaf.", at_least=1)
    min_leaf: int | None = option(
        None, "The fewest rows in a leaf: by default 20, or an eighth of few rows.", at_least=1
    )
    l2: float = option(0.0, "The penalty on the leaves' squared values.", at_least=0)

    def fit(self, train: Task, seed: int) -> Model:
        ensembles = outside_module("sklearn.ensemble", self.name)
        categories, outcome = Categories.of(train), CodedClass.of(train)
        others = train.with_features(categories.others(train.features))
        encoding = replace(fit_encoding(others, impute=False), is_sparse=False)
        if trivial := trivial_model(train, len(categories.codes) + encoding.width, outcome):
            return trivial
        if train.target.is_nominal:
            declared = ensembles.HistGradientBoostingClassifier
        else:
            declared = ensembles.HistGradientBoostingRegressor
        estimator = declared(
            max_iter=self.rounds,
            learning_rate=self.learning_rate,
            max_leaf_nodes=self.leaves,
            max_depth=self.max_depth,
            min_samples_leaf=self.min_leaf or max(min(_USUAL_LEAF, len(train) // _LEAST_LEAVES), 1),
            l2_regularization=self.l2,
            categorical_features=list(range(len(categories.codes))) or None,
            early_stopping=False,  # its own holdout would split groups
            random_state=seed % 2**32,
        )
        matrix = boosting_matrix(categories, encoding, train.features)
        # Its least leaf weight is fixed, so tiny weights would allow no split.
        weights = train.weights / train.weights.mean()
        with outside_call(declared.__name__):
            estimator.fit(matrix, outcome.encoded(train), None if (weights == 1).all() else weights)
        title = f"Gradient boosting, {counted(self.rounds, 'round')}"
        return BoostedModel.of(estimator, title, categories, encoding, outcome)

"""Fitting a scikit-learn-compatible estimator on a task, and predicting with it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlrun.data.encoding import Encoding, Scale
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.baselines.zeror import ZeroRModel
from mlrun.learners.external.calls import outside_call
from mlrun.learners.external.fitted_estimator import FittedEstimator
from mlrun.learners.external.own_splits import splitting_by_role
from mlrun.learners.linear.coding import CodedClass, fit_encoding
from mlrun.learners.linear.linear_model import findings_text
from mlrun.support.errors import MlrunError
from mlrun.support.memory import require_memory
from mlrun.support.stored import stored
from mlrun.support.text import aligned, counted
from mlrun.validation.baseline import baseline
from mlrun.validation.learner import Model
from mlrun.validation.predictions import certain, softmax

MOST_IMPORTANCES_PRINTED = 20
_FARTHEST = 1e30  # scikit-learn's trees work in single precision


@stored("estimator-model")
@dataclass(frozen=True, eq=False)
class EstimatorModel(Model):
    title: str
    encoding: Encoding
    outcome: CodedClass
    fitted: FittedEstimator
    findings: Mapping[str, float | str]

    def __post_init__(self) -> None:
        width = getattr(self.fitted.estimator, "n_features_in_", None)
        if width not in (None, self.encoding.width):
            raise ValueError("the estimator does not take the encoding's columns")

    def predict(self, features: Table) -> np.ndarray:
        if not len(features):
            return self.outcome.decoded(np.zeros((0, len(self.outcome.classes))))
        matrix, estimator = input_matrix(self.encoding, features), self.fitted.estimator
        with outside_call(type(estimator).__name__):
            is_nominal = self.outcome.target.is_nominal
            answers = self._probabilities(matrix) if is_nominal else estimator.predict(matrix)
            if len(answers) != len(features) or not np.isfinite(answers).all():
                raise ValueError("it did not give a finite prediction for every row.")
            return self.outcome.decoded(np.asarray(answers))

    def facts(self) -> dict[str, float | str]:
        return dict(self.findings)

    def describe(self) -> str:
        summary = f"{self.title}\nFitted on {counted(self.encoding.width, 'encoded column')}"
        return "\n\n".join([summary, *self._importances(), *findings_text(self.findings)])

    def _probabilities(self, matrix: Any) -> np.ndarray:
        """Without probabilities of its own, its scores rank the rows, if they agree with it."""
        estimator, count = self.fitted.estimator, len(self.outcome.classes)
        if hasattr(estimator, "predict_proba"):
            probabilities = np.zeros((matrix.shape[0], count))
            probabilities[:, estimator.classes_] = estimator.predict_proba(matrix)
            return probabilities / probabilities.sum(axis=1, keepdims=True)
        chosen = np.asarray(estimator.predict(matrix), np.int64)
        votes = certain(chosen, count)
        if not hasattr(estimator, "decision_function"):
            return votes
        scores = np.asarray(estimator.decision_function(matrix), np.float64)
        scores = np.array([-scores, scores]).T if scores.ndim == 1 else scores
        if scores.shape != votes.shape:
            return votes
        ranked = softmax(scores)
        return np.where((ranked.argmax(axis=1) == chosen)[:, None], ranked, votes)

    def _importances(self) -> list[str]:
        estimator, encoding = self.fitted.estimator, self.encoding
        with outside_call(type(estimator).__name__):
            by_column = getattr(estimator, "feature_importances_", None)
        if np.shape(by_column) != (encoding.width,) or not np.sum(by_column) > 0:  # type: ignore[arg-type]
            return []
        shares = np.bincount(encoding.sources, by_column) / np.sum(by_column)  # type: ignore[arg-type]
        order = np.argsort(-shares, kind="stable")[:MOST_IMPORTANCES_PRINTED]
        rows = [(encoding.attributes[at].name, f"{shares[at]:.3f}") for at in order]
        return [aligned([("Attribute", "Importance"), *rows])]


def fit_estimator(estimator: Any, title: str, train: Task, scale: Scale) -> Model:
    """A numeric class keeps its own units, as parameters may refer to them."""
    name, encoding = type(estimator).__name__, fit_encoding(train, scale)
    outcome = replace(CodedClass.of(train), offset=0.0, spread=1.0)
    if trivial := trivial_model(train, encoding.width, outcome):
        return trivial
    if not input_tag(estimator, "sparse"):
        encoding = replace(encoding, is_sparse=False)
    with outside_call(name) as findings:
        train, weighting = _weighted_for(estimator, train)
        matrix, encoded = input_matrix(encoding, train.features), outcome.encoded(train)
        with splitting_by_role(estimator, train):
            estimator.fit(matrix, encoded, **weighting)
    return EstimatorModel(title, encoding, outcome, FittedEstimator(estimator), findings)


def trivial_model(train: Task, width: int, outcome: CodedClass) -> Model | None:
    """The answer where there is nothing to tell apart or to tell it by, which estimators refuse."""
    if len(outcome.classes) == 1:
        return ZeroRModel(train.target, outcome.decoded(np.ones((1, 1)))[0])
    if not width or train.outcomes.min() == train.outcomes.max():
        return ZeroRModel(train.target, baseline(train))
    return None


def input_matrix(encoding: Encoding, features: Table) -> Any:
    return encoding.matrix(features, order="C", limit=_FARTHEST)


def input_tag(estimator: Any, name: str) -> bool:
    from sklearn.utils import get_tags

    with outside_call(type(estimator).__name__):
        return getattr(get_tags(estimator).input_tags, name, False)


def _weighted_for(estimator: Any, train: Task) -> tuple[Task, dict[str, np.ndarray]]:
    """The rows to give it, and the arguments that carry their weights."""
    from sklearn.utils.validation import has_fit_parameter

    weights = train.weights
    if has_fit_parameter(estimator, "sample_weight"):
        return train, {} if (weights == 1).all() else {"sample_weight": weights.copy()}
    if weights.min() == weights.max():
        return train, {}
    if (weights % 1).any():
        raise MlrunError(
            f"{type(estimator).__name__} takes no row weights, and these are not whole numbers, "
            "so rows cannot be repeated instead.",
            "Choose an estimator whose fit takes sample_weight.",
        )
    size = 8.0 * weights.sum() * (len(train.features.attributes) + 4)
    require_memory(size, "repeating each row as often as its weight")
    return train.take(np.repeat(np.arange(len(train)), weights.astype(np.int64))), {}

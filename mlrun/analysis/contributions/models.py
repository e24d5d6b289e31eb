"""The explainer that suits each kind of model."""

from dataclasses import replace
from functools import partial

import numpy as np

from mlrun.analysis.contributions.explainer import (
    Explainer,
    Linked,
    WeightedSum,
    column_terms,
    summed,
)
from mlrun.analysis.contributions.filtered import Traced, sources_of
from mlrun.analysis.contributions.sampled import Sampled
from mlrun.analysis.contributions.tree_shap import GrownTreeShap, boosted_tree_shap
from mlrun.data.table import Table
from mlrun.filters.filter import Chain
from mlrun.learners.auto.blend import Blend
from mlrun.learners.bayes.kernel_density import KernelDensityModel
from mlrun.learners.bayes.multinomial import MultinomialModel
from mlrun.learners.bayes.network import NetworkModel
from mlrun.learners.bayes.normal import NormalModel
from mlrun.learners.boosting.boosted_model import BoostedModel
from mlrun.learners.linear.coding import FARTHEST
from mlrun.learners.linear.linear_model import LinearModel
from mlrun.learners.linear.nested_indicators import NestedModel, nested
from mlrun.learners.meta.calibrated import CalibratedModel
from mlrun.learners.meta.committee import Committee
from mlrun.learners.meta.conformal import IntervalModel, LabelSetModel
from mlrun.learners.meta.decision_rule import RuleModel
from mlrun.learners.meta.filtered import FilteredModel
from mlrun.learners.meta.transformed import TransformedModel
from mlrun.learners.meta.wrapping import WrappingModel
from mlrun.learners.trees.c45 import C45Model
from mlrun.learners.trees.forest_model import RandomForestModel
from mlrun.learners.trees.temperature import tempered
from mlrun.learners.trees.tree_model import TreeModel
from mlrun.saving.trained import TrainedModel
from mlrun.validation.learner import Model
from mlrun.validation.predictions import softmax

_BACKGROUND_PARTS = 4


def explainer_for(model: Model, background: Table) -> Explainer:
    """The `background` rows stand for the training data where contributions are sampled."""
    return _by_structure(model, background) or _sampled(model, background)


def _sampled(model: Model, background: Table) -> Explainer:
    """A committee's members share out the background, as their errors of sampling average out."""
    match model:
        case Committee(combining="average") if len(model.members) >= _BACKGROUND_PARTS:
            parts = np.array_split(np.arange(len(background)), _BACKGROUND_PARTS)
            members = [
                Sampled(member.predict, background.take(parts[at % len(parts)]), seed=at)
                for at, member in enumerate(model.members)
            ]
            return WeightedSum(members, np.divide(model.weights, sum(model.weights)).tolist())
    return Sampled(model.predict, background)


def _by_log_odds(model: Model, background: Table) -> Explainer:
    """Naive Bayes adds up log odds, so there the order of the columns makes no difference, while
    its probabilities would give all credit to the column that tips them."""
    usual = model.predict(background).sum(axis=0).argmax()

    def log_odds(features: Table) -> np.ndarray:
        logarithms = np.log(model.predict(features).clip(np.finfo(float).tiny))
        return logarithms - logarithms[:, [usual]]

    return Linked(Sampled(log_odds, background), log_odds, softmax)


def _by_structure(model: Model, background: Table) -> Explainer | None:
    """None where no part of the model does better than sampling the whole."""
    match model:
        case TrainedModel() | RuleModel() | IntervalModel() | LabelSetModel():
            return _by_structure(model.model, background)
        case WrappingModel() if type(model).answer is WrappingModel.answer:
            return _by_structure(model.model, background)
        case CalibratedModel() | TransformedModel():
            link = (
                model.calibration.apply if isinstance(model, CalibratedModel) else model.scale.back
            )
            inner = _by_structure(model.model, background)
            return inner and Linked(inner, model.model.predict, link)
        case FilteredModel():
            return _filtered(model, background)
        case Blend() | Committee(combining="average"):
            parts = [_by_structure(member, background) for member in model.members]
            if not any(parts):
                return None
            pairs = zip(parts, model.members, strict=True)
            weights = np.divide(model.weights[: len(parts)], sum(model.weights)).tolist()
            return WeightedSum([p or _sampled(m, background) for p, m in pairs], weights)
        case LinearModel():
            scores = _LinearScores(model)
            decode = model.probabilities if model.outcome.target.is_nominal else np.asarray
            return Linked(scores, scores.of, lambda each: model.outcome.decoded(decode(each)))
        case BoostedModel(statistics=None) if model.trees.covers.all():
            return Linked(boosted_tree_shap(model.trees), model.trees.scores, model.decoded)
        case BoostedModel() if model.statistics:
            trees = replace(model, statistics=None)
            return _filtered(FilteredModel(Chain((model.statistics,)), trees), background)
        case NormalModel() | MultinomialModel() | KernelDensityModel() | NetworkModel():
            return _by_log_odds(model, background)
        case C45Model():
            return GrownTreeShap(model.tree, model.learner.laplace)
        case TreeModel() if type(model).predict is TreeModel.predict:
            return GrownTreeShap(model.tree)
        case RandomForestModel() if model.target.is_nominal and model.temperature != 1:
            plain, link = (
                replace(model, temperature=1),
                partial(tempered, temperature=model.temperature),
            )
            inner = _by_structure(plain, background)
            return inner and Linked(inner, plain.predict, link)
        case RandomForestModel():
            classes, batches = len(model.target.labels), list(map(GrownTreeShap, model.batches))
            smoothing = model.smoothing if classes else 0
            weight = 1 / (model.tree_count + smoothing)
            return WeightedSum(
                batches, [weight] * len(batches), weight * smoothing / (classes or 1)
            )
    return None


def _filtered(model: FilteredModel, background: Table) -> Explainer | None:
    if not model.chain.steps:
        return _by_structure(model.model, background)
    step, *others = model.chain.steps
    if isinstance(step, Chain):
        return _filtered(FilteredModel(Chain((*step.steps, *others)), model.model), background)
    filtered, rest = step.apply(background), FilteredModel(Chain(tuple(others)), model.model)
    if (sources := sources_of(step, background, filtered)) is None:
        return None
    # Words can be sampled only once a filter has made columns of them.
    find = explainer_for if any(source.word for source in sources) else _by_structure
    inner = find(rest, filtered)
    return inner and Traced(step, sources, inner)


class _LinearScores(Explainer):
    """A column adds its slope times its distance from its training mean."""

    def __init__(self, model: LinearModel) -> None:
        self._model, self._sources = model, model.encoding.sources
        width = len(model.encoding.attributes)
        if isinstance(model, NestedModel):
            width, sizes = len(model.orders), [len(o) - 1 if o else 1 for o in model.orders]
            self._sources = np.repeat(np.arange(width), sizes)
        self.baseline = model.centres @ model.slopes + model.intercepts
        self.terms = column_terms(range(width))

    def of(self, features: Table) -> np.ndarray:
        return self._distances(features) @ self._model.slopes + self.baseline

    def contributions(self, features: Table, mix: np.ndarray) -> np.ndarray:
        by_input = self._distances(features) * (mix @ self._model.slopes.T)
        return summed(by_input, self._sources, len(self.terms))

    def _distances(self, features: Table) -> np.ndarray:
        model = self._model
        features = nested(features, model.orders) if isinstance(model, NestedModel) else features
        matrix = model.encoding.matrix(features, limit=FARTHEST)
        return (matrix.toarray() if model.encoding.is_sparse else matrix) - model.centres

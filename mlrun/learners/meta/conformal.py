"""Conformal prediction: intervals for quantities and sets of labels, from out-of-fold errors."""

import math
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.meta.transformed import ClassScale, Transformed
from mlrun.learners.meta.wrapping import Wrapper, WrappingModel, fit_with_out_of_fold
from mlrun.learners.trees.random_forest import RandomForest
from mlrun.spec.options import REQUIRED, option
from mlrun.support.errors import MlrunError
from mlrun.support.stored import stored
from mlrun.support.text import counted
from mlrun.validation.answers import Answers
from mlrun.validation.learner import BOTH_TASKS, Learner, Model, learners
from mlrun.validation.nesting import wrappers_of

_FEWEST_ROWS_FOR_WIDTHS = 100
_MOST_ROWS_FOR_WIDTHS = 20_000
_MOST_COLUMNS_FOR_WIDTHS = 200
_LEAST_WIDTH = 0.1
"""Added to each row's expected error, which is in units of the mean error."""
_ROUNDING = 1e-14
"""The least relative radius, so that a prediction that is right but for rounding is covered."""


@stored("label-set-model")
@dataclass(frozen=True, eq=False)
class LabelSetModel(WrappingModel):
    least_probability: float

    def answer(self, features: Table) -> Answers:
        base = self.model.answer(features)
        sets, rows = base.predicted >= self.least_probability, np.arange(len(base))
        sets[rows, base.predicted.argmax(axis=1)] = sets[rows, base.decisions] = True
        return replace(base, intervals=sets)


@stored("interval-model")
@dataclass(frozen=True, eq=False)
class IntervalModel(WrappingModel):
    scale: ClassScale
    """The interval is symmetric on this scale."""
    radius: float
    widths: Model | None
    """Predicts the size of a row's error, by which the radius is multiplied."""
    columns: tuple[int, ...]
    """Those that `widths` sees beside the prediction."""

    def answer(self, features: Table) -> Answers:
        predicted = self.model.predict(features)
        centres, radii = self.scale.forward(predicted), np.float64(self.radius)
        if self.widths is not None:
            inputs = _width_inputs(features, self.columns, centres)
            radii = radii * (self.widths.predict(inputs) + _LEAST_WIDTH)
        radii = np.maximum(radii, _ROUNDING * np.abs(centres))
        bounds = self.scale.back(np.column_stack([centres - radii, centres + radii]))
        return Answers(predicted, intervals=bounds)


@learners.register("conformal")
@dataclass(frozen=True, kw_only=True)
class Conformal(Wrapper):
    """Give each of another learner's predictions an interval, or a set of labels.

    `--interval` and a spec's `interval:` are short for this.
    """

    tasks: ClassVar[tuple[str, ...]] = BOTH_TASKS

    base: Learner = option(REQUIRED, "The learner that predicts.")
    level: float = option(0.9, "The share of rows whose truth is covered.", above=0, below=1)
    interval_folds: int = option(5, "How many inner folds give the errors.", at_least=2)

    def fit(self, train: Task, seed: int) -> Model:
        model, rows, predicted = fit_with_out_of_fold(self.base, train, self.interval_folds, seed)
        held_out = train.take(rows)
        kind = "Sets of labels" if train.class_count else "Intervals"
        preface = (
            f"{kind} that should cover {100 * self.level:g}% of rows are sized by "
            f"{counted(len(rows), 'out-of-fold prediction')}."
        )
        if train.class_count:
            # The most probable class is in every set, so it needs no threshold.
            own = predicted[np.arange(len(rows)), held_out.classes]
            needed = np.where(predicted.argmax(axis=1) == held_out.classes, 1.0, own)
            return LabelSetModel(model, preface, -self._quantile(-needed, held_out.weights))
        scales = (e.scale_for(train) for e in wrappers_of(self.base) if isinstance(e, Transformed))
        scale = replace(next(scales, ClassScale()), ceiling=None)
        centres = scale.forward(predicted)
        errors = np.abs(scale.forward(held_out.outcomes) - centres)
        if len(rows) < _FEWEST_ROWS_FOR_WIDTHS or not errors.any():
            radius = self._quantile(errors, held_out.weights)
            return IntervalModel(model, preface, scale, radius, None, ())
        columns = _width_columns(train.features)
        inputs = _width_inputs(held_out.features, columns, centres)
        # A few wild errors must not make their neighbours' intervals wild too.
        sizes = errors.clip(max=np.quantile(errors, 0.99) or None)
        sizing = replace(held_out, features=inputs, outcomes=sizes / sizes.mean())
        widths, rows, expected = self._fit_widths(sizing, seed)
        radius = self._quantile(errors[rows] / (expected + _LEAST_WIDTH), held_out.weights[rows])
        return IntervalModel(model, preface, scale, radius, widths, columns)

    def _fit_widths(self, sizing: Task, seed: int) -> tuple[Model, np.ndarray, np.ndarray]:
        """A row's error is measured against a width that was not learned from that row."""
        sample = np.sort(
            np.random.default_rng(seed).permutation(len(sizing))[:_MOST_ROWS_FOR_WIDTHS]
        )
        tried = len(sizing.features.attributes) // 3 + 1
        forest = RandomForest(trees=40, attributes=tried, min_leaf=max(15, len(sample) // 300))
        model, rows, expected = fit_with_out_of_fold(forest, sizing.take(sample), 5, seed)
        return model, sample[rows], expected

    def _quantile(self, scores: np.ndarray, weights: np.ndarray) -> float:
        """Of n equally weighted scores, the one of rank ceil(level * (n + 1))."""
        share = self.level * (len(scores) + 1) / len(scores) - 1e-12
        if share > 1:
            needed = math.ceil(self.level / (1 - self.level) - 1e-9)
            raise MlrunError(
                f"an interval of {self.level:g} needs at least {needed:,} out-of-fold predictions, "
                f"and the training rows give {len(scores):,}.",
                "Use more data, or a lower --interval.",
            )
        return float(np.quantile(scores, max(share, 0), method="inverted_cdf", weights=weights))


def _width_columns(features: Table) -> tuple[int, ...]:
    """Where there are very many columns, as with words, the prediction alone sets the width."""
    columns = [at for at, each in enumerate(features.attributes) if not each.is_unstructured]
    return tuple(columns) if len(columns) <= _MOST_COLUMNS_FOR_WIDTHS else ()


def _width_inputs(features: Table, columns: tuple[int, ...], centres: np.ndarray) -> Table:
    attributes = [*(features.attributes[at] for at in columns), Attribute("prediction")]
    return Table(attributes, np.array([*map(features.column, columns), centres]).T)

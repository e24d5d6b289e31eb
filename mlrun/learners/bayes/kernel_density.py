"""Naive Bayes with a kernel density for each numeric attribute (John and Langley, 1995)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.bayes import factors_kernel
from mlrun.learners.bayes.normal import NormalModel
from mlrun.learners.bayes.normal_fit import fit_normal
from mlrun.learners.bayes.printing import Line, kernel_lines, nominal_lines
from mlrun.learners.bayes.scores import LEAST_DEVIATION, largest_terms, normalised, steps_of
from mlrun.learners.columns import check_table
from mlrun.support.stored import stored
from mlrun.validation.learner import Model

_WEKAS_LEAST_PRECISION = 1e-6


@stored("kernel-bayes-model")
@dataclass(frozen=True, eq=False)
class KernelDensityModel(Model):
    counts: NormalModel
    """For the prior and the nominal attributes."""
    precisions: np.ndarray
    starts: np.ndarray
    """[attribute, class]: where the class's kernels begin, and in a last column where all end."""
    steps: np.ndarray
    """Each kernel's mean, in precisions, rising within a class."""
    weights: np.ndarray

    def __post_init__(self) -> None:
        shape = len(self.counts.attributes), len(self.counts.prior) + 1
        bounds = np.concatenate([[0], self.starts.ravel(), [len(self.steps)]])
        shapes = self.starts.shape, self.precisions.shape, self.weights.shape
        if shapes != (shape, shape[:1], self.steps.shape) or (np.diff(bounds) < 0).any():
            raise ValueError("the kernels do not match the attributes and classes")

    def predict(self, features: Table) -> np.ndarray:
        scores = np.tile(self.counts.prior, (len(features), 1))
        products = factors_kernel.Products(scores, self.counts.like_weka)
        for codes, factors in self._factors(features):
            products.by_labels(codes, factors)
        return normalised(scores)

    def describe(self) -> str:
        return self.counts.text(self._lines)

    def explain(self, row: Table) -> str:
        prior = self.counts.prior
        terms = np.zeros((len(row.attributes), len(prior)))
        for column, ((code,), factors) in enumerate(self._factors(row)):
            terms[column] = 0 if np.isnan(code) else np.log(factors[int(code)])
        scores = np.log(prior) + terms.sum(axis=0)
        return largest_terms(self.counts.target, prior, terms, scores, row)

    def facts(self) -> dict[str, float | str]:
        return self.counts.facts()

    def _factors(self, features: Table) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each attribute, the rows' codes and each code's factors."""
        check_table(features, self.counts.attributes)
        for column, attribute in enumerate(self.counts.attributes):
            values = features.values[:, column]
            if attribute.is_numeric:
                steps = steps_of(values, self.precisions[column])
                levels, codes = np.unique(steps, return_inverse=True)
                kernels = self.steps, self.weights, self.starts[column], self._deviations(column)
                factors = factors_kernel.kernel_factors(
                    levels, *kernels, self.precisions[column], self.counts.like_weka
                )
                yield np.where(np.isnan(values), np.nan, codes), factors
            else:
                weights = self.counts.label_weights(column)
                yield values, weights / weights.sum(axis=0)

    def _kernels(self, column: int) -> list[tuple[np.ndarray, np.ndarray]]:
        parts = map(slice, self.starts[column], self.starts[column, 1:])
        return [(self.steps[part], self.weights[part]) for part in parts]

    def _deviations(self, column: int) -> np.ndarray:
        """Of each class's kernels, in precisions."""
        spreads = [
            (steps[-1] - steps[0]) / np.sqrt(weights.sum()) if len(steps) else 0.0
            for steps, weights in self._kernels(column)
        ]
        return np.maximum(spreads, LEAST_DEVIATION)

    def _lines(self, column: int) -> Iterator[Line]:
        attribute = self.counts.attributes[column]
        if attribute.is_numeric:
            precision = float(self.precisions[column])
            return kernel_lines(
                precision, self._deviations(column), self._kernels(column), self.counts.like_weka
            )
        return nominal_lines(attribute.labels, self.counts.label_weights(column))


def fit_kernel_density(train: Task, like_weka: bool) -> KernelDensityModel:
    counts = fit_normal(train, like_weka)
    precisions = counts.precisions.clip(_WEKAS_LEAST_PRECISION * like_weka)
    sizes = np.zeros((len(precisions), train.class_count + 1), np.int64)
    steps: list[np.ndarray] = [np.empty(0)]
    weights = steps.copy()
    for column in np.flatnonzero([each.is_numeric for each in counts.attributes]).tolist():
        values = train.features.column(column)
        known = np.flatnonzero(~np.isnan(values))
        rounded = steps_of(values[known], precisions[column])
        levels, codes = np.unique(rounded, return_inverse=True)
        keys = train.classes[known].astype(np.int64) * len(levels) + codes
        pairs, kernels = np.unique(keys, return_inverse=True)
        classes, codes = np.divmod(pairs, len(levels) or 1)
        sizes[column, 1:] = np.bincount(classes, minlength=train.class_count)
        steps.append(levels[codes])
        weights.append(np.bincount(kernels, train.weights[known]))
    starts = sizes.cumsum().reshape(sizes.shape)
    return KernelDensityModel(
        counts, precisions, starts, np.concatenate(steps), np.concatenate(weights)
    )

"""Fitted support vector machines as plain arrays, with a score for each pair of classes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Literal

import numpy as np

from mlrun.data.encoding import Encoding
from mlrun.data.table import Table
from mlrun.learners.external.adapter import input_matrix
from mlrun.learners.linear.coding import CodedClass
from mlrun.learners.linear.linear_model import LinearModel, findings_text
from mlrun.support.stored import stored
from mlrun.support.text import aligned, counted
from mlrun.validation.learner import Model
from mlrun.validation.predictions import softmax

Probabilities = Literal["margins", "votes"]

_CELLS_PER_BLOCK = 2**20


def class_pairs(outcome: CodedClass) -> list[tuple[int, int]]:
    """A pair's score is positive for its first class."""
    return list(combinations(range(len(outcome.classes)), 2))


def from_pairs(scores: np.ndarray, outcome: CodedClass, method: Probabilities) -> np.ndarray:
    """Each class's share of the pairs' votes, or the softmax of its worst margin in any pair."""
    count = len(outcome.classes)
    tally = np.full((count, len(scores)), 0.0 if method == "votes" else np.inf)
    ends = np.arange(count - 1, 1, -1).cumsum()
    for one, margins in enumerate(np.split(np.ascontiguousarray(scores.T), ends)):
        later = tally[one + 1 :]
        if method == "votes":
            tally[one] += (margins >= 0).sum(axis=0)
            later += margins < 0
        else:
            tally[one] = np.minimum(tally[one], margins.min(axis=0))
            np.minimum(later, -margins, out=later)
    return tally.T / scores.shape[1] if method == "votes" else softmax(tally.T)


def _in_blocks(predict: Callable[[Table], np.ndarray], features: Table, width: int) -> np.ndarray:
    """For a model that works out `width` numbers for each row on the way."""
    blocks = min(len(features) * width // _CELLS_PER_BLOCK, len(features)) or 1
    parts = np.array_split(np.arange(len(features)), blocks)
    return np.concatenate([predict(features.take(rows)) for rows in parts])


@stored("linear-svm-model")
@dataclass(frozen=True, eq=False)
class LinearSvmModel(LinearModel):
    method: Probabilities

    def predict(self, features: Table) -> np.ndarray:
        return _in_blocks(super().predict, features, len(self.intercepts))

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return from_pairs(scores, self.outcome, self.method)

    def contrast(self, one: int, other: int) -> np.ndarray:
        low, high = sorted((one, other))
        mix = np.zeros(len(self.intercepts))
        mix[low * (2 * len(self.outcome.classes) - low - 3) // 2 + high - 1] = np.sign(other - one)
        return mix

    def printed_pairs(self) -> list[tuple[int, int]]:
        return class_pairs(self.outcome)


@stored("kernel-svm-model")
@dataclass(frozen=True, eq=False)
class KernelSvmModel(Model):
    title: str
    encoding: Encoding
    outcome: CodedClass
    method: Probabilities
    kernel: Mapping[str, Any]
    """`gamma`, and for a polynomial kernel `degree` and `constant`."""
    vectors: Table
    """The support vectors as they were in training, class by class."""
    counts: np.ndarray
    """How many there are of each class."""
    duals: np.ndarray
    """Each vector's coefficient against each of the other classes, a row for each."""
    intercepts: np.ndarray
    findings: Mapping[str, float | str]

    def predict(self, features: Table) -> np.ndarray:
        vectors = input_matrix(self.encoding, self.vectors)

        def predict_block(rows: Table) -> np.ndarray:
            scores = self._scores(self._similarities(input_matrix(self.encoding, rows), vectors))
            if self.outcome.target.is_nominal:
                scores = from_pairs(scores, self.outcome, self.method)
            return self.outcome.decoded(scores)

        return _in_blocks(predict_block, features, max(len(self.vectors), len(self.intercepts)))

    def facts(self) -> dict[str, float | str]:
        return {"size": len(self.vectors), **self.findings}

    def describe(self) -> str:
        settings = ", ".join(f"{name} {value:.4g}" for name, value in self.kernel.items())
        lines = [f"{self.title} ({settings})\n{counted(len(self.vectors), 'support vector')}"]
        if self.outcome.target.is_nominal:
            lines.append(aligned(zip(self.outcome.labels, self.counts, strict=True)))
        return "\n\n".join([*lines, *findings_text(self.findings)])

    def _similarities(self, matrix: Any, vectors: Any) -> np.ndarray:
        products, gamma = matrix @ vectors.T, self.kernel["gamma"]
        products = products.toarray() if self.encoding.is_sparse else products
        with np.errstate(over="ignore"):
            if "degree" in self.kernel:
                powers = (gamma * products + self.kernel["constant"]) ** self.kernel["degree"]
                return np.clip(powers, -1e200, 1e200)
            distances = (matrix**2).sum(axis=1)[:, None] + (vectors**2).sum(axis=1) - 2 * products
            return np.exp(-gamma * np.maximum(distances, 0))

    def _scores(self, similarities: np.ndarray) -> np.ndarray:
        ends = np.cumsum(self.counts)
        parts = [
            self.duals[:, start:end] @ similarities[:, start:end].T
            for start, end in zip(ends - self.counts, ends, strict=True)
        ]
        pairs = class_pairs(self.outcome)
        sums = [parts[one][other - 1] + parts[other][one] for one, other in pairs] or parts[0]
        return np.transpose(sums) + self.intercepts

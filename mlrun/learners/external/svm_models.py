"""Fitted support vector machines as plain arrays, with a score for each pair of classes."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Literal

import numpy as np

from mlrun.data.encoding import Encoding
from mlrun.data.table import Table
from mlrun.learners.external.adapter import input_matrix
from mlrun.learners.linear.coding import CodedClass
from mlrun.learners.linear.linear_model import LinearModel, findings_text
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
    shape = len(outcome.classes), len(scores)
    votes, worst = np.zeros(shape), np.full(shape, np.inf)
    for (one, other), margins in zip(class_pairs(outcome), scores.T, strict=True):
        votes[one] += margins >= 0
        votes[other] += margins < 0
        worst[one] = np.minimum(worst[one], margins)
        worst[other] = np.minimum(worst[other], -margins)
    return votes.T / scores.shape[1] if method == "votes" else softmax(worst.T)


@dataclass(frozen=True, eq=False)
class LinearSvmModel(LinearModel):
    method: Probabilities

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return from_pairs(scores, self.outcome, self.method)

    def contrast(self, one: int, other: int) -> np.ndarray:
        low, high = sorted((one, other))
        mix = np.zeros(len(self.intercepts))
        mix[low * (2 * len(self.outcome.classes) - low - 3) // 2 + high - 1] = np.sign(other - one)
        return mix

    def printed_pairs(self) -> list[tuple[int, int]]:
        return class_pairs(self.outcome)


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
        matrix, vectors = (input_matrix(self.encoding, each) for each in (features, self.vectors))
        size = max(_CELLS_PER_BLOCK // max(len(self.vectors), 1), 1)
        scores = np.empty((len(features), len(self.intercepts)))
        for start in range(0, len(features), size):
            rows = slice(start, start + size)
            scores[rows] = self._scores(self._similarities(matrix[rows], vectors))
        if self.outcome.target.is_nominal:
            scores = from_pairs(scores, self.outcome, self.method)
        return self.outcome.decoded(scores)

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

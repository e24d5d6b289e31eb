"""Multinomial logistic regression."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mlrun.data.retyping import TRUTHS
from mlrun.data.task import Task
from mlrun.learners.linear.coding import (
    CodedClass,
    column_means,
    fit_encoding,
    penalised_word_weight,
)
from mlrun.learners.linear.linear_model import LinearModel
from mlrun.learners.linear.log_loss import LogLoss, best_layout
from mlrun.learners.linear.quasi_newton import minimise
from mlrun.spec.options import option
from mlrun.support.memory import require_memory_per_job
from mlrun.support.stored import stored
from mlrun.validation.baseline import class_weights
from mlrun.validation.learner import Learner, learners

# From this many cells times classes, sums over rows are taken in single precision.
_LARGE = 2_000_000
_TOLERANCES = {np.float64: 1e-11, np.float32: 1e-7}
_NEGATION = r"^no[nt]?[ _-]|negative$"


@stored("logistic-model")
@dataclass(frozen=True, eq=False)
class LogisticModel(LinearModel):
    reference: int = -1
    """The position, among the classes of training, of the one that odds are taken against."""

    def printed_pairs(self) -> list[tuple[int, int]]:
        count = len(self.outcome.classes)
        other = self.reference % count
        return [(one, other) for one in range(count) if one != other]

    def class_text(self) -> str:
        tables = self.class_table("Log odds of"), self.class_table("Odds ratio of", np.exp)
        return "\n\n".join(tables)


@learners.register("logistic")
@dataclass(frozen=True, kw_only=True)
class Logistic(Learner):
    """Fit each class's log odds as a weighted sum of the attributes."""

    ridge: float = option(0.5, "The penalty on the squared standardised slopes.", at_least=0)
    iterations: int = option(1000, "The most steps that the solver takes.", at_least=1)
    standardise_words: bool = option(
        False, "Standardise word columns one by one, as Weka does, though rare words then overfit."
    )
    reference: Literal["auto", "last"] = option(
        "auto",
        "The class that printed odds are against. auto takes a label such as no or negative, or "
        "else the commoner of two classes, or else the first.",
    )

    @property
    def prefers_tf_idf(self) -> bool:
        return not self.standardise_words

    def fit(self, train: Task, seed: int) -> LinearModel:
        # Order does not matter here, and rows in their stored order are read much faster.
        train = train.take(np.argsort(train.features.rows))
        word_weight = None if self.standardise_words else penalised_word_weight(train)
        encoding, outcome = fit_encoding(train, word_weight=word_weight), CodedClass.of(train)
        count = len(outcome.classes)
        require_memory_per_job(
            300 * count * (encoding.width + count),
            f"logistic regression with {count:,} classes and {encoding.width:,} columns",
        )
        dtype = np.float32 if len(train) * encoding.width * count > _LARGE else np.float64
        matrix = encoding.matrix(train.features, dtype, best_layout(encoding.width))
        unit = float(train.weights.mean())
        parameters = np.zeros((count, encoding.width + 1))
        findings: dict[str, float | str] = {}
        if count > 1:
            ridge = min(self.ridge / unit, 1e100)
            loss = LogLoss(matrix, outcome.encoded(train), train.weights / unit, ridge)
            parameters[:-1], steps, converged = minimise(loss, self.iterations, _TOLERANCES[dtype])
            findings = {"iterations": steps} | ({} if converged else {"converged": "no"})
        return LogisticModel(
            "Logistic regression",
            encoding,
            outcome,
            parameters[:, :-1].T,
            parameters[:, -1],
            column_means(matrix, train.weights),
            findings,
            -1 if self.reference == "last" else _reference_class(outcome, train),
        )


def _reference_class(outcome: CodedClass, train: Task) -> int:
    """A reader expects the odds of the event: of yes, or of the rarer class."""
    for at, label in enumerate(map(str.lower, outcome.labels)):
        if TRUTHS.get(label) == 0 or re.search(_NEGATION, label):
            return at
    return int(class_weights(train)[outcome.classes].argmax()) if len(outcome.classes) == 2 else 0

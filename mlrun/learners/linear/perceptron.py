"""The averaged perceptron (Freund and Schapire, 1999), with a score for each class."""

from dataclasses import dataclass, replace

import numpy as np

from mlrun.data.encoding import Encoding
from mlrun.data.task import Task
from mlrun.learners.linear import perceptron_kernel
from mlrun.learners.linear.coding import CodedClass, RowEntries, column_means, fit_encoding
from mlrun.learners.linear.linear_model import LinearModel
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.support.java_random import JavaRandom
from mlrun.support.memory import require_memory
from mlrun.validation.learner import Learner, Model, learners
from mlrun.validation.predictions import softmax

# In deviations. No training value lies this far out, but a later row of a stream can.
_FARTHEST = 1e4


@learners.register("perceptron")
@dataclass(frozen=True, kw_only=True)
class Perceptron(Learner):
    """Correct a weighted sum after each mistake, and predict with its average over time."""

    epochs: int = option(10, "The most passes over the training rows.", at_least=1)

    @property
    def prefers_tf_idf(self) -> bool:
        return True

    def fit(self, train: Task, seed: int) -> LinearModel:
        encoding, outcome = fit_encoding(train), CodedClass.of(train)
        state = _Learning(train, len(train), encoding, outcome.encoded(train), len(outcome.classes))
        averaged, mistakes = state.averaged_after(self.epochs, seed)
        return LinearModel(
            "Averaged perceptron",
            encoding,
            outcome,
            averaged[:-1],
            averaged[-1],
            column_means(encoding.matrix(train.features), train.weights),
            {"mistakes in the last epoch": mistakes},
        )

    def update(self, model: Model, new: Task, earlier_weight: float, seed: int) -> LinearModel:
        """Goes on from the average so far, which counts for the earlier rows. The scaling stays."""
        assert isinstance(model, LinearModel)
        outcome = model.outcome
        if unseen := np.setdiff1d(new.classes, outcome.classes).tolist():
            raise MlrunError(
                f"the model has had no row of the class '{new.target.labels[unseen[0]]}'.",
                "An update cannot add a class. Train on all rows.",
            )
        state = _Learning(new, len(new), model.encoding, outcome.encoded(new), len(outcome.classes))
        state.slopes[:] = np.vstack([model.slopes, model.intercepts])
        state.seen = round(self.epochs * earlier_weight / new.weights.mean())
        averaged, mistakes = state.averaged_after(self.epochs, seed)
        findings = {"mistakes in the last epoch": mistakes}
        return replace(model, slopes=averaged[:-1], intercepts=averaged[-1], findings=findings)

    def predict_then_learn(self, task: Task, seed: int) -> np.ndarray:
        """Scaling may come only from earlier rows. So whenever their number has doubled, it is
        fitted again, and they are learned again in the new units."""
        scores = np.zeros((len(task), task.class_count))
        classes, known = task.classes.astype(np.int64), 1
        while known < len(task):
            rows = np.arange(min(2 * known, len(task)))
            encoding = fit_encoding(task.take(rows[:known]))
            state = _Learning(task.take(rows), known, encoding, classes, task.class_count)
            state.learn(rows[:known])
            state.learn(rows[known:], scores[known : len(rows)])
            known = len(rows)
        return softmax(scores)


class _Learning:
    def __init__(
        self, task: Task, known: int, encoding: Encoding, classes: np.ndarray, count: int
    ) -> None:
        """The first `known` rows set the size of a step."""
        require_memory(24 * encoding.width * count, f"a perceptron with {count:,} classes")
        self.entries = RowEntries.of(encoding.matrix(task.features, order="C", limit=_FARTHEST))
        self.classes, self.seen = classes, 0
        values = self.entries.values[: self.entries.starts[known]]
        # The size changes no decision; this one keeps the scores in the range of log odds.
        self.steps = task.weights / task.weights[:known].mean() / (1 + values @ values / known)
        self.slopes, self.lags = np.zeros((2, encoding.width + 1, count))

    def averaged_after(self, epochs: int, seed: int) -> tuple[np.ndarray, int]:
        """The slopes with the intercepts as their last row, and the last epoch's mistakes."""
        random, order = JavaRandom(seed), np.arange(len(self.classes))
        for _ in range(epochs):
            mistakes = self.learn(random.shuffled(order))
        return self.slopes - self.lags / self.seen, mistakes

    def learn(self, order: np.ndarray, prequential_scores: np.ndarray | None = None) -> int:
        rows = *self.entries, self.classes, self.steps, order
        prequential_scores = self.slopes[:0] if prequential_scores is None else prequential_scores
        mistakes = perceptron_kernel.learn(
            *rows, self.seen, self.slopes, self.lags, prequential_scores
        )
        self.seen += len(order)
        return mistakes

"""The multilayer perceptron's options, and its training with early stopping."""

from dataclasses import dataclass, replace
from typing import ClassVar, Literal, get_args

import numpy as np

from mlrun.data.encoding import Encoding, Scale
from mlrun.data.task import Task
from mlrun.learners.linear.coding import CodedClass, fit_encoding
from mlrun.learners.linear.network import Activation, Loss, NetworkLayout, NetworkModel
from mlrun.learners.linear.network_kernel import Descent
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.support.memory import require_memory
from mlrun.validation.learner import BOTH_TASKS, Learner, learners
from mlrun.validation.splits import holdout_split, unit_count

LEAST_HELD_OUT = 5
MOST_HALVINGS = 12
_DIVERGED = 1e6
_LEAST_GAIN = 1e-3


@learners.register("mlp")
@dataclass(frozen=True, kw_only=True)
class MultilayerPerceptron(Learner):
    """Train a neural network by back-propagation."""

    tasks: ClassVar[tuple[str, ...]] = BOTH_TASKS

    hidden: tuple[int, ...] | None = option(
        (64,), "The units in each hidden layer; none is half of inputs plus outputs.", at_least=1
    )
    activation: Activation = option("relu", "What a hidden unit does with its sum.")
    loss: Loss = option("cross-entropy", "The loss on classes. On numbers it is always squared.")
    scale: Scale = option("standardise", "How inputs are scaled; normalise gives -1 to 1.")
    solver: Literal["adam", "sgd"] = option("adam", "Adam, or plain descent with momentum.")
    learning_rate: float = option(0.005, "The size of a step.", above=0, at_most=1000)
    momentum: float = option(0.9, "The share of a step that carries over.", at_least=0, below=1)
    batch_size: int = option(32, "The rows in one step.", at_least=1)
    epochs: int = option(200, "The most passes over the training rows.", at_least=1)
    l2: float = option(1e-4, "The penalty on squared weights.", at_least=0, at_most=1000)
    max_norm: float | None = option(None, "The greatest length of a unit's weights.", above=0)
    dropout: float = option(0.0, "The share of hidden units left out per row.", at_least=0, below=1)
    validation_percent: float = option(
        10.0, "The training rows held out to stop early; 0 runs every epoch.", at_least=0, below=100
    )
    patience: int = option(20, "Stop after so many epochs without a gain on them.", at_least=1)

    @property
    def prefers_tf_idf(self) -> bool:
        return self.scale != "normalise"

    def fit(self, train: Task, seed: int) -> NetworkModel:
        encoding, outcome = self._encoding(train), CodedClass.of(train)
        usual = (max((encoding.width + len(outcome.classes)) // 2, 1),)
        hidden = usual if self.hidden is None else self.hidden
        layout = NetworkLayout(encoding, outcome, hidden, self.activation, self.loss)
        count = layout.weight_count
        require_memory(40 * count, f"a network of {count:,} weights", "Use fewer hidden units.")
        learned, held_out = self._parts(train, seed)
        for halvings in range(MOST_HALVINGS + 1):
            rate = self.learning_rate / 2**halvings
            if model := self._trained(layout, learned, held_out, rate, seed):
                return model
        raise MlrunError(
            f"the network diverges, even with a learning rate of {rate:.3g}.",
            "Use --scale standardise, or a lower --learning-rate.",
        )

    def _encoding(self, train: Task) -> Encoding:
        encoding = fit_encoding(train, self.scale)
        if self.scale != "normalise" or encoding.is_sparse:
            return encoding
        halves = encoding.spreads / 2
        return replace(encoding, offsets=encoding.offsets + halves, spreads=halves)

    def _parts(self, train: Task, seed: int) -> tuple[Task, Task | None]:
        """The rows to learn from, and those held out unless they would be too few to tell."""
        held = len(train) * self.validation_percent / 100
        if held < LEAST_HELD_OUT or len(train) - held < 1 or unit_count(train) < 2:
            return train, None
        split = holdout_split(train, 100 - self.validation_percent, seed)
        return split.train, split.test

    def _trained(
        self, layout: NetworkLayout, train: Task, held_out: Task | None, rate: float, seed: int
    ) -> NetworkModel | None:
        """None if the weights diverge."""
        random = np.random.default_rng(seed % 2**64)
        weights = np.concatenate([_first_weights(shape, random) for shape in layout.shapes])
        loss = get_args(Loss).index(self.loss) if train.class_count else len(get_args(Loss))
        descent = Descent(layout.network(weights, train.features), loss, rate, self)
        outcomes = layout.outcome.encoded(train).astype(np.float64)
        shares, draws = train.weights / train.weights.mean(), np.zeros(len(train), np.int64)
        watch = _Watch(layout, weights, held_out) if held_out else None
        for epoch in range(1, self.epochs + 1):
            draws = random.integers(2**32, size=len(train)) if self.dropout else draws
            with np.errstate(over="ignore", invalid="ignore"):
                descent.epoch(random.permutation(len(train)), outcomes, shares, draws)
            if not np.abs(weights).max() < _DIVERGED:
                return None
            if watch and watch.epochs_without_gain(epoch) >= self.patience:
                break
        findings: dict[str, float | str] = {"epochs": epoch}
        if watch:
            weights, findings["best epoch"] = watch.best_weights, watch.best_epoch
        if rate < self.learning_rate:
            findings["learning rate after diverging"] = rate
        return NetworkModel(layout, weights, findings)


class _Watch:
    """Follows the loss on held-out rows while `weights` change, and keeps the best."""

    def __init__(self, layout: NetworkLayout, weights: np.ndarray, held_out: Task) -> None:
        self.layout, self.weights, self.held_out = layout, weights, held_out
        self.network = layout.network(weights, held_out.features)
        self.outcomes = layout.outcome.encoded(held_out)
        self.best_loss, self.best_epoch, self.best_weights = np.inf, 0, weights.copy()

    def epochs_without_gain(self, epoch: int) -> int:
        answers = self.layout.answers(self.network, len(self.outcomes))
        if self.held_out.class_count:
            # Squared error is bounded, so that one confident mistake cannot end the training.
            answers[np.arange(len(answers)), self.outcomes] -= 1
        else:
            answers[:, 0] -= self.outcomes
        loss = np.average((answers**2).sum(axis=1), weights=self.held_out.weights)
        if loss < self.best_loss * (1 - _LEAST_GAIN):
            self.best_loss, self.best_epoch, self.best_weights = loss, epoch, self.weights.copy()
        return epoch - self.best_epoch


def _first_weights(shape: tuple[int, int], random: "np.random.Generator") -> np.ndarray:
    bound = np.sqrt(2 / sum(shape))
    return random.uniform(-bound, bound, shape).astype(np.float32).ravel()

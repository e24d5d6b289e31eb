"""The multilayer perceptron's options, and its training with early stopping."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.linear.coding import CodedClass
from mlrun.learners.mlp.inputs import NetworkInputs, NetworkScale
from mlrun.learners.mlp.model import MlpModel
from mlrun.learners.mlp.network import Activation, Loss, Network
from mlrun.learners.mlp.training import Rows, Schedule, Settings, Solver, start_training
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.support.memory import require_memory
from mlrun.validation.learner import BOTH_TASKS, Learner, learners
from mlrun.validation.own_seed import own_seed_option, seed_of
from mlrun.validation.splits import holdout_split, unit_count

LEAST_HELD_OUT = 5
MOST_HALVINGS = 12
_DIVERGED = 1e6
_LEAST_GAIN = 1e-3
_USUAL_ROWS_SEEN = 2_000_000


@learners.register("mlp")
@dataclass(frozen=True, kw_only=True)
class MultilayerPerceptron(Learner):
    """Train a neural network by back-propagation."""

    tasks: ClassVar[tuple[str, ...]] = BOTH_TASKS

    hidden: tuple[int, ...] | None = option(
        (128, 64),
        "The units in each hidden layer; none is half of inputs plus outputs.",
        at_least=1,
    )
    activation: Activation = option("relu", "What a hidden unit does with its sum.")
    loss: Loss = option("cross-entropy", "The loss on classes. On numbers it is always squared.")
    scale: NetworkScale = option(
        "robust", "How inputs are scaled: robust goes by quartiles, and normalise gives -1 to 1."
    )
    bins: int = option(
        24, "Under robust scaling, the most linear pieces that also encode a number.", at_least=0
    )
    solver: Solver = option("adam", "Adam, or plain descent with momentum.")
    learning_rate: float = option(0.03, "The size of a step, at its peak.", above=0, at_most=1000)
    schedule: Schedule = option("cosine", "Whether the rate rises briefly and then falls to 0.")
    momentum: float = option(0.9, "The share of a step that carries over.", at_least=0, below=1)
    batch_size: int | None = option(
        None,
        "The most rows in one step. By default an eighth, from 32 to 256 or more on wide data.",
        at_least=1,
    )
    epochs: int | None = option(
        None,
        "The most passes over the rows. By default 40, or 200 with sgd, sigmoid units or a rate "
        "under 0.01; fewer on very many rows.",
        at_least=1,
    )
    l2: float = option(0.0, "The penalty on squared weights.", at_least=0, at_most=1000)
    weight_decay: float = option(
        0.7, "How fast Adam shrinks weights, relative to the rate.", at_least=0, at_most=1000
    )
    input_penalty: float = option(
        3.0, "How hard Adam presses to shut out each input.", at_least=0, at_most=1e6
    )
    max_norm: float | None = option(None, "The greatest length of a unit's weights.", above=0)
    dropout: float = option(0.1, "The share of hidden units left out per row.", at_least=0, below=1)
    validation_percent: float = option(
        10.0, "The training rows held out to stop early; 0 runs every epoch.", at_least=0, below=100
    )
    patience: int = option(20, "Stop after so many epochs without a gain on them.", at_least=1)
    own_seed: int | None = own_seed_option()

    @property
    def prefers_tf_idf(self) -> bool:
        return self.scale != "normalise"

    def fit(self, train: Task, seed: int) -> MlpModel:
        seed = seed_of(self, seed) % 2**32
        return self._fitted(self._network(train), *self._parts(train, seed), seed)

    def fit_with_validation(self, train: Task, held_out: Task, seed: int) -> MlpModel:
        """Learn from all of `train`, and keep the epoch that does best on `held_out`."""
        return self._fitted(self._network(train), train, held_out, seed)

    def _network(self, train: Task) -> Network:
        inputs, outcome = NetworkInputs.fit(train, self.scale, self.bins), CodedClass.of(train)
        usual = (max((inputs.encoding.width + len(outcome.classes)) // 2, 1),)
        hidden = usual if self.hidden is None else self.hidden
        network = Network(inputs, outcome, hidden, self.activation, self.loss)
        count = network.weight_count
        require_memory(48 * count, f"a network of {count:,} weights", "Use fewer hidden units.")
        return network

    def _parts(self, train: Task, seed: int) -> tuple[Task, Task | None]:
        """The rows to learn from, and those held out unless they would be too few to tell."""
        held = len(train) * self.validation_percent / 100
        if held < LEAST_HELD_OUT or len(train) - held < 1 or unit_count(train) < 2:
            return train, None
        split = holdout_split(train, 100 - self.validation_percent, seed)
        return split.train, split.test

    def _settings(self, rows: int, inputs: int) -> Settings:
        given = Settings(*(getattr(self, name) for name in Settings._fields))
        is_slow = self.solver == "sgd" or self.activation == "sigmoid" or self.learning_rate < 0.01
        usual_epochs = min(max(_USUAL_ROWS_SEEN // rows, 4), 40) * (5 if is_slow else 1)
        # A step visits the weights of every input, though a sparse row has few of them.
        largest_batch = max(inputs // 8, 256)
        return given._replace(
            batch_size=self.batch_size or min(max(rows // 8, 32), largest_batch),
            epochs=self.epochs or usual_epochs,
        )

    def _fitted(self, network: Network, train: Task, held_out: Task | None, seed: int) -> MlpModel:
        rows, settings = Rows.of(network, train), self._settings(len(train), network.inputs.width)
        watched = _rows_to_watch(network, held_out) if held_out else None
        for halvings in range(MOST_HALVINGS + 1):
            rate = self.learning_rate / 2**halvings
            slower = settings._replace(learning_rate=rate)
            with np.errstate(over="ignore", invalid="ignore"):
                if model := self._trained(network, rows, watched, slower, seed):
                    return model
        raise MlrunError(
            f"the network diverges, even with a learning rate of {rate:.3g}.",
            "Use --scale robust, or a lower --learning-rate.",
        )

    def _trained(
        self, network: Network, rows: Rows, watched: Rows | None, settings: Settings, seed: int
    ) -> MlpModel | None:
        """None if the weights diverge."""
        training = start_training(network, rows, settings, seed)
        best_loss, best_epoch, best_weights = np.inf, 0, None
        for epoch in range(1, settings.epochs + 1):
            weights = training.run_epoch(epoch - 1)
            if not np.abs(weights).max() < _DIVERGED:
                return None
            if not watched:
                continue
            if (loss := _held_out_loss(network, weights, watched)) < best_loss * (1 - _LEAST_GAIN):
                best_loss, best_epoch, best_weights = loss, epoch, weights.copy()
            if epoch - best_epoch >= self.patience:
                break
        findings: dict[str, float | str] = {"epochs": epoch}
        if best_weights is not None:
            weights, findings["best epoch"] = best_weights, best_epoch
        if settings.learning_rate < self.learning_rate:
            findings["learning rate after diverging"] = settings.learning_rate
        return MlpModel(network, weights, findings)


def _rows_to_watch(network: Network, held_out: Task) -> Rows | None:
    """A row whose class training lacks says nothing of when to stop."""
    usable = held_out.is_counted
    if held_out.class_count:
        usable &= np.isin(held_out.classes, network.outcome.classes)
    return Rows.of(network, held_out.take(usable)) if usable.any() else None


def _held_out_loss(network: Network, weights: np.ndarray, rows: Rows) -> float:
    predicted = network.predict(weights, rows.matrix)
    if not network.outcome.target.is_nominal:
        return rows.weights @ (predicted[:, 0] - rows.outcomes) ** 2
    own = np.arange(len(predicted)), rows.outcomes
    if network.loss == "cross-entropy":
        # The floor keeps one confident mistake from ending the training.
        return rows.weights @ -np.log(np.maximum(predicted[own], 1e-3))
    predicted[own] -= 1
    return rows.weights @ (predicted**2).sum(axis=1)
